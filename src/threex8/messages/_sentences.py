"""One sentence for one thing: a refusal, an event, an action, or what comes next."""

import functools
from collections.abc import Iterable
from typing import SupportsIndex, assert_never

import threex8 as tx
from threex8._core.reasons import fill_in
from threex8._core.rules import row_label
from threex8._game.secrecy import snapshot
from threex8._util.arguments import require, wrong_type
from threex8._util.text import capitalised
from threex8.messages._localiser import Localiser

PlayerEvent = (
    tx.CardsPlayed
    | tx.CardsShifted
    | tx.BlockerPlaced
    | tx.BlockerLifted
    | tx.RowCompleted
    | tx.RowDiscarded
    | tx.DisplayDiscarded
    | tx.CardDrawn
    | tx.CardTaken
    | tx.DrawsLapsed
    | tx.Passed
    | tx.GameWon
)


def explain(violation: tx.Violation, *, language: str = "en", rules: tx.Rules = tx.STANDARD) -> str:
    """Tell a player why their action is refused.

    >>> import threex8 as tx
    >>> from threex8 import messages
    >>> violation = tx.why_illegal(tx.new_game(2, deck=range(120)), tx.Play([115], row=0))
    >>> messages.explain(violation)
    'You do not hold X5'
    >>> messages.explain(violation, language="de")
    'Du hast X5 nicht auf der Hand'

    :param violation: from :func:`~threex8.why_illegal`, or the ``violation`` of an
        :class:`~threex8.IllegalActionError`.
    :param language: one of :data:`~threex8.messages.LANGUAGES`.
    :param rules: the game's rules, which say which cards are blockers.
    :returns: one sentence, with no full stop.
    :raises InvalidValueError: if the language is unknown.
    """
    require(violation, tx.Violation, "violation")
    locale = Localiser(language, rules)
    template = locale.catalogue.REASONS[violation.reason]
    return fill_in(template, violation, [locale.card(card) for card in violation.cards])


def describe(
    what: tx.Event | tx.Action,
    /,
    *,
    language: str = "en",
    rules: tx.Rules = tx.STANDARD,
    names: Iterable[str] = (),
    you: SupportsIndex | None = None,
) -> str:
    """An event as a sentence, or an action as the label of a button or a hint.

    It tells all that an event holds, so :func:`~threex8.redact` the event first.

    >>> import threex8 as tx
    >>> from threex8 import messages
    >>> messages.describe(tx.CardsPlayed(player=0, cards=[42, 44], row=1), names=["Ada", "Bo"])
    'Ada plays 42 and 44 to row B'
    >>> messages.describe(tx.CardsPlayed(player=0, cards=[34], row=0), you=0)
    'You play 34 to row A'
    >>> messages.describe(tx.Shift(count=2, to=0), language="de")
    'Die letzten 2 Karten in Reihe A verschieben'

    :param what: one event or one action.
    :param language: one of :data:`~threex8.messages.LANGUAGES`.
    :param rules: the game's rules, which say which cards are blockers.
    :param names: the players' names by seat. A seat without one is called by its number.
    :param you: the seat to address as "you". It changes only the grammar, and redacts no card.
    :returns: one line, with no full stop.
    :raises InvalidValueError: if the language is unknown, or no game has such a seat.
    """
    locale = Localiser(language, rules, names, you)
    if isinstance(what, tx.Event):
        return _event(locale, what)
    if isinstance(what, tx.Action):
        return _action(locale, what)
    raise wrong_type("what is described", "one event or action", what)


