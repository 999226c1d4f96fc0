"""Making a review: each choice against the best one, and each card against the possible ones."""

import math
import statistics
from collections.abc import Iterable, Iterator
from itertools import pairwise

import attrs

import threex8 as tx
from threex8._core.deal import shuffled
from threex8._game.following import cards_shown
from threex8._util.arguments import require
from threex8.analysis._advice import Decision, evaluator_name
from threex8.analysis._chances import draw_odds, win_chances
from threex8.analysis._review import ChoiceReview, Review, TurnReview
from threex8.bots._lookahead import Lookahead
from threex8.messages._localiser import Localiser


def review(game: tx.Game | tx.Transcript, *, language: str = "en") -> Review:
    """Judge each choice of a game by what its player could know, and keep luck apart from that.

    A choice is a plan or a draw. What it lost is how far :func:`advise` puts it behind the best,
    whatever cards came afterwards. In a transcript, only its own seat's choices are judged.

    >>> from threex8 import analysis, arena
    >>> game = arena.play_game(["heuristic", "random"], seed=1, max_turns=4)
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

    def total(seat: int, figure: str) -> float | None:
        own = [getattr(turn, figure) for turn in turns if turn.player == seat]
        return math.fsum(own) if past.knows(seat) else None

    return Review(
        names=game.names,
        language=language,
        turns=turns,
        chances=tuple(map(past.chances, moments)),
        lost=tuple(total(seat, "loss") for seat in seats),
        luck=tuple(total(seat, "luck") for seat in seats),
        evaluator="formula" if "formula" in evaluators else "network",
    )


class _Past:
    """A history as each seat saw it. A moment is the number of actions before it.

    Attributes:
        steps: The transcripts by seat and moment. If only one is given, it stands for every seat.
    """

    def __init__(self, game: tx.Game | tx.Transcript) -> None:
        self._seats = range(len(game.start.players))
        self.steps: list[list[tx.Transcript]] = []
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
