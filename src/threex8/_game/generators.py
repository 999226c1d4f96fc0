"""Random house rules and random play, for the strategies, the verifier and the tests.

Uniformly random play discards rows so often that games hardly ever end. This play builds rows, and
now and then does anything at all.
"""

import random
from collections.abc import Callable

import threex8 as tx
from threex8._core.rules import LIMITS, MAX_PLAYERS, MIN_PLAYERS


def table_sizes(rules: tx.Rules) -> list[int]:
    """Every number of players that the cards can be dealt to."""
    spare = len(rules.cards) - rules.display_size
    return [size for size in range(MIN_PLAYERS, MAX_PLAYERS + 1) if size * rules.hand_size <= spare]


def random_rules(rng: random.Random) -> tx.Rules:
    """Small house rules that can be dealt to any number of players."""
    return make_rules(rng.randint)


def make_rules(choose: Callable[[int, int], int]) -> tx.Rules:
    """Like `random_rules`, with ``choose(lowest, highest)`` making every choice."""
    colours = choose(1, 6)
    cards_per_colour = choose(2 if colours == 1 else 1, 6)
    numbers = colours * cards_per_colour
    blockers = [_blocker(colours, choose) for _ in range(choose(0, 6) if colours > 1 else 0)]
    row_length = choose(2, min(5, numbers))
    standard_table = choose(0, 1)  # four slots and three rows to win, which allows a win with four
    row_slots = 4 if standard_table else choose(1, 5)
    rows_to_win = 3 if standard_table else choose(1, row_slots)
    display_size = choose(0, min(4, numbers))
    largest_hand = (numbers + len(blockers) - display_size) // MAX_PLAYERS
    settings = {
        "colours": colours,
        "cards_per_colour": cards_per_colour,
        "row_length": row_length,
        "rows_to_win": min(rows_to_win, numbers - row_length + 1),
        "row_slots": row_slots,
        "hand_size": choose(0, min(6, largest_hand)),
        "display_size": display_size,
    }
    # Every other setting, a new one too, depends on no other and gets one of its lowest values.
    for name, (lowest, highest) in LIMITS.items():
        if name not in settings:
            settings[name] = choose(lowest, min(lowest + 3, highest))
    return tx.Rules(blockers=blockers, **settings)


def _blocker(colours: int, choose: Callable[[int, int], int]) -> tx.Blocker:
    def half(background: int) -> tx.Half:
        return tx.Half(background, [choose(0, colours - 1) for _ in range(choose(1, 3))])

    first = choose(0, colours - 1)
    return tx.Blocker(half(first), half((first + choose(1, colours - 1)) % colours))


_EPSILON = 0.06  # how often the kind of action is chosen uniformly
_NOISE = 0.5
_SHORT_ROW = 3


def steered_action(state: tx.State, rng: random.Random) -> tx.Action:
    """A legal action for a state that is not over."""
    actions = tx.legal_actions(state)
    if rng.random() < _EPSILON:
        kind = rng.choice(list(dict.fromkeys(map(type, actions))))
        return rng.choice([action for action in actions if isinstance(action, kind)])
    return max(actions, key=lambda action: _score(state, action) + _NOISE * rng.random())


def _score(state: tx.State, action: tx.Action) -> float:
    """A rough measure of how much an action helps to build rows."""
    rules = state.rules
    mover = state.players[state.current]

    def gain(slot: int, cards: tuple[int, ...]) -> float:
        """How much better a slot is with these cards than with its present ones."""
        row = mover.rows[slot]
        bonus_for_lifting = 1 if row.blocker is not None and cards else 0
        return _row_value(rules, cards) - _row_value(rules, row.cards) + bonus_for_lifting

    match action, state.phase:
        case tx.Play(cards, slot), _:
            longer_row = mover.rows[slot].cards + cards
            return gain(slot, longer_row) + _double_completion_bonus(state, action)
        case tx.Shift(count, to), tx.Shifting(slot):
            cards = mover.rows[slot].cards
            return gain(slot, cards[:-count]) + gain(to, mover.rows[to].cards + cards[-count:])
        case tx.DiscardRow(slot), _:
            return gain(slot, ()) - 1
        case tx.GrowHand(), _:
            return 1.5 if len(mover.hand) < 2 * rules.hand_size else -0.5
        case tx.Block(), _:
            return 2
        case _:
            return 0


def _double_completion_bonus(state: tx.State, play: tx.Play) -> float:
    """Steer towards the rare win that completes two rows at once, by a play and its shift.

    This happens only with short rows, and in the games with an odd seed. A winning play then scores
    very high if its spare cards can complete another row, and otherwise very low.
    """
    rules = state.rules
    mover = state.players[state.current]
    rows = mover.rows
    others = [row for slot, row in enumerate(rows) if slot != play.row and not row.completed]
    spare = len(rows[play.row].cards + play.cards) - rules.row_length
    winning = spare >= 0 and mover.completed_rows + 1 == rules.rows_to_win
    if not (winning and others and rules.row_length <= _SHORT_ROW and state.seed % 2):
        return 0
    return 20 if any(len(row.cards) + spare >= rules.row_length for row in others) else -20


def _row_value(rules: tx.Rules, cards: tuple[int, ...]) -> float:
    """Long rows are good, and so are rows that leave room above their last card."""
    if not cards:
        return 0
    missing = rules.row_length - len(cards)
    if missing <= 0:
        return 2 * rules.row_length
    if cards[-1] + missing >= rules.number_cards:
        return -2
    height = cards[-1] / rules.number_cards
    return len(cards) + len(cards) ** 2 / (2 * rules.row_length) - 0.7 * height * rules.row_length
