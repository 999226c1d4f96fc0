"""Actions to try on a state, made without asking the rules."""

from itertools import combinations, product

import threex8 as tx


def candidates(state):
    """Every legal action and its near misses.

    Plays are each choice within a colour of the hand, all pairs from the hand, and each card alone.
    """
    rules, hand = state.rules, state.players[state.current].hand
    slots, cards = range(-1, rules.row_slots + 1), range(-1, len(rules.cards) + 1)
    choices = {(), *combinations(hand, 2), *[(card,) for card in cards]}
    for colour in range(rules.colours):
        held = [card for card in hand if card // rules.cards_per_colour == colour]
        choices.update(*[combinations(held, size + 1) for size in range(len(held))])
    blockers = {*hand[:1], *cards[rules.number_cards :]}
    return [
        *[tx.Play(*fields) for fields in product(sorted(choices), slots)],
        *[tx.Block(*fields) for fields in product(sorted(blockers), range(-1, 5), slots)],
        *[tx.Shift(*fields) for fields in product(range(-1, rules.row_length + 13), slots)],
        *map(tx.Take, cards),
        *map(tx.DiscardRow, slots),
        *[tx.GrowHand(), tx.Pass(), tx.SkipShift(), tx.Draw()],
    ]
