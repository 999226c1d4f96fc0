"""The model run on real states, and what is wrong when the engine does something else."""

import contextlib
import hashlib
import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import attrs

import threex8 as tx
from threex8._util.values import unchecked
from threex8.verify._model import claims, steps
from threex8.verify._model.seen import Event, common_fields, events, view_fields
from threex8.verify._model.table import (
    TURN_ENDED,
    Table,
    any_choice,
    any_table,
    parts,
    with_parts,
)
from threex8.verify._positions import (
    bits,
    cards_in,
    choice_of,
    choice_of_deck,
    differences,
    phase_of,
    players_of,
    state_text,
    table_of,
)
from threex8.verify._translating import compiled

_made_state, _made_play = unchecked(tx.State), unchecked(tx.Play)  # the checks of types are slow


class DisagreementError(Exception):
    """The engine and the model differ. The message is the counterexample."""

    def __init__(self, state: tx.State | None, summary: str, *details: str) -> None:
        position = [] if state is None else [state_text("Position", state)]
        super().__init__("\n".join([summary, *position, *details]))


class Oracle:
    """The very formulas that are proved, compiled. Each check raises `DisagreementError`."""

    def __init__(self, rules: tx.Rules, players: int) -> None:
        self.rules, self.players = rules, players
        table, choice = any_table(rules, players), any_choice(rules, players)
        inputs = parts((table, choice))
        self._shape = with_parts(table, itertools.repeat(0))
        self._steps, self._events = {}, {}
        self._last: tuple[tx.State | None, list[Any]] = None, []
        for name, step in steps.STEPS.items():
            legal, after = step(table, choice)
            self._steps[name] = compiled(inputs, [legal]), compiled(inputs, parts(after))
            if name in steps.ACTIONS:
                told = events(name, table, choice, after)
                outputs = [part for each in told for part in (each.happens, *each.fields.values())]
                self._events[name] = told, compiled(inputs, outputs)
        holds = [invariant(table) for invariant in claims.INVARIANTS]
        self._invariants = compiled(parts(table), holds)

    def check_deal(self, deck: list[int], seed: int) -> tx.State:
        """The engine's deal of a deck, which must be the model's."""
        state = tx.new_game(self.players, rules=self.rules, deck=deck, seed=seed)
        table, choice = parts(self._shape), choice_of_deck(self.rules, self.players, deck)
        (is_legal,) = self._steps["deal"][0](*table, *choice)
        counters = {"current": 0, "turn": 0, "ply": 0, "seed": seed, "shuffles": 0}
        expected = is_legal and _state(self._effect("deal", table, choice), counters, (), deck, ())
        if state != expected:
            model = (
                state_text("The model deals", expected) if expected else "The model has no deal."
            )
            raise DisagreementError(state, f"The deals of this deck differ: {deck}", model)
        return state

    def check_listing(self, state: tx.State) -> list[tx.Action]:
        """The legal actions, which the engine must list in the documented order."""
        table = self._parts(state)
        holds = zip(claims.INVARIANTS, self._invariants(*table), strict=True)
        if broken := [invariant.__name__ for invariant, it_does in holds if not it_does]:
            raise DisagreementError(state, f"This state breaks the model's {', '.join(broken)}.")
        expected = [action for action in _candidates(state) if self._allows(state, table, action)]
        with _blamed_on_engine(state, "Listing the actions"):
            _compare_lists(state, "The engine", tx.legal_actions(state), expected)
            for seat in *range(self.players), None:
                listed = tx.legal_actions(tx.view(state, seat))
                theirs = expected if seat == state.current else []
                _compare_lists(state, f"The view of {viewer(seat)}", listed, theirs)
        return expected

    def check_views(self, state: tx.State, stranger: int = -1) -> None:
        """Each view must have what V1 and V2 say, and a seat that does not exist must have none."""
        players = [attrs.asdict(each, recurse=False) for each in state.players]
        for seat in *range(self.players), None:
            with _blamed_on_engine(state, f"The view of {viewer(seat)}"):
                seen = tx.view(state, seat)
                shown = attrs.asdict(seen, recurse=False)
                shown["players"] = [attrs.asdict(each, recurse=False) for each in seen.players]
            expected = view_fields(attrs.asdict(state, recurse=False), players, seat, len)
            if wrong := [name for name, value in shown.items() if value != expected.get(name, ...)]:
                raise DisagreementError(
                    state, f"The view of {viewer(seat)} has {wrong[0]}={shown[wrong[0]]}."
                )
        with _blamed_on_engine(state, f"The view of seat {stranger}"):  # noqa: SIM117
            with contextlib.suppress(tx.InvalidValueError):
                tx.view(state, stranger)
                raise DisagreementError(state, f"Seat {stranger} gets a view.")

    def check_explanations(self, state: tx.State, action: Any, seat: int | None = None) -> None:
        """Each function must refuse an action alike, and as the asker's view does."""
        with _blamed_on_engine(state, f"Explaining {action}"):
            for asker in [*range(self.players), -1, seat]:
                who = state.current if asker is None else asker
                seen = tx.view(state, who if who in range(self.players) else None)
                answers = {
                    "why_illegal": _refusal(tx.why_illegal(state, action, seat=asker)),
                    "why_illegal of the view": _refusal(tx.why_illegal(seen, action)),
                    "apply": _refusal_by(tx.apply, state, action, asker),
                    "step": _refusal_by(tx.step, state, action, asker),
                }
                if any(each != answers["apply"] for each in answers.values()):
                    raise DisagreementError(
                        state,
                        f"The answers differ when seat {asker} asks for {action}.",
                        *(f"{name}: {answer or 'legal'}" for name, answer in answers.items()),
                    )

    def check_step(self, state: tx.State, action: tx.Action, seat: int | None = None) -> None:
        """If the model allows the action, `step` must give its next state and its events."""
        if (expected := self.next_state(state, action)) is None:
            return
        told = tuple(self._told(state, action, expected))
        with _blamed_on_engine(state, f"A step with {action}"):
            after, happened = tx.step(state, action, seat=seat)
            if after != expected:
                summary = f"step and the model differ after {action}."
                raise DisagreementError(state, summary, *differences(after, expected))
        if happened != told:
            summary = f"The events of {action} are not the model's."
            raise DisagreementError(state, summary, f"Engine: {happened}", f"Model: {told}")

    def _told(self, state: tx.State, action: tx.Action, after: tx.State) -> Iterator[tx.Event]:
        told, evaluate = self._events[type(action).__name__]
        choice = choice_of(state, action, self._coming(state, action))
        values = iter(evaluate(*self._parts(state), *choice))
        for event in told:
            happens, fields = next(values), {name: next(values) for name in event.fields}
            if happens:
                yield _event_of(Event(event.kind, happens, fields), state, after)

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
                        *differences(after, expected),
                    )
                tx.validate(after)
        return expected is not None

    def next_state(self, state: tx.State, action: tx.Action) -> tx.State | None:
        """What the model makes of an action, with the order of each pile and the counters."""
        name, table = type(action).__name__, self._parts(state)
        if not self._allows(state, table, action):
            return None
        coming = self._coming(state, action)
        after = self._effect(name, table, choice_of(state, action, coming))
        ended = after.phase == TURN_ENDED
        counters = {
            "current": (state.current + ended) % self.players,
            "turn": state.turn + ended,
            "ply": state.ply + 1,
            "seed": state.seed,
            "shuffles": state.shuffles + bool(after.reshuffled),
        }
        if ended:
            after = self._effect("next player", parts(after), choice_of(state, action))
        staying = () if isinstance(action, tx.GrowHand) else state.display
        return _state(
            after, counters, _to_discard(state, action), [*staying, *coming], state.removed
        )

    def _parts(self, state: tx.State) -> list[Any]:
        """A state is asked about many times in a row."""
        if state is not self._last[0]:
            self._last = state, parts(table_of(state))
        return self._last[1]

    def _coming(self, state: tx.State, action: tx.Action) -> list[int]:
        """The draw pile, and then the new one if the action reshuffles."""
        coming, name = list(state.draw_pile), type(action).__name__
        if len(coming) > self.rules.display_size:
            return coming
        after = self._effect(name, self._parts(state), choice_of(state, action, coming))
        cards = cards_in(after.reshuffled)  # which these are owes nothing to chance
        return coming + shuffle(cards, state.seed, state.shuffles + 1)

    def _allows(self, state: tx.State, table: list[Any], action: tx.Action) -> bool:
        is_legal, _ = self._steps[type(action).__name__]
        return bool(is_legal(*table, *choice_of(state, action))[0])

    def _effect(self, name: str, table: list[Any], choice: tuple[int, ...]) -> Table:
        _, effect = self._steps[name]
        after: Table = with_parts(self._shape, iter(effect(*table, *choice)))
        return after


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


