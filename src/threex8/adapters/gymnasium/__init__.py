"""3x8 for one learner, as Gymnasium environments. Importing this registers ``threex8-v1``."""

from threex8._util.errors import needs_extra

with needs_extra("gymnasium"):
    import gymnasium

from threex8.adapters.gymnasium._opponents import BotOpponent
from threex8.adapters.gymnasium._single import Environment
from threex8.adapters.gymnasium._vector import VectorEnvironment

__all__ = ["BotOpponent", "Environment", "VectorEnvironment"]

gymnasium.register(
    "threex8-v1",
    entry_point=f"{__name__}:Environment",
    vector_entry_point=f"{__name__}:VectorEnvironment",
)
