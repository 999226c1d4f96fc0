"""Calling the real engine, and saying what is wrong when the model expects something else."""

import contextlib
import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import threex8 as tx
from threex8.verify._interface import SIGNATURES
from threex8.verify._model.rules import TABLE_SIZES
from threex8.verify._oracle import Oracle, redacted, shuffle
from threex8.verify._positions import fields_of, made
from threex8.verify._symbolic.values import IntegerLike
from threex8.verify._texts import differences, state_text, viewer

# For each parameter, arguments of a wrong type.
_WRONG_TYPES: dict[str, tuple[object, ...]] = {
    "state": (None, "state"),
    "action": (None, "Draw", tx.Draw),
    "event": (None, ()),
    "seat": (False, True, "0", 0.0, [0]),
    "players": (None, True, "2", 2.0),
    "seed": (False, "0", 0.0),
    "rules": (None, {}),
    "deck": (0, "deck", {0}, [0.0]),
    "first": (None, False, "0", 0.0),
}
_TOO_LONG = 2**1024


class DisagreementError(Exception):
    """The engine and the model differ. The message is the counterexample."""

    def __init__(self, state: tx.State | None, summary: str, *details: str) -> None:
        position = [] if state is None else [state_text("Position", state)]
        super().__init__("\n".join([summary, *position, *details]))


class _Raised(NamedTuple):
    """All that an error tells whoever catches it."""

    kind: type
    arguments: tuple[object, ...]
    attributes: dict[str, object]


