"""The observation array. Trained agents depend on its layout, so none of it may change."""

import itertools
import math
from typing import Any, TypeAlias

import threex8 as tx
from threex8._core.rules import forbidden_after
from threex8._encoding.numbering import longest_row, most_owed
from threex8._util.errors import needs_extra

with needs_extra("pettingzoo"):
    import numpy as np
    from numpy.typing import NDArray

Observation: TypeAlias = NDArray[np.float32]
Mask: TypeAlias = NDArray[np.int8]

_PHASES = {tx.Choosing: 0, tx.Shifting: 1, tx.Drawing: 2, tx.Over: 3}


def as_mask(numbers: list[int], size: int) -> Mask:
    """An array that is 1 at these numbers."""
    mask = bytearray(size)
    for number in numbers:
        mask[number] = 1
    return np.frombuffer(mask, np.int8)


class Layout:
    """Named sections of one flat array. Players come in turn order, the observer first."""

    def __init__(self, players: int, rules: tx.Rules) -> None:
        cards = len(rules.cards)
        slots = rules.row_slots
        self.shapes: dict[str, tuple[int, ...]] = {
            "hand": (cards,),
            "pending": (cards,),
            "display": (cards,),
            "discard": (cards,),
            "removed": (cards,),
            "known": (players, cards),
            "rows": (players, slots, cards),
            "forbidden": (players, slots, rules.colours),
            "completed": (players, slots),
            "row_length": (players, slots),
            "row_end": (players, slots),
            "hand_size": (players,),
            "draw_pile_size": (1,),
            "current": (players,),
            "phase": (len(_PHASES),),
            "played_to": (slots,),
            "owed": (1,),
        }
        *starts, self.size = itertools.accumulate(map(math.prod, self.shapes.values()), initial=0)
        self.starts = dict(zip(self.shapes, starts, strict=True))
        self._cards = cards
        self._number_cards = rules.number_cards
        self._longest_row = longest_row(rules)
        self._most_owed = most_owed(rules)

    def sections(self, array: Observation) -> dict[str, Observation]:
        """The parts of an array in their shapes. They share its memory."""
        return {
            name: array[self.starts[name] :][: math.prod(shape)].reshape(shape)
            for name, shape in self.shapes.items()
        }

    def observe(self, view: tx.View, pending: tuple[int, ...]) -> Observation:
        """The array for a seat's view, and the cards that it has picked so far."""
        assert view.seat is not None
        array = np.zeros(self.size, np.float32)
        cells: Any = array.data  # a memoryview sets single items faster than the array does
        at = self.starts
        cards = self._cards
        phase = view.phase

        def mark(start: int, places: tuple[int, ...]) -> None:
            for place in places:
                cells[start + place] = 1.0

        mark(at["hand"], view.hand)
        mark(at["pending"], pending)
        mark(at["display"], view.display)
        mark(at["discard"], view.discard)
        mark(at["removed"], view.removed)
        cells[at["draw_pile_size"]] = view.draw_pile_size / cards
        for place, player in enumerate(view.players[view.seat :] + view.players[: view.seat]):
            mark(at["known"] + place * cards, player.known)
            cells[at["hand_size"] + place] = player.hand_size / cards
            for slot, row in enumerate(player.rows, place * len(player.rows)):
                if not row.cards:
                    continue
                mark(at["rows"] + slot * cards, row.cards)
                if row.completed:
                    cells[at["completed"] + slot] = 1.0
                    continue
                cells[at["row_length"] + slot] = len(row.cards) / self._longest_row
                cells[at["row_end"] + slot] = (row.cards[-1] + 1) / self._number_cards
                if row.blocker is not None:
                    cells[at["rows"] + slot * cards + row.blocker] = 1.0
                    forbidden = forbidden_after(view.rules, row.blocker, row.cards[-1])
                    mark(at["forbidden"] + slot * view.rules.colours, forbidden)
        cells[at["current"] + (view.current - view.seat) % len(view.players)] = 1.0
        cells[at["phase"] + _PHASES[type(phase)]] = 1.0
        if isinstance(phase, tx.Shifting):
            cells[at["played_to"] + phase.row] = 1.0
        if isinstance(phase, tx.Shifting | tx.Drawing):
            cells[at["owed"]] = phase.owed / self._most_owed
        return array