def status(
    view: tx.View | tx.State | tx.Game | tx.Transcript,
    *,
    language: str = "en",
    names: Iterable[str] = (),
    you: SupportsIndex | None = None,
) -> str:
    """Who decides what next, or how the game has ended. It tells nothing secret.

    >>> import threex8 as tx
    >>> from threex8 import messages
    >>> messages.status(tx.apply(tx.new_game(2), tx.GrowHand()))
    'Player 1 is to draw 1 card'
    >>> messages.status(tx.new_game(2), you=0)
    'You are to move'
    >>> messages.status(tx.Game(tx.new_game(2)).end(reason="capped"))
    'The game has been stopped at its limit, and nobody wins'

    :param view: a position, or a history. Only a history knows of an ending outside the rules.
    :param language: one of :data:`LANGUAGES`.
    :param names: one for each seat; by default those of a history.
    :param you: the seat to address as "you". It changes only the grammar, and redacts no card.
    :returns: the sentence.
    :raises InvalidValueError: if the language is unknown, the names are not one for each seat, or
        there is no such seat.
    """
    require(view, tx.View | tx.State | tx.Game | tx.Transcript, "view")
    source = tx.view(view, None) if isinstance(view, tx.State) else view
    seen, names, ending = snapshot(source, names=names)
    locale = Localiser(language, seen.rules, names, you).for_players(len(seen.players))
    return locale.status(seen.current, seen.phase, ending)


def verb_phrase(locale: Localiser, move: PlayerEvent) -> str:
    """What a player does, as a sentence without its subject."""
    say = functools.partial(locale.say_of, move.player)
    match move:
        case tx.CardsPlayed(_, cards, row):
            return say("plays", cards=locale.cards_listed(cards), row=row_label(row))
        case tx.CardsShifted(_, cards, row, to):
            moved = locale.cards_listed(cards)
            return say("shifts", cards=moved, row=row_label(row), to=row_label(to))
        case tx.BlockerPlaced(_, card, seat, row):
            return say("blocks", row=locale.row_of(seat, row), card=locale.card(card))
        case tx.BlockerLifted(_, card, row):
            return say("lifts", card=locale.card(card), row=row_label(row))
        case tx.RowCompleted(_, _, row):
            return say("completes", row=row_label(row))
        case tx.RowDiscarded(_, cards, row, blocker):
            gone = cards if blocker is None else (*cards, blocker)
            return say("discards", row=row_label(row), cards=locale.cards(gone))
        case tx.DisplayDiscarded(_, cards):
            return say("grows", cards=locale.cards(cards)) if cards else say("grows_only")
        case tx.CardDrawn(_, drawn):
            if drawn is None:
                return say("draws_unseen", count=1)
            return say("draws", cards=locale.card(drawn))
        case tx.CardTaken(_, card):
            return say("takes", cards=locale.card(card))
        case tx.DrawsLapsed(_, count):
            return say("misses", count=count)
        case tx.Passed():
            return say("passes")
        case tx.GameWon():
            return say("wins")
        case _:
            assert_never(move)


def _event(locale: Localiser, event: tx.Event) -> str:
    match event:
        case tx.DisplayRefilled(card):
            return locale.say("refilled", card=locale.card(card))
        case tx.Reshuffled(count):
            return locale.say("reshuffled", cards=locale.say("cards", count=count))
        case tx.TurnEnded(seat, following):
            return locale.say_of(seat, "turn_ended", next=locale.say_of(following, "next_turn"))
        case tx.PhaseChanged(seat, phase):
            return locale.status(seat, phase)
        case _:
            return f"{locale.subject(event.player)} {verb_phrase(locale, event)}"


def _action(locale: Localiser, action: tx.Action) -> str:
    say = locale.say
    match action:
        case tx.Play(cards, row):
            key = "play" if cards else "play_nothing"
            return say(key, cards=locale.cards_listed(cards), row=row_label(row))
        case tx.GrowHand():
            return say("grow")
        case tx.Block(card, seat, row):
            return capitalised(say("block", row=locale.row_of(seat, row), card=locale.card(card)))
        case tx.Pass():
            return say("pass")
        case tx.Shift(count, to):
            return say("shift", count=count, row=row_label(to))
        case tx.SkipShift():
            return say("skip")
        case tx.Draw():
            return say("draw")
        case tx.Take(card):
            return say("take", card=locale.card(card))
        case tx.DiscardRow(row):
            return say("discard", row=row_label(row))
        case _:
            assert_never(action)
