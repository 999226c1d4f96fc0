"""The colours around the cards. Nothing is told by colour alone."""

from textual.theme import Theme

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
