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
    _clicked: Target | None = None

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
        before, self.tile = self.tile, tile
        if tile.lines != before.lines:
            self.refresh(layout=tile.height != before.height)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return self.tile.height

    def render_line(self, y: int) -> Strip:
        line = self.tile.lines[y] if y < self.tile.height else []
        strip = Strip([*line, Segment(" " * self.size.width)]).crop(0, self.size.width)
        return strip.apply_style(self.rich_style).simplify()

    def on_click(self, event: events.Click) -> None:
        # The first half of a double click can bring another card or button under the mouse.
        before, target = self._clicked, self._under(event)
        self._clicked = target if event.chain == 1 else before
        if event.button == 1 and target and target == self._clicked:
            self.post_message(self.Clicked(target))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        self.post_message(self.Hovered(self._under(event)))

    def on_leave(self) -> None:
        self.post_message(self.Hovered(None))

    def _under(self, event: events.MouseEvent) -> Target | None:
        hits = (target for target, region in self.tile.spots if region.contains(event.x, event.y))
        return next(hits, None)


def neighbour(
    stops: Sequence[Hotspot], cursor: Target | None, across: int, down: int
) -> Target | None:
    """The next stop in reading order, or the nearest one on the next line. Both wrap round."""
    stops = sorted(stops, key=lambda stop: (stop[1].y, stop[1].x))
    targets = [target for target, _ in stops]
    if cursor not in targets:
        return targets[0] if targets else None
    place = targets.index(cursor)
    here, lines = stops[place][1], sorted({region.y for _, region in stops})
    if across:
        return targets[(place + across) % len(targets)]
    line = lines[(lines.index(here.y) + down) % len(lines)]
    on_line = [stop for stop in stops if stop[1].y == line]
    return min(on_line, key=lambda stop: abs(stop[1].x - here.x))[0]
