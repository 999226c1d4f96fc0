"""The chances of the next card, and of winning."""

from collections.abc import Mapping

import threex8 as tx
from threex8._game import sampling
from threex8._game.hidden import validate_view
from threex8.bots._draws import fair_chances
from threex8.bots._lookahead import Lookahead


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

    Near a win, the race of the next turns is worked out: known cards exactly, and hidden ones by
    their odds. A win with cards that the viewer knows is certain. The rest is estimated, by the
    evaluator that :class:`~threex8.bots.SearchBot` would use.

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
        return tuple(float(seat == view.winner) for seat in range(len(view.players)))
    return fair_chances(Lookahead.of(view))
