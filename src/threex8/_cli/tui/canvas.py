"""The widget that shows a tile, and how the cursor moves between its targets."""

import dataclasses
from collections.abc import Sequence

from rich.segment import Segment
from textual import events
from textual.geometry import Size
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from threex8._cli.tui.tiles import Hotspot, Target, Tile


class Canvas(Widget):
    """Shows a tile, and reports what the mouse does to its targets."""

    ALLOW_SELECT = False
    DEFAULT_CSS = "Canvas { height: auto; }"
    tile = Tile(0, [])
    _first_clicked: Target | None = None  # by a single click, or by the first of a double click

    @dataclasses.dataclass
    class Clicked(Message):
        """A target was clicked."""

        target: Target

    @dataclasses.dataclass
    class Hovered(Message):
        """The mouse is over a target, or over none."""

        target: Target | None

    def show(self, tile: Tile) -> None:
        """Replace what is shown."""
        before = self.tile
        self.tile = tile
        if tile.lines != before.lines:
            self.refresh(layout=tile.height != before.height)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return self.tile.height

    def render_line(self, y: int) -> Strip:
        line = self.tile.lines[y] if y < self.tile.height else []
        padding = Segment(" " * self.size.width)
        strip = Strip([*line, padding]).crop(0, self.size.width)
        return strip.apply_style(self.rich_style).simplify()

    def on_click(self, event: events.Click) -> None:
        target = self._under(event)
        if event.chain == 1:
            self._first_clicked = target
        is_left_button = event.button == 1
        # The first half of a double click can bring another card or button under the mouse.
        # The second half must not choose that one.
        if is_left_button and target and target == self._first_clicked:
            self.post_message(self.Clicked(target))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        self.post_message(self.Hovered(self._under(event)))

    def on_leave(self) -> None:
        self.post_message(self.Hovered(None))

    def _under(self, event: events.MouseEvent) -> Target | None:
        for target, region in self.tile.spots:
            if region.contains(event.x, event.y):
                return target
        return None


def neighbour(
    stops: Sequence[Hotspot], cursor: Target | None, across: int, down: int
) -> Target | None:
    """The stop that an arrow key moves the cursor to. One of ``across`` and ``down`` is 1 or -1.

    A step across goes through the stops in reading order. A step up or down goes to the nearest
    stop on the adjacent line. Both wrap round at the end.
    """
    stops = sorted(stops, key=lambda stop: (stop.region.y, stop.region.x))
    targets = [stop.target for stop in stops]
    if cursor not in targets:
        return targets[0] if targets else None
    place = targets.index(cursor)
    if across:
        return targets[(place + across) % len(targets)]
    here = stops[place].region
    lines = sorted({stop.region.y for stop in stops})
    adjacent_line = lines[(lines.index(here.y) + down) % len(lines)]
    on_line = [stop for stop in stops if stop.region.y == adjacent_line]
    nearest = min(on_line, key=lambda stop: abs(stop.region.x - here.x))
    return nearest.target
