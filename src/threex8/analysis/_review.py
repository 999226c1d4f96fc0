"""The review of a game: what it holds, and how it is shown as text, as a chart and in comments."""

from collections.abc import Callable, Iterator, Sized
from operator import attrgetter
from typing import SupportsIndex, TypeVar, cast, final

import attrs

import threex8 as tx
from threex8 import render
from threex8._core.rules import MAX_PLAYERS, MIN_PLAYERS
from threex8._hooks import JsonPart, JsonValue
from threex8._util.arguments import integer_in, require
from threex8.analysis._advice import Advice, EvaluatorName
from threex8.analysis._chart import Mark, chart
from threex8.analysis._wording import percent, points
from threex8.messages import LANGUAGES
from threex8.messages._localiser import Localiser

MISTAKE = 0.0095  # 1.0 points as shown. A smaller loss is within the network's own error.
_MOST = 1_000_000

_History = TypeVar("_History", bound=tx.Game | tx.Transcript)


@final
@attrs.frozen(kw_only=True)
class ChoiceReview(JsonPart):
    """One choice of a :class:`TurnReview`: its plan, or one of its draws.

    Attributes:
        played: What the player chose. Its ``loss`` is what the choice cost.
        best: The best choice in its place. It equals ``played`` if nothing was lost.
    """

    played: Advice
    best: Advice


@final
@attrs.frozen(kw_only=True)
class TurnReview(JsonPart):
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


def _passes_up_a_win(choice: ChoiceReview) -> bool:
    return choice.played.chance < choice.best.chance == 1


def _missed_a_win(turn: TurnReview) -> bool:
    return any(map(_passes_up_a_win, turn.choices))


def _is_mistake(turn: TurnReview) -> bool:
    return (turn.loss or 0.0) >= MISTAKE or _missed_a_win(turn)


def _is_blamed(turn: TurnReview, choice: ChoiceReview) -> bool:
    """Whether a choice is a mistake on its own, or the worst choice of a turn that is one."""
    if choice.played.loss >= MISTAKE or _passes_up_a_win(choice):
        return True
    worst_loss = max(each.played.loss for each in turn.choices)
    return _is_mistake(turn) and choice.played.loss == worst_loss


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
            if not choices and turn.played and turn.better:  # built without its choices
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
        better choice. Comments that were there stay, and a note is never added twice.

        The review of a whole game names cards from every hand, and its first note says so. A
        transcript never gets notes about a hand that its seat did not see: it is reviewed anew.

        >>> from threex8 import analysis, arena
        >>> game = arena.play_game(["heuristic", "random"], seed=1, max_turns=2)
        >>> analysis.review(game).annotate(game).comments[2]
        'Chance of winning: heuristic 73%, random 27%. Luck of heuristic: -0.1 points.'

        :param game: the game that was reviewed, or a transcript of it.
        :returns: that history with the review in its comments.
        :raises InvalidValueError: if it has other players or actions than the review.
        """
        require(game, tx.Game | tx.Transcript, "game")
        actions = tuple(action for turn in self.turns for action in turn.actions)
        if (game.actions, len(game.start.players)) != (actions, len(self.lost)):
            raise tx.InvalidValueError("this is a review of another game")
        if isinstance(game, tx.Transcript) and self._judged_seats - {game.seat}:
            from threex8.analysis._judging import review  # here, because it imports this module

            return cast(_History, review(game, language=self.language).annotate(game))
        locale = Localiser(self.language, names=self.names)
        comments = dict(game.comments)
        for place, note in self._notes(locale):
            if note not in (old := comments.get(place, "")):
                comments[place] = f"{old}\n{note}" if old else note
        rebuild: Callable[..., _History] = type(game)
        return rebuild(game.start, actions, **{**game._keywords(), "comments": comments})

    @property
    def _judged_seats(self) -> set[int]:
        """The seats whose hands this review was made from."""
        return {seat for seat, lost in enumerate(self.lost) if lost is not None}

    def _notes(self, locale: Localiser) -> Iterator[tuple[int, str]]:
        """Each note, with the number of actions before it."""
        if len(self._judged_seats) > 1:
            yield 0, locale.say("note_all_hands")
        yield 0, "\n".join(line.strip() for line in self._totals(locale))
        end = 0
        for turn, chances in zip(self.turns, self.chances[1:], strict=True):
            place = end
            end = end + len(turn.actions)
            for choice in turn.choices:
                place = min(place + len(choice.played.actions), end)
                if _is_blamed(turn, choice):
                    heading = locale.say("note_mistake", lost=points(locale, choice.played.loss))
                    yield place, "\n".join([heading, *_comparison(locale, choice)])
            shares = [f"{locale.player(n)} {percent(locale, p)}" for n, p in enumerate(chances)]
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
            player = locale.player(seat)
            if lost is None or luck is None:
                lines.append("  " + locale.say("review_unknown", player=player))
            else:
                figures = {"lost": points(locale, lost), "luck": points(locale, luck, "+")}
                lines.append("  " + locale.say("review_total", player=player, **figures))
        return lines


def validate_review(review: Review) -> None:
    """Refuse a review from JSON whose parts do not fit together."""
    players = len(review.lost)
    if not MIN_PLAYERS <= players <= MAX_PLAYERS:
        raise tx.FormatError(
            f"lost: expected {MIN_PLAYERS} to {MAX_PLAYERS} seats, found {players}"
        )
    if review.language not in LANGUAGES:
        raise tx.FormatError(f"language: expected one of {', '.join(LANGUAGES)}")
    _check_length(review.luck, players, "luck")
    if review.names:
        _check_length(review.names, players, "names")
    _check_length(review.chances, len(review.turns) + 1, "chances")
    for index, chances in enumerate(review.chances):
        _check_chances(chances, players, f"chances[{index}]")
    for index, turn in enumerate(review.turns):
        path = f"turns[{index}]"
        if turn.number < 0 or turn.number != review.turns[0].number + index:
            raise tx.FormatError(f"{path}.number: turns count up by one, from 0 or more")
        if turn.player not in range(players):
            raise tx.FormatError(f"{path}.player: there is no seat {turn.player}")
        if turn.choices and turn.loss is None:
            raise tx.FormatError(f"{path}.loss: a turn with choices has a loss")
        _check_chances(turn.before, players, f"{path}.before")
        _check_chances(turn.after, players, f"{path}.after")


def _check_length(values: Sized, length: int, path: str) -> None:
    if len(values) != length:
        raise tx.FormatError(f"{path}: expected an array of length {length}, found {len(values)}")


def _check_chances(chances: tuple[float, ...], players: int, path: str) -> None:
    _check_length(chances, players, path)
    if not all(0 <= round(chance, 9) <= 1 for chance in chances):
        raise tx.FormatError(f"{path}: a chance is from 0 to 1")


def _headline(locale: Localiser, turn: TurnReview) -> str:
    player = locale.player(turn.player)
    lost = points(locale, turn.loss or 0.0)
    key = "review_missed_win" if _missed_a_win(turn) else "review_mistake"
    return locale.say(key, turn=turn.number + 1, player=player, lost=lost)


def _comparison(locale: Localiser, choice: ChoiceReview) -> list[str]:
    return [
        locale.say("review_played", choice=choice.played.text),
        locale.say("review_better", choice=choice.best.text),
    ]
