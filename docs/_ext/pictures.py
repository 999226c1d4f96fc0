"""A ``picture`` directive. Its content is Python whose last line gives an SVG to show.

The picture is laid out for several widths, and ``pictures.css`` shows the one that fits the page.
Besides ``tx`` and ``render``, the content can use ``midgame``: the view in the README's picture.
"""

import functools
import html
from pathlib import Path
from types import SimpleNamespace

from docutils import nodes
from sphinx.util.docutils import SphinxDirective

import threex8 as tx
from threex8 import records, render

WIDTHS = {"narrow": 360, "medium": 560, "wide": None}
SAMPLE = Path(__file__).parents[2] / "tests" / "samples" / "game-v1.3x8"


def layouts(lines):
    """The picture that the lines give, for each of the widths."""
    *statements, expression = lines
    game = records.load(SAMPLE)
    for name, width in WIDTHS.items():
        functions = (render.svg, render.svg_rows, render.svg_cards)
        fitted = {each.__name__: functools.partial(each, width=width) for each in functions}
        names = {"tx": tx, "render": SimpleNamespace(**fitted)}
        names["midgame"] = tx.view(game.states[176], 1)
        exec("\n".join(statements), names)
        yield name, eval(expression, names)


class Picture(SphinxDirective):
    has_content = True
    optional_arguments = 1  # the caption
    final_argument_whitespace = True

    def run(self):
        parts = [f'<div class="{name}">{svg}</div>' for name, svg in layouts(self.content)]
        parts += [f"<figcaption>{html.escape(text)}</figcaption>" for text in self.arguments]
        return [nodes.raw("", f'<figure class="picture">{"".join(parts)}</figure>', format="html")]


def setup(app):
    app.add_directive("picture", Picture)
    app.add_css_file("pictures.css")
    return {"parallel_read_safe": True}
