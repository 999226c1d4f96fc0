"""The numbers of a game, as plain data."""

from typing import NamedTuple

import attrs

TABLE_SIZES = range(2, 5)  # U1
SEEDS = range(2**128)


class Half(NamedTuple):
    """One half of a blocker: the colour that it lies on, and the colours that it forbids."""

    background: int
    forbids: tuple[int, ...]


@attrs.frozen(kw_only=True)
class Rules:
    """Every setting that the model knows. Each is named as in the engine's `Rules`."""

    colours: int
    cards_per_colour: int
    blockers: tuple[tuple[Half, Half], ...]
    row_length: int
    rows_to_win: int
    row_slots: int
    hand_size: int
    display_size: int
    block_draws: int

    @property
    def number_cards(self) -> int:
        """C1: how many number cards there are."""
        return self.colours * self.cards_per_colour

    @property
    def deck_size(self) -> int:
        """C2: the blockers are numbered after the number cards."""
        return self.number_cards + len(self.blockers)

    @property
    def table_sizes(self) -> list[int]:
        """U1, U2: the numbers of players that the cards can be dealt to."""
        for_hands = self.deck_size - self.display_size
        return [players for players in TABLE_SIZES if players * self.hand_size <= for_hands]
