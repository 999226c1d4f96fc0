"""Cards in the terminal: one line high, or three where there is room."""

import attrs

import threex8 as tx
from threex8 import messages, render
from threex8._tui.theme import DARK, GO, GOLD, LINE, MUTED, PAPER, RAISED, STOP
from threex8._tui.tiles import Tile, below, beside, words


@attrs.frozen
class Cards:
    """Draws cards in one size. Half blocks round them off, and keep them apart."""

    rules: tx.Rules
    tall: bool = False
    wide: bool = False

    def card(
        self, card: int, *, cursor: bool = False, picked: bool = False, faint: bool = False
    ) -> Tile:
        """A card, face up. A blocker's sides have the colours of its two backgrounds."""
        name = messages.card_name(card, rules=self.rules)
        if self.rules.is_blocker(card):
            left, right = (render.paint(h.background)[0] for h in self.rules.blocker(card).halves)
            face, ink = DARK, PAPER
        else:
            face, ink = render.paint(self.rules.colour(card))
            left = right = face
        if picked and not self.tall:
            face, ink = PAPER, DARK
        elif faint and not picked:
            face, ink = RAISED, MUTED
        # Reversed, a card is solid without colour too, and a faint one is hollow.
        style = f"{ink} on {face}" if faint and not picked else f"bold reverse {face} on {ink}"
        return self._shape(name, style, face, (left, right), cursor, picked)

    def back(self, *, cursor: bool = False) -> Tile:
        """A card, face down."""
        return self._shape("╳╳", f"{MUTED} on {LINE}", LINE, (LINE, LINE), cursor, False)

    def blocker(self, row: tx.Row) -> Tile:
        """A blocker on a row, with the numbers that it forbids."""
        forbidden = messages.colour_range(self.rules.forbidden_colours(row), rules=self.rules)
        parts = [f" ⊘ {part} " if self.wide else f"⊘ {part}" for part in forbidden.split(", ")]
        return beside(self._band(part, f"bold {STOP} on {DARK}", DARK) for part in parts)

    def place(self, *, marked: bool = False) -> Tile:
        """Where a card could lie. A marked place is where the picked cards can go."""
        mark, style = ("+", f"bold {GO}") if marked else ("·", LINE)
        return self.level(words(mark.center(6 if self.wide else 4), style))

    def level(self, tile: Tile) -> Tile:
        """One line, level with the cards' numbers."""
        return below([words(""), tile, words("")]) if self.tall else tile

    def _band(self, text: str, style: str, face: str) -> Tile:
        middle = words(text, style)
        if not self.tall:
            return middle
        return below([words("▄" * middle.width, face), middle, words("▀" * middle.width, face)])

    def _shape(
        self, name: str, style: str, face: str, sides: tuple[str, str], cursor: bool, picked: bool
    ) -> Tile:
        text = f" {name} " if self.wide else f"{name:>2}"
        middle, size, frame = words(text, style), len(text), f"bold {GOLD}"
        if not self.tall:
            left = words("[", frame) if cursor else words("▐", sides[0])
            right = words("]", frame) if cursor else words("▌", sides[1])
            return beside([left, middle, words("✓", f"bold {GO}") if picked else right])
        if picked and not cursor:  # lifted by half a line
            lifted = below([words("✓".center(size), style), middle])
            edges = [below([words(part, side)] * 2) for part, side in zip("▐▌", sides, strict=True)]
            return beside([edges[0], lifted, edges[1]]).padded(height=3)
        top, bottom = ("━", "━") if cursor else ("▄", "▀")
        edge = frame if cursor else face
        lid = words("✓".center(size), f"bold {GO}") if picked else words(top * size, edge)
        lefts, rights = ("┏┃┗", "┓┃┛") if cursor else ("▗▐▝", "▖▌▘")
        return beside(
            [
                below(words(part, frame if cursor else sides[0]) for part in lefts),
                below([lid, middle, words(bottom * size, edge)]),
                below(words(part, frame if cursor else sides[1]) for part in rights),
            ]
        )
