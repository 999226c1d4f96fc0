"""What cards, colours, rows and players are called."""

from collections.abc import Iterable
from typing import SupportsIndex

from threex8._core.rules import MAX_PLAYERS, ROW_LETTERS, STANDARD, Rules, row_label
from threex8._util.arguments import integer, integer_in, items
from threex8.messages._localiser import Localiser


def card_name(card: SupportsIndex, *, rules: Rules = STANDARD) -> str:
    """A number card's number, or a blocker's name. It is the same in every language.

    >>> from threex8 import messages
    >>> messages.card_name(57), messages.card_name(115)
    ('57', 'X5')

    :param card: any card of the rules.
    :param rules: the game's rules, which say which cards are blockers.
    :returns: the name, as the notation spells it too.
    :raises InvalidValueError: if the rules have no such card.
    """
    return Localiser("en", rules).card(integer_in(card, 0, rules.cards[-1], "a card"))


def blocker_text(card: SupportsIndex, *, language: str = "en", rules: Rules = STANDARD) -> str:
    """What is printed on a blocker, in words.

    >>> from threex8 import messages
    >>> messages.blocker_text(115)
    'X5 on 50-59 forbids 50-69; on 60-69 forbids 60-79'

    :param card: a blocker.
    :param language: one of :data:`~threex8.messages.LANGUAGES`.
    :param rules: the game's rules, which say which cards are blockers.
    :returns: its name, and what each half forbids.
    :raises InvalidValueError: if the card is no blocker, or the language is unknown.
    """
    locale = Localiser(language, rules)
    number = integer(card, "a card")
    return f"{locale.card(number)} {locale.halves(number)}"


def colour_name(colour: SupportsIndex, *, language: str = "en") -> str:
    """The name of a colour, from 0 to 19. The standard game has the first eleven.

    >>> import threex8 as tx
    >>> from threex8 import messages
    >>> messages.colour_name(tx.STANDARD.colour(17), language="de")
    'Gelb'

    :param colour: as :meth:`Rules.colour <threex8.Rules.colour>` gives it.
    :param language: one of :data:`~threex8.messages.LANGUAGES`.
    :returns: the name in that language.
    :raises InvalidValueError: if no rules have such a colour, or the language is unknown.
    """
    names: tuple[str, ...] = Localiser(language).catalogue.COLOURS
    return names[integer_in(colour, 0, len(names) - 1, "a colour")]


def colour_range(colours: Iterable[SupportsIndex], *, rules: Rules = STANDARD) -> str:
    """The numbers that have these colours. It says what a blocker forbids without naming colours.

    >>> import threex8 as tx
    >>> from threex8 import messages
    >>> messages.colour_range(tx.STANDARD.forbidden_colours(tx.Row([57], blocker=115)))
    '50-69'
    >>> messages.colour_range([0, 9, 10])
    '0-9, 90-109'

    :param colours: as :meth:`Rules.colour <threex8.Rules.colour>` gives them.
    :param rules: the game's rules, which say how many cards a colour has.
    :returns: ranges with commas between them. It is empty for no colours.
    :raises InvalidValueError: if the rules have no such colour.
    """
    locale = Localiser("en", rules)
    given = items(colours, "colours")
    return locale.range([integer_in(colour, 0, rules.colours - 1, "a colour") for colour in given])


def row_name(slot: SupportsIndex) -> str:
    """The letter of a slot: 0 is ``"A"``.

    :param slot: counted from 0.
    :returns: one capital letter.
    :raises InvalidValueError: if no rules have such a slot.
    """
    return row_label(integer_in(slot, 0, len(ROW_LETTERS) - 1, "a slot"))


def player_name(seat: SupportsIndex, *, language: str = "en", names: Iterable[str] = ()) -> str:
    """What the other functions call a seat: its name without control codes, or its number.

    >>> from threex8 import messages
    >>> messages.player_name(0), messages.player_name(1, names=["Ada", "Bo"])
    ('Player 1', 'Bo')
    >>> messages.player_name(1, names=["Bo", "Bo"])
    'Bo (2)'

    :param seat: counted from 0.
    :param language: one of :data:`~threex8.messages.LANGUAGES`.
    :param names: the players' names by seat, if they have any.
    :returns: one line. Players who share a name also get their numbers.
    :raises InvalidValueError: if no game has such a seat, or the language is unknown.
    """
    return Localiser(language, names=names).player(integer_in(seat, 0, MAX_PLAYERS - 1, "seat"))
