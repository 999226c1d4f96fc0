"""What a proof reports."""

import enum
from typing import final

import attrs

MODEL_STATEMENTS = {
    "one_place": "Every card is in exactly one place",
    "rows_ascend": "Rows hold number cards, ascending",
    "no_full_row": "No open row is full, except while shifting",
    "blockers_fit": "A blocker lies alone on a matching open row",
    "removed_stay": "A blocker that left the game never returns",
    "completed_rows": "A completed row has one card",
    "completed_stay": "Completed rows stay completed",
    "over_when_won": "The game is over exactly when someone has won",
    "over_is_final": "Nothing is legal once the game is over",
    "can_act": "An unfinished game has a legal action",
    "pass_is_last": "Passing is legal only when nothing else is",
    "not_all_pass": "It cannot be that every player must pass",
    "turns_end": "Every turn ends",
    "numbers_stay": "Only blockers leave the game",
    "number_in_play": "Some number card is in no completed row",
    "phase_fits": "A shift has its row, and a draw its card",
    "known_in_hand": "A card known to be in a hand is there",
    "owed_fits": "A play owes no more cards than its row has",
    "display_fits": "The display is never too large",
    "one_colour": "Cards leave a hand one colour at a time",
    "blockers_block": "No card joins a row whose blocker forbids it",
    "refilled_last": "The display is refilled after the last draw",
    "counting": "Counting has the properties relied on",
    "never_legal": "What these rules rule out is never legal",
    "not_vacuous": "The premises of all these can be met",
}
ENGINE_STATEMENTS = {
    "accepts": "apply accepts exactly what the model allows",
    "refuses": "apply refuses other seats, and what the model lacks",
    "no_other_error": "apply raises only IllegalActionError",
    "loops_end": "apply comes to an end",
    "next_state": "apply reaches the model's next state",
    "stays_sorted": "Hands and rows stay sorted",
    "reshuffles": "A reshuffle is exactly what chance returns",
    "explains": "why_illegal gives the refusal that apply raises",
    "lists": "legal_actions has each legal action once",
    "view_hides": "view shows what V1 and V2 say, to real seats only",
    "view_lists": "A view lists the same actions, to the mover only",
    "view_explains": "A refusal follows from the asker's view",
    "steps": "step refuses and moves as apply does",
    "events": "step gives the model's events, made of what is public",
    "events_account": "The events account for every card that moves",
    "redact_hides": "redact hides another seat's draw, and nothing else",
    "no_path_lost": "Every input of every call has an outcome",
    "premises": "The invariants give the premises of these",
}
STATEMENTS = MODEL_STATEMENTS | ENGINE_STATEMENTS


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
        seconds: How long the solver worked on it.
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
