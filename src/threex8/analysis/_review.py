"""Judging each choice of a game."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import attrs

import threex8 as tx
from threex8._checks.arguments import require
from threex8._language import Localiser
from threex8.analysis._advice import Advice, as_advice
from threex8.analysis._chances import win_chances, with_movers_chance
from threex8.analysis._choices import Decision
from threex8.analysis._reviews import Review, TurnReview

_ROUNDING = 1e-5  # a loss so small only tells equal choices apart


def review(game: tx.Game | tx.Transcript, *, language: str = "en") -> Review:
    """Judge each choice of a game by what its player could know, and keep luck apart from that.

    A choice is a plan or a draw. What it lost is how far :func:`advise` puts it behind the best,
    whatever cards came afterwards. In a transcript, only its own seat's choices are judged.

    >>> from threex8 import analysis, arena
    >>> game = arena.play_game(["heuristic", "random"], seed=1)
    >>> found = analysis.review(game)
    >>> found.lost[0] < found.lost[1]
    True

    :param game: a game or a transcript, finished or not.
    :param language: one of :data:`~threex8.messages.LANGUAGES`, for its sentences.
    :returns: each turn's chances, loss, luck and better choice.
    :raises InvalidValueError: if the language is unknown.
    :raises WrongTypeError: if an argument has the wrong type.
    """
    require(game, tx.Game | tx.Transcript, "game")
    locale, past = Localiser(language, game.start.rules, game.names), _Past(game)
    turns = tuple(_reviewed(locale, past, turn) for turn in game.turns)
    moments = [0, *(turn.offset + len(turn.actions) for turn in game.turns)]
    seats = range(len(game.start.players))

    def total(seat: int, values: list[float | None]) -> float | None:
        own = (
            value or 0.0 for value, turn in zip(values, turns, strict=True) if turn.player == seat
        )
        return math.fsum(own) if past.knows(seat) else None

    return Review(
        names=game.names,
        language=language,
        turns=turns,
        chances=tuple(map(past.chances, moments)),
        lost=tuple(total(seat, [turn.loss for turn in turns]) for seat in seats),
        luck=tuple(total(seat, [turn.luck for turn in turns]) for seat in seats),
    )


class _Past:
    """The views of a history. A moment is the number of actions before it."""

    def __init__(self, game: tx.Game | tx.Transcript) -> None:
        self._tables = game.states if isinstance(game, tx.Game) else game.views

    def knows(self, seat: int) -> bool:
        """Whether the history shows a seat's hand."""
        return self.view(0, seat).seat == seat

    def view(self, moment: int, seat: int) -> tx.View:
        """A seat's view, or the only one that a transcript has."""
        table = self._tables[moment]
        return table if isinstance(table, tx.View) else tx.view(table, seat)

    def chances(self, moment: int) -> tuple[float, ...]:
        """The chances by all that the history shows."""
        table = self._tables[moment]
        if isinstance(table, tx.View):
            return win_chances(table)
        own = [win_chances(tx.view(table, seat))[seat] for seat in range(len(table.players))]
        return tuple(chance / math.fsum(own) for chance in own)


class _Verdict(NamedTuple):
    """One choice, against the best."""

    played: Advice
    best: Advice
    chances: tuple[float, ...]
    """By seat, with the best choice."""


def _reviewed(locale: Localiser, past: _Past, turn: tx.Turn) -> TurnReview:
    seat = turn.player
    views = [past.view(turn.offset + done, seat) for done in range(len(turn.actions) + 1)]
    choices = _choices(turn.actions, views) if past.knows(seat) else ()
    verdicts = [_verdict(locale, view, actions) for view, actions in choices]
    found = TurnReview(
        number=turn.number,
        player=seat,
        actions=turn.actions,
        before=verdicts[0].chances if verdicts else win_chances(views[0]),
        after=win_chances(views[-1]),
    )
    if not verdicts:
        return found
    loss = math.fsum(verdict.played.loss for verdict in verdicts)
    found = attrs.evolve(found, loss=loss, luck=found.after[seat] - found.before[seat] + loss)
    worst = max(verdicts, key=lambda verdict: verdict.played.loss)
    return attrs.evolve(found, played=worst.played, better=worst.best) if loss else found


def _choices(
    actions: tuple[tx.Action, ...], views: list[tx.View]
) -> Iterator[tuple[tx.View, tuple[tx.Action, ...]]]:
    """A turn's plan and then each draw, with the view that it was chosen from."""
    start = 0
    for end, action in enumerate(actions, 1):
        if _ends_a_choice(action, views[end - 1], views[end]):
            yield views[start], actions[start:end]
            start = end
    if start < len(actions):  # the history stops within a choice, which gets its best ending
        yield views[start], actions[start:] + Decision(views[-1]).ranked()[0].actions


def _ends_a_choice(action: tx.Action, before: tx.View, after: tx.View) -> bool:
    """A play waits for its shift, and a discard for what follows, unless it ends the step (P4)."""
    if isinstance(action, tx.DiscardRow):
        return after.phase != before.phase
    return not isinstance(action, tx.Play)


def _verdict(locale: Localiser, view: tx.View, actions: tuple[tx.Action, ...]) -> _Verdict:
    decision = Decision(view)
    played, best = decision.judge(actions), decision.ranked()[0]
    if decision.chance(played) > decision.chance(best) - _ROUNDING:
        best = played
    chances = with_movers_chance(decision.evaluator, decision.chance(best))
    return _Verdict(
        as_advice(locale, decision, played, best), as_advice(locale, decision, best, best), chances
    )
