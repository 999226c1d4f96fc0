"""``new_game`` deals what the model deals, however the shuffle falls.

The proof of the model shows that such a deal has the invariants.
"""

import functools
import secrets
from collections.abc import Iterator

import attrs

import threex8 as tx
from threex8._core import deal
from threex8.verify._comparison import Comparison
from threex8.verify._deciding import Obligation
from threex8.verify._engine import inputs
from threex8.verify._engine.confirming import Confirmation
from threex8.verify._engine.refusing import out_of_range
from threex8.verify._engine.scenes import Scene, obstacles_of
from threex8.verify._model import steps
from threex8.verify._model.cards import Cards as Bits
from threex8.verify._model.cards import these, union
from threex8.verify._model.rules import SEEDS, TABLE_SIZES
from threex8.verify._model.table import any_choice
from threex8.verify._symbolic import refusals, sequences
from threex8.verify._symbolic.calls import Named
from threex8.verify._symbolic.library import StandIn
from threex8.verify._symbolic.machine import Machine
from threex8.verify._symbolic.values import Cards, Int, OfAnyClass, Record, Value
from threex8.verify._terms import Truth, all_of, substitute


@attrs.frozen(eq=False)
class _Deck(OfAnyClass):
    """A caller's deck, which can be any sequence or iterator.

    Its ``__len__`` makes the class one that is not plain, so code that looks into it is refused.
    """

    cards: tuple[int, ...]

    def __len__(self) -> int:
        return len(self.cards)

    def __iter__(self) -> Iterator[int]:
        return iter(self.cards)


def of_new_game(scene: Scene) -> Iterator[Obligation]:
    """With the scene's mover to start. The seed is given or drawn, and the deck given or shuffled.

    Each of the three numbers is also tried out of its range.
    """
    m = scene.m
    rules = scene.rules
    cards_dealt = rules.display_size + scene.players * rules.hand_size
    deck = inputs.any_pile(these(rules, range(rules.deck_size)), "deck", cards_dealt)
    seed, _ = inputs.any_seed()
    legal, expected = _model_deal(scene, deck, seed)
    # The deck has enough cards for this table, so each named card exists.
    given = all_of(inputs.has_its_top(deck), *(card != 0 for card in deck.top))
    ask = functools.partial(
        scene.obligation,
        "deals",
        given=given,
        needed=True,
        is_about_moves=True,
        confirm=Confirmation(Comparison.check_deal, (seed, scene.mover)),
    )
    yield ask("the sizes of the deal", legal)

    shuffled = functools.partial(_shuffled, deck, seed)
    checked = functools.partial(_checked, scene.stage.rules_value)
    secret_seed = functools.partial(_secret_seed, seed)
    # Each way to get a pile: the argument `deck`, the function that makes the pile, its stand-in.
    piles: dict[str, tuple[Value, object, StandIn]] = {
        "new_game": (None, deal.shuffled, shuffled),
        "new_game of a deck": (Record(_Deck, {"cards": deck}), deal.checked_deck, checked),
    }
    ranges = {"players": TABLE_SIZES, "seed": SEEDS, "first": range(scene.players)}
    for title, (given_deck, function, stand_in) in piles.items():
        usual: Named = {
            "players": inputs.argument("players", scene.players),
            "seed": inputs.one_of("seed", [*inputs.forms_of(seed), None]),
            "rules": scene.stage.rules_value,
            "deck": given_deck,
            "first": inputs.argument("first", scene.mover),
        }
        refusing: list[Obligation] = []
        with m.replacing(function, stand_in), m.replacing(secrets.randbits, secret_seed):
            dealt = m.run(tx.new_game, **usual)
            for parameter, valid in ranges.items():
                refusing += out_of_range(scene, "new_game", title, usual, parameter, valid, given)

        is_same = scene.is_same(True, dealt.value, expected)
        yield ask(title, is_same, obstacles=obstacles_of(dealt))
        yield from refusing


def _checked(expected_rules: Value, m: Machine, deck: Value, rules: Value) -> Value:
    """Stands in for `checked_deck`, and returns the cards. `Comparison` tests the real one."""
    if not (isinstance(deck, Record) and deck.kind is _Deck):
        raise m.refuse(refusals.ARGUMENTS, "checked_deck")
    m.require(m.are_alike(rules, expected_rules), refusals.ARGUMENTS, "checked_deck")
    m.call_once("checked_deck")
    return deck.fields["cards"]


def _shuffled(
    deck: Cards, expected_seed: Int, m: Machine, cards: Value, seed: Value, number: Value
) -> Cards:
    """Stands in for the deal's shuffle, which must get every card, the seed and the number 0."""
    is_the_deal = m.are_alike((seed, number), (expected_seed, 0)) and cards == range(m.width)
    m.require(is_the_deal, refusals.ARGUMENTS, "shuffled")
    m.effects += 1
    return deck


def _secret_seed(seed: Int, m: Machine, bits: Value) -> Int:
    """Stands in for ``secrets.randbits``, which must be asked once, and for a whole seed."""
    is_whole = m.are_alike(bits, (SEEDS.stop - 1).bit_length())
    m.require(is_whole, refusals.ARGUMENTS, "randbits")
    m.call_once("randbits")
    return seed


def _model_deal(scene: Scene, deck: Cards, seed: Int) -> tuple[Truth, Record]:
    """That the model allows the deal of this deck, and the state that it leads to.

    U2: the display comes off the top, and then each hand, from seat 0 on.
    """
    rules = scene.rules

    def taken(start: int, count: int) -> Bits:
        return union([these(rules), *deck.top[start : start + count]])

    display = taken(0, rules.display_size)
    starts = [rules.display_size + seat * rules.hand_size for seat in range(scene.players)]
    hands = [taken(start, rules.hand_size) for start in starts]
    from_the_mover = hands[scene.mover :] + hands[: scene.mover]
    wishes = (display, *from_the_mover)
    choice = attrs.evolve(any_choice(rules, scene.players), dealt=wishes)
    legal, table = steps.deal(scene.table, choice)
    # A solver counts a few named cards more easily than what the model makes of them. So it is
    # asked whether the two are the same, and whether the deal is legal with the named cards.
    dealt = (table.display, *(player.hand for player in table.players))
    as_wished = dict(zip(dealt, wishes, strict=True))
    is_granted = all_of(*(cards == wish for cards, wish in as_wished.items()))
    legal = all_of(is_granted, substitute(legal, as_wished))
    extras = inputs.Extras(
        draw_pile=inputs.in_order(table.draw_pile, deck),
        display=inputs.in_order(table.display, deck),
        discard=sequences.ascending(table.discard),
        removed=sequences.ascending(table.removed),
        turn=0,
        ply=0,
        seed=seed,
        shuffles=0,
    )
    return legal, inputs.state_of(scene.stage.rules_value, table, scene.mover, extras)
