"""What every environment is set up with: the encoding, the turn cap and the rewards."""

import numbers
from typing import SupportsIndex

import threex8 as tx
from threex8._encoding.encoding import Encoding
from threex8._encoding.numbering import NO_CHOICE, PartialAction, longest_row, most_owed
from threex8._util.arguments import integer_in, wrong_type

DEFAULT_MAX_TURNS = 500
_MOST_TURNS = 1_000_000  # OpenSpiel counts a game's steps in 32 bits
_MOST_REWARD = 1_000_000


class Settings:
    """The players, the rules, the turn cap and the rewards. They are checked once, here."""

    def __init__(
        self, players: SupportsIndex, rules: tx.Rules, max_turns: SupportsIndex, row_reward: float
    ) -> None:
        self.encoding = Encoding(players, rules=rules)
        self.players = self.encoding.players
        self.rules = rules
        # The adapters use these directly, since the public methods would check each view again.
        self.numbering = self.encoding._numbering
        self.layout = self.encoding._layout
        self.max_turns = integer_in(max_turns, 1, _MOST_TURNS, "max_turns")
        self.row_reward = _reward(row_reward)
        self.loss = -1 / (self.players - 1)

    def deal(self, seed: SupportsIndex | None) -> tx.State:
        """A new game with these players and rules."""
        return tx.new_game(self.players, seed=seed, rules=self.rules)

    def check_start(self, state: tx.State) -> None:
        """Refuse a state that a game with these settings cannot go on from."""
        tx.validate(state)
        rules = self.rules
        if (len(state.players), state.rules) != (self.players, rules):
            raise tx.InvalidValueError(
                f"the state must have {self.players} players and {rules!r}, "
                f"not {len(state.players)} and {state.rules!r}"
            )
        if state.is_over:
            raise tx.InvalidValueError("the state's game is over")
        if self.is_capped(state):
            raise tx.InvalidValueError(f"the state has reached max_turns, {self.max_turns}")
        # A valid state can hold more than play leads to, and the encoding has no room for that.
        longest = max(len(row.cards) for row in state.players[state.current].rows)
        if longest > longest_row(rules) or getattr(state.phase, "owed", 0) > most_owed(rules):
            raise tx.InvalidValueError(
                f"a row can have up to {longest_row(rules)} cards, "
                f"and up to {most_owed(rules)} can be owed: the state has more"
            )

    def is_capped(self, state: tx.State) -> bool:
        """D6: whether the game has reached the turn cap.

        A game that is won in its last allowed turn is not capped, since that turn is not counted.
        """
        return state.turn >= self.max_turns

    def has_stopped(self, state: tx.State) -> bool:
        """Whether the game is won or capped."""
        return state.is_over or self.is_capped(state)

    def partial(self, state: tx.State) -> PartialAction:
        """The mover's action, before its first number."""
        return NO_CHOICE if self.is_capped(state) else PartialAction.of(self.numbering, state)

    def returns(self, state: tx.State) -> list[float]:
        """Each seat's rewards so far. The winner gets 1, and the others share -1."""
        returns = [0.0] * self.players
        if state.winner is not None:
            returns = [self.loss] * self.players
            returns[state.winner] = 1.0
        if self.row_reward:
            for seat, player in enumerate(state.players):
                returns[seat] += self.row_reward * player.completed_rows
        return returns


def _reward(value: object) -> float:
    """The argument ``row_reward``, checked."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise wrong_type("row_reward", "a number", value)
    if value < 0 or not value <= _MOST_REWARD:  # NaN fails every comparison
        raise tx.InvalidValueError(f"row_reward must be from 0 to {_MOST_REWARD}")
    return float(value)
