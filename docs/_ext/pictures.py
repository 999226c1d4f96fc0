"""A ``picture`` directive. Its content is Python whose last line gives an SVG to show."""

import html

from docutils import nodes
from sphinx.util.docutils import SphinxDirective

import threex8 as tx
from threex8 import render


class Picture(SphinxDirective):
    has_content = True
    optional_arguments = 1  # the caption
    final_argument_whitespace = True

    def run(self):
        *statements, expression = self.content
        names = {"tx": tx, "render": render}
        exec("\n".join(statements), names)
        caption = "".join(
            f"<figcaption>{html.escape(text)}</figcaption>" for text in self.arguments
        )
        figure = f'<figure class="picture">{eval(expression, names)}{caption}</figure>'
        return [nodes.raw("", figure, format="html")]


def setup(app):
    app.add_directive("picture", Picture)
    return {"parallel_read_safe": True}
