"""The rules of the card game 3x8, as immutable values and pure functions."""

import importlib as _importlib
import typing as _typing

from threex8._checks.errors import (
    FormatError,
    InvalidStateError,
    InvalidValueError,
    MissingExtraError,
    Threex8Error,
    WrongTypeError,
)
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
from threex8._core.blockers import Blocker, Half
from threex8._core.deal import new_game
from threex8._core.errors import IllegalActionError
from threex8._core.invariants import validate
from threex8._core.phases import Choosing, Drawing, Over, Phase, Shifting
from threex8._core.reasons import Reason, Violation
from threex8._core.rows import Row
from threex8._core.rules import STANDARD, Rules
from threex8._core.state import Player, State
from threex8._core.transitions import apply
from threex8._frontend.queries import legal_actions, why_illegal
from threex8._text.help import publish as _publish

if _typing.TYPE_CHECKING:
    from threex8._frontend.advancing import advance
    from threex8._frontend.events import (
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
    from threex8._frontend.following import count_shown, follow
    from threex8._frontend.game import Game
    from threex8._frontend.outcomes import Outcome
    from threex8._frontend.plans import legal_plans
    from threex8._frontend.positions import new_position, new_view
    from threex8._frontend.sampling import sample_state
    from threex8._frontend.stepping import step
    from threex8._frontend.transcript import Transcript
    from threex8._frontend.turns import Turn
    from threex8._frontend.views import PlayerView, View, view

__version__ = "1.1.0"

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
    "IllegalActionError",
    "InvalidStateError",
    "InvalidValueError",
    "MissingExtraError",
    "Outcome",
    "Over",
    "Pass",
    "Passed",
    "Phase",
    "PhaseChanged",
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
    "follow",
    "legal_actions",
    "legal_plans",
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
_publish(globals())

# In `_frontend`, each after those that it imports, so that little more is loaded than is needed.
_LAZY_MODULES = (
    *("views", "events", "stepping", "following", "outcomes", "turns", "transcript", "game"),
    *("sampling", "advancing", "plans", "positions"),
)

if not _typing.TYPE_CHECKING:  # type checkers must go on refusing names that do not exist

    def __getattr__(name: str) -> object:
        """Views, events and `Game` load on first use: their classes take time to make."""
        if name in __all__:
            for part in _LAZY_MODULES:
                names = vars(_importlib.import_module(f"threex8._frontend.{part}"))
                globals().update({each: names[each] for each in __all__ if each in names})
                _publish(globals())
                if name in names:
                    return names[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
