"""One game between bots: the fresh bots that play it, and the journal that outlives their crash."""

import contextlib
import copy
import hashlib
import io
import math
import pickle
import random
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, SupportsIndex, TypeAlias

import attrs

import threex8 as tx
from threex8._core.rules import MAX_PLAYERS, MIN_PLAYERS, seat_label
from threex8._util.arguments import instances, integer_in, items, require, wrong_type
from threex8._util.text import error_text, one_line
from threex8.bots import Bot, named

Entrant: TypeAlias = Bot | type[Bot] | str

TURNS_PER_PLAYER = 200  # the default cap
MAX_COUNT = 10**9
MAX_SEED = 2**128 - 1


class BotFactory:
    """Gives each game a bot that remembers no other, so that the order of games cannot matter."""

    def __init__(self, entrant: Entrant) -> None:
        self._entrant = entrant
        self.stateless_bot: Bot | None = None

    def make(self) -> Bot:
        """The bot that the entrant is, names or makes. A stateless one is made only once."""
        if self.stateless_bot is not None:
            return self.stateless_bot
        bot = resolve(self._entrant)
        owner = getattr(bot, "__self__", bot)  # a bound method is copied with its object
        if any(getattr(part, "stateless", False) is True for part in (bot, owner)):
            self.stateless_bot = bot
        return bot

    def __call__(self) -> Bot:
        bot = self.make()
        try:
            return bot if bot is self.stateless_bot else copy.deepcopy(bot)
        except Exception:  # it holds something like a lock or a connection, so games must share it
            return bot


def name_entrants(
    bots: Iterable[Entrant] | Mapping[str, Entrant],
) -> tuple[tuple[str, ...], tuple[Entrant, ...]]:
    """Distinct names, and the entrants."""
    entrants = items(bots.values() if isinstance(bots, Mapping) else bots, "bots")
    integer_in(len(entrants), MIN_PLAYERS, MAX_PLAYERS, "the number of bots")
    if isinstance(bots, Mapping):
        return instances(bots.keys(), str, "the names of bots"), entrants
    names = [_name(entrant) for entrant in entrants]
    counts, seen = Counter(names), Counter[str]()
    for place, name in enumerate(names):
        if counts[name] > 1:
            seen[name] += 1
            names[place] = f"{name} #{seen[name]}"
    return tuple(names), entrants


def resolve(entrant: Entrant) -> Bot:
    """The bot that an entrant is, names or makes."""
    if isinstance(entrant, str):
        return named(entrant, allow_import=True)
    found: Any = entrant
    if isinstance(found, type):
        try:
            found = found()
        except Exception as error:
            raise tx.InvalidValueError(f"{found.__name__}() fails: {error_text(error)}") from error
    if not callable(found):
        raise wrong_type("a bot", "a callable (view, rng) -> action", found)
    bot: Bot = found
    return bot


def _name(entrant: Entrant) -> str:
    if isinstance(entrant, str):
        return entrant
    return getattr(entrant, "__name__", type(entrant).__name__)


JOURNAL_SIZE = 1 << 16  # bytes, which hold about 800 actions
DECIDING, LOADING = -1, -2  # a worker's tasks, besides making the bot with an index
_STEP, _TASK, _USED = range(3)
_HEADER = 24  # bytes: those three, as 64-bit integers


class Journal:
    """A worker's actions so far in its game, and the task that it is at, in shared memory.

    Sending each action through a pipe would wake the parent for every decision. Shared memory costs
    the parent nothing until it has to look. When it is full, its content goes to ``overflow``.
    """

    def __init__(self, memory: Any, overflow: Callable[[bytes], object] = len) -> None:
        whole = memoryview(memory).cast("B")
        self._header, self._entries = whole[:_HEADER].cast("q"), whole[_HEADER:]
        self._overflow = overflow
        self._steps = 0

    @property
    def step(self) -> int:
        """A number that is new for each task, or 0 while no bot's code is running."""
        return self._header[_STEP]

    @property
    def task(self) -> int:
        """The task of the latest step."""
        return self._header[_TASK]

    @property
    def content(self) -> bytes:
        """The entries since the last overflow, for `journal_entries`."""
        return bytes(self._entries[: self._header[_USED]])

    @contextlib.contextmanager
    def doing(self, task: int) -> Iterator[None]:
        """Wrap the call of a bot's code."""
        self._steps += 1
        self._header[_TASK], self._header[_STEP] = task, self._steps
        try:
            yield
        finally:
            self._header[_STEP] = 0

    def add(self, action: tx.Action, nanoseconds: int) -> None:
        """Note a legal action and the time that it took to choose."""
        entry, used = pickle.dumps((action, nanoseconds)), self._header[_USED]
        if used + len(entry) > len(self._entries):
            self._overflow(self.content + entry)
            self.clear()
        else:
            self._entries[used : used + len(entry)] = entry
            self._header[_USED] = used + len(entry)

    def clear(self) -> None:
        """Forget the entries."""
        self._header[_USED] = 0


def journal_entries(content: bytes) -> Iterator[tuple[tx.Action, int]]:
    """The actions and their times."""
    stream = io.BytesIO(content)
    while stream.tell() < len(content):
        yield pickle.load(stream)