class Comparison:
    """Checks of the engine against the model. Each raises `DisagreementError` if it fails."""

    def __init__(self, rules: tx.Rules, players: int) -> None:
        self.rules = rules
        self.players = players
        self.model = Oracle(rules, players)
        self._viewers = [*range(players), None]
        deck = range(self.model.rules.deck_size)
        self._starts = [self.model.deal(deck, 0, first) for first in range(players)]

    # The deal, and valid states

    def check_deal(self, seed: int, first: int, deck: Sequence[int] | None = None) -> tx.State:
        """The engine's deal, of a deck or of the shuffled cards. It must be the model's."""
        call = f"new_game({self.players}, seed={seed}, deck={deck}, first={first})"
        with _blamed_on_engine(None, call):
            state = tx.new_game(self.players, rules=self.rules, seed=seed, deck=deck, first=first)
        cards = shuffle(range(self.model.rules.deck_size), seed, 0) if deck is None else deck
        expected = self.model.deal(cards, seed, first)
        if expected is None:
            raise DisagreementError(state, f"The model has no deal for {call}.")
        if state != expected:
            summary = f"The engine and the model differ on {call}."
            raise DisagreementError(state, summary, *differences(state, expected))
        self.check_validate(state)
        return state

    def check_validate(self, state: tx.State) -> None:
        """`validate` must accept a state exactly if it has the model's invariants."""
        faults = self.model.faults(state)
        raised = _raised_by(tx.validate, state)
        if raised is not None and raised.kind is not tx.InvalidStateError:
            raise DisagreementError(None, f"validate raises {raised.kind.__name__}.", repr(state))
        if faults and raised is None:
            summary = f"validate accepts a state that breaks the model's {', '.join(faults)}."
            raise DisagreementError(None, summary, repr(state))
        if raised is not None and not faults:
            raise DisagreementError(state, f"validate refuses a sound state: {raised.arguments}.")

    # Actions

    def check_listing(self, state: tx.State) -> list[tx.Action]:
        """The legal actions, which the engine must list in the documented order."""
        if faults := self.model.faults(state):
            raise DisagreementError(state, f"This state breaks the model's {', '.join(faults)}.")
        expected = self.model.legal_actions(state)
        with _blamed_on_engine(state, "Listing the actions"):
            _compare_lists(state, "The engine", tx.legal_actions(state), expected)
            for seat in self._viewers:
                listed = tx.legal_actions(self.model.view(state, seat))
                theirs = expected if seat == state.current else []
                _compare_lists(state, f"The view of {viewer(seat)}", listed, theirs)
        return expected

    def check_action(self, state: tx.State, action: tx.Action, seat: int | None = None) -> bool:
        """Whether an action is legal. The engine must agree, and reach the model's next state."""
        expected = self.model.next_state(state, action) if seat in (None, state.current) else None
        asked = f"{action}" if seat is None else f"{action} by seat {seat}"
        with _blamed_on_engine(state, asked):
            try:
                after = tx.apply(state, action, seat=seat)
            except tx.IllegalActionError as error:
                if expected is None:
                    return False
                summary = f"The engine refuses ({error.reason.name}) {asked}. The model allows it."
                raise DisagreementError(state, summary) from None
            if expected is None:
                raise DisagreementError(state, f"The engine accepts {asked}. The model forbids it.")
            if after != expected:
                summary = f"The engine and the model differ after {asked}."
                raise DisagreementError(state, summary, *differences(after, expected))
            tx.validate(after)
        return True

    def check_explanations(
        self, state: tx.State, action: tx.Action, seat: int | None = None
    ) -> None:
        """Each function must refuse an action alike, and as the asker's view does."""
        askers: list[dict[str, int | None]] = [
            {"seat": each} for each in (*self._viewers, -1, seat)
        ]
        for asker in [{}, *askers]:
            asking = asker.get("seat")
            asking = state.current if asking is None else asking
            seen = self.model.view(state, asking if asking in range(self.players) else None)
            answers = {
                "apply": _raised_by(tx.apply, state, action, **asker),
                "step": _raised_by(tx.step, state, action, **asker),
                "why_illegal": _raised_by(_raise_violation, state, action, **asker),
                "why_illegal of the view": _raised_by(_raise_violation, seen, action),
            }
            if seen.seat is not None:
                named = _raised_by(_raise_violation, seen, action, seat=seen.seat)
                answers["why_illegal of the view, with its seat"] = named
            if any(each != answers["apply"] for each in answers.values()):
                who = f"seat {asker['seat']} asks" if asker else "no seat is given"
                raise DisagreementError(
                    state,
                    f"The answers differ when {who} for {action}.",
                    *(f"{name}: {answer or 'legal'}" for name, answer in answers.items()),
                )

    def check_step(self, state: tx.State, action: tx.Action, seat: int | None = None) -> None:
        """If the model allows the action, `step` must give its next state and its events."""
        expected = self.model.next_state(state, action)
        if expected is None:
            return
        events = tuple(self.model.events(state, action, expected))
        with _blamed_on_engine(state, f"A step with {action}"):
            after, happened = tx.step(state, action, seat=seat)
        if after != expected:
            summary = f"step and the model differ after {action}."
            raise DisagreementError(state, summary, *differences(after, expected))
        if happened != events:
            summary = f"The events of {action} are not the model's."
            raise DisagreementError(state, summary, f"Engine: {happened}", f"Model: {events}")
        for event, each in itertools.product(events, [*range(max(TABLE_SIZES)), None]):
            self.check_redact(event, each, state)

    # What a seat is shown

    def check_views(self, state: tx.State) -> None:
        """Each view must have what V1 and V2 say."""
        for seat in self._viewers:
            expected = fields_of(self.model.view(state, seat))
            with _blamed_on_engine(state, f"The view of {viewer(seat)}"):
                shown = fields_of(tx.view(state, seat))
            for name, value in shown.items():
                if value != expected[name]:
                    summary = f"The view of {viewer(seat)} has {name}={value}."
                    raise DisagreementError(state, summary)

    def check_redact(
        self, event: tx.Event, seat: int | None, state: tx.State | None = None
    ) -> None:
        """`redact` must hide another seat's draw, and nothing else."""
        with _blamed_on_engine(state, f"Redacting {event} for {viewer(seat)}"):
            found = tx.redact(event, seat)
        if found != redacted(event, seat):
            raise DisagreementError(state, f"Redacted for {viewer(seat)}, {event} gives {found!r}.")

    # Bad arguments

    def check_error(self, kind: type[Exception], name: str, **arguments: object) -> None:
        """A call must raise this error, and the very same as it does at the start of a game."""
        function = getattr(tx, name)
        raised = _raised_by(function, **arguments)
        given = arguments.get("state")
        state = given if isinstance(given, tx.State) else None
        shown = [f"{key}={value!r}" for key, value in arguments.items() if value is not state]
        call = f"{name}({', '.join(shown)})"
        if raised is None or raised.kind is not kind:
            outcome = "is accepted" if raised is None else f"raises {raised.kind.__name__}"
            raise DisagreementError(state, f"{call} {outcome}. It must raise {kind.__name__}.")
        blank = {key: self._without_secrets(value) for key, value in arguments.items()}
        if raised != _raised_by(function, **blank):
            raise DisagreementError(state, f"The error of {call} tells of the game: {raised}")

    def _without_secrets(self, argument: object) -> object:
        """A state, view or event that shares nothing with the given one but its seats."""
        if isinstance(argument, tx.CardDrawn):
            return made(tx.CardDrawn, player=argument.player, card=None)
        if not isinstance(argument, tx.State | tx.View):
            return argument
        start = self._starts[argument.current]
        assert start is not None
        return self.model.view(start, argument.seat) if isinstance(argument, tx.View) else start

    def check_arguments(self, state: tx.State, action: tx.Action) -> None:
        """Call each function with one argument at a time of a wrong type, or out of range."""
        drawn = made(tx.CardDrawn, player=state.current, card=0)
        good: dict[str, object] = {
            "state": state,
            "action": action,
            "event": drawn,
            "seat": state.current,
            "players": self.players,
            "seed": state.seed,
            "rules": self.rules,
            "deck": None,
            "first": state.current,
        }
        for name, signature in SIGNATURES.items():
            usual = {parameter: good[parameter] for parameter in signature.parameters}
            for parameter in usual:
                for wrong in _WRONG_TYPES[parameter]:
                    self.check_error(tx.WrongTypeError, name, **usual | {parameter: wrong})
            if "seat" in usual:
                self.check_error(tx.InvalidValueError, name, **usual | {"seat": _TOO_LONG})
                self._check_other_integer(name, usual, state)

        seen = self.model.view(state, state.current)
        for name in "apply", "step":
            self.check_error(tx.WrongTypeError, name, state=seen, action=action)
        self.check_error(tx.WrongTypeError, "view", state=seen, seat=state.current)
        for seat in -1, (state.current + 1) % self.players:
            self.check_error(
                tx.InvalidValueError, "why_illegal", state=seen, action=action, seat=seat
            )
        for seat in -1, self.players:
            self.check_error(tx.InvalidValueError, "view", state=state, seat=seat)
        for seat in -1, max(TABLE_SIZES):
            self.check_error(tx.InvalidValueError, "redact", event=drawn, seat=seat)
        *cards, last = range(self.model.rules.deck_size)
        for deck in cards, [*cards, 0], [*cards, last + 1], [*cards, last, last]:
            self.check_error(tx.InvalidValueError, "new_game", rules=self.rules, deck=deck)

    def _check_other_integer(self, name: str, usual: dict[str, object], state: tx.State) -> None:
        """A seat that only has ``__index__`` must count as that integer."""
        function = getattr(tx, name)
        other = usual | {"seat": IntegerLike(state.current)}
        raised = _raised_by(function, **usual)
        is_alike = raised == _raised_by(function, **other)
        if not is_alike or (raised is None and function(**usual) != function(**other)):
            raise DisagreementError(state, f"{name} does not take a seat with __index__ as an int.")


