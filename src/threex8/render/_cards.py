"""Single cards and rows as SVG. Each colour has a shape too, for those who cannot tell colours."""

import math
from collections.abc import Sequence

import attrs

import threex8 as tx
from threex8._core.rules import row_label
from threex8.messages._localiser import Localiser
from threex8.render._boxes import Box, beside, centred, flow, rect, shrunk, tag, text_width, write
from threex8.render._palette import DARK, FELT, GOLD, HOLLOW, LINE, MUTED, PAPER, STOP, paint

# Each fits a square from -10 to 10. Colours beyond the eleventh use them again, in outline.
_SHAPES = (
    "M-9 0a9 9 0 1 0 18 0a9 9 0 1 0-18 0z",  # circle
    "M0-10L2.9-3.5 10-2.7 4.7 2 6.2 9 0 5.4-6.2 9-4.7 2-10-2.7-2.9-3.5z",  # star
    "M0-9L10 8H-10z",  # triangle
    "M-8-8H8V8H-8z",  # square
    "M-9 9C-11-4-2-9 9-9 9 2 4 11-9 9z",  # leaf
    "M0-10C3-5 7.5-1.5 7.5 2.5A7.5 7.5 0 0 1-7.5 2.5C-7.5-1.5-3-5 0-10z",  # drop
    "M0 9C-15-1-8-14 0-5 8-14 15-1 0 9z",  # heart
    "M2-9.3A9.5 9.5 0 1 0 9.3 3 8 8 0 0 1 2-9.3z",  # moon
    "M-3-9H3V-3H9V3H3V9H-3V3H-9V-3H-3z",  # plus
    "M0-10L8 0 0 10-8 0z",  # diamond
    "M4-10L-8 2H-1L-4 10 8-2H1z",  # bolt
)


def emblem(colour: int, x: float, y: float, size: float, ink: str) -> str:
    """A colour's shape, with its centre at (x, y)."""
    outlined, shape = divmod(colour, len(_SHAPES))
    place = f"translate({x:g} {y:g}) scale({size / 20:g})"
    if outlined:
        return tag(
            "path", d=_SHAPES[shape], transform=place, fill="none", stroke=ink, stroke_width=2.5
        )
    return tag("path", d=_SHAPES[shape], transform=place, fill=ink)


WIDTH, HEIGHT = 52, 70
GAP = 5
SMALL_WIDTH, SMALL_HEIGHT = 26, 32
LETTER_WIDTH = 18
_EDGE = 2.5  # the white border of a card
_BACK, _BACK_LINES = "#2f5d6d", "#7fa9b7"
_RANGE_SIZE = 11.5  # the font size of a blocker's forbidden numbers
_SMALLEST_SCALE = 0.64  # of a row; eight cards then fit a picture of 360 pixels
_SMALL_PRINT_SCALE = 0.8  # in a smaller row, a blocker's usual print would be illegible
_LARGE_PRINT = 15
_CHIP = 14  # the side of the square that shows a forbidden colour


def card(locale: Localiser, number: int) -> Box:
    """A card, face up. A blocker lies on its side, to show both halves."""
    if locale.rules.is_blocker(number):
        return _blocker(locale, number)
    colour = locale.rules.colour(number)
    face, ink = paint(colour)
    size = 25 if number < 100 else 21
    digits = centred(str(number), WIDTH / 2, 34, size, ink)
    return _card_base(WIDTH, face, digits + emblem(colour, WIDTH / 2, 51, 16, ink))


def back() -> Box:
    """A card, face down. Three rings of the same size stand for the three rows."""
    rings = [
        tag("circle", cx=WIDTH / 2, cy=HEIGHT / 2 + step, r=10, fill="none", stroke_width=2)
        for step in (-13, 0, 13)
    ]
    return _card_base(WIDTH, _BACK, tag("g", "".join(rings), stroke=_BACK_LINES))


def place(mark: str = "") -> Box:
    """An empty place for a card, with the mark written in it."""
    outline = rect(0.5, 0.5, WIDTH - 1, HEIGHT - 1, rx=7, fill=HOLLOW, stroke=LINE)
    words = centred(mark, WIDTH / 2, 41, 17, LINE) if mark else ""
    return Box(WIDTH, HEIGHT, outline + words)


