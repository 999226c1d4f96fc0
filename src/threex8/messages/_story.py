"""Whole turns and whole games, told briefly."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

import threex8 as tx
from threex8._checks.arguments import instances, require, wrong_type
from threex8._text.labels import row_label
from threex8.messages._sentences import Deed, predicate, what_is_next
from threex8.messages._voice import Voice, plain


def summarise(
    events: Iterable[tx.Event],
    *,
    language: str = "en",
    rules: tx.Rules = tx.STANDARD,
    names: Iterable[str] = (),
) -> str:
    """Events as a log tells them: one line for each turn, or part of a turn, that they cover.

    It leaves out refills of the display and changes of phase, so the result may be empty. It names
    drawn cards, so :func:`~threex8.redact` the events first.

    >>> summarise([tx.CardsPlayed(0, [42, 44], 1), tx.CardDrawn(0, None), tx.CardDrawn(0, None)])
    'Player 1 plays 42 44 to row B and draws 2 cards'

    :param rules: the game's rules, which say which cards are blockers.
    :param names: the players' names by seat. A seat without one is called by its number.
    :raises InvalidValueError: if the language is unknown.
    :raises WrongTypeError: if an argument has the wrong type.
    """
    voice = Voice(language, rules, names)
    turns: list[list[tx.Event]] = [[]]
    for event in instances(events, tx.Event, "events"):
        turns[-1].append(event)
        if isinstance(event, tx.TurnEnded):
            turns.append([])
    return "\n".join(line for turn in turns if (line := _turn(voice, turn)))


def narrate(game: tx.Game, *, language: str = "en", reveal: bool = False) -> str:
    """A game told with one numbered line a turn, its comments, and a last line on who has won.

    >>> game = tx.Game(tx.new_game(2, deck=range(120)), names=["Ada", "Bo"])
    >>> print(narrate(game.play(tx.Play([3], row=0)).play(tx.SkipShift()).play(tx.Take(1))))
    1. Ada plays 3 to row A and takes 1.
    The game is unfinished: Bo is to move.

    :param reveal: whether to name the cards drawn from the pile. Without it, the turns tell only
        what a spectator saw.
    :raises InvalidValueError: if the language is unknown.
    :raises WrongTypeError: if an argument has the wrong type.
    """
    if not isinstance(game, tx.Game):
        raise wrong_type("game", "a Game", game)
    require(reveal, bool, "reveal")
    voice, end = Voice(language, game.start.rules, game.names), game.state
    last_turn = game.states[-2].turn if game.actions else end.turn
    width = len(str(last_turn + 1))
    lines = list(_comment(game, 0, indent=0))
    for turn, group in groupby(range(len(game.actions)), lambda done: game.states[done].turn):
        places = list(group)
        events = [event for n in places for event in tx.step(game.states[n], game.actions[n])[1]]
        seen = events if reveal else [tx.redact(event, None) for event in events]
        told = _turn(voice, [event for event in seen if not isinstance(event, tx.GameWon)])
        if told:
            lines.append(f"{turn + 1:{width}}. {told}.")
        lines += [line for n in places for line in _comment(game, n + 1, indent=width + 2)]
    if end.winner is None:
        lines.append(voice.say("unfinished", status=what_is_next(voice, end.current, end.phase)))
    else:
        lines.append(voice.say("won", player=voice.player(end.winner), turn=end.turn + 1))
    return "\n".join(lines)


def _comment(game: tx.Game, place: int, indent: int) -> Iterator[str]:
    for line in game.comments.get(place, "").splitlines():
        yield f"{' ' * indent}# {plain(line)}".rstrip()


def _turn(voice: Voice, events: Sequence[tx.Event]) -> str:
    """One sentence. Only a caller's own choice of events has more than one player in a turn."""
    deeds = [event for event in events if isinstance(event, Deed)]
    parts = [
        f"{voice.player(seat)} {voice.listed(list(_clauses(voice, own)))}"
        for seat, own in groupby(deeds, lambda deed: deed.player)
    ]
    if any(isinstance(event, tx.Reshuffled) for event in events):
        note = voice.say("reshuffled_briefly")
        parts.append(note if parts else note[0].upper() + note[1:])
    return "; ".join(parts)


def _clauses(voice: Voice, deeds: Iterable[Deed]) -> Iterator[str]:
    """Draws of one kind that follow each other share a clause."""
    for kind, run in groupby(deeds, _kind_of_draw):
        if kind is None:
            yield from (_briefly(voice, deed) for deed in run)
        else:
            cards = [deed.card for deed in run if isinstance(deed, tx.CardDrawn | tx.CardTaken)]
            seen = voice.cards(card for card in cards if card is not None)
            yield voice.say(kind, cards=seen, count=len(cards))


def _kind_of_draw(deed: Deed) -> str | None:
    if isinstance(deed, tx.CardDrawn):
        return "draws_unseen" if deed.card is None else "draws"
    return "takes_briefly" if isinstance(deed, tx.CardTaken) else None


def _briefly(voice: Voice, deed: Deed) -> str:
    match deed:
        case tx.CardsPlayed(_, cards, row):
            return voice.say("plays", cards=voice.cards(cards), row=row_label(row))
        case tx.CardsShifted(_, cards, _, to):
            return voice.say("shifts_briefly", cards=voice.cards(cards), to=row_label(to))
        case tx.BlockerLifted(_, card, _):
            return voice.say("lifts_briefly", card=voice.card(card))
        case tx.DisplayDiscarded(_, cards):
            return voice.say("grows_briefly" if cards else "grows_only")
        case tx.DrawsLapsed():
            return voice.say("misses_briefly")
        case _:
            return predicate(voice, deed)
