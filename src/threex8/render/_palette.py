"""The colours of the table and of the cards."""

from typing import SupportsIndex

from threex8._util.arguments import integer_in

DARK, LIGHT = "#14202b", "#ffffff"
PAPER = "#fbf7ee"
FELT = "#16303a"
PANEL = "#1e3f4b"
HOLLOW = "#19353f"
LINE = "#3b616e"
MUTED = "#a9c3cb"
GOLD = "#ffd166"
STOP = "#ff6b5e"

# The background and the ink of each card colour, from colour 0 on.
_FACES = (
    ("#7b4bb3", LIGHT),
    ("#f9d349", DARK),
    ("#62c9a8", DARK),
    ("#f28c33", DARK),
    ("#bfe27a", DARK),
    ("#0f7585", LIGHT),
    ("#d2362f", LIGHT),
    ("#25408f", LIGHT),
    ("#a3a9b0", DARK),
    ("#f9b4d0", DARK),
    ("#6fb9f0", DARK),
    ("#80522d", LIGHT),
    ("#cdb8f0", DARK),
    ("#6b7020", LIGHT),
    ("#e6d3ac", DARK),
    ("#7d1d3f", LIGHT),
    ("#35d6dc", DARK),
    ("#1f6135", LIGHT),
    ("#c2238f", LIGHT),
    ("#ffffff", DARK),
)


def paint(colour: SupportsIndex) -> tuple[str, str]:
    """How the pictures paint a colour, from 0 to 19: its background, and ink that reads on it.

    >>> import threex8 as tx
    >>> from threex8 import render
    >>> render.paint(tx.STANDARD.colour(17))
    ('#f9d349', '#14202b')

    :param colour: as :meth:`Rules.colour <threex8.Rules.colour>` gives it.
    :returns: background and ink, each as ``"#rrggbb"``.
    :raises InvalidValueError: if no rules have such a colour.
    """
    return _FACES[integer_in(colour, 0, len(_FACES) - 1, "a colour")]
