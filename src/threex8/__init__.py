"""The rules of the card game 3x8, as immutable values and pure functions."""

from threex8._core.actions import (
    Action,
    Block,
    DiscardRow,
    Draw,
    GrowHand,
    Pass,
    Play,
    Shift,
    SkipShift,
    Take,
)
from threex8._core.deal import new_game
from threex8._core.invariants import validate
from threex8._core.legality import legal_actions, why_illegal
from threex8._core.reasons import IllegalActionError, Reason, Violation
from threex8._core.rules import STANDARD, Blocker, Half, Row, Rules
from threex8._core.state import Choosing, Drawing, Over, Phase, Player, Shifting, State
from threex8._core.transitions import apply
from threex8._core.views import PlayerView, View, view
from threex8._game.dragging import Hints, drag, hints
from threex8._game.events import (
    BlockerLifted,
    BlockerPlaced,
    CardDrawn,
    CardsPlayed,
    CardsShifted,
    CardTaken,
    DisplayDiscarded,
    DisplayRefilled,
    DrawsLapsed,
    Event,
    GameWon,
    Passed,
    PhaseChanged,
    Reshuffled,
    RowCompleted,
    RowDiscarded,
    TurnEnded,
    redact,
)
from threex8._game.following import advance, count_shown, follow
from threex8._game.game import Game, Transcript
from threex8._game.places import Move, Place, layout, moved, moves
from threex8._game.plans import legal_plans
from threex8._game.positions import new_position, new_view
from threex8._game.sampling import sample_state
from threex8._game.stepping import step
from threex8._game.turns import Outcome, Turn
from threex8._util.errors import (
    FormatError,
    InvalidStateError,
    InvalidValueError,
    MissingExtraError,
    Threex8Error,
    WrongTypeError,
)

__version__ = "1.3.0"

__all__ = [
    "STANDARD",
    "Action",
    "Block",
    "Blocker",
    "BlockerLifted",
    "BlockerPlaced",
    "CardDrawn",
    "CardTaken",
    "CardsPlayed",
    "CardsShifted",
    "Choosing",
    "DiscardRow",
    "DisplayDiscarded",
    "DisplayRefilled",
    "Draw",
    "Drawing",
    "DrawsLapsed",
    "Event",
    "FormatError",
    "Game",
    "GameWon",
    "GrowHand",
    "Half",
    "Hints",
    "IllegalActionError",
    "InvalidStateError",
    "InvalidValueError",
    "MissingExtraError",
    "Move",
    "Outcome",
    "Over",
    "Pass",
    "Passed",
    "Phase",
    "PhaseChanged",
    "Place",
    "Play",
    "Player",
    "PlayerView",
    "Reason",
    "Reshuffled",
    "Row",
    "RowCompleted",
    "RowDiscarded",
    "Rules",
    "Shift",
    "Shifting",
    "SkipShift",
    "State",
    "Take",
    "Threex8Error",
    "Transcript",
    "Turn",
    "TurnEnded",
    "View",
    "Violation",
    "WrongTypeError",
    "advance",
    "apply",
    "count_shown",
    "drag",
    "follow",
    "hints",
    "layout",
    "legal_actions",
    "legal_plans",
    "moved",
    "moves",
    "new_game",
    "new_position",
    "new_view",
    "redact",
    "sample_state",
    "step",
    "validate",
    "view",
    "why_illegal",
]
