"""The table, or a few rows or cards, as an SVG document."""

import html
import math
from collections.abc import Iterable, Sequence
from typing import SupportsIndex

import attrs

import threex8 as tx
from threex8._core.rules import ROW_LETTERS, row_label
from threex8._game.secrecy import snapshot
from threex8._util.arguments import cards_in_order, instances, integer_in
from threex8._util.text import wrap
from threex8.messages._localiser import Localiser
from threex8.render import _cards
from threex8.render._boxes import (
    Box,
    below,
    beside,
    flow,
    framed,
    label,
    shortened,
    tag,
    text_width,
    write,
)
from threex8.render._cards import GAP, WIDTH, RowLayout
from threex8.render._palette import FELT, GOLD, MUTED, PANEL, PAPER
from threex8.render._text import Svg, headline, localiser_for, row_text, table_lines

_FONTS = "'Avenir Next', 'Segoe UI', Roboto, Helvetica, Arial, sans-serif"
_MARGIN = 22
_NARROW_MARGIN = 12
_PADDING = 14
_GUTTER = 14
_MIN_PLACES, _MAX_PLACES = 6, 10  # on one line of a row
_CARDS_PER_LINE = 12
_MIN_WIDTH, _MAX_WIDTH = 360, 1_000_000


def svg(
    view: tx.View | tx.Transcript | tx.Game,
    *,
    language: str = "en",
    names: Iterable[str] = (),
    seat: SupportsIndex | None = None,
    width: SupportsIndex | None = None,
) -> Svg:
    """The table as a seat sees it. The picture grows with the hands, the rows and the rules.

    >>> import threex8 as tx
    >>> from threex8 import render
    >>> picture = render.svg(tx.view(tx.new_game(2, seed=7), 0), names=["Ada", "Bo"])
    >>> picture[:4]
    '<svg'

    :param view: a view, or a transcript or game, whose last table and outcome are shown.
    :param language: one of :data:`~threex8.messages.LANGUAGES`.
    :param names: one for each seat; by default those of a transcript or game.
    :param seat: the seat from whose side to show a game; by default a spectator's.
    :param width: the most pixels across, from 360. In too few, the players go below each other and
        their rows shrink. A row of up to eight cards stays on one line.
    :returns: the picture.
    :raises InvalidValueError: if the language is unknown, the names are not one for each seat,
        ``view`` cannot be shown from that seat, or the width is too small.
    :raises WrongTypeError: if an argument has the wrong type, such as a state for the view.
    """
    table = snapshot(view, seat, names)
    locale = localiser_for(table, language)
    view = table.view
    ending = table.ending
    marked = view.current if ending is None else ending.winner
    margin = _MARGIN
    layout = RowLayout(_places(view.rules))
    panels = _panels(locale, view, marked, layout, columns=2)
    heading = _heading(locale, view, ending, panels.width)
    if panels.width > _room(width, margin):
        margin = _NARROW_MARGIN
        layout = layout.within(_room(width, margin + _PADDING))
        panels = _panels(locale, view, marked, layout, columns=1)
        heading = _narrow_heading(locale, view, ending, panels.width)
    parts = [heading, _piles(locale, view, panels.width), panels]
    if view.seat is not None:
        parts.append(_hand(locale, view.seat, view.hand, panels.width))
    title = headline(locale, view, ending)
    description = "\n".join(table_lines(locale, view, ending))
    return _document(locale, below(parts, _GUTTER + 2), margin, title, description)


def svg_rows(
    rows: Iterable[tx.Row],
    *,
    language: str = "en",
    rules: tx.Rules = tx.STANDARD,
    width: SupportsIndex | None = None,
) -> Svg:
    """Up to eight rows by themselves, lettered from A, to illustrate a rule.

    >>> import threex8 as tx
    >>> from threex8 import render
    >>> picture = render.svg_rows([tx.Row([12, 31, 57], blocker=115), tx.Row([3], completed=True)])

    :param rows: the rows, from top to bottom.
    :param language: one of :data:`~threex8.messages.LANGUAGES`.
    :param rules: the rules that give the cards their colours.
    :param width: the most pixels across, from 360. Rows shrink to fit, and long ones also wrap.
    :returns: the picture.
    :raises InvalidValueError: if the rows are too many, a card does not exist, a blocker does not
        fit its row, the language is unknown, or the width is too small.
    """
    locale = Localiser(language, rules)
    rows = instances(rows, tx.Row, "rows")
    integer_in(len(rows), 1, len(ROW_LETTERS), "the number of rows")
    for slot, row in enumerate(rows):
        if row.blocker is not None and not rules.forbidden_colours(row):
            raise tx.InvalidValueError(f"the blocker does not fit row {row_label(slot)}")
    # One line for each row, even for one that has outgrown its length before the shift.
    longest = max(len(row.cards) + (row.blocker is not None) for row in rows)
    places = max(_places(rules), min(longest, _CARDS_PER_LINE))
    layout = RowLayout(places).within(_room(width, _PADDING))
    drawn = [_cards.row(locale, slot, row, layout) for slot, row in enumerate(rows)]
    title = "; ".join(
        f"{locale.say('row', row=row_label(slot))}: {row_text(locale, row)}"
        for slot, row in enumerate(rows)
    )
    return _document(locale, below(drawn, GAP + 2), _PADDING, title)


