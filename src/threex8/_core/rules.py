"""Rows, blocker cards and the numbers of the game, and the names of cards, rows and seats."""

from collections.abc import Iterable
from string import ascii_uppercase
from typing import SupportsIndex, final

import attrs

from threex8._hooks import JsonPart, JsonValue
from threex8._util.arguments import (
    cards_in_order,
    instance_of,
    instances,
    integer,
    integer_in,
    items,
    optional_integer,
    require,
)
from threex8._util.errors import InvalidValueError


@final
@attrs.frozen
class Row(JsonPart):
    """One of a player's slots: empty, an open row or a completed row. ``Row()`` is empty.

    Attributes:
        cards: The number cards, ascending. A completed row keeps only its lowest.
        blocker: The blocker that lies on the row, if any.
        completed: Whether the row is completed.
    """

    cards: tuple[int, ...] = attrs.field(default=(), converter=cards_in_order)
    blocker: int | None = attrs.field(default=None, converter=optional_integer)
    completed: bool = attrs.field(default=False, validator=instance_of(bool))

    @property
    def is_open(self) -> bool:
        """Whether the slot holds a row that is not yet completed."""
        return bool(self.cards) and not self.completed


EMPTY_ROW = Row()


def _colour(colour: SupportsIndex) -> int:
    return integer(colour, "a colour")


def _colours(colours: Iterable[SupportsIndex]) -> tuple[int, ...]:
    return tuple(sorted({_colour(colour) for colour in items(colours, "forbids")}))


@final
@attrs.frozen
class Half(JsonPart):
    """One half of a blocker card.

    :raises InvalidValueError: if it forbids nothing.

    Attributes:
        background: The colour that a row's last card must have for this half to apply.
        forbids: The colours that may then not join the row, ascending.
    """

    background: int = attrs.field(converter=_colour)
    forbids: tuple[int, ...] = attrs.field(converter=_colours)

    def __attrs_post_init__(self) -> None:
        if not self.forbids:
            raise InvalidValueError("a blocker's half must forbid at least one colour")


@final
@attrs.frozen
class Blocker(JsonPart):
    """What is printed on a blocker card.

    >>> import threex8 as tx
    >>> tx.STANDARD.blocker(115).first
    Half(background=5, forbids=(5, 6))

    :raises InvalidValueError: if both halves have the same background.

    Attributes:
        first: One half.
        second: The other half.
    """

    first: Half = attrs.field(validator=instance_of(Half))
    second: Half = attrs.field(validator=instance_of(Half))

    def __attrs_post_init__(self) -> None:
        if self.first.background == self.second.background:
            raise InvalidValueError("a blocker's two halves must have different backgrounds")

    @property
    def halves(self) -> tuple[Half, Half]:
        """Both halves."""
        return self.first, self.second


class _Standard(tuple[Blocker, ...]):
    def __repr__(self) -> str:
        return "STANDARD.blockers"  # spelled out, they would fill the screen in help(Rules)


_HALVES = (
    Half(0, (0, 1, 2)),
    Half(1, (1, 2, 3)),
    Half(2, (2, 3, 4)),
    Half(3, (3, 4, 5)),
    Half(4, (4, 5, 6)),
    Half(5, (5, 6)),
    Half(6, (6, 7)),
    Half(7, (7, 8)),
    Half(8, (8, 9)),
    Half(9, (9, 10)),
)

# C3: a reconstruction. Each card pairs a half with the next, and the last with the first.
STANDARD_BLOCKERS = _Standard(map(Blocker, _HALVES, _HALVES[1:] + _HALVES[:1]))


MIN_PLAYERS, MAX_PLAYERS = 2, 4  # U1
MAX_BLOCKERS = 40
MAX_ROW_SLOTS = 8


def _limits(lowest: int, highest: int) -> dict[str, tuple[int, int]]:
    return {"limits": (lowest, highest)}  # pragma: no mutate (it runs only on import)


