"""The review of a game: what it holds, and how each choice is judged."""

import math
import statistics
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from operator import attrgetter
from typing import SupportsIndex, TypeVar, final

import attrs

import threex8 as tx
from threex8 import render
from threex8._core.deal import shuffled
from threex8._game.following import cards_shown
from threex8._hooks import JsonValue
from threex8._util.arguments import integer_in, require
from threex8.analysis._advice import (
    Advice,
    Decision,
    EvaluatorName,
    evaluator_name,
    percent,
    points,
)
from threex8.analysis._chances import draw_odds, win_chances
from threex8.analysis._chart import Mark, chart
from threex8.bots._lookahead import Lookahead
from threex8.messages._localiser import Localiser

_MISTAKE = 0.0095  # 1.0 points as shown. A smaller loss is within the network's own error.
_MOST = 1_000_000

_History = TypeVar("_History", bound=tx.Game | tx.Transcript)


@final
@attrs.frozen(kw_only=True)
class ChoiceReview:
    """One choice of a :class:`TurnReview`: its plan, or one of its draws.

    Attributes:
        played: What the player chose. Its ``loss`` is what the choice cost.
        best: The best choice in its place. It equals ``played`` if nothing was lost.
    """

    played: Advice
    best: Advice


@final
@attrs.frozen(kw_only=True)
class TurnReview:
    """One turn of a :class:`Review`.

    For its player, ``after`` is close to ``before - loss + luck``. What is left over is the error
    of the estimates.

    A transcript does not show the other players' hands, so their turns are not judged: they have no
    ``choices``, their ``loss`` and ``luck`` are None, and the chances are as the transcript's seat
    saw them.

    Attributes:
        number: How many turns had ended before it. Text for people counts from 1.
        player: Whose turn it was.
        actions: What they did.
        before: The chances of winning by seat, as the player saw them when the turn began.
        after: The same when it had ended, with the display refilled.
        loss: The chance of winning that the player gave away: the sum of the choices' losses.
        luck: What the drawn cards and the new display brought: the player's chance after the cards
            that came, less the mean over the cards that could have come.
        played: The turn's choice that lost most: its plan, or one of its draws. None if nothing was
            lost.
        better: The best choice in the place of ``played``.
        choices: Each choice of the turn, in order.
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
    choices: tuple[ChoiceReview, ...] = ()


def _missed_a_win(turn: TurnReview) -> bool:
    return any(choice.played.chance < choice.best.chance == 1 for choice in turn.choices)


def _is_mistake(turn: TurnReview) -> bool:
    return (turn.loss or 0.0) >= _MISTAKE or _missed_a_win(turn)


@final
@attrs.frozen(kw_only=True, repr=False)
class Review(JsonValue):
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
        evaluator: ``"network"``, or ``"formula"`` if that rough one judged any position.
    """

    names: tuple[str, ...]
    language: str
    turns: tuple[TurnReview, ...]
    chances: tuple[tuple[float, ...], ...]
    lost: tuple[float | None, ...]
    luck: tuple[float | None, ...]
    evaluator: EvaluatorName = "network"

    def mistakes(self, count: SupportsIndex = 5) -> tuple[TurnReview, ...]:
        """The turns that lost most, worst first.

        A mistake loses at least one percentage point, or passes up a win. If there are more than
        ``count``, those that pass up a win are kept.

        :param count: the most turns to give.
        :returns: those turns.
        :raises InvalidValueError: if the count is negative or above a million.
        :raises WrongTypeError: if it is no integer.
        """
        count = integer_in(count, 0, _MOST, "count")
        found = sorted(filter(_is_mistake, self.turns), key=attrgetter("loss"), reverse=True)
        kept = sorted(found, key=_missed_a_win, reverse=True)[:count]
        return tuple(sorted(kept, key=attrgetter("loss"), reverse=True))

    def text(self, count: SupportsIndex = 5) -> render.Text:
        """Each player's losses and luck, and the worst mistakes with the better choice.

        :param count: the most mistakes to tell.
        :returns: the lines, without a final line break.
        :raises InvalidValueError: if the count is negative or above a million.
        :raises WrongTypeError: if it is no integer.
        """
        locale = Localiser(self.language, names=self.names)
        lines = self._totals(locale)
        if mistakes := self.mistakes(count):
            lines += ["", locale.say("review_mistakes")]
        elif not self.mistakes(1) and any(lost is not None for lost in self.lost):
            lines += ["", locale.say("review_no_mistakes")]
        for turn in mistakes:
            lines.append("  " + _headline(locale, turn))
            choices = turn.choices
            if not choices and turn.played and turn.better:
                choices = (ChoiceReview(played=turn.played, best=turn.better),)
            for choice in choices:
                if choice.played.loss:
                    lines += ["    " + line for line in _comparison(locale, choice)]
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
        title = locale.say("chart_title")
        if self.evaluator == "formula":
            title = locale.say("chart_rough", title=title)
        return chart(locale, title, self.chances, first, marks, self.text(count))

    def annotate(self, game: _History) -> _History:
        """Write this review into a game's comments, to save it or to step through it.

        The start gets the totals, each turn's end the chances and the luck, and each mistake the
        better choice. Comments that were there stay, and a note is never added twice. The notes
        name cards from the hands of the players who were judged.

        >>> from threex8 import analysis, arena
        >>> game = arena.play_game(["heuristic", "random"], seed=1, max_turns=2)
        >>> analysis.review(game).annotate(game).comments[2]
        'Chance of winning: Player 1 ...%, Player 2 ...%. Luck of Player 1: ... points.'

        :param game: the game that was reviewed, or a transcript of it.
        :returns: that history with the review in its comments.
        :raises InvalidValueError: if it has other players or actions than the review.
        :raises WrongTypeError: if it is no game or transcript.
        """
        require(game, tx.Game | tx.Transcript, "game")
        actions = tuple(action for turn in self.turns for action in turn.actions)
        if (game.actions, len(game.start.players)) != (actions, len(self.lost)):
            raise tx.InvalidValueError("this is a review of another game")
        locale, comments = Localiser(self.language, names=self.names), dict(game.comments)
        for place, note in self._notes(locale):
            if note not in (old := comments.get(place, "")):
                comments[place] = f"{old}\n{note}" if old else note
        rebuild: Callable[..., _History] = type(game)
        return rebuild(game.start, actions, **{**game._keywords(), "comments": comments})

    def _notes(self, locale: Localiser) -> Iterator[tuple[int, str]]:
        """Each note, with the number of actions before it."""
        yield 0, "\n".join(line.strip() for line in self._totals(locale))
        end = 0
        for turn, chances in zip(self.turns, self.chances[1:], strict=True):
            place, end = end, end + len(turn.actions)
            for choice in turn.choices if _is_mistake(turn) else ():
                place = min(place + len(choice.played.actions), end)
                if loss := choice.played.loss:
                    heading = locale.say("note_mistake", lost=points(locale, loss))
                    yield place, "\n".join([heading, *_comparison(locale, choice)])
            shares = (
                f"{locale.player(n)} {percent(locale, each)}" for n, each in enumerate(chances)
            )
            note = locale.say("note_chances", chances=", ".join(shares))
            if turn.luck is not None:
                luck = points(locale, turn.luck, "+")
                note += " " + locale.say("note_luck", player=locale.player(turn.player), luck=luck)
            yield end, note

    def __repr__(self) -> str:
        return f"<Review of {len(self.turns)} turns>"

    def _repr_svg_(self) -> str:
        return str(self.svg())

    def _totals(self, locale: Localiser) -> list[str]:
        lines = [locale.say("rough")] if self.evaluator == "formula" else []
        lines.append(locale.say("review_totals"))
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
    key = "review_missed_win" if _missed_a_win(turn) else "review_mistake"
    return locale.say(key, turn=turn.number + 1, player=player, lost=lost)


