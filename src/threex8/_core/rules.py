"""The numbers of the game, and what they say about a card."""

from collections.abc import Iterable
from typing import SupportsIndex, final

import attrs

from threex8._checks.arguments import instances, integer, integer_in, require
from threex8._checks.errors import InvalidValueError
from threex8._core.blockers import STANDARD_BLOCKERS, Blocker
from threex8._core.rows import Row
from threex8._text.labels import ROW_LETTERS

MIN_PLAYERS, MAX_PLAYERS = 2, 4  # U1
MAX_BLOCKERS = 40
MAX_ROW_SLOTS = len(ROW_LETTERS)


def _limits(lowest: int, highest: int) -> dict[str, tuple[int, int]]:
    return {"limits": (lowest, highest)}  # pragma: no mutate (it runs only on import)


def _number(value: SupportsIndex) -> int:
    return integer(value, "each number of the rules")


def _blockers(blockers: Iterable[Blocker]) -> tuple[Blocker, ...]:
    return instances(blockers, Blocker, "blockers")


@final
@attrs.frozen(kw_only=True, cache_hash=True, repr=False)
class Rules:
    """The numbers of the game. The defaults are the standard game; change some for house rules.

    >>> import threex8 as tx
    >>> short = tx.Rules(row_length=5, rows_to_win=2)
    >>> tx.new_game(3, rules=short).rules
    Rules(row_length=5, rows_to_win=2)

    :raises InvalidValueError: if a field is beyond its limits, a blocker names a colour that does
        not exist, or the cards are too few to deal to two players or for anyone to win.
    """

    colours: int = attrs.field(default=11, converter=_number, metadata=_limits(1, 20))
    """How many colours there are: 1 to 20."""
    # The limit is low because n cards of one colour allow 2**n - 1 plays on a row.
    cards_per_colour: int = attrs.field(default=10, converter=_number, metadata=_limits(1, 12))
    """How many number cards each colour has: 1 to 12."""
    blockers: tuple[Blocker, ...] = attrs.field(default=STANDARD_BLOCKERS, converter=_blockers)
    """The blocker cards, up to 40. They are numbered after the last number card."""
    row_length: int = attrs.field(default=8, converter=_number, metadata=_limits(2, 40))
    """How many cards complete a row: 2 to 40."""
    rows_to_win: int = attrs.field(default=3, converter=_number, metadata=_limits(1, MAX_ROW_SLOTS))
    """How many completed rows win: 1 to ``row_slots``."""
    row_slots: int = attrs.field(default=4, converter=_number, metadata=_limits(1, MAX_ROW_SLOTS))
    """How many slots each player has: 1 to 8."""
    hand_size: int = attrs.field(default=4, converter=_number, metadata=_limits(0, 60))
    """How many cards each player is dealt: 0 to 60."""
    display_size: int = attrs.field(default=3, converter=_number, metadata=_limits(0, 12))
    """How many cards lie face up: 0 to 12."""
    block_draws: int = attrs.field(default=2, converter=_number, metadata=_limits(0, 12))
    """How many cards a player draws after a block: 0 to 12."""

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
        """Every card: the numbers, then the blockers (C1, C2)."""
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
    """B1: the half with the last card's colour applies. Empty if neither half has it."""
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
                        f"0 to {rules.colours - 1}: pass blockers that fit, or blockers=()"
                    )


STANDARD = Rules()
