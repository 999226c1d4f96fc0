"""The facts that OpenSpiel asks of a game, and its parameters, which must survive as one string."""

import re
from collections.abc import Mapping
from typing import Any

import pyspiel

import threex8 as tx
from threex8._core.rules import LIMITS, MAX_PLAYERS, MIN_PLAYERS
from threex8._encoding.settings import DEFAULT_MAX_TURNS, Settings
from threex8._util.arguments import require
from threex8.adapters.encoding import Encoding
from threex8.adapters.openspiel._node import Node
from threex8.adapters.openspiel._state import Observer, State, action_name

_NAMED_BLOCKERS = {"standard": tx.STANDARD.blockers, "none": ()}
# A blocker's half is written as in "5:5+6": its background, and the colours that it forbids.
# OpenSpiel splits a game's string at commas, brackets and equals signs, so those cannot be used.
_HALF = r"[0-9]{1,2}:[0-9]{1,2}(?:\+[0-9]{1,2})*"


def parameters_of(settings: Settings) -> dict[str, Any]:
    """Every parameter of a game with these settings."""
    return {
        "players": settings.players,
        "max_turns": settings.max_turns,
        "row_reward": settings.row_reward,
        "blockers": _write_blockers(settings.rules.blockers),
        **{name: getattr(settings.rules, name) for name in LIMITS},
    }


def settings_of(parameters: Mapping[str, Any]) -> Settings:
    """The settings for some parameters, with defaults for the rest."""
    if unknown := [name for name in parameters if name not in DEFAULTS]:
        raise tx.InvalidValueError(f"{unknown[0]!r} is none of the parameters {list(DEFAULTS)}")
    given = {**DEFAULTS, **parameters}
    numbers = {name: given[name] for name in LIMITS}
    rules = tx.Rules(blockers=_read_blockers(given["blockers"]), **numbers)
    return Settings(given["players"], rules, given["max_turns"], given["row_reward"])


def _write_blockers(blockers: tuple[tx.Blocker, ...]) -> str:
    for name, known in _NAMED_BLOCKERS.items():
        if blockers == known:
            return name
    return ";".join(map(_write_blocker, blockers))


def _write_blocker(blocker: tx.Blocker) -> str:
    return f"{_write_half(blocker.first)}/{_write_half(blocker.second)}"


def _write_half(half: tx.Half) -> str:
    forbids = "+".join(map(str, half.forbids))
    return f"{half.background}:{forbids}"


def _read_blockers(text: str) -> tuple[tx.Blocker, ...]:
    require(text, str, "blockers")
    if text in _NAMED_BLOCKERS:
        return _NAMED_BLOCKERS[text]
    cards = text.split(";")
    if not all(re.fullmatch(f"{_HALF}/{_HALF}", card) for card in cards):
        raise tx.InvalidValueError(
            f"blockers must be 'standard', 'none' or like '5:5+6/6:6+7;0:0/1:1', not {text!r}"
        )
    return tuple(map(_read_blocker, cards))


def _read_blocker(text: str) -> tx.Blocker:
    first, second = text.split("/")
    return tx.Blocker(_read_half(first), _read_half(second))


def _read_half(text: str) -> tx.Half:
    background, forbids = text.split(":")
    return tx.Half(int(background), map(int, forbids.split("+")))


DEFAULTS = parameters_of(Settings(2, tx.STANDARD, DEFAULT_MAX_TURNS, 0.0))


def game_type(row_reward: float) -> pyspiel.GameType:
    """OpenSpiel's description of the game.

    With a reward for rows, rewards come before the end and the game is not zero-sum.
    """
    kind = pyspiel.GameType
    return kind(
        short_name="threex8",
        long_name="3x8",
        dynamics=kind.Dynamics.SEQUENTIAL,
        chance_mode=kind.ChanceMode.EXPLICIT_STOCHASTIC,
        information=kind.Information.IMPERFECT_INFORMATION,
        utility=kind.Utility.GENERAL_SUM if row_reward else kind.Utility.ZERO_SUM,
        reward_model=kind.RewardModel.REWARDS if row_reward else kind.RewardModel.TERMINAL,
        min_num_players=MIN_PLAYERS,
        max_num_players=MAX_PLAYERS,
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=DEFAULTS,
    )


