"""The cards and the table, drawn as large as the terminal allows."""

from collections.abc import Sequence

import attrs

import threex8 as tx
from threex8 import messages, render
from threex8._cli.tui.picking import Picker
from threex8._cli.tui.preferences import say
from threex8._cli.tui.tiles import (
    DARK,
    GO,
    GOLD,
    LINE,
    MUTED,
    PAPER,
    RAISED,
    STOP,
    InHand,
    InRow,
    OnDisplay,
    Pile,
    Slot,
    Target,
    Tile,
    below,
    beside,
    cut,
    flow,
    words,
)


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


_MIN_PANEL, _WIDE_PANEL = 39, 58


@attrs.frozen
class Board:
    """The inputs of the table's picture."""

    picker: Picker
    cursor: Target | None
    language: str
    names: Sequence[str]
    hands_hidden: bool

    @property
    def view(self) -> tx.View:
        """What the viewer may know."""
        return self.picker.view

    def draw(self, width: int, height: int) -> Tile:
        """The largest drawing that fits the height, or else the smallest."""
        rules = self.view.rules
        columns = 2 if width >= 2 * _MIN_PANEL else 1
        flat, large = Cards(rules), Cards(rules, tall=True, wide=True)
        in_rows = attrs.evolve(large, wide=width // columns >= _WIDE_PANEL)
        lines_of_panels = -(-len(self.view.players) // columns)
        has_room = lines_of_panels * (3 * rules.row_slots + 2) + 6 <= height
        for row_cards in [in_rows, flat] if has_room else [flat]:
            panels = self._panels(row_cards, width, columns)
            for cards in (large, attrs.evolve(large, wide=False)):
                tile = below([self._piles(cards, width), panels, self._hand(cards, width)])
                if tile.height <= height:
                    return tile
        return below([self._piles(flat, width), panels, self._hand(flat, width)])

    def _say(self, key: str, **blanks: object) -> str:
        return say(self.language, key, **blanks)

    def _piles(self, cards: Cards, width: int) -> Tile:
        view = self.view

        def title(name: str, targets: Sequence[Target]) -> Tile:
            marked = any(map(self.picker.is_marked, targets))
            text = f" {'▸' if marked else ' '}{name} "
            return cards.level(words(text, f"bold {GO}" if marked else MUTED))

        pile = title(f"{self._say('draw_pile')} ({view.draw_pile_size})", [Pile()])
        shown = [OnDisplay(card) for card in view.display]
        pile = beside([pile, cards.back(cursor=self.cursor == Pile())])
        discard = f"{self._say('discard_pile')} ({len(view.discard)})"
        return flow(
            [
                pile.as_target(Pile()),
                title(self._say("display"), shown),
                *(cards.card(one.card, cursor=self.cursor == one).as_target(one) for one in shown),
                cards.level(words(f"  {discard}", MUTED)),
            ],
            width,
        )

    def _panels(self, cards: Cards, width: int, columns: int) -> Tile:
        seats = range(len(self.view.players))
        return flow([self._panel(cards, seat, width // columns) for seat in seats], width)

    def _panel(self, cards: Cards, seat: int, width: int) -> Tile:
        view, player, room = self.view, self.view.players[seat], width - 2
        rows = below(self._row(cards, Slot(seat, row), room) for row in range(len(player.rows)))
        corners, style = ("╔═╗║╚╝", GOLD) if seat == view.current else ("╭─╮│╰╯", LINE)

        def border(left: str, text: Tile, end: Tile, right: str) -> Tile:
            line = corners[1] * (room - text.width - end.width - 1)
            ends = words(left + corners[1], style), words(right, style)
            return beside([ends[0], text, words(line, style), end, ends[1]])

        done = player.completed_rows
        score = words(f" {'●' * done}{'○' * (view.rules.rows_to_win - done)} ", GOLD)
        name = messages.player_name(seat, language=self.language, names=self.names)
        if seat == view.seat:
            name = self._say("you", name=cut(name, room - score.width - 10))
        title = words(f" {cut(name, room - score.width - 3)} ", f"bold {PAPER}")
        held = f"{self._say('hand')} ({player.hand_size})"
        if player.known:
            known = " ".join(messages.card_name(card, rules=view.rules) for card in player.known)
            held += f" {self._say('known', cards=known)}"
        side = below([words(corners[3], style)] * rows.height)
        return below(
            [
                border(corners[0], title, score, corners[2]),
                beside([side, rows, side]),
                border(corners[4], words(f" {cut(held, room - 3)} ", MUTED), words(""), corners[5]),
            ]
        )

    def _row(self, cards: Cards, slot: Slot, room: int) -> Tile:
        picker, row = self.picker, self.view.players[slot.seat].rows[slot.row]
        marked, letter = picker.is_marked(slot), messages.row_name(slot.row)
        if self.cursor == slot:
            label = words(f"[{letter}]", f"bold {DARK} on {GOLD}")
        else:
            label = words(f"▸{letter} ", f"bold {GO}") if marked else words(f" {letter} ", MUTED)
        room -= label.width
        if row.completed:
            inside = cards.level(words(f" ✓ {self._say('completed')}", f"bold {GOLD}"))
        else:
            laid = [self._row_card(cards, card) for card in row.cards]
            if row.blocker is not None:
                laid.append(cards.blocker(row))
            free = self.view.rules.row_length - len(laid)
            spare = max(room - sum(tile.width for tile in laid), 0) // cards.place().width
            takes_cards = marked and not picker.discarding
            places = [cards.place(marked=takes_cards and n == 0) for n in range(min(free, spare))]
            inside = flow(laid + places, room)
        return beside([cards.level(label), inside.padded(room)]).as_target(slot)

    def _row_card(self, cards: Cards, card: int) -> Tile:
        picker, target = self.picker, InRow(card)
        if card not in picker.source or picker.discarding:
            return cards.card(card)
        tile = cards.card(card, cursor=self.cursor == target, picked=card in picker.picked)
        return tile.as_target(target)

    def _hand(self, cards: Cards, width: int) -> Tile:
        picker = self.picker
        if self.view.seat is None:
            notice = f"  {self._say('hidden')}" if self.hands_hidden else ""
            return cards.level(words(notice, MUTED))
        label = cards.level(words(f"  {self._say('hand')} ", MUTED))
        held = [
            cards.card(
                card,
                cursor=self.cursor == InHand(card),
                picked=card in picker.picked,
                faint=picker.is_choosing and card not in picker.usable,
            ).as_target(InHand(card))
            for card in self.view.hand
        ]
        rules, hand = self.view.rules, self.view.hand
        colours = [None if rules.is_blocker(card) else rules.colour(card) for card in hand]
        for place in range(len(held) - 1):
            if colours[place] != colours[place + 1]:  # a gap marks the colours under NO_COLOR
                held[place] = held[place].padded(held[place].width + 1)
        return beside([label, flow(held, width - label.width)])