def small_card(locale: Localiser, number: int | None) -> Box:
    """A small card, face up. If the number is None, it is face down."""
    if number is None:
        face = _BACK
        edge = _BACK_LINES
        words = ""
    else:
        is_blocker = locale.rules.is_blocker(number)
        face, ink = (DARK, PAPER) if is_blocker else paint(locale.rules.colour(number))
        edge = PAPER
        name = locale.card(number)
        size = 13 if len(name) < 3 else 10.5
        words = centred(name, SMALL_WIDTH / 2, 20.5, size, ink)
    shape = rect(0.5, 0.5, SMALL_WIDTH - 1, SMALL_HEIGHT - 1, rx=4, fill=face, stroke=edge)
    return Box(SMALL_WIDTH, SMALL_HEIGHT, shape + words)


@attrs.frozen
class RowLayout:
    """How many places a line of a row has, and the scale at which rows are drawn."""

    places: int
    scale: float = 1

    @property
    def width(self) -> int:
        """The width of a row with its letter."""
        return math.ceil((LETTER_WIDTH + self.places * (WIDTH + GAP)) * self.scale)

    def within(self, room: float) -> "RowLayout":
        """A layout that fits the room. Rows shrink, and wrap only if they would get too small."""
        most_places = (room / _SMALLEST_SCALE - LETTER_WIDTH) / (WIDTH + GAP)
        places = int(min(self.places, most_places))
        full_width = RowLayout(places).width
        if full_width <= room:
            return RowLayout(places)
        percent = math.floor(100 * (room - 1) / full_width)  # one pixel is kept for rounding
        return RowLayout(places, percent / 100)


def row(
    locale: Localiser, slot: int, shown: tx.Row, layout: RowLayout, *, marked: bool = False
) -> Box:
    """A slot with its letter, its cards and the places still to fill."""
    places = layout.places
    length = locale.rules.row_length
    if shown.completed:
        cards = _completed(locale, shown, _line_width(min(places, length)))
    else:
        laid = [card(locale, number) for number in shown.cards]
        if shown.blocker is not None:
            forbids = locale.rules.forbidden_colours(shown)
            draw = _large_print_blocker if layout.scale < _SMALL_PRINT_SCALE else _row_blocker
            laid.append(draw(locale, shown.blocker, forbids))
        # A long row of house rules shows only the free places of the line that it has reached.
        lines = max(math.ceil(len(laid) / places), 1)
        last_place = min(length, lines * places)
        free = [place(str(n) if n == length else "") for n in range(len(laid) + 1, last_place + 1)]
        cards = flow(laid + free, _line_width(places), GAP, GAP)
    ink = GOLD if marked else MUTED
    letter = centred(row_label(slot), 6, HEIGHT / 2 + 6, 16, ink)
    whole = beside([Box(LETTER_WIDTH, HEIGHT, letter), cards], GAP)
    return shrunk(whole, layout.scale)


def _line_width(places: int) -> float:
    return places * (WIDTH + GAP) - GAP


def _completed(locale: Localiser, shown: tx.Row, room: float) -> Box:
    words = locale.say("completed")
    width = max(room, WIDTH + 58 + text_width(words, 17))
    band = rect(0.5, 0.5, width - 1, HEIGHT - 1, rx=7, fill=GOLD, fill_opacity=0.12)
    seal = tag("circle", cx=WIDTH + 28, cy=HEIGHT / 2, r=13, fill=GOLD)
    stroke = f"M{WIDTH + 22} 35.5l4.5 4.5 8-9"
    tick = tag("path", d=stroke, fill="none", stroke=FELT, stroke_width=3)
    caption = write(words, WIDTH + 50, 41, 17, GOLD, font_weight=600)
    kept = small_card(locale, shown.cards[0]).at(13, 19) if shown.cards else ""
    pile = _card_base(WIDTH, _BACK, kept)
    return Box(width, HEIGHT, band + pile.markup + seal + tick + caption)