def svg_cards(
    cards: Iterable[SupportsIndex],
    *,
    rules: tx.Rules = tx.STANDARD,
    width: SupportsIndex | None = None,
) -> Svg:
    """Cards by themselves, in the order given and twelve to a line. A blocker counts as two.

    >>> from threex8 import render
    >>> picture = render.svg_cards([17, 42, 115])

    :param cards: number cards and blockers.
    :param rules: the rules that give the cards their colours.
    :param width: the most pixels across, from 360. A line has as many cards as fit.
    :returns: the picture.
    :raises InvalidValueError: if a card does not exist, or the width is too small.
    """
    locale = Localiser("en", rules)
    chosen = cards_in_order(cards)
    room = min(_CARDS_PER_LINE * (WIDTH + GAP), _room(width, _PADDING))
    drawn = _card_grid(locale, chosen, room)
    return _document(locale, drawn, _PADDING, locale.cards(chosen))


def _document(locale: Localiser, content: Box, margin: float, title: str, desc: str = "") -> Svg:
    page = framed(content, margin, rx=margin, fill=FELT)
    words = tag("title", html.escape(title))
    if desc:
        words += tag("desc", html.escape(desc))
    markup = tag(
        "svg",
        words + page.markup,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {page.width:g} {page.height:g}",
        width=page.width,
        height=page.height,
        role="img",
        lang=locale.language,
        font_family=_FONTS,
    )
    return Svg(markup.encode("ascii", "xmlcharrefreplace").decode("ascii"))


def _places(rules: tx.Rules) -> int:
    """How many cards a line of a row holds, where there is room enough."""
    return min(max(rules.row_length, _MIN_PLACES), _MAX_PLACES)


def _room(width: SupportsIndex | None, margin: float) -> float:
    """What is left of the caller's width inside a margin."""
    if width is None:
        return math.inf
    return integer_in(width, _MIN_WIDTH, _MAX_WIDTH, "width") - 2 * margin


def _card_grid(locale: Localiser, cards: Sequence[int], room: float) -> Box:
    return flow([_cards.card(locale, card) for card in cards], room, GAP, GAP + 2)


def _heading(locale: Localiser, view: tx.View, ending: tx.Outcome | None, width: float) -> Box:
    """The status and the turn on one line. To fit, the mover's name or the outcome is cut."""
    status = locale.status(view.current, view.phase, ending)
    cuttable = locale.player(view.current) if ending is None else status
    room = width - text_width(status.removeprefix(cuttable), 21) - 100
    status = status.replace(cuttable, shortened(cuttable, 21, room), 1)
    turn = locale.say("turn", turn=view.turn + 1)
    left = write(status, 2, 21, 21, PAPER, font_weight=700)
    right = write(turn, width - 2, 21, 15, MUTED, text_anchor="end")
    return Box(width, 26, left + right)


def _narrow_heading(
    locale: Localiser, view: tx.View, ending: tx.Outcome | None, width: float
) -> Box:
    """The turn, and under it the status on as many lines as it needs."""
    status = shortened(locale.status(view.current, view.phase, ending), 18, 4 * width)
    words = [shortened(word, 18, width) for word in status.split()]
    lines = wrap(words, lambda word: text_width(f"{word} ", 18), width)
    turn = label(locale.say("turn", turn=view.turn + 1), 15, MUTED)
    labels = [label(" ".join(line), 18, PAPER, font_weight=700) for line in lines]
    return below([turn, *labels], 2)


