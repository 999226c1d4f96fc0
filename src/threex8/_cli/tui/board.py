"""The cards and the table, drawn as large as the terminal allows."""

import math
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

_CURSOR = f"bold {GOLD}"
_TICK = f"bold {GO}"
_TALL_CARD_LINES = 3
_BORDER_LINES = 2
_MIN_PANEL_WIDTH = 39
_WIDE_PANEL_WIDTH = 58  # from this width on, a panel's rows have wide cards


@attrs.frozen
class Cards:
    """Draws cards in one size. Half-block characters round their edges and keep them apart.

    Attributes:
        tall: Whether a card is three lines high, and not one.
        wide: Whether a card has a space on each side of its number.
    """

    rules: tx.Rules
    tall: bool = False
    wide: bool = False

    def card(
        self, card: int, *, cursor: bool = False, picked: bool = False, faint: bool = False
    ) -> Tile:
        """A card, face up. A blocker's sides have the colours of its two backgrounds."""
        name = messages.card_name(card, rules=self.rules)
        if self.rules.is_blocker(card):
            blocker = self.rules.blocker(card)
            left, _ = render.paint(blocker.first.background)
            right, _ = render.paint(blocker.second.background)
            face, ink = DARK, PAPER
        else:
            face, ink = render.paint(self.rules.colour(card))
            left = right = face
        if picked and not self.tall:
            face, ink = PAPER, DARK
        if faint and not picked:
            face = RAISED
            style = f"{MUTED} on {face}"
        else:
            # In a terminal without colour, "reverse" still tells this card from a faint one.
            style = f"bold reverse {face} on {ink}"
        return self._shape(name, style, face, (left, right), cursor=cursor, picked=picked)

    def back(self, *, cursor: bool = False) -> Tile:
        """A card, face down."""
        style = f"{MUTED} on {LINE}"
        return self._shape("╳╳", style, LINE, (LINE, LINE), cursor=cursor, picked=False)

    def blocker(self, row: tx.Row) -> Tile:
        """A blocker on a row, with the numbers that it forbids."""
        forbidden = messages.colour_range(self.rules.forbidden_colours(row), rules=self.rules)
        parts = [f" ⊘ {part} " if self.wide else f"⊘ {part}" for part in forbidden.split(", ")]
        return beside(self._band(part, f"bold {STOP} on {DARK}", DARK) for part in parts)

    def place(self, *, marked: bool = False) -> Tile:
        """Where a card could lie. A marked place is where the picked cards can go."""
        width = 6 if self.wide else 4
        if marked:
            return self.level(words("+".center(width), f"bold {GO}"))
        return self.level(words("·".center(width), LINE))

    def level(self, tile: Tile) -> Tile:
        """A tile of one line, placed level with the cards' numbers."""
        return below([words(""), tile, words("")]) if self.tall else tile

    def _band(self, text: str, style: str, face: str) -> Tile:
        """Text on a background that is as high as a card."""
        middle = words(text, style)
        if not self.tall:
            return middle
        top = words("▄" * middle.width, face)
        bottom = words("▀" * middle.width, face)
        return below([top, middle, bottom])

    def _shape(
        self,
        name: str,
        style: str,
        face: str,
        sides: tuple[str, str],
        *,
        cursor: bool,
        picked: bool,
    ) -> Tile:
        """A name within a card's outline. ``sides`` has the colours of the left and right edge."""
        text = f" {name} " if self.wide else f"{name:>2}"
        middle = words(text, style)
        size = len(text)
        left_colour, right_colour = sides

        if not self.tall:
            left = words("[", _CURSOR) if cursor else words("▐", left_colour)
            right = words("]", _CURSOR) if cursor else words("▌", right_colour)
            if picked:
                right = words("✓", _TICK)
            return beside([left, middle, right])

        if cursor:
            edge = words("━" * size, _CURSOR)
            top = words("✓".center(size), _TICK) if picked else edge
            inside = below([top, middle, edge])
            return beside([_column("┏┃┗", _CURSOR), inside, _column("┓┃┛", _CURSOR)])

        if picked:  # the card is lifted by half a line
            inside = below([words("✓".center(size), style), middle])
            lifted = beside([_column("▐▐", left_colour), inside, _column("▌▌", right_colour)])
            return lifted.padded(height=_TALL_CARD_LINES)

        inside = self._band(text, style, face)
        return beside([_column("▗▐▝", left_colour), inside, _column("▖▌▘", right_colour)])