def _number(value: SupportsIndex) -> int:
    return integer(value, "each number of the rules")


def _blockers(blockers: Iterable[Blocker]) -> tuple[Blocker, ...]:
    return instances(blockers, Blocker, "blockers")


@final
@attrs.frozen(kw_only=True, cache_hash=True, repr=False)
class Rules(JsonValue):
    """The numbers of the game. The defaults are the standard game; change some for house rules.

    >>> import threex8 as tx
    >>> short = tx.Rules(row_length=5, rows_to_win=2)
    >>> tx.new_game(3, rules=short).rules
    Rules(row_length=5, rows_to_win=2)

    :raises InvalidValueError: if a field is beyond its limits, a blocker names a colour that does
        not exist, or the cards are too few to deal to two players or for anyone to win.

    Attributes:
        colours: How many colours there are: 1 to 20.
        cards_per_colour: How many number cards each colour has: 1 to 12.
        blockers: The blocker cards, up to 40. They are numbered after the last number card.
        row_length: How many cards complete a row: 2 to 40.
        rows_to_win: How many completed rows win: 1 to ``row_slots``.
        row_slots: How many slots each player has: 1 to 8.
        hand_size: How many cards each player is dealt: 0 to 60.
        display_size: How many cards lie face up: 0 to 12.
        block_draws: How many cards a player draws after a block: 0 to 12.
    """

    colours: int = attrs.field(default=11, converter=_number, metadata=_limits(1, 20))
    # The limit is low because n cards of one colour allow 2**n - 1 plays on a row.
    cards_per_colour: int = attrs.field(default=10, converter=_number, metadata=_limits(1, 12))
    blockers: tuple[Blocker, ...] = attrs.field(default=STANDARD_BLOCKERS, converter=_blockers)
    row_length: int = attrs.field(default=8, converter=_number, metadata=_limits(2, 40))
    rows_to_win: int = attrs.field(default=3, converter=_number, metadata=_limits(1, MAX_ROW_SLOTS))
    row_slots: int = attrs.field(default=4, converter=_number, metadata=_limits(1, MAX_ROW_SLOTS))
    hand_size: int = attrs.field(default=4, converter=_number, metadata=_limits(0, 60))
    display_size: int = attrs.field(default=3, converter=_number, metadata=_limits(0, 12))
    block_draws: int = attrs.field(default=2, converter=_number, metadata=_limits(0, 12))

    def __attrs_post_init__(self) -> None:
        for name, (lowest, highest) in LIMITS.items():
            integer_in(getattr(self, name), lowest, highest, name)
        integer_in(len(self.blockers), 0, MAX_BLOCKERS, "the number of blockers")
        if self.rows_to_win > self.row_slots:
            raise InvalidValueError(
                f"rows_to_win ({self.rows_to_win}) cannot exceed row_slots ({self.row_slots})"
            )
        _check_blocker_colours(self)
        # Each completed row keeps one card and gives the others back (R3).
        needed = self.row_length + self.rows_to_win - 1
        if self.number_cards < needed:
            raise InvalidValueError(
                f"nobody could win: that takes {needed} number cards, "
                f"and there are {self.number_cards}"
            )
        check_deal(self, MIN_PLAYERS)

    def __repr__(self) -> str:
        changed = [f"{name}={value!r}" for name, value in changes(self).items()]
        return f"Rules({', '.join(changed)})"

    @property
    def number_cards(self) -> int:
        """How many number cards there are, which is also the first blocker's number."""
        return self.colours * self.cards_per_colour

    @property
    def cards(self) -> range:
        """Every card, first the numbers and then the blockers (C1, C2)."""
        return range(self.number_cards + len(self.blockers))

    def is_blocker(self, card: SupportsIndex) -> bool:
        """Whether a card is a blocker.

        :param card: any card of these rules.
        :returns: True for a blocker, and False for a number card.
        :raises InvalidValueError: if there is no such card.
        """
        return integer_in(card, 0, self.cards[-1], "a card") >= self.number_cards

    def colour(self, card: SupportsIndex) -> int:
        """A number card's colour, counted from 0.

        >>> import threex8 as tx
        >>> tx.STANDARD.colour(57)
        5

        :param card: a number card.
        :returns: from 0 to ``colours - 1``.
        :raises InvalidValueError: if it is no number card.
        """
        return colour_of(self, integer_in(card, 0, self.number_cards - 1, "a number card"))

    def blocker(self, card: SupportsIndex) -> Blocker:
        """What is printed on a blocker card.

        :param card: a blocker, such as 115.
        :returns: its two halves.
        :raises InvalidValueError: if it is no blocker.
        """
        if not self.is_blocker(card):
            raise InvalidValueError(f"{card} is a number card, not a blocker")
        return self.blockers[integer(card) - self.number_cards]

    def forbidden_colours(self, row: Row) -> tuple[int, ...]:
        """The colours that a row's blocker forbids: none if it has no blocker.

        >>> import threex8 as tx
        >>> tx.STANDARD.forbidden_colours(tx.Row((12, 57), blocker=115))
        (5, 6)

        :param row: any slot.
        :returns: the colours of the half that applies (B1).
        :raises InvalidValueError: if the row's blocker is no blocker of these rules.
        """
        require(row, Row, "row")
        if row.blocker is None or not row.cards:
            return ()
        self.blocker(row.blocker)  # refuses a number card
        return forbidden_after(self, row.blocker, row.cards[-1])


