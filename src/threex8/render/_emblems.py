"""A shape for each colour, so that colours can be told apart without seeing them."""

from threex8.render._boxes import tag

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
