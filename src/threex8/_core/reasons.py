"""The ways in which an action can be wrong, and the error that `apply` raises."""

import enum
from types import MappingProxyType
from typing import final

import attrs

from threex8._core.rules import row_label, seat_label
from threex8._hooks import JsonValue
from threex8._util.errors import Threex8Error


@enum.unique
class Reason(enum.Enum):
    """Why an action is refused. A member's value is its name in lower case, and never changes.

    Where several reasons apply, the one that stands first here is given.

    Attributes:
        GAME_OVER: Somebody has won (W1).
        NOT_YOUR_TURN: Another seat is to move (U1).
        MUST_SHIFT_OR_SKIP: The player has played, and must now shift or skip the shift (P2).
        MUST_DRAW: The player has cards to draw (D1).
        NOTHING_PLAYED: A shift, or skipping it, comes before any play (P2).
        NO_DRAW_OWED: A draw comes before the turn's action (D1).
        NO_CARDS: A play has no cards (P1).
        REPEATED_CARD: A play names a card twice (C1).
        NOT_IN_HAND: A play names a card that the player does not hold (P1).
        NOT_A_NUMBER: A play holds a blocker (P1).
        MIXED_COLOURS: A play holds more than one colour (P1).
        BLOCKER_NOT_IN_HAND: A block names a card that the player does not hold (B1).
        NOT_A_BLOCKER: A block names a number card (B1).
        NO_SUCH_PLAYER: A block names a seat that is not in the game (B1).
        OWN_ROW: A block names the player's own seat (B1).
        BAD_SHIFT_COUNT: A shift moves no card, or more than the row has (P2).
        SAME_ROW: A shift goes to the row that it comes from (P2).
        NO_SUCH_ROW: The slot does not exist (R1).
        ROW_COMPLETED: The row is completed (R3).
        NOT_ASCENDING: The first card to join is lower than the row's last (R2).
        COLOUR_FORBIDDEN: The row's blocker forbids a card's colour (B3).
        NO_ROW_TO_DISCARD: The slot to discard is empty (R5).
        NO_ROW_TO_BLOCK: The slot to block is empty (B1).
        ALREADY_BLOCKED: The row has a blocker (B2).
        BLOCKER_MISMATCH: Neither half of the blocker has the colour of the row's last card (B1).
        NOTHING_TO_DRAW: The hand cannot grow, because the display and both piles are empty (D4).
        PILES_EMPTY: No card can be drawn unseen, because both piles are empty (D4).
        NOT_ON_DISPLAY: The card to take is not on the display (D1).
        CANNOT_PASS: The player has another legal action (D5).
    """

    GAME_OVER = "game_over"
    NOT_YOUR_TURN = "not_your_turn"
    MUST_SHIFT_OR_SKIP = "must_shift_or_skip"
    MUST_DRAW = "must_draw"
    NOTHING_PLAYED = "nothing_played"
    NO_DRAW_OWED = "no_draw_owed"
    NO_CARDS = "no_cards"
    REPEATED_CARD = "repeated_card"
    NOT_IN_HAND = "not_in_hand"
    NOT_A_NUMBER = "not_a_number"
    MIXED_COLOURS = "mixed_colours"
    BLOCKER_NOT_IN_HAND = "blocker_not_in_hand"
    NOT_A_BLOCKER = "not_a_blocker"
    NO_SUCH_PLAYER = "no_such_player"
    OWN_ROW = "own_row"
    BAD_SHIFT_COUNT = "bad_shift_count"
    SAME_ROW = "same_row"
    NO_SUCH_ROW = "no_such_row"
    ROW_COMPLETED = "row_completed"
    NOT_ASCENDING = "not_ascending"
    COLOUR_FORBIDDEN = "colour_forbidden"
    NO_ROW_TO_DISCARD = "no_row_to_discard"
    NO_ROW_TO_BLOCK = "no_row_to_block"
    ALREADY_BLOCKED = "already_blocked"
    BLOCKER_MISMATCH = "blocker_mismatch"
    NOTHING_TO_DRAW = "nothing_to_draw"
    PILES_EMPTY = "piles_empty"
    NOT_ON_DISPLAY = "not_on_display"
    CANNOT_PASS = "cannot_pass"

    def __repr__(self) -> str:
        return f"Reason.{self.name}"


