"""What a proof reports."""

import enum
from typing import final

import attrs

from threex8.verify import _obligations
from threex8.verify._engine import questions

STATEMENTS = _obligations.STATEMENTS | questions.STATEMENTS


@enum.unique
class Outcome(enum.Enum):
    """What the solver said about an obligation.

    Attributes:
        PROVED: It holds.
        FAILED: There is a counterexample, or premises that should have a solution have none.
        UNKNOWN: The solver gave up or ran out of time. That is not a pass.
    """

    PROVED = "proved"
    FAILED = "failed"
    UNKNOWN = "unknown"

    def __repr__(self) -> str:
        return f"Outcome.{self.name}"


@final
@attrs.frozen(kw_only=True)
class Result:
    """One obligation and its outcome. ``str()`` tells both, with any counterexample.

    Attributes:
        claim: The claim's name, such as ``"one_place"``.
        step: What must preserve the claim: ``"deal"``, an action's class name or ``"next player"``.
            It is None for a claim about one state. For ``not_vacuous`` it says whose premises are
            meant. For a claim about the engine it names the case, such as ``"Play, seat 1 to
            move"``.
        players: The number of players.
        outcome: Whether it holds.
        detail: The counterexample, or why the outcome is unknown. Empty if it is proved.
        seconds: How long it took.
        smtlib: The question that decided it, as an SMT-LIB 2 script whose ``:status`` is the answer
            that proves it.
    """

    claim: str
    step: str | None
    players: int
    outcome: Outcome
    detail: str = attrs.field(repr=False)
    seconds: float = attrs.field(eq=False, repr=False)
    smtlib: str = attrs.field(eq=False, repr=False)

    @property
    def statement(self) -> str:
        """The claim as a sentence."""
        return STATEMENTS[self.claim]

    def __str__(self) -> str:
        where = ", ".join(filter(None, [self.claim, self.step, f"{self.players} players"]))
        return f"{self.outcome.value}: {self.statement} ({where})\n{self.detail}".rstrip()


@final
@attrs.frozen(repr=False)
class Proof:
    """What :func:`prove` or :func:`prove_engine` found. It is true only if all is proved.

    Attributes:
        results: One for each obligation.
    """

    results: tuple[Result, ...]

    @property
    def failures(self) -> tuple[Result, ...]:
        """The results that are failed or unknown."""
        return tuple(result for result in self.results if result.outcome is not Outcome.PROVED)

    def __bool__(self) -> bool:
        return bool(self.results) and not self.failures

    def __repr__(self) -> str:
        return f"<Proof: {len(self.results) - len(self.failures)} of {len(self.results)} proved>"