class BotError(tx.Threex8Error, RuntimeError):
    """A bot raised an exception or chose an illegal action. That error is the ``__cause__``.

    :param message: which bot failed, and how.

    Attributes:
        game: The game up to the decision at which the bot failed.
    """

    game: tx.Game

    def __init__(self, message: str, game: tx.Game) -> None:
        super().__init__(message, game)
        self.game = game

    def __str__(self) -> str:
        return str(self.args[0])


@attrs.define
class Playout:
    """A game in progress, with each seat's decisions and the time that they took."""

    game: tx.Game
    decisions: Counter[int] = attrs.Factory(Counter)
    nanoseconds: Counter[int] = attrs.Factory(Counter)
    fault: str = ""  # what the seat to move did wrong
    error: BaseException | None = None

    def play(self, action: tx.Action, nanoseconds: int) -> None:
        """Count a decision, and play it or else note the fault."""
        seat = self.game.state.current
        self.decisions[seat] += 1
        self.nanoseconds[seat] += nanoseconds
        try:
            self.game = self.game.play(action)
        except tx.IllegalActionError as error:
            self.error, self.fault = error, f"chose the illegal {action!r}: {error}"
        except tx.WrongTypeError as error:
            self.error, self.fault = error, f"returned {type(action).__name__}, not an action"


def play_game(
    bots: Iterable[Entrant] | Mapping[str, Entrant],
    *,
    seed: SupportsIndex | None = None,
    rules: tx.Rules = tx.STANDARD,
    max_turns: SupportsIndex | None = None,
    start: tx.State | None = None,
) -> tx.Game:
    """Play one game in this process, exactly as a match plays the deal with this seed.

    >>> from threex8 import arena
    >>> game = arena.play_game(["heuristic", "random"], seed=7)
    >>> game.names[game.state.winner]
    'heuristic'
    >>> rest = arena.play_game(["heuristic", "heuristic"], start=game.states[20], seed=1)
    >>> rest.start == game.states[20], rest.state.is_over
    (True, True)

    :param bots: as for :func:`run`, by seat.
    :param seed: the deal's, as for :func:`threex8.new_game`. The bots' generators follow from it.
        With ``start`` it decides only those, and is by default that state's seed.
    :param rules: the rules to play by. A ``start`` brings its own.
    :param max_turns: as for :func:`run`, counted from the start.
    :param start: a state to play on from, in place of a new deal.
    :returns: the game, which is unfinished if it reached ``max_turns``.
    :raises BotError: if a bot raises an exception or chooses an illegal action.
    :raises InvalidStateError: if ``start`` is not valid.
    :raises InvalidValueError: if a bot cannot be found, an argument is out of range, or the bots or
        the rules do not fit ``start``.
    :raises WrongTypeError: if an argument has the wrong type.
    """
    names, entrants = name_entrants(bots)
    require(start, tx.State | None, "start")
    require(rules, tx.Rules, "rules")
    if start is None:
        start = tx.new_game(len(names), seed=seed, rules=rules)
    elif len(start.players) != len(names):
        raise tx.InvalidValueError(
            f"start has {len(start.players)} players, but there are {len(names)} bots"
        )
    elif rules not in (tx.STANDARD, start.rules):
        raise tx.InvalidValueError("start has other rules: leave out rules")
    played = play_out(
        tx.Game(start, names=names),
        [BotFactory(entrant)() for entrant in entrants],
        seed=start.seed if seed is None else integer_in(seed, 0, MAX_SEED, "seed"),
        max_turns=turn_cap(max_turns, len(names)),
    )
    if played.fault:
        seat = played.game.state.current
        message = one_line(f"{names[seat]}, as player {seat_label(seat)}, {played.fault}")
        raise BotError(message, played.game) from played.error
    return played.game


def turn_cap(max_turns: SupportsIndex | None, players: int) -> int:
    """The turns after which a game is stopped (D6)."""
    default = TURNS_PER_PLAYER * players
    return default if max_turns is None else integer_in(max_turns, 1, MAX_COUNT, "max_turns")


def derived_seed(*parts: object) -> int:
    """64 bits that depend on the parts alone, and say nothing of any other seed."""
    text = ":".join(map(str, ["threex8 arena", *parts]))
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8], "big")


def timeout_fault(time_limit: float) -> str:
    """The fault of a bot that was too slow, whether it was stopped or answered late."""
    return f"took more than {time_limit:g} s for a decision"


def play_out(
    game: tx.Game,
    bots: Sequence[Bot],
    *,
    seed: int,
    max_turns: int,
    time_limit: float = math.inf,
    journal: Journal | None = None,
) -> Playout:
    """Play until somebody wins, the cap is reached, or a bot fails."""
    rngs = [random.Random(derived_seed("seat", seed, seat)) for seat in range(len(bots))]
    played, last_turn = Playout(game), game.state.turn + max_turns
    while not (played.fault or (state := played.game.state).is_over or state.turn >= last_turn):
        seat = state.current
        view, began = tx.view(state, seat), time.perf_counter_ns()
        try:
            with journal.doing(DECIDING) if journal else contextlib.nullcontext():
                action = bots[seat](view, rngs[seat])
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # even sys.exit() ends only this game
            played.error, played.fault = error, f"raised {error_text(error)}"
        nanoseconds = time.perf_counter_ns() - began
        if nanoseconds > time_limit * 1e9:
            played.error, played.fault = None, timeout_fault(time_limit)
        if not played.fault:
            played.play(action, nanoseconds)
        if journal and not played.fault:
            journal.add(action, nanoseconds)
    return played
