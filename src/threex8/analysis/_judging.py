"""Making a review: each choice against the best one, and each card against the possible ones."""

import math
from collections.abc import Callable, Iterator

import attrs

import threex8 as tx
from threex8._game.following import cards_shown
from threex8._game.history import stages
from threex8._util.arguments import require, wrong_type
from threex8.analysis._advice import advice, evaluator_name, stated_loss
from threex8.analysis._chances import win_chances
from threex8.analysis._decision import Decision
from threex8.analysis._luck import luck_of_display, luck_of_draw
from threex8.analysis._review import MISTAKE, ChoiceReview, Review, TurnReview
from threex8.bots._draws import fair_chances, with_fair_draws
from threex8.bots._lookahead import Lookahead
from threex8.messages._localiser import Localiser


def review(
    game: tx.Game | tx.Transcript,
    *,
    language: str = "en",
    progress: Callable[[int, int], object] | None = None,
) -> Review:
    """Judge each choice of a game by what its player could know, and keep luck apart from that.

    A choice is a plan or a draw. What it lost is how far :func:`advise` puts it behind the best,
    whatever cards came afterwards. A plan that loses a point or more is judged again, with its
    draws valued card by card, and the smaller loss stands. In a transcript, only its own seat's
    choices are judged.

    >>> from threex8 import analysis, arena
    >>> game = arena.play_game(["heuristic", "random"], seed=1, max_turns=4)
    >>> found = analysis.review(game)
    >>> found.lost[0] < found.lost[1]
    True

    :param game: a game or a transcript, finished or not.
    :param language: one of :data:`~threex8.messages.LANGUAGES`, for its sentences.
    :param progress: is called with the turns reviewed and the turns in all, at the start and after
        each turn.
    :returns: each turn's chances, loss, luck and better choice.
    :raises InvalidValueError: if the language is unknown.
    """
    require(game, tx.Game | tx.Transcript, "game")
    if progress is not None and not callable(progress):
        raise wrong_type("progress", "a callable", progress)
    locale = Localiser(language, game.start.rules, game.names)
    if progress is not None:
        progress(0, len(game.turns))
    past = _Past(game)
    turns = []
    chances = [past.shared_chances(0)]
    for turn in game.turns:
        turns.append(_reviewed(locale, past, turn))
        chances.append(past.shared_chances(_end_of(turn)))
        past.forget_decisions_before(_end_of(turn))
        if progress is not None:
            progress(len(turns), len(game.turns))
    moments = [0, *map(_end_of, game.turns)]
    views = [past.view(moment, seat) for moment in moments for seat in past.seats]

    def total(seat: int, figure: str) -> float | None:
        own = [getattr(turn, figure) for turn in turns if turn.player == seat]
        return math.fsum(own) if past.knows(seat) else None

    return Review(
        names=game.names,
        language=language,
        turns=tuple(turns),
        chances=tuple(chances),
        lost=tuple(total(seat, "loss") for seat in past.seats),
        luck=tuple(total(seat, "luck") for seat in past.seats),
        evaluator="formula" if "formula" in map(evaluator_name, views) else "network",
    )


def _end_of(turn: tx.Turn) -> int:
    return turn.offset + len(turn.actions)


class _Past:
    """A history as each seat saw it. A moment is the number of actions before it.

    If the history is a transcript, that one stands for every seat.
    """

    def __init__(self, game: tx.Game | tx.Transcript) -> None:
        self.seats = range(len(game.start.players))
        if isinstance(game, tx.Game):
            self._transcripts = [stages(game.transcript(seat)) for seat in self.seats]
        else:
            self._transcripts = [stages(game)] * len(self.seats)
        self._decisions: dict[int, Decision] = {}
        self._chances: dict[tuple[int, int | None], tuple[float, ...]] = {}

    def knows(self, seat: int) -> bool:
        """Whether the history shows a seat's hand."""
        return self.view(0, seat).seat == seat

    def transcript(self, moment: int, seat: int) -> tx.Transcript:
        """What a seat had seen until then."""
        return self._transcripts[seat][moment]

    def view(self, moment: int, seat: int) -> tx.View:
        """What a seat saw then."""
        return self.transcript(moment, seat).view

    def decision(self, moment: int, seat: int) -> Decision:
        """The decision of the seat that was to move then."""
        if moment not in self._decisions:
            self._decisions[moment] = Decision(self.view(moment, seat))
        return self._decisions[moment]

    def forget_decisions_before(self, moment: int) -> None:
        """Free their memory."""
        self._decisions = {key: each for key, each in self._decisions.items() if key >= moment}

    def chances(self, moment: int, seat: int) -> tuple[float, ...]:
        """Everyone's chances, as one seat saw them."""
        view = self.view(moment, seat)
        key = moment, view.seat
        if key not in self._chances:
            if view.is_over:
                self._chances[key] = win_chances(view)
            elif view.seat == view.current:
                self._chances[key] = fair_chances(self.decision(moment, seat).lookahead)
            else:
                self._chances[key] = fair_chances(Lookahead.of(view))
        return self._chances[key]

    def shared_chances(self, moment: int) -> tuple[float, ...]:
        """Each player's own estimate, scaled to add up to 1. A certain win leaves the others 0."""
        own = [self.chances(moment, seat)[seat] for seat in self.seats]
        weights = [float(chance == 1) for chance in own] if 1 in own else own
        return tuple(weight / math.fsum(weights) for weight in weights)


