"""Playing cards from the hand (P1)."""

from itertools import pairwise

from threex8._core.actions import Action, Play
from threex8._core.caches import Choice, plays_from
from threex8._core.joining import check_joining, joinable
from threex8._core.reasons import Reason, Violation
from threex8._core.rules import Rules, colour_of
from threex8._core.state import Visible


def _playable_groups(rules: Rules, cards: tuple[int, ...]) -> list[tuple[int, ...]]:
    """P1: the cards that can be played together, which are the number cards of one colour."""
    groups: list[tuple[int, ...]] = [()] * rules.colours
    numbers = rules.number_cards
    for card in cards:
        if card < numbers:
            groups[colour_of(rules, card)] += (card,)
    return groups


def check_play(seen: Visible, hand: tuple[int, ...], play: Play) -> Violation | None:
    """The cards must be in the hand, lie within one playable group, and fit the row."""
    cards, distinct = play.cards, set(play.cards)
    if not cards:
        return Violation(Reason.NO_CARDS)
    if len(distinct) < len(cards):
        repeated = {card for card, following in pairwise(cards) if card == following}
        return Violation(Reason.REPEATED_CARD, tuple(sorted(repeated)))
    if missing := distinct.difference(hand):
        return Violation(Reason.NOT_IN_HAND, tuple(sorted(missing)))
    if cards not in _playable_groups(seen.rules, cards):
        if blockers := tuple([card for card in cards if card >= seen.rules.number_cards]):
            return Violation(Reason.NOT_A_NUMBER, blockers)
        return Violation(Reason.MIXED_COLOURS, cards)
    return check_joining(seen, cards, play.row)


def list_plays(seen: Visible, hand: tuple[int, ...]) -> list[Action]:
    """Every choice from a playable group, on every row that it fits."""
    rules = seen.rules
    choices: list[Choice] = []
    for group in _playable_groups(rules, hand):
        if group:
            choices += plays_from(group, rules.row_slots)
    plays: list[Action] = []
    for slot, row in enumerate(seen.players[seen.current].rows):
        if allowed := set(joinable(rules, row, hand)[0]):
            for lowest, by_slot in choices:
                if lowest in allowed:  # the others are higher and of its colour
                    plays.append(by_slot[slot])
    return plays
