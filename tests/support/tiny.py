"""Rules small enough to verify in a moment."""

import threex8 as tx

BLOCKER = tx.Blocker(tx.Half(0, [0, 1]), tx.Half(1, [1]))

# Everything that the standard rules have, in 11 cards.
SMALL = tx.Rules(
    colours=3,
    cards_per_colour=3,
    blockers=[BLOCKER, tx.Blocker(tx.Half(1, [2]), tx.Half(2, [0, 2]))],
    row_length=3,
    rows_to_win=2,
    row_slots=3,
    hand_size=2,
    display_size=2,
)


def tiny(**changes):
    """Rules to search exhaustively: three cards, unless changed."""
    fields = {"colours": 1, "cards_per_colour": 3, "blockers": (), "hand_size": 1}
    rows = {"row_length": 2, "rows_to_win": 1, "row_slots": 1, "display_size": 0}
    return tx.Rules(**{**fields, **rows, **changes})
