"""Twin games, which one seat cannot tell apart. Only `apply` and `view` have a part in them."""

from typing import NamedTuple

import attrs
from hypothesis import Phase, assume, settings
from hypothesis import strategies as st

import threex8 as tx
from threex8 import strategies

NAMES = ["Ada", "Bo", "Cy", "Di"]
_SWAPS = 30


def examples(count):
    """So many with the quick profile, and more with a thorough one. Shrinking takes too long."""
    scaled = count * settings().max_examples // settings.get_profile("quick").max_examples
    return settings(max_examples=scaled, phases=[Phase.explicit, Phase.generate])


class Twins(NamedTuple):
    """Two games with the same actions, and the same views for the seat. None is a spectator."""

    one: tx.Game
    other: tx.Game
    seat: int | None

    def __repr__(self):
        return f"Twins({self.one.start!r}, {self.other.start!r}, {self.one.actions}, {self.seat})"

    def _repr_pretty_(self, printer, cycle):
        printer.text(repr(self))  # Hypothesis would otherwise recurse once for each action


@st.composite
def twins(draw, *, spectator=None, **options):
    """They differ in hidden hands, in the pile, in comments and tags, and mostly in the seed.

    A game with a reshuffle keeps its seed, since another one would turn up other cards.
    """
    game = draw(strategies.games(**options).filter(lambda game: game.action_count > 2))
    players = len(game.start.players)
    seats = {True: [None], False: [*range(players)], None: [*range(players), None]}[spectator]
    seat = draw(st.sampled_from(seats))
    rng = draw(st.randoms(use_true_random=True))
    other = twin_start(game, seat, rng)
    assume(other != game.start)
    pair = [with_secret_notes(start, game.actions) for start in (game.start, other)]
    if not game.outcome and draw(st.integers(0, 4)) == 4:
        pair = [each.end(reason="resigned", player=0, winner=1) for each in pair]
    return Twins(*pair, seat)


def twin_start(game, seat, rng):
    """Change the start in small steps, and keep each change that the seat would never notice."""
    views = [tx.view(state, seat) for state in game.states]

    def goes_unnoticed(state):
        for action, seen in zip(game.actions, views, strict=False):
            if tx.view(state, seat) != seen or tx.why_illegal(state, action):
                return False
            state = tx.apply(state, action)
        return tx.view(state, seat) == views[-1]

    start = game.start
    held = [card for n, each in enumerate(start.players) if n != seat for card in each.hand]
    hidden = [*held, *start.draw_pile]
    reseeded = attrs.evolve(start, seed=rng.getrandbits(128))
    if goes_unnoticed(reseeded):
        start = reseeded
    for _ in range(_SWAPS if hidden else 0):
        first = rng.choice(rng.choice([held or hidden, hidden[: len(held) + len(views)]]))
        changed = _swapped(start, first, rng.choice(hidden))
        if goes_unnoticed(changed):
            start = changed
    return start


def _swapped(state, one, other):
    def swap(cards):
        return [{one: other, other: one}.get(card, card) for card in cards]

    players = [attrs.evolve(player, hand=swap(player.hand)) for player in state.players]
    return attrs.evolve(state, players=players, draw_pile=swap(state.draw_pile))


def with_secret_notes(start, actions):
    """A game whose comments and tags give away its hidden cards and its seed."""
    secret = f"{start.seed} {start.draw_pile} {[player.hand for player in start.players]}"
    return tx.Game(
        start,
        actions,
        names=NAMES[: len(start.players)],
        tags={"Secret": secret},
        comments=dict.fromkeys([0, len(actions) // 2, len(actions)], secret),
    )