class Game(pyspiel.Game):  # type: ignore[misc]
    """What ``pyspiel.load_game("threex8", parameters)`` and :func:`load_game` return.

    >>> import pyspiel
    >>> import threex8.adapters.openspiel
    >>> game = pyspiel.load_game("threex8", {"players": 3})
    >>> game.num_players(), game.new_initial_state().is_chance_node()
    (3, True)

    :param params: OpenSpiel's parameters by name. Those left out keep their defaults.
    :raises InvalidValueError: if a parameter is out of range.
    """

    def __init__(self, params: Mapping[str, Any] | None = None) -> None:
        settings = settings_of(params or {})
        rules = settings.rules
        # The last play can complete two rows where one would have won.
        most_rows = min(rules.rows_to_win + 1, rules.row_slots)
        info = pyspiel.GameInfo(
            num_distinct_actions=len(settings.encoding.names),
            max_chance_outcomes=len(rules.cards),
            num_players=settings.players,
            min_utility=settings.loss,
            max_utility=1 + settings.row_reward * most_rows,
            utility_sum=None if settings.row_reward else 0.0,
            max_game_length=settings.max_turns * _most_numbers_in_a_turn(rules),
        )
        super().__init__(game_type(settings.row_reward), info, parameters_of(settings))
        self._settings = settings
        self._start = Node.start(settings)

    @property
    def encoding(self) -> Encoding:
        """The action numbers and the layout of the observation tensor."""
        return self._settings.encoding

    def new_initial_state(self) -> State:
        """Start a game.

        :returns: the chance node for the first card of the deal.
        """
        return State(self)

    def max_chance_nodes_in_history(self) -> int:
        """A bound for OpenSpiel's algorithms.

        :returns: the most cards that can leave the draw pile in a game of ``max_turns``.
        """
        turns = self._settings.max_turns
        return self._start.dealer.size + turns * _most_cards_in_a_turn(self._settings.rules)

    def action_to_string(self, player: int, action: int) -> str:
        """Name an action number, or a chance outcome.

        :param player: a seat, or ``pyspiel.PlayerId.CHANCE``.
        :param action: the number, or for chance the card.
        :returns: a name such as ``"play to A"`` or ``"card 57"``.
        :raises InvalidValueError: if there is no such number or card.
        """
        return action_name(self._start, player, action)

    def make_py_observer(
        self, iig_obs_type: pyspiel.IIGObservationType = None, params: object = None
    ) -> Any:
        """Make an observer. OpenSpiel's ``make_observation`` calls this.

        :param iig_obs_type: what it sees; by default the table and one player's hand, without
            recall. Every kind of observer gives a string, but only the default kind has a tensor.
        :param params: must be empty.
        :returns: an object with ``set_from``, ``string_from``, ``tensor`` and ``dict``.
        :raises InvalidValueError: if there are parameters.
        """
        if isinstance(iig_obs_type, dict):  # with no type, OpenSpiel passes only the parameters
            params = iig_obs_type
            iig_obs_type = None
        if params:
            raise tx.InvalidValueError("an observer of threex8 takes no parameters")
        default = pyspiel.IIGObservationType(perfect_recall=False)
        return Observer(self._settings, iig_obs_type or default)

    def __reduce__(self) -> tuple[Any, ...]:
        return Game, (self.get_parameters(),)


def _most_numbers_in_a_turn(rules: tx.Rules) -> int:
    """An upper bound on the action numbers that one turn takes."""
    picks = rules.cards_per_colour
    draws = rules.cards_per_colour
    play = picks + 1 + 1 + draws  # one number chooses the row, and one the shift
    block = 1 + 1 + rules.block_draws  # one number picks the blocker, and one chooses the row
    # A turn may also discard every row that it began with, and those that a play and a shift start.
    old_rows = rules.row_slots
    new_rows = 2
    return old_rows + max(play + new_rows, block)


def _most_cards_in_a_turn(rules: tx.Rules) -> int:
    """An upper bound on the cards that leave the draw pile in one turn."""
    draws = max(rules.cards_per_colour, rules.block_draws)
    turned_up = 2 * rules.display_size  # growing the hand refills the display twice
    return draws + turned_up
