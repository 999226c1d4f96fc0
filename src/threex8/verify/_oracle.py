"""The model run on real states, and what is wrong when the engine does something else."""

import contextlib
import itertools
from collections.abc import Generator, Iterable, Iterator
from typing import Any

import attrs

import threex8 as tx
from threex8.verify import _counterexamples
from threex8.verify._compiling import compiled
from threex8.verify._model import claims, steps
from threex8.verify._model.shuffle import shuffle
from threex8.verify._model.table import (
    TURN_ENDED,
    Choice,
    Table,
    any_choice,
    any_table,
    parts,
    with_parts,
)
from threex8.verify._values import (
    cards_in,
    choice_of,
    choice_of_deck,
    phase_of,
    players_of,
    table_of,
)


class DisagreementError(Exception):
    """The engine and the model differ. The message is the counterexample."""

    def __init__(self, state: tx.State | None, summary: str, *details: str) -> None:
        position = [] if state is None else [_counterexamples.state("Position", state)]
        super().__init__("\n".join([summary, *position, *details]))


class Oracle:
    """The very formulas that are proved, compiled. Making one uses Z3, and using one does not."""

    def __init__(self, rules: tx.Rules, players: int) -> None:
        self.rules, self.players = rules, players
        table, choice = any_table(rules, players), any_choice(rules, players)
        inputs = parts((table, choice))
        self._shape = with_parts(table, itertools.repeat(0))
        self._steps = {}
        for name, step in steps.STEPS.items():
            legal, after = step(table, choice)
            self._steps[name] = compiled(inputs, [legal]), compiled(inputs, parts(after))
        holds = [invariant(table) for invariant in claims.INVARIANTS]
        self._invariants = compiled(parts(table), holds)

    def check_deal(self, deck: list[int], seed: int) -> tx.State:
        """The engine's deal of a deck, which must be the model's."""
        state = tx.new_game(self.players, rules=self.rules, deck=deck, seed=seed)
        dealt = self._step(
            "deal", parts(self._shape), choice_of_deck(self.rules, self.players, deck)
        )
        blank = attrs.evolve(state, current=0, turn=0, ply=0, seed=seed, shuffles=0)
        expected = dealt and self._state(blank, dealt, [], [*deck])
        if state != expected:
            model = (
                _counterexamples.state("The model deals", expected)
                if expected
                else "The model has no deal."
            )
            raise DisagreementError(state, f"The deals of this deck differ: {deck}", model)
        return state

    def check_listing(self, state: tx.State) -> list[tx.Action]:
        """The legal actions, which the engine must list in the documented order."""
        table = parts(table_of(state))
        holds = zip(claims.INVARIANTS, self._invariants(*table), strict=True)
        if broken := [invariant.__name__ for invariant, it_does in holds if not it_does]:
            raise DisagreementError(state, f"This state breaks the model's {', '.join(broken)}.")
        expected = [action for action in _candidates(state) if self._allows(state, table, action)]
        with _blamed_on_engine(state, "Listing the actions"):
            listed = tx.legal_actions(state)
        if listed != tuple(expected):
            raise DisagreementError(state, _how_lists_differ(listed, expected))
        return expected

    def check_action(self, state: tx.State, action: tx.Action, seat: int | None = None) -> bool:
        """Whether an action is legal. The engine must agree, and reach the model's next state."""
        expected = self.next_state(state, action) if seat in (None, state.current) else None
        asked = f"{action}" + f" by seat {seat}" * (seat is not None)
        with _blamed_on_engine(state, asked):
            try:
                after, verdict = tx.apply(state, action, seat=seat), "accepts"
            except tx.IllegalActionError as error:
                after, verdict = None, f"refuses ({error.reason.name})"
            if (after is None) != (expected is None):
                model = "forbids" if expected is None else "allows"
                raise DisagreementError(
                    state, f"The engine {verdict} {asked}. The model {model} it."
                )
            if after is not None and expected is not None:
                if after != expected:
                    raise DisagreementError(
                        state,
                        f"The engine and the model differ after {asked}.",
                        *_counterexamples.differences(after, expected),
                    )
                tx.validate(after)
        return expected is not None

    def next_state(self, state: tx.State, action: tx.Action) -> tx.State | None:
        """What the model makes of an action, with the order of each pile and the counters."""
        name, table = type(action).__name__, parts(table_of(state))
        coming = list(state.draw_pile)
        after = self._step(name, table, choice_of(state, action, coming))
        if after is not None and after.reshuffled:  # which cards those are owes nothing to chance
            coming += shuffle(cards_in(after.reshuffled), state.seed, state.shuffles + 1)
            after = self._step(name, table, choice_of(state, action, coming))
        if after is None:
            return None
        ended = after.phase == TURN_ENDED
        counted = attrs.evolve(
            state,
            current=(state.current + ended) % self.players,
            turn=state.turn + ended,
            ply=state.ply + 1,
            shuffles=state.shuffles + bool(after.reshuffled),
        )
        if ended:
            after = self._step("next player", parts(after), choice_of(state, action, [])) or after
        staying = () if isinstance(action, tx.GrowHand) else state.display
        return self._state(counted, after, _to_discard(state, action), [*staying, *coming])

    def _state(
        self, counted: tx.State, table: Table, to_discard: list[int], coming: list[int]
    ) -> tx.State:
        return attrs.evolve(
            counted,
            players=players_of(table, counted.current),
            phase=phase_of(table, counted.current),
            draw_pile=_in_order(table.draw_pile, coming),
            display=_in_order(table.display, coming),
            discard=_in_order(table.discard, to_discard),
            removed=_in_order(table.removed, counted.removed),
        )

    def _allows(self, state: tx.State, table: list[Any], action: tx.Action) -> bool:
        is_legal, _ = self._steps[type(action).__name__]
        return bool(is_legal(*table, *parts(choice_of(state, action, [])))[0])

    def _step(self, name: str, table: list[Any], choice: Choice) -> Table | None:
        is_legal, effect = self._steps[name]
        inputs = table + parts(choice)
        after: Table = is_legal(*inputs)[0] and with_parts(self._shape, iter(effect(*inputs)))
        return after or None


