"""A game at one screen: whose hand is shown, the log, and saving after each action."""

import functools
import random
from collections.abc import Callable, Mapping

import threex8 as tx
from threex8 import analysis, bots, messages
from threex8._cli.tui.saves import Save
from threex8._cli.tui.seats import (
    PERSON,
    BotError,
    kinds_of,
    label,
    legal_choice,
    new_bot,
    shown_name,
)

MAX_BOT_TURNS = 1000  # D6: the rules set no limit, and bots alone would never stop
_LOG_TURNS = 200


class Session:
    """Only this class holds the whole game. The screen is drawn from the transcript `seen`."""

    def __init__(self, game: tx.Game, save: Save, own_bots: Mapping[str, bots.Bot]) -> None:
        self.game = game
        self.save = save
        self.kinds = kinds_of(game, own_bots)
        self._bots = {
            seat: new_bot(kind, own_bots) for seat, kind in enumerate(self.kinds) if kind != PERSON
        }
        self.bot_error: BotError | None = None
        self.people = [seat for seat, kind in enumerate(self.kinds) if kind == PERSON]
        self.save_error = ""
        self._shown: int | None = None  # of several people, the one who asked to see their hand
        # Each action is added to these, since making them anew from a long game takes too long.
        self._transcripts = {seat: game.transcript(seat) for seat in (None, *self.people)}

    @property
    def is_over(self) -> bool:
        """Whether somebody has won, or the record has an ending such as a resignation."""
        return self.game.outcome is not None

    @property
    def seen(self) -> tx.Transcript:
        """What the screen may show. Between the turns of people who share it, that is no hand."""
        if self.is_over and not self.game.state.is_over:
            # After an ending such as a resignation, a seat's view would still offer actions.
            return self._transcripts[None]
        if self.you is not None:
            return self._transcripts[self.you]
        return self._transcripts[self._shown]

    @property
    def you(self) -> int | None:
        """The seat that is addressed as "you". It is None unless exactly one person plays."""
        return self.people[0] if len(self.people) == 1 else None

    @property
    def view(self) -> tx.View:
        """The table as the screen shows it."""
        return self.seen.view

    @property
    def waits_for_person(self) -> bool:
        """Whether a person is to move who has not yet asked to see their hand."""
        view = self.view
        return not self.is_over and view.current in self.people and view.seat != view.current

    @property
    def is_capped(self) -> bool:
        """Whether bots alone have played for too long."""
        return not self.people and self.game.state.turn >= MAX_BOT_TURNS

    @property
    def bot_is_to_move(self) -> bool:
        """Whether a bot is to move, in a game that has not been stopped."""
        state = self.game.state
        is_stopped = self.is_over or self.is_capped or self.bot_error is not None
        return not is_stopped and state.current not in self.people

    def show_hand(self) -> None:
        """Show the hand of the person to move, until their turn ends."""
        if self.waits_for_person:
            self._shown = self.game.state.current

    def names(self, language: str) -> list[str]:
        """The names that were given. A bot without one is called by its level."""
        given = self.game.names or [""] * len(self.kinds)
        names = []
        for given_name, kind in zip(given, self.kinds, strict=True):
            name = shown_name(given_name)
            if not name and kind != PERSON:
                name = label(language, "name", kind)
            names.append(name)
        return names

    def decision(self) -> Callable[[], tx.Action]:
        """A call that gives the move of the bot whose turn it is, to be run in another thread."""
        state = self.game.state
        view = tx.view(state, state.current)
        # Seeded from the view, a bot decides the same in a resumed game, and learns no secret.
        rng = random.Random(repr(view))
        return functools.partial(legal_choice, self._bots[state.current], view, rng)

    def advice(self, language: str) -> Callable[[], tuple[analysis.Advice, ...]]:
        """A call that ranks the viewer's choices, to be run in another thread."""
        names = self.names(language)
        return functools.partial(analysis.advise, self.view, language=language, names=names)

    def play(self, action: tx.Action) -> None:
        """Carry out a legal action, and save."""
        turn = self.game.state.turn
        self.game = self.game.play(action)
        events = self.game.events
        for seat, seen in self._transcripts.items():
            self._transcripts[seat] = seen.play(action, shown=_shown_to(seat, events))
        if self.game.state.turn != turn:
            self._shown = None
        self.store()

    def why_no_undo(self) -> str | None:
        """The catalogue key of the reason, or None if the last action can be taken back."""
        game = self.game
        if not game.action_count or self.is_over:
            return "undo_nothing"
        earlier = game.undo()
        if game.would_cheat(earlier):
            return "undo_cheats"
        is_own = self.view.seat == game.state.current == earlier.state.current
        return None if is_own else "undo_nothing"

    def undo(self) -> None:
        """Take the last action back, and save."""
        self.game = self.game.undo()
        self._transcripts = {seat: seen.undo() for seat, seen in self._transcripts.items()}
        self.store()

    def store(self) -> None:
        """Save. A failure does not end the game, and the next action tries again."""
        try:
            self.save.write(self.game)
        except (OSError, tx.Threex8Error) as error:
            self.save_error = getattr(error, "strerror", None) or str(error)
        else:
            self.save_error = ""

    def log(self, language: str) -> list[tuple[int, str]]:
        """The number and the story of each recent turn, as the viewer saw it."""
        names = tuple(self.names(language))
        entries = []
        for turn in self.seen.turns[-_LOG_TURNS:]:
            if story := _summary(turn.events, language, self.view.rules, names, self.you):
                entries.append((turn.number + 1, story))
        return entries

    def status(self, language: str) -> str:
        """Who decides what next, or how the game has ended."""
        names = self.names(language)
        return messages.status(self.seen, language=language, names=names, you=self.you)


def _shown_to(seat: int | None, events: tuple[tx.Event, ...]) -> list[int]:
    """The cards that a seat sees come from the draw pile."""
    shown: list[int] = []
    for event in events:
        for move in tx.moves(tx.redact(event, seat)):
            if move.source.kind == "draw_pile":
                shown += [card for card in move.cards if card is not None]
    return shown


@functools.lru_cache(maxsize=4096)
def _summary(
    events: tuple[tx.Event, ...],
    language: str,
    rules: tx.Rules,
    names: tuple[str, ...],
    you: int | None,
) -> str:
    return messages.summarise(events, language=language, rules=rules, names=names, you=you)
