"""What the model says of real states: the very formulas that are proved, compiled to Python.

Like `_positions`, this runs no code of the engine. It adds what the model leaves open: the order
of the piles, the counters and the shuffle.
"""

import hashlib
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import threex8 as tx
from threex8.verify._model import claims, seen, steps
from threex8.verify._model.rules import SEEDS
from threex8.verify._model.table import TURN_ENDED, Table, any_choice, any_table, parts, with_parts
from threex8.verify._positions import (
    bits,
    cards_in,
    choice_of,
    choice_of_deck,
    fields_of,
    made,
    phase_of,
    players_of,
    rules_of,
    table_of,
    values_of,
)
from threex8.verify._translating import as_constant, compiled

# What `validate` must ask of a state that the model can express.
_VALIDITY = (*claims.INVARIANTS, claims.has_supply)


class _Step(NamedTuple):
    """A step of the model. Each function takes the values of a table and then of a choice.

    Attributes:
        events: The events that the step can have.
        event_values: For each of those in turn, whether it happens, and then its fields.
    """

    is_legal: Callable[..., list[int]]
    next_table: Callable[..., list[int]]
    events: list[seen.Event]
    event_values: Callable[..., list[int]]


class _Orders(NamedTuple):
    """The order in which cards reach each pile. It may list cards that do not end there."""

    coming: Sequence[int]  # the display's and the draw pile's
    discard: Sequence[int]
    removed: Sequence[int]