# Every setting but the blockers is a number with limits. The formats and adapters read this table.
LIMITS = {f.name: f.metadata["limits"] for f in attrs.fields(Rules) if f.name != "blockers"}


def changes(rules: Rules) -> dict[str, object]:
    """The settings that differ from the standard game."""
    values = ((field, getattr(rules, field.name)) for field in attrs.fields(Rules))
    return {field.name: value for field, value in values if value != field.default}


def colour_of(rules: Rules, number: int) -> int:
    """C1: a card's colour is its tens."""
    return number // rules.cards_per_colour


def forbidden_after(rules: Rules, blocker: int, last: int) -> tuple[int, ...]:
    """B1: the colours forbidden by the half that matches the last card. Empty if neither does."""
    colour = colour_of(rules, last)
    for half in rules.blockers[blocker - rules.number_cards].halves:
        if half.background == colour:
            return half.forbids
    return ()


def check_deal(rules: Rules, players: int) -> None:
    """Refuse a table that the deck cannot serve (U2)."""
    needed = rules.display_size + players * rules.hand_size
    if len(rules.cards) < needed:
        raise InvalidValueError(
            f"dealing to {players} players takes {needed} cards, and there are {len(rules.cards)}"
        )


def _check_blocker_colours(rules: Rules) -> None:
    for index, blocker in enumerate(rules.blockers):
        for half in blocker.halves:
            for colour in (half.background, *half.forbids):
                if colour not in range(rules.colours):
                    raise InvalidValueError(
                        f"blockers[{index}] names colour {colour}, but the colours are "
                        f"0 to {rules.colours - 1}: give blockers that fit, or none"
                    )


STANDARD = Rules()


ROW_LETTERS = ascii_uppercase[:MAX_ROW_SLOTS]


def card_name(card: int, rules: Rules) -> str:
    """A number, or X0, X1... for a blocker. Records and the adapters depend on this spelling."""
    is_blocker = card in rules.cards[rules.number_cards :]
    return f"X{card - rules.number_cards}" if is_blocker else str(card)


def row_label(slot: int) -> str:
    """Slot 0 is row A. A slot that no rules allow is shown as its number."""
    return ROW_LETTERS[slot] if 0 <= slot < len(ROW_LETTERS) else f"#{slot}"


def seat_label(seat: int) -> str:
    """Seat 0 is player 1."""
    return str(seat + 1)
