"""The opponents of the vector environment: a batched policy, bots, or the compiled opponent."""

import random
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, TypeAlias, final

import attrs
import numpy as np
from numpy.typing import ArrayLike, NDArray

import threex8 as tx
from threex8._encoding.layout import Mask, Observation
from threex8._encoding.settings import Settings
from threex8._util.arguments import wrong_type
from threex8.adapters._episode import CompiledBot, check_bot, opposing_bot
from threex8.bots import Bot, HeuristicBot, RandomBot, SearchBot
from threex8.bots._seating import copy_for_game

if TYPE_CHECKING:
    from threex8.batch import Batch

Flags: TypeAlias = NDArray[np.bool_]
Policy: TypeAlias = Callable[[Observation, Mask], ArrayLike]


@final
@attrs.frozen
class BotOpponent:
    """Your own bot as an ``opponent``.

    :class:`VectorEnvironment` calls any other function with arrays. It calls this one with a view,
    and gives each of its games a deep copy, unless the bot has the attribute ``stateless = True``.

    >>> import threex8 as tx
    >>> from threex8.adapters.gymnasium import BotOpponent, VectorEnvironment
    >>> opponent = BotOpponent(lambda view, rng: rng.choice(tx.legal_actions(view)))
    >>> VectorEnvironment(8, opponent=opponent).reset()[0].shape
    (8, 1926)


    Attributes:
        bot: Any function from a view and a generator to an action.
    """

    bot: Bot = attrs.field(validator=lambda _, field, bot: check_bot(bot, "bot"))

    def __call__(self, view: tx.View, rng: random.Random) -> tx.Action:
        return self.bot(view, rng)


class Opponents:
    """Chooses the numbers of all seats but the learner's."""

    def __init__(self, settings: Settings, opponent: Any, games: int) -> None:
        self._policy: Policy | None = None
        self._bots: list[Bot] = []
        if isinstance(opponent, BotOpponent):
            # The games take turns, so a bot that they shared would mix up its notes.
            self._bots = [copy_for_game(opponent.bot, may_share=False) for _ in range(games)]
        elif isinstance(opponent, str | RandomBot | HeuristicBot | SearchBot):
            self._bots = [opposing_bot(settings, opponent, "opponent")] * games
        elif isinstance(opponent, type) or not (opponent is None or callable(opponent)):
            expected = "a function of observations and masks, a built-in bot, or a name"
            raise wrong_type("opponent", expected, opponent)
        else:
            self._policy = opponent

    def steps(
        self, batch: "Batch", waiting: Flags, rng: np.random.Generator
    ) -> Iterator[tuple[ArrayLike, Flags]]:
        """The next steps in the waiting games. Each is its numbers and the games that take them."""
        if not self._bots:
            yield self._numbers(batch, waiting, rng), waiting
            return
        actions = np.full((len(batch), batch.encoding.rules.cards_per_colour + 2), -1)
        if isinstance(self._bots[0], CompiledBot):
            actions[waiting] = batch._compiled_actions(waiting)
        else:
            chance = random.Random(rng.bytes(16))
            for game in np.flatnonzero(waiting):
                state = batch.state(game)
                view = tx.view(state, state.current)
                action = batch.encoding.encode(view, self._bots[game](view, chance))
                actions[game, : len(action)] = action
        for numbers in actions.T:
            if not (only := numbers >= 0).any():
                return
            yield numbers[only], only

    def _numbers(self, batch: "Batch", waiting: Flags, rng: np.random.Generator) -> ArrayLike:
        masks = batch.mask[waiting]
        if self._policy is None:
            choices = masks.cumsum(axis=1, dtype=np.int16)
            drawn = rng.integers(choices[:, -1])
            numbers: ArrayLike = (choices > drawn[:, None]).argmax(axis=1)
            return numbers
        try:
            return self._policy(batch.observe(only=waiting), masks)
        except (AttributeError, TypeError) as error:
            error.add_note("The opponent got arrays. If it takes a view, pass BotOpponent(bot).")
            raise