def _comparison(locale: Localiser, choice: ChoiceReview) -> list[str]:
    return [
        locale.say("review_played", choice=choice.played.text),
        locale.say("review_better", choice=choice.best.text),
    ]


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
    evaluators = {evaluator_name(past.view(moment, seat)) for moment in moments for seat in seats}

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
        evaluator="formula" if "formula" in evaluators else "network",
    )


class _Past:
    """A history as each seat saw it. A moment is the number of actions before it."""

    def __init__(self, game: tx.Game | tx.Transcript) -> None:
        self._seats = range(len(game.start.players))
        self.steps: list[list[tx.Transcript]] = []
        """By seat and moment. A transcript stands in for every seat."""
        for seat in self._seats:
            steps = [game.transcript(seat) if isinstance(game, tx.Game) else game]
            while steps[-1].action_count:
                steps.append(steps[-1].undo())
            self.steps.append(steps[::-1][: game.action_count + 1])

    def knows(self, seat: int) -> bool:
        """Whether the history shows a seat's hand."""
        return self.view(0, seat).seat == seat

    def view(self, moment: int, seat: int) -> tx.View:
        """A seat's view, or the only one that a transcript has."""
        return self.steps[seat][moment].view

    def chances(self, moment: int) -> tuple[float, ...]:
        """Each player's own estimate, scaled to add up to 1. A certain win leaves the others 0."""
        own = [win_chances(self.view(moment, seat))[seat] for seat in self._seats]
        weights = [float(chance == 1) for chance in own] if 1 in own else own
        return tuple(weight / math.fsum(weights) for weight in weights)