# Each reason's rule, and its sentence. `fill_in` explains the blanks.
_EXPLANATIONS = {
    Reason.GAME_OVER: ("W1", "The game is over"),
    Reason.NOT_YOUR_TURN: ("U1", "It is not your turn"),
    Reason.MUST_SHIFT_OR_SKIP: ("P2", "You have played: now shift cards or skip the shift"),
    Reason.MUST_DRAW: ("D1", "You must draw now"),
    Reason.NOTHING_PLAYED: ("P2", "A shift comes only after a play"),
    Reason.NO_DRAW_OWED: ("D1", "You draw only after you play, block or grow your hand"),
    Reason.NO_CARDS: ("P1", "A play needs at least one card"),
    Reason.REPEATED_CARD: ("C1", "Each card exists only once: {cards} cannot be played twice"),
    Reason.NOT_IN_HAND: ("P1", "You do not hold {cards}"),
    Reason.NOT_A_NUMBER: ("P1", "A blocker cannot join a row: it goes on an opponent's row"),
    Reason.MIXED_COLOURS: ("P1", "{first} and {last} differ in colour: a play has one colour"),
    Reason.BLOCKER_NOT_IN_HAND: ("B1", "You do not hold that blocker"),
    Reason.NOT_A_BLOCKER: ("B1", "{first} is a number card: only a blocker can block"),
    Reason.NO_SUCH_PLAYER: ("B1", "There is no player {player}"),
    Reason.OWN_ROW: ("B1", "You cannot block your own row"),
    Reason.BAD_SHIFT_COUNT: ("P2", "A shift moves at least one card and at most all of row {row}"),
    Reason.SAME_ROW: ("P2", "The cards are already in row {row}: shift them to another row"),
    Reason.NO_SUCH_ROW: ("R1", "There is no row {row}"),
    Reason.ROW_COMPLETED: ("R3", "Row {row} is completed and stays as it is"),
    Reason.NOT_ASCENDING: ("R2", "{first} cannot follow {last}: a row must ascend"),
    Reason.COLOUR_FORBIDDEN: ("B3", "The blocker on row {row} forbids {cards}"),
    Reason.NO_ROW_TO_DISCARD: ("R5", "Row {row} is empty: there is nothing to discard"),
    Reason.NO_ROW_TO_BLOCK: ("B1", "Row {row} is empty: there is nothing to block"),
    Reason.ALREADY_BLOCKED: ("B2", "Row {row} already has a blocker"),
    Reason.BLOCKER_MISMATCH: ("B1", "Neither half of that blocker has the colour of {last}"),
    Reason.NOTHING_TO_DRAW: ("D4", "You cannot grow your hand: no card is left to draw"),
    Reason.PILES_EMPTY: ("D4", "Both piles are empty: take a card from the display"),
    Reason.NOT_ON_DISPLAY: ("D1", "That card is not on the display"),
    Reason.CANNOT_PASS: ("D5", "You may pass only when you can do nothing else"),
}
# Read-only, since the proof follows no table that could change between calls.
_RULES = MappingProxyType({reason: rule for reason, (rule, _) in _EXPLANATIONS.items()})


@final
@attrs.frozen
class Violation(JsonValue):
    """What is wrong with an action. ``str()`` gives a sentence for the player.

    It holds only cards that the action names or that lie face up.

    Attributes:
        reason: The way in which the action is wrong.
        cards: The cards at fault. Where one clashes with a row's last card, that card follows it.
        player: The seat concerned: the owner of ``row``, or the seat that a block names.
        row: The slot concerned.
    """

    reason: Reason
    cards: tuple[int, ...] = ()
    player: int | None = None
    row: int | None = None

    @property
    def rule(self) -> str:
        """The id of the broken rule, such as ``"R2"``."""
        return _RULES[self.reason]

    def __str__(self) -> str:
        return fill_in(sentence(self.reason), self, [str(card) for card in self.cards])


def sentence(reason: Reason) -> str:
    """The English sentence for a reason, with blanks."""
    return _EXPLANATIONS[reason][1]


def fill_in(template: str, violation: Violation, card_names: list[str]) -> str:
    """Fill a sentence's blanks: all cards, the first, the last, the player and the row."""
    return template.format(
        cards=", ".join(card_names),
        first="".join(card_names[:1]),
        last="".join(card_names[-1:]),
        player="" if violation.player is None else seat_label(violation.player),
        row="" if violation.row is None else row_label(violation.row),
    )


class IllegalActionError(Threex8Error, ValueError):
    """The rules refuse an action. The message is a sentence for the player.

    :param message: a sentence to use in place of the violation's own.
    :ivar Violation violation: what :func:`why_illegal` returns for the action.
    :ivar Reason reason: the way in which the action is wrong.
    :ivar str rule: the id of the broken rule.
    :ivar tuple[int, ...] cards: the cards concerned.
    :ivar int | None player: the seat concerned.
    :ivar int | None row: the slot concerned.
    """

    def __init__(self, violation: Violation, message: str = "") -> None:
        super().__init__(violation)
        self._message = message
        self.violation = violation
        self.reason = violation.reason
        self.rule = violation.rule
        self.cards = violation.cards
        self.player = violation.player
        self.row = violation.row

    def __str__(self) -> str:
        return self._message or str(self.violation)
