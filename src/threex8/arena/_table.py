"""Laying out a table. Its first row is the header."""

from html import escape


def aligned(rows: list[tuple[str, ...]]) -> list[str]:
    """A line for each row, with the first column flush left and the others flush right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]).rstrip()
        for name, *cells in rows
    ]


def as_html(rows: list[tuple[str, ...]], notes: list[str]) -> str:
    """The table with lines of text below it. The classes keep MathJax off a name with a ``$``."""

    def line(row: tuple[str, ...], tag: str) -> str:
        cells = [
            f'<{tag} style="text-align: {"right" if column else "left"}">{escape(cell)}</{tag}>'
            for column, cell in enumerate(row)
        ]
        return f"<tr>{''.join(cells)}</tr>"

    body = "".join(line(row, "td") for row in rows[1:])
    return (
        '<div class="tex2jax_ignore mathjax_ignore">'
        f"<table><thead>{line(rows[0], 'th')}</thead><tbody>{body}</tbody></table>"
        f"<p>{'<br>'.join(map(escape, notes))}</p></div>"
    )
