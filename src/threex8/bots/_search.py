"""The strong level."""

import math
import random
from typing import SupportsIndex, final

import attrs

import threex8 as tx
from threex8._checks.arguments import integer_in
from threex8.bots import _network
from threex8.bots._cards import pack, pack_rows
from threex8.bots._formula import Formula
from threex8.bots._options import Option, options, rival_turns
from threex8.bots._outlook import Outlook
from threex8.bots._planning import WON, Judge
from threex8.bots._protocol import check_call
from threex8.bots._random import RandomBot, breaks_stall

_MOST_SAMPLES = 100_000
_CANDIDATES = 4
_CHANCE_PER_TURN = 0.17  # of winning, in a close race
# In turns: how far one sample scatters, and how far the judge errs between two good options.
_NOISE = 0.4
_DOUBT: dict[type, float] = {tx.Choosing: 0.18, tx.Shifting: 0.12, tx.Drawing: 0.09}
_ENDGAME, _ENDGAME_DOUBT = 2.5, 0.22  # once somebody needs so few turns, the race itself matters


def _samples(samples: SupportsIndex) -> int:
    return integer_in(samples, 0, _MOST_SAMPLES, "samples")


@final
@attrs.frozen(kw_only=True)
class SearchBot:
    """The strong level: it looks ahead over sampled hidden cards.

    A small network, fitted by self-play, ranks whole turns. Where the best are close, the bot deals
    the hidden cards at random, plays each on through the others' replies and its own next turn, and
    takes the one that leaves it most likely to win.

    The network knows the standard cards, rows of 8 and one spare slot. Under other rules, and with
    more than 20 cards in the hand, the rules of thumb of :class:`HeuristicBot` take its place.

    >>> from threex8.bots import SearchBot
    >>> SearchBot(samples=4)
    SearchBot(samples=4)

    :raises InvalidValueError: if ``samples`` is out of range.
    :raises WrongTypeError: if it is no integer.
    """

    samples: int = attrs.field(default=16, converter=_samples)
    """The budget: the most deals of the hidden cards for one decision, 0 to 100,000.

    That is for two players. Three get two thirds of them and four get half, since each takes
    longer. With 0, the bot trusts the network alone.
    """

    def __call__(self, view: tx.View, rng: random.Random) -> tx.Action:
        """One decision.

        :param view: that of the seat to move.
        :param rng: the source of all the bot's chance.
        :returns: a legal action.
        :raises InvalidValueError: if the view's seat is not to move.
        :raises WrongTypeError: if an argument has the wrong type.
        """
        check_call(view, rng)
        judge = _judge(view)
        found = options(judge, view)
        if found[0].score == WON:
            return found[0].action
        if breaks_stall(view, rng):
            return RandomBot()(view, rng)
        totals, judges = _head_starts(judge, view, found), {view.current: judge}
        for left in range(math.ceil(2 * self.samples / len(view.players)), 0, -1):
            # Give up on those that the remaining samples would hardly bring back.
            lowest = max(totals.values()) - _NOISE * math.sqrt(left)
            totals = {action: total for action, total in totals.items() if total >= lowest}
            if len(totals) == 1:
                break
            state = tx.sample_state(view, rng)
            for action in totals:
                totals[action] += _play_on(state, action, judges) / _CHANCE_PER_TURN
        return max(totals, key=totals.__getitem__)


def _judge(view: tx.View) -> Judge:
    outlook = Outlook(view)
    return _network.Network(outlook) if _network.knows(view) else Formula(outlook)


def _head_starts(judge: Judge, view: tx.View, found: list[Option]) -> dict[tx.Action, float]:
    """The actions to try, each with the judge's opinion as so many samples."""
    rivals = [player for seat, player in enumerate(view.players) if seat != view.current]
    nearest = min(found[0].score, *(rival_turns(judge, p, pack_rows(p.rows)) for p in rivals))
    doubt = _ENDGAME_DOUBT if nearest < _ENDGAME else _DOUBT[type(view.phase)]
    totals: dict[tx.Action, float] = {}
    for option in found:
        if len(totals) < _CANDIDATES:
            totals.setdefault(option.action, -option.score * _NOISE * _NOISE / (doubt * doubt))
    return totals


def _play_on(state: tx.State, action: tx.Action, judges: dict[int, Judge]) -> float:
    """The mover's chance of winning, judged after this action, when they plan their next turn.

    Each seat plays by its own view. It keeps one judge for all samples, whose memory saves much.
    """
    seat, last_turn = state.current, state.turn + len(state.players)
    state = tx.apply(state, action)
    while not state.is_over:
        view = tx.view(state, state.current)
        if state.current not in judges:
            judges[state.current] = _judge(view)
        best = options(judges[state.current], view)[0]
        if best.score == WON:
            return float(state.current == seat)
        if state.turn == last_turn:
            others = [
                judges[other].turns(pack_rows(player.rows), pack(player.hand), 0)
                for other, player in enumerate(state.players)
                if other != seat
            ]
            return _chance(best.score, others)
        state = tx.apply(state, best.action)
    return float(state.winner == seat)


def _chance(own: float, others: list[float]) -> float:
    """The chance of winning a race of so many turns, in which the others move first."""
    against = 0.0
    for other in others:
        spread = math.sqrt(0.25 + 0.085 * max(own + other, 0.0))
        behind = (own + 0.5 - other) / spread / 4
        odds = behind + math.sqrt(1 + behind * behind)  # nearly exp(behind), but exactly rounded
        against += odds * odds * odds * odds
    return 1 / (1 + against)
