import threex8 as tx


def play(view, rng):
    rows, size = view.players[view.seat].rows, view.rules.cards_per_colour

    def score(action):
        match action:
            case tx.Play(cards, row):
                last = rows[row].cards[-1] if rows[row].cards else -1
                return len(cards) + len(rows[row].cards) / 4 - (cards[-1] - last) / 12
            case tx.GrowHand():
                return 9 if len(view.hand) < 8 else -1
            case tx.Take(card):
                return sum(held // size == card // size for held in view.hand) - 0.5
            case tx.DiscardRow(row):  # only a row that ends in the last colour
                return -0.5 if rows[row].cards[-1] >= view.rules.number_cards - size else -9
        return -9 if isinstance(action, tx.Shift) else 0

    return max(tx.legal_actions(view), key=lambda action: score(action) + rng.random() / 99)
