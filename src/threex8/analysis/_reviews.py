"""What a review holds."""

from operator import attrgetter
from typing import SupportsIndex, final

import attrs

import threex8 as tx
from threex8 import render
from threex8._checks.arguments import integer_in
from threex8._language import Localiser
from threex8.analysis._advice import Advice
from threex8.analysis._chart import Mark, chart
from threex8.analysis._words import points

_MISTAKE = 0.01  # a smaller loss is within the network's own error
_MOST = 1_000_000


@final
@attrs.frozen(kw_only=True)
class TurnReview:
    """One turn of a :class:`Review`. For its player, ``after = before - loss + luck``.

    A transcript does not show the other players' hands, so their turns are not judged: ``loss``,
    ``luck``, ``played`` and ``better`` are None, and the chances are as the transcript's seat saw
    them.
    """

    number: int
    """How many turns had ended before it. Text for people counts from 1."""
    player: int
    """Whose turn it was."""
    actions: tuple[tx.Action, ...]
    """What they did."""
    before: tuple[float, ...]
    """The chances of winning by seat, as the player saw them when the turn began."""
    after: tuple[float, ...]
    """The same when it had ended, with the display refilled."""
    loss: float | None = None
    """The chance of winning that the turn's choices gave away, by what was known at each."""
    luck: float | None = None
    """The rest of the change, up or down: what the drawn cards and the new display brought."""
    played: Advice | None = None
    """The turn's choice that lost most: its plan, or one of its draws. None if nothing was lost."""
    better: Advice | None = None
    """The best choice in the place of ``played``."""


@final
@attrs.frozen(kw_only=True, repr=False)
class Review:
    """A game's mistakes and luck, from :func:`review`. A notebook shows it as its chart."""

    names: tuple[str, ...]
    """The players' names, if the game has them."""
    language: str
    """The language of its sentences, its text and its chart."""
    turns: tuple[TurnReview, ...]
    """Each turn, in order."""
    chances: tuple[tuple[float, ...], ...]
    """The chances of winning by seat, at the start and after each turn.

    For a game they are the players' own estimates, scaled to add up to 1. For a transcript they are
    its seat's.
    """
    lost: tuple[float | None, ...]
    """By seat, the sum of its turns' losses. None for a seat whose hand is unknown."""
    luck: tuple[float | None, ...]
    """By seat, the sum of its turns' luck. None for a seat whose hand is unknown."""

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
