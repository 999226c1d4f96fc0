"""The review of a game: what it holds, and how each choice is judged."""

import math
from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple, SupportsIndex, final

import attrs

import threex8 as tx
from threex8 import render
from threex8._util.arguments import integer_in, require
from threex8.analysis._advice import Advice, Decision, as_advice, points
from threex8.analysis._chances import win_chances, with_movers_chance
from threex8.analysis._chart import Mark, chart
from threex8.messages._localiser import Localiser

_MISTAKE = 0.01  # a smaller loss is within the network's own error
_MOST = 1_000_000


@final
@attrs.frozen(kw_only=True)
class TurnReview:
    """One turn of a :class:`Review`. For its player, ``after = before - loss + luck``.

    A transcript does not show the other players' hands, so their turns are not judged: ``loss``,
    ``luck``, ``played`` and ``better`` are None, and the chances are as the transcript's seat saw
    them.

    Attributes:
        number: How many turns had ended before it. Text for people counts from 1.
        player: Whose turn it was.
        actions: What they did.
        before: The chances of winning by seat, as the player saw them when the turn began.
        after: The same when it had ended, with the display refilled.
        loss: The chance of winning that the turn's choices gave away, by what was known at each.
        luck: The rest of the change, up or down: what the drawn cards and the new display brought.
        played: The turn's choice that lost most: its plan, or one of its draws. None if nothing was
            lost.
        better: The best choice in the place of ``played``.
    """

    number: int
    player: int
    actions: tuple[tx.Action, ...]
    before: tuple[float, ...]
    after: tuple[float, ...]
    loss: float | None = None
    luck: float | None = None
    played: Advice | None = None
    better: Advice | None = None


@final
@attrs.frozen(kw_only=True, repr=False)
class Review:
    """A game's mistakes and luck, from :func:`review`. A notebook shows it as its chart.

    Attributes:
        names: The players' names, if the game has them.
        language: The language of its sentences, its text and its chart.
        turns: Each turn, in order.
        chances: The chances of winning by seat, at the start and after each turn. For a game they
            are the players' own estimates, scaled to add up to 1. For a transcript they are its
            seat's.
        lost: By seat, the sum of its turns' losses. None for a seat whose hand is unknown.
        luck: By seat, the sum of its turns' luck. None for a seat whose hand is unknown.
    """

    names: tuple[str, ...]
    language: str
    turns: tuple[TurnReview, ...]
    chances: tuple[tuple[float, ...], ...]
    lost: tuple[float | None, ...]
    luck: tuple[float | None, ...]

    def mistakes(self, count: SupportsIndex = 5) -> tuple[TurnReview, ...]:
        """The turns that lost most, worst first. Less than one percentage point is no mistake.

        :param count: the most turns to give.
        :returns: those turns.
        :raises InvalidValueError: if the count is negative or above a million.
        :raises WrongTypeError: if it is no integer.
        """
        count = integer_in(count, 0, _MOST, "count")
        found = [turn for turn in self.turns if turn.loss is not None and turn.loss >= _MISTAKE]
        return tuple(sorted(found, key=attrgetter("loss"), reverse=True)[:count])

    def text(self, count: SupportsIndex = 5) -> render.Text:
        """Each player's losses and luck, and the worst mistakes with the better choice.

        :param count: the most mistakes to tell.
        :returns: the lines, without a final line break.
        :raises InvalidValueError: if the count is negative or above a million.
        :raises WrongTypeError: if it is no integer.
        """
        locale = Localiser(self.language, names=self.names)
        lines = [locale.say("review_totals"), *self._totals(locale)]
        if mistakes := self.mistakes(count):
            lines += ["", locale.say("review_mistakes")]
        elif not self.mistakes(1) and any(lost is not None for lost in self.lost):
            lines += ["", locale.say("review_no_mistakes")]
        for turn in mistakes:
            lines.append("  " + _headline(locale, turn))
            for key, advice in (("review_played", turn.played), ("review_better", turn.better)):
                if advice:
                    lines.append("    " + locale.say(key, choice=advice.text))
        return render.Text("\n".join(lines))

    def svg(self, count: SupportsIndex = 5) -> render.Svg:
        """A chart of the chances over the game, with a ring at each of the worst mistakes.

        :param count: the most mistakes to mark.
        :returns: the picture.
        :raises InvalidValueError: if the count is negative or above a million.
        :raises WrongTypeError: if it is no integer.
        """
        locale = Localiser(self.language, names=self.names)
        first = self.turns[0].number if self.turns else 0
        marks = [
            Mark(turn.number - first + 1, turn.player, _headline(locale, turn))
            for turn in self.mistakes(count)
        ]
        return chart(locale, self.chances, first, marks, self.text(count))

    def __repr__(self) -> str:
        return f"<Review of {len(self.turns)} turns>"

    def _repr_svg_(self) -> str:
        return str(self.svg())

    def _totals(self, locale: Localiser) -> list[str]:
        lines = []
        for seat, (lost, luck) in enumerate(zip(self.lost, self.luck, strict=True)):
            if lost is None or luck is None:
                lines.append("  " + locale.say("review_unknown", player=locale.player(seat)))
            else:
                figures = {"lost": points(locale, lost), "luck": points(locale, luck, "+")}
                lines.append(
                    "  " + locale.say("review_total", player=locale.player(seat), **figures)
                )
        return lines


def _headline(locale: Localiser, turn: TurnReview) -> str:
    player, lost = locale.player(turn.player), points(locale, turn.loss or 0.0)
    return locale.say("review_mistake", turn=turn.number + 1, player=player, lost=lost)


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
    """One choice, against the best.

    Attributes:
        chances: By seat, with the best choice.
    """

    played: Advice
    best: Advice
    chances: tuple[float, ...]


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