def _column(characters: str, style: str) -> Tile:
    """The characters, one below the other."""
    return below(words(character, style) for character in characters)


@attrs.frozen
class _Frame:
    """The characters and the style of the border around a player's panel."""

    top_corners: str
    bottom_corners: str
    horizontal: str
    vertical: str
    style: str

    def top(self, title: Tile, score: Tile, room: int) -> Tile:
        return self._edge(self.top_corners, title, score, room)

    def bottom(self, caption: Tile, room: int) -> Tile:
        return self._edge(self.bottom_corners, caption, words(""), room)

    def side(self, height: int) -> Tile:
        return _column(self.vertical * height, self.style)

    def _edge(self, corners: str, first: Tile, last: Tile, room: int) -> Tile:
        """A line with a label at each end, and ``room`` cells between its corners."""
        left = words(corners[0] + self.horizontal, self.style)
        gap = room - first.width - last.width - 1
        line = words(self.horizontal * gap, self.style)
        right = words(corners[1], self.style)
        return beside([left, first, line, last, right])


_MOVERS_FRAME = _Frame("╔╗", "╚╝", "═", "║", GOLD)
_PLAIN_FRAME = _Frame("╭╮", "╰╯", "─", "│", LINE)


@attrs.frozen
class Board:
    """Draws the table: the piles, a panel with each player's rows, and the viewer's hand."""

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
        flat = Cards(rules)
        tall = Cards(rules, tall=True)
        large = Cards(rules, tall=True, wide=True)
        columns = 2 if width >= 2 * _MIN_PANEL_WIDTH else 1
        if height < self._least_height_with_tall_rows(columns):
            row_sizes = [flat]
        elif width // columns >= _WIDE_PANEL_WIDTH:
            row_sizes = [large, flat]
        else:
            row_sizes = [tall, flat]
        for row_cards in row_sizes:
            panels = self._panels(row_cards, width, columns)
            for cards in (large, tall):
                tile = below([self._piles(cards, width), panels, self._hand(cards, width)])
                if tile.height <= height:
                    return tile
        return below([self._piles(flat, width), panels, self._hand(flat, width)])

    def _least_height_with_tall_rows(self, columns: int) -> int:
        panel_height = _TALL_CARD_LINES * self.view.rules.row_slots + _BORDER_LINES
        panels_in_a_column = math.ceil(len(self.view.players) / columns)
        piles_and_hand = 2 * _TALL_CARD_LINES
        return panels_in_a_column * panel_height + piles_and_hand

    def _say(self, key: str, **blanks: object) -> str:
        return say(self.language, key, **blanks)

    def _piles(self, cards: Cards, width: int) -> Tile:
        view = self.view

        def title(name: str, targets: Sequence[Target]) -> Tile:
            if any(map(self.picker.is_marked, targets)):
                return cards.level(words(f" ▸{name} ", f"bold {GO}"))
            return cards.level(words(f"  {name} ", MUTED))

        pile_title = title(f"{self._say('draw_pile')} ({view.draw_pile_size})", [Pile()])
        pile = beside([pile_title, cards.back(cursor=self.cursor == Pile())])
        tiles = [pile.as_target(Pile())]

        display = [OnDisplay(card) for card in view.display]
        tiles.append(title(self._say("display"), display))
        for target in display:
            tile = cards.card(target.card, cursor=self.cursor == target)
            tiles.append(tile.as_target(target))

        discard = f"  {self._say('discard_pile')} ({len(view.discard)})"
        tiles.append(cards.level(words(discard, MUTED)))
        return flow(tiles, width)

    def _panels(self, cards: Cards, width: int, columns: int) -> Tile:
        seats = range(len(self.view.players))
        return flow([self._panel(cards, seat, width // columns) for seat in seats], width)

    def _panel(self, cards: Cards, seat: int, width: int) -> Tile:
        """A player's rows in a frame, with their name and score above and their hand below."""
        player = self.view.players[seat]
        room = width - 2  # between the frame's sides
        frame = _MOVERS_FRAME if seat == self.view.current else _PLAIN_FRAME

        rows_to_go = self.view.rules.rows_to_win - player.completed_rows
        score = words(f" {'●' * player.completed_rows}{'○' * rows_to_go} ", GOLD)
        title = self._panel_title(seat, room - score.width)
        rows = below(self._row(cards, Slot(seat, row), room) for row in range(len(player.rows)))
        side = frame.side(rows.height)
        caption = self._panel_caption(player, room)
        return below(
            [frame.top(title, score, room), beside([side, rows, side]), frame.bottom(caption, room)]
        )

    def _panel_title(self, seat: int, room: int) -> Tile:
        name = messages.player_name(seat, language=self.language, names=self.names)
        if seat == self.view.seat:
            short_name = cut(name, room - 10)  # so that the word for "you" is not cut off
            name = self._say("you", name=short_name)
        return words(f" {cut(name, room - 3)} ", f"bold {PAPER}")

    def _panel_caption(self, player: tx.PlayerView, room: int) -> Tile:
        """How many cards the player holds, and those that everyone knows."""
        text = f"{self._say('hand')} ({player.hand_size})"
        if player.known:
            names = [messages.card_name(card, rules=self.view.rules) for card in player.known]
            text += " " + self._say("known", cards=" ".join(names))
        return words(f" {cut(text, room - 3)} ", MUTED)

    def _row(self, cards: Cards, slot: Slot, room: int) -> Tile:
        row = self.view.players[slot.seat].rows[slot.row]
        marked = self.picker.is_marked(slot)
        letter = messages.row_name(slot.row)
        if self.cursor == slot:
            label = words(f"[{letter}]", f"bold {DARK} on {GOLD}")
        elif marked:
            label = words(f"▸{letter} ", f"bold {GO}")
        else:
            label = words(f" {letter} ", MUTED)
        room -= label.width
        if row.completed:
            inside = cards.level(words(f" ✓ {self._say('completed')}", f"bold {GOLD}"))
        else:
            laid = [self._row_card(cards, card) for card in row.cards]
            if row.blocker is not None:
                laid.append(cards.blocker(row))
            places_left = self.view.rules.row_length - len(laid)
            room_left = max(room - sum(tile.width for tile in laid), 0)
            places_shown = min(places_left, room_left // cards.place().width)
            places = [cards.place() for _ in range(places_shown)]
            if places and marked and not self.picker.discarding:
                places[0] = cards.place(marked=True)
            inside = flow(laid + places, room)
        return beside([cards.level(label), inside.padded(room)]).as_target(slot)

    def _row_card(self, cards: Cards, card: int) -> Tile:
        picker = self.picker
        target = InRow(card)
        if card not in picker.source or picker.discarding:
            return cards.card(card)
        tile = cards.card(card, cursor=self.cursor == target, picked=card in picker.picked)
        return tile.as_target(target)

    def _hand(self, cards: Cards, width: int) -> Tile:
        if self.view.seat is None:
            notice = f"  {self._say('hidden')}" if self.hands_hidden else ""
            return cards.level(words(notice, MUTED))
        label = cards.level(words(f"  {self._say('hand')} ", MUTED))
        held = [self._hand_card(cards, card) for card in self.view.hand]
        rules = self.view.rules
        colours = [
            None if rules.is_blocker(card) else rules.colour(card) for card in self.view.hand
        ]
        # A gap follows the cards of each colour, so that the groups show under NO_COLOR too.
        for place in range(len(held) - 1):
            if colours[place] != colours[place + 1]:
                held[place] = held[place].padded(held[place].width + 1)
        return beside([label, flow(held, width - label.width)])

    def _hand_card(self, cards: Cards, card: int) -> Tile:
        picker = self.picker
        target = InHand(card)
        tile = cards.card(
            card,
            cursor=self.cursor == target,
            picked=card in picker.picked,
            faint=picker.is_choosing and card not in picker.usable,
        )
        return tile.as_target(target)