class Oracle:
    """The model's answers, for one set of rules and one number of players."""

    def __init__(self, rules: tx.Rules, players: int) -> None:
        self.engine_rules = rules
        self.rules = rules_of(rules)
        self.players = players
        self._shape = table = any_table(self.rules, players)
        self._parts = parts(table)
        self._latest: tuple[tx.State | None, list[int]] = None, []
        self._validity = compiled(self._parts, [holds(table) for holds in _VALIDITY])

        choice = any_choice(self.rules, players)
        inputs = parts((table, choice))
        self._steps: dict[str, _Step] = {}
        for name, step in steps.STEPS.items():
            legal, after = step(table, choice)
            events = seen.events(name, table, choice, after) if name in steps.ACTIONS else []
            told = [part for event in events for part in (event.happens, *event.fields.values())]
            self._steps[name] = _Step(
                is_legal=compiled(inputs, [legal]),
                next_table=compiled(inputs, parts(after)),
                events=events,
                event_values=compiled(inputs, told),
            )

    # States

    def deal(self, deck: Sequence[int], seed: int, first: int) -> tx.State | None:
        """The state that a deck is dealt to, or None if the model does not allow the deal."""
        any_values = [0] * len(self._parts)
        inputs = [*any_values, *choice_of_deck(self.rules, self.players, deck, first)]
        if not self._steps["deal"].is_legal(*inputs)[0]:
            return None
        table = self._next_table("deal", inputs)
        return self._state(
            table, _Orders(deck, (), ()), first, turn=0, ply=0, seed=seed, shuffles=0
        )

    def faults(self, state: tx.State) -> list[str]:
        """The names of the invariants that a state breaks. Any state may be given."""
        if not self._has_its_shape(state):
            return ["shape"]
        holds = zip(_VALIDITY, self._validity(*self._values(state)), strict=True)
        return [invariant.__name__ for invariant, it_does in holds if not it_does]

    def _has_its_shape(self, state: tx.State) -> bool:
        """What every table of the model has by construction, and the limits of the counters."""
        rows = [row for player in state.players for row in player.rows]
        places = [state.draw_pile, state.display, state.discard, state.removed]
        places += [cards for player in state.players for cards in (player.hand, player.known)]
        places += [row.cards for row in rows]
        places += [(row.blocker,) for row in rows if row.blocker is not None]
        deck = set(range(self.rules.deck_size))
        return (
            len(state.players) == self.players
            and all(len(player.rows) == self.rules.row_slots for player in state.players)
            and all(len(deck.intersection(cards)) == len(cards) for cards in places)
            and state.current in range(self.players)
            and (not isinstance(state.phase, tx.Over) or state.phase.winner == state.current)
            and min(state.turn, state.ply, state.shuffles) >= 0
            and state.seed in SEEDS
        )

    def view(self, state: tx.State, seat: int | None) -> tx.View:
        """What a seat sees of a state."""
        players = []
        for place, player in enumerate(state.players):
            fields = seen.player_view_fields(fields_of(player), _length, is_viewer=place == seat)
            players.append(made(tx.PlayerView, **fields))
        public = seen.view_fields(fields_of(state), _length)
        return made(tx.View, seat=seat, players=tuple(players), **public)

    # Actions

    def allows(self, state: tx.State, action: tx.Action) -> bool:
        """Whether the mover may take an action."""
        step = self._steps[type(action).__name__]
        return bool(step.is_legal(*self._inputs(state, action))[0])

    def legal_actions(self, state: tx.State) -> list[tx.Action]:
        """The legal actions, in the documented order."""
        return [action for action in self._candidates(state) if self.allows(state, action)]

    def next_state(self, state: tx.State, action: tx.Action) -> tx.State | None:
        """The state after an action, or None if it is not legal."""
        if not self.allows(state, action):
            return None
        coming = self._coming(state, action)
        after = self._next_table(type(action).__name__, self._inputs(state, action, coming))
        has_reshuffled = after.reshuffled.value != 0
        has_ended = after.phase.value == TURN_ENDED
        if has_ended:
            inputs = [*values_of(after), *choice_of(self.rules, state, action)]
            after = self._next_table("next player", inputs)
        staying = () if isinstance(action, tx.GrowHand) else state.display
        return self._state(
            after,
            _Orders([*staying, *coming], _to_discard(state, action), state.removed),
            mover=(state.current + has_ended) % self.players,
            turn=state.turn + has_ended,
            ply=state.ply + 1,
            seed=state.seed,
            shuffles=state.shuffles + has_reshuffled,
        )

    def events(self, state: tx.State, action: tx.Action, after: tx.State) -> Iterator[tx.Event]:
        """The events of a legal action that leads to ``after``."""
        step = self._steps[type(action).__name__]
        values = iter(step.event_values(*self._inputs(state, action, self._coming(state, action))))
        for event in step.events:
            happens = next(values)
            fields = {name: _event_field(state, name, next(values)) for name in event.fields}
            if happens:
                common: dict[str, object] = seen.common_fields(
                    event.kind, state.current, after.current, after.phase
                )
                yield made(getattr(tx, event.kind), **fields, **common)

    def _candidates(self, state: tx.State) -> Iterator[tx.Action]:
        """Every action whose cards are in their place and of one colour, in the listed order."""
        mover = state.players[state.current]
        slots = range(self.rules.row_slots)
        if isinstance(state.phase, tx.Choosing):
            choices = sorted(self._choices_of_one_colour(mover.hand))
            for slot, cards in itertools.product(slots, choices):
                yield made(tx.Play, cards=cards, row=slot)
            blockers = [card for card in mover.hand if card >= self.rules.number_cards]
            for card, seat, slot in itertools.product(blockers, range(self.players), slots):
                yield made(tx.Block, card=card, player=seat, row=slot)
        yield made(tx.GrowHand)
        if isinstance(state.phase, tx.Shifting):
            counts = range(1, len(mover.rows[state.phase.row].cards) + 1)
            for count, slot in itertools.product(counts, slots):
                yield made(tx.Shift, count=count, to=slot)
        yield made(tx.SkipShift)
        yield made(tx.Draw)
        yield from (made(tx.Take, card=card) for card in state.display)
        yield from (made(tx.DiscardRow, row=slot) for slot in slots)
        yield made(tx.Pass)

    def _choices_of_one_colour(self, hand: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
        """Every choice of one or more cards that have the same tens."""
        for _, group in itertools.groupby(hand, lambda card: card // self.rules.cards_per_colour):
            cards = tuple(group)
            for count in range(1, len(cards) + 1):
                yield from itertools.combinations(cards, count)

    def _coming(self, state: tx.State, action: tx.Action) -> list[int]:
        """The draw pile, and then the new one if the action reshuffles."""
        coming = list(state.draw_pile)
        if len(coming) > self.rules.display_size:
            return coming
        after = self._next_table(type(action).__name__, self._inputs(state, action, coming))
        cards = cards_in(after.reshuffled.value)  # which these are owes nothing to chance
        return coming + shuffle(cards, state.seed, state.shuffles + 1)

    # Between states and the values of formulas

    def _values(self, state: tx.State) -> list[int]:
        """The values of a state's table. The latest are kept, as a state is asked about often."""
        if state is not self._latest[0]:
            self._latest = state, values_of(table_of(state))
        return self._latest[1]

    def _inputs(self, state: tx.State, action: tx.Action, coming: Sequence[int] = ()) -> list[int]:
        """What the compiled functions of a step take."""
        return self._values(state) + choice_of(self.rules, state, action, coming)

    def _next_table(self, step: str, inputs: list[int]) -> Table:
        """The table after a step."""
        values = self._steps[step].next_table(*inputs)
        return with_parts(self._shape, map(as_constant, values, self._parts))

    def _state(self, table: Table, orders: _Orders, mover: int, **counters: int) -> tx.State:
        """A table as a state of the engine."""
        return made(
            tx.State,
            rules=self.engine_rules,
            players=players_of(table, mover),
            draw_pile=_in_order(table.draw_pile.value, orders.coming),
            display=_in_order(table.display.value, orders.coming),
            discard=_in_order(table.discard.value, orders.discard),
            removed=_in_order(table.removed.value, orders.removed),
            current=mover,
            phase=phase_of(table, mover),
            **counters,
        )


def redacted(event: tx.Event, seat: int | None) -> tx.Event:
    """V1: an event as a seat sees it."""
    if isinstance(event, tx.CardDrawn) and event.player != seat:
        return made(tx.CardDrawn, player=event.player, card=None)
    return event


def _length(cards: object) -> object:
    """``len``, for a field that is a tuple."""
    assert isinstance(cards, tuple)
    return len(cards)


def _in_order(members: int, order: Iterable[int]) -> tuple[int, ...]:
    """The cards of a mask in the order given. Those that it lacks come last, ascending."""
    given = [card for card in dict.fromkeys(order) if members >> card & 1]
    return (*given, *cards_in(members & ~bits(given)))


def _to_discard(state: tx.State, action: tx.Action) -> list[int]:
    """The order in which cards can reach the discard pile: the display, then row by row."""
    rows = [list(row.cards) for row in state.players[state.current].rows]
    if isinstance(action, tx.Shift) and isinstance(state.phase, tx.Shifting):
        source = rows[state.phase.row]
        rows[action.to] += source[-action.count :]
        del source[-action.count :]
    return [*state.discard, *state.display, *itertools.chain(*rows)]


def _event_field(before: tx.State, name: str, value: int) -> object:
    """A field of the model's event, as the engine's event has it."""
    if name in ("card", "blocker"):
        return max(cards_in(value), default=None)
    if name == "cards":
        return _in_order(value, before.display)
    if name == "target":
        return (before.current + value) % len(before.players)
    return value


def shuffle(cards: Iterable[int], seed: int, number: int) -> list[int]:
    """The shuffle as the manual specifies it. The proofs hold for any shuffle."""
    texts = (f"threex8:{seed}:{number}:{block}" for block in itertools.count())
    digests = (hashlib.sha256(text.encode()).digest() for text in texts)
    words = (int.from_bytes(d[at : at + 4], "big") for d in digests for at in range(0, 32, 4))
    order = sorted(cards)
    for choices in range(len(order), 1, -1):
        other = next(word for word in words if word < 2**32 // choices * choices) % choices
        order[choices - 1], order[other] = order[other], order[choices - 1]
    return order
