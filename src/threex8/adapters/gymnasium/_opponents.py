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

    :class:`VectorEnvironment` takes a plain function for a batched policy, and calls it with
    arrays. A bot that is wrapped in this class is called with a view. Each game gets a deep copy of
    the bot, unless the bot has the attribute ``stateless = True``.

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
            # The games are played side by side, so a shared bot would mix up what it remembers.
            self._bots = [copy_for_game(opponent.bot, may_share=False) for _ in range(games)]
        elif isinstance(opponent, str | RandomBot | HeuristicBot | SearchBot):
            self._bots = [opposing_bot(settings, opponent, "opponent")] * games
        elif callable(opponent) and not isinstance(opponent, type):
            self._policy = opponent
        elif opponent is not None:
            expected = "a function of observations and masks, a built-in bot, or a name"
            raise wrong_type("opponent", expected, opponent)

    def steps(
        self, batch: "Batch", waiting: Flags, rng: np.random.Generator
    ) -> Iterator[tuple[ArrayLike, Flags]]:
        """The next steps in the waiting games, each as its numbers and the games that take them.

        A policy gives one step. A bot gives a whole action, which can take several steps.
        """
        if not self._bots:
            yield self._policy_numbers(batch, waiting, rng), waiting
            return
        actions = self._bot_actions(batch, waiting, rng)
        for numbers in actions.T:
            has_number = numbers >= 0
            if not has_number.any():
                return
            yield numbers[has_number], has_number

    def _bot_actions(
        self, batch: "Batch", waiting: Flags, rng: np.random.Generator
    ) -> NDArray[np.int_]:
        """A row for each game, with the numbers of its bot's action and then -1s."""
        longest_action = batch.encoding.rules.cards_per_colour + 2
        actions = np.full((len(batch), longest_action), -1)
        if isinstance(self._bots[0], CompiledBot):
            actions[waiting] = batch._compiled_actions(waiting)
            return actions
        bots_rng = random.Random(rng.bytes(16))
        for game in np.flatnonzero(waiting):
            state = batch.state(game)
            view = tx.view(state, state.current)
            action = self._bots[game](view, bots_rng)
            numbers = batch.encoding.encode(view, action)
            actions[game, : len(numbers)] = numbers
        return actions

    def _policy_numbers(
        self, batch: "Batch", waiting: Flags, rng: np.random.Generator
    ) -> ArrayLike:
        masks = batch.mask[waiting]
        if self._policy is None:
            return _uniform_numbers(masks, rng)
        try:
            return self._policy(batch.observe(only=waiting), masks)
        except (AttributeError, TypeError) as error:
            error.add_note("The opponent got arrays. If it takes a view, pass BotOpponent(bot).")
            raise


def _uniform_numbers(masks: Mask, rng: np.random.Generator) -> ArrayLike:
    """For each mask, one of its legal numbers, all equally likely."""
    legal_so_far = masks.cumsum(axis=1, dtype=np.int16)
    legal_counts = legal_so_far[:, -1]
    ranks = rng.integers(legal_counts)
    # The legal number of rank k is the first place at which more than k are legal so far.
    numbers: ArrayLike = (legal_so_far > ranks[:, None]).argmax(axis=1)
    return numbers
