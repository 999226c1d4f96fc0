"""Rectangles of styled text, their colours, and the targets in them that a player can choose."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

import attrs
from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region
from textual.theme import Theme

import threex8 as tx
from threex8._util.text import wrap

FELT, RAISED, LINE = "#10232b", "#27495a", "#4b7482"
PAPER, MUTED, DARK = "#fbf7ee", "#a9c3cb", "#05090c"
GOLD, GO, STOP = "#ffd166", "#7be495", "#ff8a7e"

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
    """A card of the row just played to, as the first one to shift."""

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
    """Anybody's row, or empty slot."""

    seat: int
    row: int


@attrs.frozen
class Button:
    """A button, by the name of its label and of the method that answers it."""

    name: str


Target: TypeAlias = InHand | InRow | OnDisplay | Pile | Slot | Button
ACTIONS: dict[Button, tx.Action] = {
    Button("grow"): tx.GrowHand(),
    Button("skip"): tx.SkipShift(),
    Button("pass"): tx.Pass(),
}


Line = list[Segment]
Hotspot = tuple[Target, Region]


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
        """The same, with all of it standing for a target."""
        whole = Region(0, 0, self.width, self.height)
        return Tile(self.width, self.lines, [*self.spots, (target, whole)])

    def padded(self, width: int = 0, height: int = 0) -> "Tile":
        """At least this large."""
        width = max(width, self.width)
        lines = [[*line, Segment(" " * (width - self.width))] for line in self.lines]
        return Tile(width, lines + [[Segment(" " * width)]] * (height - self.height), self.spots)

    def spots_at(self, x: int, y: int) -> list[Hotspot]:
        """The hotspots, shifted by an offset."""
        return [(target, region.translate((x, y))) for target, region in self.spots]


def words(text: str, style: str = "") -> Tile:
    """One line of literal text, not markup."""
    return Tile(cell_len(text), [[Segment(text, Style.parse(style) if style else None)]])


def cut(text: str, room: int) -> str:
    """The text, with an ellipsis for what does not fit."""
    return text if cell_len(text) <= room else set_cell_size(text, max(room - 1, 0)) + "…"


def beside(tiles: Iterable[Tile]) -> Tile:
    """From left to right, with their tops aligned."""
    tiles = list(tiles)
    height = max((tile.height for tile in tiles), default=0)
    lines: list[Line] = [[] for _ in range(height)]
    x, spots = 0, []
    for tile in tiles:
        for y, line in enumerate(lines):
            line += tile.lines[y] if y < tile.height else [Segment(" " * tile.width)]
        spots += tile.spots_at(x, 0)
        x += tile.width
    return Tile(x, lines, spots)


def below(tiles: Iterable[Tile]) -> Tile:
    """From top to bottom, with their left edges aligned."""
    tiles = list(tiles)
    width = max((tile.width for tile in tiles), default=0)
    lines: list[Line] = []
    spots = []
    for tile in tiles:
        spots += tile.spots_at(0, len(lines))
        lines += tile.lines if tile.width == width else tile.padded(width).lines
    return Tile(width, lines, spots)


def flow(tiles: Iterable[Tile], room: int) -> Tile:
    """From left to right, wrapped to a width."""
    return below(map(beside, wrap(tiles, lambda tile: tile.width, room)))


def paragraph(text: str, style: str, room: int) -> Tile:
    """Words, wrapped."""
    return flow([words(f" {cut(word, room - 1)}", style) for word in text.split(" ")], room)