def _reviewed(locale: Localiser, past: _Past, turn: tx.Turn) -> TurnReview:
    seat, end = turn.player, turn.offset + len(turn.actions)
    views = [past.view(moment, seat) for moment in range(turn.offset, end + 1)]
    found = TurnReview(
        number=turn.number,
        player=seat,
        actions=turn.actions,
        before=win_chances(views[0]),
        after=win_chances(views[-1]),
    )
    if not past.knows(seat):
        return found
    choices = tuple(_judged(locale, *choice) for choice in _choices(turn.actions, views))
    loss = math.fsum(choice.played.loss for choice in choices)
    luck = math.fsum(_luck(*step) for step in pairwise(past.steps[seat][turn.offset : end + 1]))
    found = attrs.evolve(found, choices=choices, loss=loss, luck=luck)
    worst = max(choices, key=lambda choice: choice.played.loss)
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


def _judged(locale: Localiser, view: tx.View, actions: tuple[tx.Action, ...]) -> ChoiceReview:
    decision = Decision(view)
    played, best = decision.judge(actions), decision.ranked()[0]
    if decision.chance(played) >= decision.chance(best):
        best = played
    return ChoiceReview(
        played=decision.advice(locale, played, best, 1), best=decision.advice(locale, best, best, 1)
    )


def _luck(before: tx.Transcript, after: tx.Transcript) -> float:
    """The mover's chance after the cards that an action showed, less the mean over all others."""
    view, seat, shown = after.view, before.view.current, cards_shown(after.events)
    if not shown:
        return 0.0

    def chance(cards: Iterable[int]) -> float:
        instead = dict(zip(shown, cards, strict=True))
        players = list(view.players)
        players[seat] = attrs.evolve(players[seat], hand=[instead.get(c, c) for c in view.hand])
        display = [instead.get(card, card) for card in view.display]
        return Lookahead.of(attrs.evolve(view, players=players, display=display)).chances()[seat]

    return chance(shown) - statistics.fmean(map(chance, _deals(before, after, len(shown))))


def _deals(before: tx.Transcript, after: tx.Transcript, count: int) -> Iterator[list[int]]:
    """What an action could have shown.

    A single card is replaced by each in turn. Several have too many combinations, so the possible
    cards are shuffled and dealt out until each has come once.
    """
    view, grew = before.view, after.actions_since(-1) == (tx.GrowHand(),)
    from_pile = min(count, view.draw_pile_size)
    sources = [
        (list(draw_odds(before)), from_pile),
        (sorted(view.discard + (view.display if grew else ())), count - from_pile),  # D3
    ]
    piles = [(shuffled(cards, view.ply, 0), size) for cards, size in sources if size]
    for deal in range(max(math.ceil(len(cards) / size) for cards, size in piles)):
        yield [cards[(deal * size + n) % len(cards)] for cards, size in piles for n in range(size)]
