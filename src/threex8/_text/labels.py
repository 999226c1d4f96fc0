"""How text for people refers to slots, seats and the games of a match."""

ROW_LETTERS = "ABCDEFGH"


def row_label(slot: int) -> str:
    """Slot 0 is row A. A slot that no rules allow is shown as its number."""
    return ROW_LETTERS[slot] if 0 <= slot < len(ROW_LETTERS) else f"#{slot}"


def seat_label(seat: int) -> str:
    """Seat 0 is player 1."""
    return str(seat + 1)


def record_name(game: int) -> str:
    """The name of the file of a match's game."""
    return f"game-{game:05}.3x8"
