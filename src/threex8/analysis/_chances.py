"""The chances of the next card, and of winning."""

import math
from collections.abc import Mapping

import threex8 as tx
from threex8._game import sampling
from threex8._game.hidden import validate_view
from threex8.bots._bitboards import pack_row
from threex8.bots._evaluator import Evaluator, odds
from threex8.bots._network import best_evaluator
from threex8.bots._planning import options, shifts


def draw_odds(view: tx.View | tx.Transcript) -> Mapping[int, float]:
    """The exact chance of each card to be next off the draw pile.

    From a view, every card that the seat cannot see is as likely as any other. A transcript also
    tells which cards went into the last reshuffle, and so rules out the rest. If the draw pile is
    empty, the odds are those of the discard pile, which would be shuffled (D3).

    >>> import threex8 as tx
    >>> from threex8 import analysis
    >>> odds = analysis.draw_odds(tx.view(tx.new_game(2, seed=7), 0))
    >>> len(odds), round(sum(odds.get(card, 0) for card in range(40, 50)), 2)
    (113, 0.08)

    :param view: a view or a transcript, of any seat or of a spectator.
    :returns: the chance by card, ascending, without the cards that cannot come. It is empty if both
        piles are.
    :raises InvalidStateError: if no valid state gives the view.
    :raises WrongTypeError: if the argument has the wrong type, such as a state.
    """
    return sampling.draw_odds(view)


def win_chances(view: tx.View) -> tuple[float, ...]:
    """Each player's chance of winning, as far as the view shows, if all play well from here.

    The network estimates it for the standard cards, rows of 8 and one spare slot. Under other
    rules, and with more than 20 cards in the viewer's hand, it is a rough guess by rules of thumb.

    >>> import threex8 as tx
    >>> from threex8 import analysis
    >>> first, second = analysis.win_chances(tx.view(tx.new_game(2, seed=7), None))
    >>> first > second
    True

    :param view: the view of any seat or of a spectator, in any phase.
    :returns: the chances by seat, which add up to 1.
    :raises InvalidStateError: if no valid state gives the view.
    :raises WrongTypeError: if the argument has the wrong type, such as a state.
    """
    validate_view(view)
    if view.is_over:
        return _certain(view)
    evaluator = best_evaluator(view)
    if view.seat == view.current:
        return with_movers_chance(evaluator, evaluator.chance(options(evaluator)[0].cost))
    score = _movers_score(evaluator)
    if score == math.inf:
        return _certain(view)
    weights = {view.current: odds(score), **_opponents_odds(evaluator, view.phase == tx.Choosing())}
    total = math.fsum(weights.values())
    return tuple(weights[seat] / total for seat in sorted(weights))


def with_movers_chance(evaluator: Evaluator, chance: float) -> tuple[float, ...]:
    """All seats' chances, given the mover's for the end of this turn."""
    weights = _opponents_odds(evaluator, False)
    share = (1 - chance) / math.fsum(weights.values())
    return tuple(
        weights[seat] * share if seat in weights else chance for seat in range(len(weights) + 1)
    )


def _certain(view: tx.View) -> tuple[float, ...]:
    return tuple(float(seat == view.current) for seat in range(len(view.players)))


def _opponents_odds(evaluator: Evaluator, is_turn_to_come: bool) -> dict[int, float]:
    """The weights of the seats that are not to move, before or after the mover's turn."""
    context, weights = evaluator.context, {}
    for seat in context.opponents():
        rows, hand, wait = context.rows[seat], context.hands[seat], context.wait(seat)
        score = evaluator.score(seat, rows, hand, context.unseen(seat), wait + is_turn_to_come)
        weights[seat] = odds(score)
    return weights


def _movers_score(evaluator: Evaluator) -> float:
    """The score of a mover who is not the viewer. A turn under way counts as finished."""
    context, view = evaluator.context, evaluator.context.view
    seat, wait = view.current, context.wait(view.current)
    rows, hand, unseen = context.rows[seat], context.hands[seat], context.unseen(seat)
    match view.phase:
        case tx.Drawing(owed):
            return evaluator.score(seat, rows, hand, unseen + owed, wait)
        case tx.Shifting(slot, owed):
            row = pack_row(view.players[seat].rows[slot])
            others = rows[: rows.index(row)] + rows[rows.index(row) + 1 :]
            return max(
                evaluator.score(seat, shift.rows, hand, unseen + owed, wait)
                if context.needed(shift.rows) > 0
                else math.inf
                for shift in shifts(context, row, others)
            )
        case _:
            return evaluator.score(seat, rows, hand, unseen, 0)
