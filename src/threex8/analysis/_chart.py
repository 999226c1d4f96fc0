"""The chances of winning over a game, as an SVG line chart."""

import html
from collections.abc import Sequence
from typing import NamedTuple

from threex8 import render
from threex8.analysis._wording import percent
from threex8.messages._localiser import Localiser

_WIDTH, _HEIGHT = 720, 380
_LEFT, _RIGHT, _TOP, _BOTTOM = 62, 696, 76, 326  # of the plot
_PAPER = "#fbf7ee"
_INK = "#14202b"
_GRID = "#d9d3c3"
# Each seat has a colour that the colour-blind tell apart, and a dash pattern for print.
_LINES = (("#0072b2", "none"), ("#d55e00", "8 4"), ("#007a5a", "2 5"), ("#a8457f", "10 4 2 4"))
_LONGEST_NAME = 14


class Mark(NamedTuple):
    """A ring on a seat's line after so many turns, with its tooltip."""

    turns: int
    seat: int
    title: str


def chart(
    locale: Localiser,
    title: str,
    chances: Sequence[Sequence[float]],
    first_turn: int,
    marks: Sequence[Mark],
    description: str,
) -> render.Svg:
    """``chances`` has a row for the start and one after each turn."""
    turns = max(len(chances) - 1, 1)

    def x(turn: int) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * turn / turns, 1)

    def y(chance: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * chance, 1)

    parts = [
        f"<title>{html.escape(title)}</title><desc>{html.escape(description)}</desc>",
        f'<rect width="{_WIDTH}" height="{_HEIGHT}" rx="8" fill="{_PAPER}"/>',
        _text(_LEFT, 28, title, 'font-size="17" font-weight="600"'),
        _text((_LEFT + _RIGHT) / 2, _HEIGHT - 12, locale.say("chart_turn"), 'text-anchor="middle"'),
    ]
    for quarter in range(5):
        height = y(quarter / 4)
        parts.append(f'<path d="M{_LEFT} {height}H{_RIGHT}" stroke="{_GRID}"/>')
        parts.append(
            _text(_LEFT - 8, height + 4, percent(locale, quarter / 4), 'text-anchor="end"')
        )
    step = _tick_step(turns)
    for turn in range(-first_turn % step, turns + 1, step):
        parts.append(f'<path d="M{x(turn)} {_BOTTOM}v5" stroke="{_INK}"/>')
        parts.append(_text(x(turn), _BOTTOM + 20, str(first_turn + turn), 'text-anchor="middle"'))
    for seat in range(len(chances[0])):
        line = " ".join(f"{x(turn)},{y(row[seat])}" for turn, row in enumerate(chances))
        left = _LEFT + seat * (_RIGHT - _LEFT) // len(_LINES)
        parts.append(_line(seat, line))
        parts.append(_line(seat, f"{left},52 {left + 28},52"))
        parts.append(_text(left + 34, 56, _shortened(locale.player(seat))))
    for mark in marks:
        height = y(chances[mark.turns][mark.seat])
        parts.append(_ring(x(mark.turns), height, _LINES[mark.seat][0], mark.title))
    if marks:
        parts.append(_ring(_RIGHT - 6, 23, _INK, locale.say("chart_mistake")))
        parts.append(_text(_RIGHT - 18, 28, locale.say("chart_mistake"), 'text-anchor="end"'))
    document = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{_HEIGHT}" '
        f'viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" lang="{locale.language}" '
        f'font-family="sans-serif" font-size="13" fill="{_INK}">{"".join(parts)}</svg>'
    )
    return render.Svg(document.encode("ascii", "xmlcharrefreplace").decode())


def _tick_step(turns: int) -> int:
    """1, 2 or 5 times a power of ten, for at most 12 steps."""
    steps = (digit * 10**power for power in range(10) for digit in (1, 2, 5))
    return int(next(step for step in steps if turns <= 12 * step))


def _shortened(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"


def _text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x}" y="{y}" {style}>{html.escape(words)}</text>'


def _line(seat: int, points: str) -> str:
    colour, dashes = _LINES[seat]
    return (
        f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2.5" '
        f'stroke-dasharray="{dashes}" stroke-linejoin="round"/>'
    )


def _ring(x: float, y: float, colour: str, title: str) -> str:
    return (
        f'<circle cx="{x}" cy="{y}" r="5.5" fill="{_PAPER}" stroke="{colour}" stroke-width="2.5">'
        f"<title>{html.escape(title)}</title></circle>"
    )
