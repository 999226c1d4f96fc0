"""Whole turns and whole games, told briefly."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import SupportsIndex

import threex8 as tx
from threex8._core.rules import row_label
from threex8._game.secrecy import seen_by, snapshot
from threex8._util.arguments import instances, require
from threex8._util.text import capitalised
from threex8.messages._localiser import Localiser, sanitised
from threex8.messages._sentences import PlayerEvent, verb_phrase


def summarise(
    events: Iterable[tx.Event],
    *,
    language: str = "en",
    rules: tx.Rules = tx.STANDARD,
    names: Iterable[str] = (),
    you: SupportsIndex | None = None,
) -> str:
    """Events as a log tells them: one line for each turn, or part of a turn, that they cover.

    It leaves out refills of the display and changes of phase, so the result may be empty. It names
    drawn cards, so :func:`~threex8.redact` the events first.

    >>> import threex8 as tx
    >>> from threex8 import messages
    >>> events = [tx.CardsPlayed(0, [42, 44], 1), tx.CardDrawn(0, None), tx.CardDrawn(0, None)]
    >>> messages.summarise(events)
    'Player 1 plays 42 44 to row B and draws 2 cards'

    :param events: in the order in which they happened.
    :param language: one of :data:`~threex8.messages.LANGUAGES`.
    :param rules: the game's rules, which say which cards are blockers.
    :param names: the players' names by seat. A seat without one is called by its number.
    :param you: the seat to address as "you". It changes only the grammar, and redacts no card.
    :returns: the lines, oldest first, joined by line breaks.
    :raises InvalidValueError: if the language is unknown, or no game has such a seat.
    """
    locale = Localiser(language, rules, names, you)
    turns: list[list[tx.Event]] = [[]]
    for event in instances(events, tx.Event, "events"):
        turns[-1].append(event)
        if isinstance(event, tx.TurnEnded):
            turns.append([])
    return "\n".join(line for turn in turns if (line := _turn(locale, turn)))


def narrate(
    game: tx.Game | tx.Transcript,
    *,
    language: str = "en",
    reveal: bool = False,
    seat: SupportsIndex | None = None,
    notes: bool = False,
    you: SupportsIndex | None = None,
) -> str:
    """A game told with one numbered line a turn, its comments, and a last line on its outcome.

    A transcript is told as its seat saw it. A game with no ``seat`` is told with the cards that a
    spectator saw, and with its comments. To leave those out, pass ``game.transcript(None)``.

    >>> import threex8 as tx
    >>> from threex8 import messages
    >>> game = tx.Game(tx.new_game(2, deck=range(120)), names=["Ada", "Bo"])
    >>> game = game.play(tx.Play([3], row=0)).play(tx.SkipShift()).play(tx.Draw())
    >>> print(messages.narrate(game))
    1. Ada plays 3 to row A and draws a card.
    The game is unfinished: Bo is to move.
    >>> print(messages.narrate(game.end(winner=0, reason="resigned", player=1), seat=0))
    1. Ada plays 3 to row A and draws 11.
    Bo has resigned, and Ada wins.

    :param game: a game or a transcript.
    :param language: one of :data:`LANGUAGES`.
    :param reveal: whether to name every card drawn from the pile that ``game`` knows.
    :param seat: the seat from whose side to tell a game: its own draws are named.
    :param notes: whether one seat's side of a game keeps the comments, which may tell a secret.
    :param you: the seat to address as "you". It changes only the grammar, and redacts no card.
    :returns: the lines.
    :raises InvalidValueError: if the language is unknown, there is no such seat, or it is not the
        transcript's.
    """
    require(reveal, bool, "reveal")
    seen = seen_by(game, seat, notes=notes)
    locale = Localiser(language, seen.view.rules, seen.names, you)
    locale = locale.for_players(len(seen.view.players))
    return _story(locale, seen, game.turns if reveal else seen.turns)


def _story(locale: Localiser, seen: tx.Transcript, turns: Sequence[tx.Turn]) -> str:
    """The turns, with the transcript's comments and outcome."""
    end, _, ending = snapshot(seen)
    last_turn = turns[-1].number if turns else end.turn
    width = len(str(last_turn + 1))
    lines = list(_comment(seen.comments.get(0, ""), indent=0))
    for turn in turns:
        told = _turn(locale, [event for event in turn.events if not isinstance(event, tx.GameWon)])
        if told:
            lines.append(f"{turn.number + 1:{width}}. {told}.")
        for done, _ in enumerate(turn.actions, turn.offset + 1):
            lines += _comment(seen.comments.get(done, ""), indent=width + 2)
    if ending is not None:
        lines.append(f"{locale.ending(ending)}.")
    elif end.winner is None:
        status = locale.status(end.current, end.phase)
        lines.append(locale.say_of(end.current, "unfinished", status=status))
    else:
        lines.append(locale.say_of(end.winner, "won", turn=end.turn + 1))
    return "\n".join(lines)


def _comment(text: str, indent: int) -> Iterator[str]:
    for line in text.splitlines():
        yield f"{' ' * indent}# {sanitised(line)}".rstrip()


def _turn(locale: Localiser, events: Sequence[tx.Event]) -> str:
    """A turn as one sentence. It is about several players if the caller left out a `TurnEnded`."""
    moves = [event for event in events if isinstance(event, PlayerEvent)]
    parts: list[str] = []
    for seat, own in groupby(moves, lambda move: move.player):
        subject = locale.subject(seat, is_first=not parts)
        parts.append(f"{subject} {locale.listed(list(_clauses(locale, seat, own)))}")
    if any(isinstance(event, tx.Reshuffled) for event in events):
        note = locale.say("reshuffled_briefly")
        parts.append(note if parts else capitalised(note))
    return "; ".join(parts)


def _clauses(locale: Localiser, seat: int, moves: Iterable[PlayerEvent]) -> Iterator[str]:
    """A clause for each move. Draws of one kind that follow each other share a clause."""
    for kind, run in groupby(moves, _kind_of_draw):
        if kind is None:
            yield from (_short_verb_phrase(locale, move) for move in run)
        else:
            cards = [move.card for move in run if isinstance(move, tx.CardDrawn | tx.CardTaken)]
            seen = locale.cards(card for card in cards if card is not None)
            yield locale.say_of(seat, kind, cards=seen, count=len(cards))


def _kind_of_draw(move: PlayerEvent) -> str | None:
    """The key of the phrase for a draw, or None if the move is no draw."""
    if isinstance(move, tx.CardDrawn):
        return "draws_unseen" if move.card is None else "draws"
    return "takes_briefly" if isinstance(move, tx.CardTaken) else None


def _short_verb_phrase(locale: Localiser, move: PlayerEvent) -> str:
    say = functools.partial(locale.say_of, move.player)
    match move:
        case tx.CardsPlayed(_, cards, row):
            return say("plays", cards=locale.cards(cards), row=row_label(row))
        case tx.CardsShifted(_, cards, _, to):
            return say("shifts_briefly", cards=locale.cards(cards), to=row_label(to))
        case tx.BlockerLifted(_, card, _):
            return say("lifts_briefly", card=locale.card(card))
        case tx.DisplayDiscarded():
            return say("grows_only")
        case tx.DrawsLapsed():
            return say("misses_briefly")
        case _:
            return verb_phrase(locale, move)