def _piles(locale: Localiser, view: tx.View, width: float) -> Box:
    """What belongs to nobody: the piles, the display, and blockers that have left the game."""

    def titled(key: str, content: Box, count: int | None = None) -> Box:
        title = locale.say(key) if count is None else f"{locale.say(key)} · {count}"
        return below([label(title, 13, MUTED), content], 5)

    display = [_cards.card(locale, card) for card in view.display]
    display += [_cards.place()] * (view.rules.display_size - len(display))
    pile = _cards.back() if view.draw_pile_size else _cards.place()
    top = _cards.card(locale, view.discard[-1]) if view.discard else _cards.place()
    groups = [titled("draw_pile", pile, view.draw_pile_size)]
    if display:
        groups.append(titled("display", flow(display, width - 4, GAP, GAP)))
    groups.append(titled("discard_pile", top, len(view.discard)))
    if view.removed:
        gone = [_cards.small_card(locale, card) for card in view.removed]
        groups.append(titled("removed", flow(gone, width / 3, 3, 3)))
    return beside([Box(2, 0), flow(groups, width - 2, 36, _GUTTER)], 0)


def _panels(
    locale: Localiser, view: tx.View, marked: int | None, layout: RowLayout, columns: int
) -> Box:
    """A panel for each player, in seat order. The marked player's has a golden edge."""
    seats = range(len(view.players))
    rows = [_rows(locale, view, seat, layout) for seat in seats]
    width = max(layout.width, *(box.width for box in rows))
    insides = [
        below([_name(locale, view, seat, width), box, _fan(locale, view, seat, width)], 10)
        for seat, box in enumerate(rows)
    ]
    lines = []
    for first in seats[::columns]:
        line = seats[first : first + columns]
        height = max(insides[seat].height for seat in line)
        panels = [
            framed(
                attrs.evolve(insides[seat], height=height),
                _PADDING,
                rx=14,
                fill=PANEL,
                stroke=GOLD if seat == marked else PANEL,
                stroke_width=2,
            )
            for seat in line
        ]
        lines.append(beside(panels, _GUTTER))
    return below(lines, _GUTTER)


def _name(locale: Localiser, view: tx.View, seat: int, width: float) -> Box:
    """A player's name, and a dot for each row that it takes to win."""
    goal = view.rules.rows_to_win
    completed = view.players[seat].completed_rows
    name = shortened(locale.player(seat), 18, width - 20 * goal - 10)
    parts = [write(name, 0, 17, 18, PAPER, font_weight=700)]
    for index in range(goal):
        fill, edge = (GOLD, GOLD) if index < completed else ("none", MUTED)
        x = width - 20 * (goal - index) + 12
        parts.append(tag("circle", cx=x, cy=11, r=6.5, fill=fill, stroke=edge, stroke_width=1.5))
    return Box(width, 22, "".join(parts))


def _rows(locale: Localiser, view: tx.View, seat: int, layout: RowLayout) -> Box:
    """A player's rows. The row that the player may shift cards from is marked."""
    shifting = None
    if seat == view.current and isinstance(view.phase, tx.Shifting):
        shifting = view.phase.row
    rows = [
        _cards.row(locale, slot, row, layout, marked=slot == shifting)
        for slot, row in enumerate(view.players[seat].rows)
    ]
    return below(rows, GAP + 2)


def _fan(locale: Localiser, view: tx.View, seat: int, width: float) -> Box:
    """A hand as everyone sees it: the cards taken from the display, and the backs of the others."""
    player = view.players[seat]
    unknown = [None] * (player.hand_size - len(player.known))
    cards = [_cards.small_card(locale, card) for card in (*player.known, *unknown)]
    size = f"{locale.say('hand')} · {player.hand_size}"
    count = write(size, width, 21, 13, MUTED, text_anchor="end")
    indent = _cards.LETTER_WIDTH + GAP
    fan = flow(cards, width - indent - 80, 3, 3)
    return Box(width, max(fan.height, _cards.SMALL_HEIGHT), fan.at(indent, 0) + count)


def _hand(locale: Localiser, seat: int, hand: Sequence[int], width: float) -> Box:
    title = shortened(locale.say("hand_of", player=locale.player(seat)), 13, width - 4)
    cards = _card_grid(locale, hand, width - 2) if hand else _cards.place()
    return beside([Box(2, 0), below([label(title, 13, MUTED), cards], 5)], 0)