def oracles(rules: tx.Rules, sizes: list[int]) -> Generator[Oracle, None, None]:
    for size in sizes:
        yield Oracle(rules, size)


@contextlib.contextmanager
def _blamed_on_engine(state: tx.State, what: str) -> Iterator[None]:
    try:
        yield
    except DisagreementError:
        raise
    except tx.InvalidStateError as error:
        raise DisagreementError(state, f"{what} leads to a {error}.") from None
    except Exception as error:
        raise DisagreementError(state, f"{what} makes the engine raise {error!r}.") from None


def _in_order(members: int, order: Iterable[int]) -> list[int]:
    """Cards in the order given. Those that it lacks come last, ascending."""
    return [card for card in dict.fromkeys([*order, *cards_in(members)]) if members >> card & 1]


def _to_discard(state: tx.State, action: tx.Action) -> list[int]:
    """The order in which cards can reach the discard pile: the display, then row by row."""
    rows = [list(row.cards) for row in state.players[state.current].rows]
    if isinstance(action, tx.Shift) and isinstance(state.phase, tx.Shifting):
        source = rows[state.phase.row]
        rows[action.to] += source[-action.count :]
        del source[-action.count :]
    return [*state.discard, *state.display, *itertools.chain(*rows)]


def _candidates(state: tx.State) -> Iterator[tx.Action]:
    """Every action that names cards where they are, one colour at a time, in the listed order."""
    rules, mover = state.rules, state.players[state.current]
    slots = range(rules.row_slots)
    if isinstance(state.phase, tx.Choosing):
        colours = itertools.groupby(mover.hand, lambda card: card // rules.cards_per_colour)
        groups = [tuple(cards) for _, cards in colours]
        choices = [
            c for g in groups for n in range(len(g)) for c in itertools.combinations(g, n + 1)
        ]
        yield from (tx.Play(cards, slot) for slot in slots for cards in sorted(choices))
        blockers = [card for card in mover.hand if card >= rules.number_cards]
        yield from itertools.starmap(
            tx.Block, itertools.product(blockers, range(len(state.players)), slots)
        )
    yield tx.GrowHand()
    if isinstance(state.phase, tx.Shifting):
        counts = range(1, len(mover.rows[state.phase.row].cards) + 1)
        yield from itertools.starmap(tx.Shift, itertools.product(counts, slots))
    yield tx.SkipShift()
    yield tx.Draw()
    yield from map(tx.Take, state.display)
    yield from map(tx.DiscardRow, slots)
    yield tx.Pass()


def _how_lists_differ(listed: tuple[tx.Action, ...], expected: list[tx.Action]) -> str:
    allowed, offered = set(expected), set(listed)
    for action in listed:
        if action not in allowed:
            return f"The engine lists {action}. The model forbids it."
    for action in expected:
        if action not in offered:
            return f"The engine does not list {action}. The model allows it."
    for action, other in itertools.zip_longest(listed, expected):
        if action != other:
            return f"The engine lists {action} out of order, or twice."
    return f"The engine's list is a {type(listed).__name__}."