def _raised_by(function: Callable[..., object], *values: object, **named: object) -> _Raised | None:
    """What a call raises, or None if it returns."""
    try:
        function(*values, **named)
    except Exception as error:
        return _Raised(type(error), error.args, vars(error))
    return None


def _raise_violation(state: tx.State | tx.View, action: tx.Action, **asker: int | None) -> None:
    """Turn the answer of `why_illegal` into the error that `apply` must raise."""
    violation = tx.why_illegal(state, action, **asker)
    if violation is not None:
        error = tx.IllegalActionError(violation)
        told = {"violation": violation} | fields_of(violation)
        vars(error).update(told)  # so that a fault in the error's constructor makes a difference
        error.args = (violation,)
        raise error


@contextlib.contextmanager
def _blamed_on_engine(state: tx.State | None, what: str) -> Iterator[None]:
    """Turn whatever the engine raises into a disagreement."""
    try:
        yield
    except DisagreementError:
        raise
    except tx.InvalidStateError as error:
        raise DisagreementError(state, f"{what} leads to a {error}.") from None
    except Exception as error:
        raise DisagreementError(state, f"{what} makes the engine raise {error!r}.") from None


def _compare_lists(
    state: tx.State, who: str, listed: tuple[tx.Action, ...], expected: list[tx.Action]
) -> None:
    """Say how a list of actions differs from the model's, if it does."""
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