def _card_base(width: float, face: str, content: str) -> Box:
    shadow = rect(0, 2, width, HEIGHT, rx=7, fill="#000", fill_opacity=0.3)
    edge = rect(0, 0, width, HEIGHT, rx=7, fill=PAPER)
    inside = rect(_EDGE, _EDGE, width - 2 * _EDGE, HEIGHT - 2 * _EDGE, rx=5, fill=face)
    return Box(width, HEIGHT, shadow + edge + inside + content)


def _row_blocker(locale: Localiser, number: int, forbids: Sequence[int]) -> Box:
    """A blocker that lies on a row. It shows only the half that applies there."""
    width = _width_for(locale, forbids)
    middle = width / 2
    sign = _no_entry(middle - 12, 17, 7)
    name = centred(locale.card(number), middle + 9, 21, 11, MUTED)
    return _card_base(width, DARK, sign + name + _forbidden(locale, forbids, middle, 42))


def _large_print_blocker(locale: Localiser, number: int, forbids: Sequence[int]) -> Box:
    """A blocker on a shrunk row. Its range takes two lines, in place of the chips."""
    ends = _range_label(locale, forbids).split("–")
    if len(ends) != 2 or "," in "".join(ends):  # house rules may forbid several ranges
        return _row_blocker(locale, number, forbids)
    first, last = ends
    name = locale.card(number)
    parts = [
        _no_entry(13, 17, 7),
        centred(name, 35, 22, _LARGE_PRINT if len(name) < 3 else 11, MUTED),
        centred(f"{first}–", WIDTH / 2, 43, _LARGE_PRINT, PAPER),
        centred(last, WIDTH / 2, 60, _LARGE_PRINT, PAPER),
    ]
    return _card_base(WIDTH, DARK, "".join(parts))


def _blocker(locale: Localiser, number: int) -> Box:
    """A whole blocker. Each half shows its background above, and what it forbids below."""
    x = _EDGE
    parts = []
    for half in locale.rules.blocker(number).halves:
        width = _width_for(locale, half.forbids)
        middle = x + width / 2
        face, ink = paint(half.background)
        parts += [
            rect(x + 1.5, _EDGE + 1.5, width - 3, 17, rx=3.5, fill=face),
            centred(_range_label(locale, [half.background]), middle, 16.5, 10.5, ink),
            _forbidden(locale, half.forbids, middle, 47),
        ]
        x += width
    middle = (x + _EDGE) / 2
    name = centred(locale.card(number), middle + 7, 33, 11, MUTED)
    parts += [_no_entry(middle - 10, 29, 5), name]
    return _card_base(x + _EDGE, DARK, "".join(parts))


def _width_for(locale: Localiser, forbids: Sequence[int]) -> float:
    """The width of a blocker's half that forbids these colours."""
    for_numbers = text_width(_range_label(locale, forbids), _RANGE_SIZE) + 5
    for_chips = len(forbids) * _CHIP + 8
    return max(WIDTH, for_numbers, for_chips)


def _forbidden(locale: Localiser, colours: Sequence[int], middle: float, baseline: float) -> str:
    """The forbidden numbers, and under them a chip of each colour."""
    parts = [centred(_range_label(locale, colours), middle, baseline, _RANGE_SIZE, PAPER)]
    for index, colour in enumerate(colours):
        x = middle + (index - len(colours) / 2) * _CHIP
        face, ink = paint(colour)
        parts.append(rect(x + 0.5, baseline + 4.5, _CHIP - 1, _CHIP - 1, rx=3, fill=face))
        parts.append(emblem(colour, x + _CHIP / 2, baseline + 4 + _CHIP / 2, 8.5, ink))
    return "".join(parts)


def _no_entry(x: float, y: float, radius: float) -> str:
    ring = tag("circle", cx=x, cy=y, r=radius)
    reach = radius * 0.7
    bar = tag("path", d=f"M{x - reach:g} {y - reach:g}L{x + reach:g} {y + reach:g}")
    return tag("g", ring + bar, fill="none", stroke=STOP, stroke_width=radius / 3)


def _range_label(locale: Localiser, colours: Sequence[int]) -> str:
    return locale.range(colours).replace("-", "–")
