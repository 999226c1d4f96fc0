"""The table as plain text, and the strings that notebooks know how to show."""

from collections.abc import Iterable, Iterator
from html import escape
from itertools import groupby
from typing import Any, SupportsIndex, final

import threex8 as tx
from threex8._core.rules import row_label
from threex8._game.secrecy import Snapshot, snapshot
from threex8._util.text import wrap
from threex8.messages._localiser import Localiser


@final
class Text(str):
    """Lines of plain text. It is a ``str``, which a notebook shows without quotes and escapes."""

    __slots__ = ()

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


@final
class Svg(str):
    """An SVG document. It is a ``str``, which a notebook shows as a picture.

    It is pure ASCII, and has no script, style sheet, id or link. So it can be written to a file in
    any usual encoding, and any number of them can be pasted into one HTML page.
    """

    __slots__ = ()

    def _repr_svg_(self) -> str:
        return str(self)


@final
class Html(str):
    """An HTML page that needs no other file. It is a ``str``, which a notebook shows in a frame.

    It is pure ASCII, so it can be written to a file in any usual encoding.
    """

    __slots__ = ()

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, str]:
        frame = (
            '<iframe title="3x8" sandbox="allow-scripts" style="width: 100%; height: 700px; '
            f'border: 0" srcdoc="{escape(self)}"></iframe>'
        )
        return {"text/html": frame, "text/plain": f"<HTML page of {len(self):,} characters>"}


_WIDTH = 79
_INDENT = "     "


def text(
    view: tx.View | tx.Transcript | tx.Game,
    *,
    language: str = "en",
    names: Iterable[str] = (),
    seat: SupportsIndex | None = None,
) -> Text:
    """The table as a seat sees it, with no colour or control code. Cards wrap at 79 columns.

    >>> import threex8 as tx
    >>> from threex8 import render
    >>> state = tx.apply(tx.new_game(2, deck=range(120)), tx.Play([3, 5], row=0))
    >>> print(render.text(tx.view(state, 0), names=["Ada", "Bo"]))
    Turn 1: Ada may shift cards from row A
    Display: 0 1 2
    Draw pile: 109 cards
    Discard pile: 0 cards
    <BLANKLINE>
    Ada: 0 of 3 completed
      A  3 5
      B  -
      C  -
      D  -
      Hand: 4 6
    <BLANKLINE>
    Bo: 0 of 3 completed
    ...
      Hand: 4 cards

    :param view: a view, or a transcript or game, whose last table and outcome are shown.
    :param language: one of :data:`~threex8.messages.LANGUAGES`.
    :param names: one for each seat; by default those of a transcript or game.
    :param seat: the seat from whose side to show a game; by default a spectator's.
    :returns: the lines.
    :raises InvalidValueError: if the language is unknown, the names are not one for each seat, or
        ``view`` cannot be shown from that seat.
    :raises WrongTypeError: if an argument has the wrong type, such as a state for the view.
    """
    table = snapshot(view, seat, names)
    locale = localiser_for(table, language)
    return Text("\n".join(table_lines(locale, table.view, table.ending)))


def localiser_for(table: Snapshot, language: str) -> Localiser:
    """The localiser for a table. It refuses an unknown language, or the wrong number of names."""
    locale = Localiser(language, table.view.rules, table.names)
    return locale.for_players(len(table.view.players))


def headline(locale: Localiser, view: tx.View, ending: tx.Outcome | None) -> str:
    """The turn's number, and who is to do what or how the game has ended."""
    turn = locale.say("turn", turn=view.turn + 1)
    return f"{turn}: {locale.status(view.current, view.phase, ending)}"


def table_lines(locale: Localiser, view: tx.View, ending: tx.Outcome | None) -> Iterator[str]:
    """Every line of the table."""
    say = locale.say
    rules = view.rules
    yield headline(locale, view, ending)
    if rules.cards_per_colour != 10:  # then the tens do not tell a card's colour
        ranges = [locale.range([colour]) for colour in range(rules.colours)]
        yield from _wrapped(f"{say('colours')}:", " | ".join(ranges))
    yield from _wrapped(f"{say('display')}:", locale.cards(view.display) or "-")
    yield from _blockers(locale, view.display)
    yield f"{say('draw_pile')}: {say('cards', count=view.draw_pile_size)}"
    yield f"{say('discard_pile')}: {say('cards', count=len(view.discard))}"
    if view.removed:
        yield from _wrapped(f"{say('removed')}:", locale.cards(view.removed))
    for seat, player in enumerate(view.players):
        completed = player.completed_rows
        yield ""
        yield f"{locale.player(seat)}: {say('progress', count=completed, goal=rules.rows_to_win)}"
        for slot, row in enumerate(player.rows):
            yield from _wrapped(f"  {row_label(slot)} ", row_text(locale, row))
        yield from _hand(locale, player)


def row_text(locale: Localiser, row: tx.Row) -> str:
    """A row on one line: its cards, and its blocker or that it is completed."""
    cards = locale.cards(row.cards) or "-"
    if row.completed:
        return f"{locale.say('completed')} ({cards})"
    if row.blocker is None:
        return cards
    forbidden = locale.range(locale.rules.forbidden_colours(row))
    blocker = locale.say("forbids", card=locale.card(row.blocker), range=forbidden)
    return f"{cards} [{blocker}]"


def _hand(locale: Localiser, player: tx.PlayerView) -> Iterator[str]:
    rules = locale.rules

    def colour_or_none(card: int) -> int | None:
        return None if rules.is_blocker(card) else rules.colour(card)

    if player.hand:
        groups = groupby(player.hand, colour_or_none)
        held = " | ".join(locale.cards(cards) for _, cards in groups)
    else:
        held = locale.say("cards", count=player.hand_size)
    known = f" ({locale.say('known', cards=locale.cards(player.known))})" if player.known else ""
    yield from _wrapped(f"  {locale.say('hand')}:", held + known)
    yield from _blockers(locale, player.hand or player.known)


def _blockers(locale: Localiser, cards: Iterable[int]) -> Iterator[str]:
    """What is printed on each blocker among the cards."""
    for card in filter(locale.rules.is_blocker, cards):
        yield from _wrapped(f"{_INDENT}{locale.card(card)}", locale.halves(card))


def _wrapped(label: str, words: str) -> Iterator[str]:
    lines = wrap([f" {word}" for word in words.split()], len, _WIDTH - len(label))
    for number, line in enumerate(lines):
        start = label if number == 0 else " " * len(label)
        yield start + "".join(line)