def _state(table: Table, counters: dict[str, int], *orders: Iterable[int]) -> tx.State:
    """The orders are those in which cards reach the discard pile, the display and ``removed``."""
    to_discard, coming, removed = map(list, orders)
    return _made_state(
        rules=table.rules,
        players=players_of(table, counters["current"]),
        phase=phase_of(table, counters["current"]),
        draw_pile=_in_order(table.draw_pile, coming),
        display=_in_order(table.display, coming),
        discard=_in_order(table.discard, to_discard),
        removed=_in_order(table.removed, removed),
        **counters,
    )


def _in_order(members: int, order: Iterable[int]) -> tuple[int, ...]:
    """Cards in the order given. Those that it lacks come last, ascending."""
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
        yield from (_made_play(cards, slot) for slot in slots for cards in sorted(choices))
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


def _compare_lists(
    state: tx.State, who: str, listed: tuple[tx.Action, ...], expected: list[tx.Action]
) -> None:
    if listed == tuple(expected):
        return
    pairs = itertools.zip_longest(listed, expected)
    faults = itertools.chain(
        (f"lists {each}. The model forbids it." for each in listed if each not in expected),
        (f"does not list {each}. The model allows it." for each in expected if each not in listed),
        (f"lists {each} out of order, or twice." for each, other in pairs if each != other),
        [f"gives a {type(listed).__name__}."],
    )
    raise DisagreementError(state, f"{who} {next(faults)}")


def viewer(seat: int | None) -> str:
    return "a spectator" if seat is None else f"seat {seat}"


def _refusal(violation: tx.Violation | None) -> dict[str, Any] | None:
    return None if violation is None else vars(tx.IllegalActionError(violation))


def _refusal_by(
    function: Callable[..., object], state: tx.State, action: tx.Action, seat: int | None
) -> dict[str, Any] | None:
    try:
        function(state, action, seat=seat)
    except tx.IllegalActionError as error:
        return vars(error)
    return None


def _event_of(event: Event, before: tx.State, after: tx.State) -> tx.Event:
    fields = event.fields | common_fields(event, before.current, after.current, after.phase)
    for name in fields.keys() & {"card", "blocker"}:
        fields[name] = max(cards_in(fields[name]), default=None)
    if "cards" in fields:
        fields["cards"] = _in_order(fields["cards"], before.display)
    if "target" in fields:
        fields["target"] = (before.current + fields["target"]) % len(before.players)
    made: tx.Event = getattr(tx, event.kind)(**fields)
    return made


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
