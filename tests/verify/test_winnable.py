"""The standard game stays winnable: the manual's argument as a strategy, under hostile shuffles."""

import random

import pytest

import threex8 as tx
from threex8._core.transitions import apply_with_chance
from threex8.verify._samples import random_position

NUMBERS = tx.STANDARD.number_cards
HOSTILE = {
    "blockers first": lambda cards, *_: tuple(sorted(cards, reverse=True)),
    "lowest first": lambda cards, *_: tuple(sorted(cards)),
    "as discarded": lambda cards, *_: cards,
    "at random": lambda cards, _, number: tuple(random.Random(number).sample(cards, len(cards))),
}


class Won(Exception):  # noqa: N818
    pass


class Players:
    """All at one table, playing together. Each action must be legal, or `apply` raises."""

    def __init__(self, state, chance):
        self.state, self.chance = state, chance

    def do(self, *actions):
        for action in actions:
            self.state = apply_with_chance(self.state, action, self.chance)
            if self.state.is_over:
                raise Won

    def numbers(self, seat=None):
        hand = self.state.players[self.state.current if seat is None else seat].hand
        return [card for card in hand if card < NUMBERS]

    def slots(self, test):
        rows = self.state.players[self.state.current].rows
        return [slot for slot, row in enumerate(rows) if test(row)]

    def draw(self):
        """Piles first, so that a discarded card is the one that comes back."""
        while isinstance(self.state.phase, tx.Drawing):
            from_pile = self.state.draw_pile or self.state.discard
            self.do(tx.Draw() if from_pile else tx.Take(self.state.display[0]))

    def grow(self):
        self.do(tx.GrowHand())
        self.draw()

    def lay(self, card, slot, *, discard=False):
        self.do(tx.Play([card], slot), tx.DiscardRow(slot) if discard else tx.SkipShift())
        self.draw()

    def wait(self):
        """A turn that leaves the mover with as many numbers, or more."""
        if self.anything_to_draw():
            self.grow()
        elif self.numbers():
            self.lay(self.numbers()[0], self.slots(lambda row: not row.cards)[0], discard=True)
        else:  # a block or a pass
            self.do(tx.legal_actions(self.state)[0])

    def anything_to_draw(self):
        return self.state.display or self.state.draw_pile or self.state.discard

    def until_turn_of(self, seat):
        while self.state.current != seat:
            self.wait()

    def win(self):
        seats = range(len(self.state.players))
        if isinstance(self.state.phase, tx.Shifting):
            self.do(tx.SkipShift())
        self.draw()
        # 1. All cards go to the hands.
        while self.anything_to_draw() or any(r.is_open for p in self.state.players for r in p.rows):
            self.do(*map(tx.DiscardRow, self.slots(lambda row: row.is_open)))
            self.wait()
        assert sum(len(self.numbers(seat)) for seat in seats) >= 102
        richest = max(seats, key=lambda seat: len(self.numbers(seat)))
        # 2. Everyone gets a number.
        self.until_turn_of(richest)
        while not all(map(self.numbers, seats)):
            slot = self.slots(lambda row: not row.cards)[0]
            self.lay(self.numbers()[0], slot)
            self.until_turn_of(richest)
            self.lay(self.numbers()[-1], slot, discard=True)
            while self.state.current != richest:
                self.wait() if not self.numbers() else self.spend_and_redraw()
        # 3. The richest lays rows.
        assert len(self.numbers()) >= 24
        while True:
            slot = self.slots(lambda row: not row.cards)[0]
            for card in self.numbers()[: tx.STANDARD.row_length]:
                self.lay(card, slot)
                while self.state.current != richest:
                    self.spend_and_redraw()

    def spend_and_redraw(self):
        self.lay(self.numbers()[0], self.slots(lambda row: not row.cards)[0], discard=True)


@pytest.mark.parametrize("positions", [60, pytest.param(3000, marks=pytest.mark.long)])
def test_the_players_together_can_always_win(positions):
    rng = random.Random(positions)
    for number in range(positions):
        state = random_position(tx.STANDARD, 2 + number % 3, rng)
        for _ in range(rng.randrange(3)):
            state = state if state.is_over else tx.apply(state, rng.choice(tx.legal_actions(state)))
        players = Players(state, rng.choice(list(HOSTILE.values())))
        if not state.is_over:
            with pytest.raises(Won):
                players.win()
