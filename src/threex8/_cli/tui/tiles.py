"""Rectangles of styled text, their colours, and the targets in them that a player can choose."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

import attrs
from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region
from textual.theme import Theme

import threex8 as tx
from threex8._util.text import wrap

FELT = "#10232b"  # the background
RAISED = "#27495a"  # buttons, bars and faint cards
LINE = "#4b7482"  # borders and empty places
PAPER = "#fbf7ee"  # text
MUTED = "#a9c3cb"  # text that matters less
DARK = "#05090c"  # blockers, and text on a light colour
GOLD = "#ffd166"  # the cursor, the keys and the mover
GO = "#7be495"  # what is allowed
STOP = "#ff8a7e"  # what is refused or forbidden

THEME = Theme(
    name="threex8",
    primary=GOLD,
    accent=GOLD,
    error=STOP,
    foreground=PAPER,
    background=FELT,
    surface=RAISED,
    panel=RAISED,
    variables={"scrollbar": LINE, "scrollbar-background": FELT},
)


@attrs.frozen
class InHand:
    """A card of the hand."""

    card: int


@attrs.frozen
class InRow:
    """A card of the row just played to. Choosing it picks it and the later cards for a shift."""

    card: int


@attrs.frozen
class OnDisplay:
    """A card of the display."""

    card: int


@attrs.frozen
class Pile:
    """The draw pile."""


@attrs.frozen
class Slot:
    """Any player's row, or the empty slot for one."""

    seat: int
    row: int


@attrs.frozen
class Button:
    """A button. Its label is the phrase ``button_<name>``.

    Unless the button is in `ACTIONS`, pressing it calls the table screen's ``action_<name>``, or
    else the controller's method ``<name>``.
    """

    name: str


Target: TypeAlias = InHand | InRow | OnDisplay | Pile | Slot | Button
ACTIONS: dict[Button, tx.Action] = {
    Button("grow"): tx.GrowHand(),
    Button("skip"): tx.SkipShift(),
    Button("pass"): tx.Pass(),
}


Line = list[Segment]


class Hotspot(NamedTuple):
    """The part of a tile that stands for a target."""

    target: Target
    region: Region


@attrs.frozen
class Tile:
    """Lines of equal width. Where hotspots overlap, the first one counts."""

    width: int
    lines: Sequence[Line]
    spots: Sequence[Hotspot] = ()

    @property
    def height(self) -> int:
        """How many lines it has."""
        return len(self.lines)

    def as_target(self, target: Target) -> "Tile":
        """This tile, with a hotspot for the target that covers all of it."""
        whole = Region(0, 0, self.width, self.height)
        return Tile(self.width, self.lines, [*self.spots, Hotspot(target, whole)])

    def padded(self, width: int = 0, height: int = 0) -> "Tile":
        """This tile, with spaces added to the right and below until it has at least this size."""
        width = max(width, self.width)
        margin = Segment(" " * (width - self.width))
        lines = [[*line, margin] for line in self.lines]
        blank_line = [Segment(" " * width)]
        lines += [blank_line] * (height - self.height)
        return Tile(width, lines, self.spots)

    def spots_at(self, x: int, y: int) -> list[Hotspot]:
        """The hotspots, shifted by an offset."""
        return [Hotspot(target, region.translate((x, y))) for target, region in self.spots]


def words(text: str, style: str = "") -> Tile:
    """One line of literal text, not markup."""
    segment = Segment(text, Style.parse(style) if style else None)
    return Tile(cell_len(text), [[segment]])


def cut(text: str, room: int) -> str:
    """The text, with an ellipsis for what does not fit."""
    if cell_len(text) <= room:
        return text
    return set_cell_size(text, max(room - 1, 0)) + "…"


def beside(tiles: Iterable[Tile]) -> Tile:
    """Join tiles from left to right, with their tops aligned."""
    tiles = list(tiles)
    height = max((tile.height for tile in tiles), default=0)
    lines: list[Line] = [[] for _ in range(height)]
    spots = []
    x = 0
    for tile in tiles:
        for y, line in enumerate(lines):
            line += tile.lines[y] if y < tile.height else [Segment(" " * tile.width)]
        spots += tile.spots_at(x, 0)
        x += tile.width
    return Tile(x, lines, spots)


def below(tiles: Iterable[Tile]) -> Tile:
    """Join tiles from top to bottom, with their left edges aligned."""
    tiles = list(tiles)
    width = max((tile.width for tile in tiles), default=0)
    lines: list[Line] = []
    spots = []
    for tile in tiles:
        spots += tile.spots_at(0, len(lines))
        lines += tile.lines if tile.width == width else tile.padded(width).lines
    return Tile(width, lines, spots)


def flow(tiles: Iterable[Tile], room: int) -> Tile:
    """Join tiles from left to right, and go on below when the room is used up."""
    rows = wrap(tiles, lambda tile: tile.width, room)
    return below(beside(row) for row in rows)


def paragraph(text: str, style: str, room: int) -> Tile:
    """Text, wrapped at its spaces. A word that is longer than a line is cut."""
    tiles = [words(f" {cut(word, room - 1)}", style) for word in text.split(" ")]
    return flow(tiles, room)