def _reviewed(locale: Localiser, past: _Past, turn: tx.Turn) -> TurnReview:
    seat = turn.player
    found = TurnReview(
        number=turn.number,
        player=seat,
        actions=turn.actions,
        before=past.chances(turn.offset, seat),
        after=past.chances(_end_of(turn), seat),
    )
    if not past.knows(seat):
        return found
    choices = tuple(_judged(locale, *choice) for choice in _choices(past, turn))
    loss = math.fsum(choice.played.loss for choice in choices)
    luck = math.fsum(_lucks(past, turn))
    found = attrs.evolve(found, choices=choices, loss=loss, luck=luck)
    if not loss:
        return found
    worst = max(choices, key=lambda choice: choice.played.loss)
    return attrs.evolve(found, played=worst.played, better=worst.best)


def _choices(past: _Past, turn: tx.Turn) -> Iterator[tuple[Decision, tuple[tx.Action, ...]]]:
    """A turn's plan and then each draw, with the decision at which it began."""
    seat = turn.player
    start = turn.offset
    actions: tuple[tx.Action, ...] = ()
    for moment, action in enumerate(turn.actions, turn.offset):
        actions += (action,)
        if _ends_a_choice(action, past.view(moment, seat), past.view(moment + 1, seat)):
            yield past.decision(start, seat), actions
            start = moment + 1
            actions = ()
    if actions:  # the history stops within a choice, which gets its best ending
        ending = past.decision(_end_of(turn), seat).ranked[0].actions
        yield past.decision(start, seat), actions + ending


def _ends_a_choice(action: tx.Action, before: tx.View, after: tx.View) -> bool:
    """Whether this is a choice's last action. A play is not, and a discard only by P4."""
    if isinstance(action, tx.DiscardRow):
        return after.phase != before.phase
    return not isinstance(action, tx.Play)


def _judged(locale: Localiser, decision: Decision, actions: tuple[tx.Action, ...]) -> ChoiceReview:
    """A choice beside the best one.

    The value of a plan has only an estimate for its draws. So before a plan is blamed, they are
    valued card by card, and the player gets the benefit of the doubt.
    """
    view = decision.view
    played = decision.judge(actions)
    best = decision.ranked[0]
    if stated_loss(played, best) >= MISTAKE and not isinstance(view.phase, tx.Drawing):
        fair_played = with_fair_draws(decision.lookahead, played)
        fair_best = with_fair_draws(decision.lookahead, best)
        if stated_loss(fair_played, fair_best) < stated_loss(played, best):
            played, best = fair_played, fair_best
    if stated_loss(played, best) <= 0:
        best = played
    return ChoiceReview(
        played=advice(locale, view, played, best, 1),
        best=advice(locale, view, best, best, 1),
    )


def _lucks(past: _Past, turn: tx.Turn) -> Iterator[float]:
    """The luck of each card that a turn drew from the pile, and of each new display."""
    for moment, action in enumerate(turn.actions, turn.offset):
        before = past.transcript(moment, turn.player)
        after = past.transcript(moment + 1, turn.player)
        if isinstance(action, tx.Draw):
            chance_by_card = past.decision(moment, turn.player).draws.chance_by_card()
            yield luck_of_draw(before, cards_shown(after.events)[0], chance_by_card)
        yield luck_of_display(before, after)
