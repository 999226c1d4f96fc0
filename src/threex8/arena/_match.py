"""`run`, which checks the arguments of a match, has it played, and counts the results."""

import contextlib
import math
import numbers
import os
import tempfile
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import BrokenExecutor, Executor
from pathlib import Path
from typing import SupportsIndex

import threex8 as tx
from threex8 import records
from threex8._core.deal import MAX_SEED
from threex8._util import files
from threex8._util.arguments import integer_in, require, wrong_type
from threex8._util.text import error_text
from threex8.arena._checkpoint import Checkpoint
from threex8.arena._entrants import Entrant, name_entrants
from threex8.arena._game import MAX_COUNT, turn_cap
from threex8.arena._pool import play_by, play_here, play_in_workers, try_bots
from threex8.arena._results import Result
from threex8.arena._schedule import Match, record_name
from threex8.arena._tally import Tally
from threex8.arena._worker import NoWorkersError, WorkerError

_MAX_WORKERS = 100_000


class StoppedError(tx.Threex8Error, RuntimeError):
    """A match could not go on, because a record could not be saved or an executor broke, say.

    :param message: why the match stopped.

    Attributes:
        result: The deals that were played until then.
    """

    result: Result

    def __init__(self, message: str, result: Result) -> None:
        super().__init__(message, result)
        self.result = result

    def __str__(self) -> str:
        return str(self.args[0])


def run(
    bots: Iterable[Entrant] | Mapping[str, Entrant],
    *,
    games: SupportsIndex = 100,
    seed: SupportsIndex = 0,
    rules: tx.Rules = tx.STANDARD,
    max_turns: SupportsIndex | None = None,
    workers: SupportsIndex | None = None,
    executor: Executor | None = None,
    save: str | os.PathLike[str] | None = None,
    progress: Callable[[int, int], object] | None = None,
    time_limit: float | None = None,
    resume: str | os.PathLike[str] | None = None,
) -> Result:
    """Play a match. Its result depends on neither the workers nor the executor.

    A bot's failure ends only its game. Ctrl-C ends the match, and returns the deals so far with
    ``complete`` set to False.

    >>> from threex8 import arena
    >>> result = arena.run(["heuristic", "random"], games=10, workers=1)
    >>> result.games, result.standings[0].win_rate.low > 0.5
    (10, True)

    :param bots: one for each of 2 to 4 players, or a mapping from names to them. Each is a bot, a
        class that makes one, or a name for :func:`threex8.bots.named`, such as ``"search:0"`` or
        ``"module:name"``. Each game gets its own deep copy, unless the bot cannot be copied or has
        the attribute ``stateless = True``.
    :param games: how many to play. It is rounded up to whole deals, of one game for each seat.
    :param seed: 0 to 2**128 - 1. It decides the deals and the bots' generators.
    :param rules: the rules to play by.
    :param max_turns: the turns of all players after which a game counts as unfinished. By default
        200 for each player.
    :param workers: how many processes play; by default one for each core. With 1 and no
        ``time_limit`` the bots play in this process, which a crash then ends. With an executor,
        how many workers to keep busy; by default up to 256.
    :param executor: plays the deals in place of the arena's own processes, and is left open.
    :param save: a folder for each game's record, from ``game-00001.3x8`` on. It is made if need be.
    :param progress: is called with the games played and the games in all, at the start and after
        each deal.
    :param time_limit: the seconds by the clock that one decision may take, or ``math.inf``. A bot
        that takes longer fails that game. The arena's own workers are killed at the limit; with an
        executor, a late answer is refused when it comes. The arena's own workers also stop the
        match if loading, making or copying a bot takes 30 seconds longer than the limit.
    :param resume: a file that keeps the match's progress. If it exists, the match goes on from
        there, to the same result as if it had not stopped. ``games`` may be raised.
    :returns: the result.
    :raises InvalidValueError: if a bot cannot be found or made, an argument is out of range, or
        the folder or the file to resume is that of another match.
    :raises FormatError: if the file to resume is damaged, or is something else.
    :raises OSError: if the folder or that file cannot be written to.
    :raises StoppedError: if something other than a bot's decision fails during the match.
    """
    names, entrants = name_entrants(bots)
    players = len(names)
    games = integer_in(games, 1, MAX_COUNT, "games")
    deals = math.ceil(games / players)
    seed = integer_in(seed, 0, MAX_SEED, "seed")
    tx.new_game(players, seed=seed, rules=rules)  # refuses rules that cannot serve this table
    match = Match(
        names=names,
        entrants=entrants,
        seed=seed,
        rules=rules,
        max_turns=turn_cap(max_turns, players),
        time_limit=_seconds(time_limit),
        wants_records=save is not None,
    )
    workers = None if workers is None else integer_in(workers, 1, _MAX_WORKERS, "workers")
    require(executor, Executor | None, "executor")
    if progress is not None and not callable(progress):
        raise wrong_type("progress", "a callable", progress)
    try_bots(match, has_pool=executor is None)
    checkpoint = None if resume is None else Checkpoint(_path(resume, "resume", "file"), match)
    tally = checkpoint.tally if checkpoint else Tally(match)
    if tally.deals_needed > deals:
        raise tx.InvalidValueError(
            f"the match in {resume} has come further: ask for {tally.deals_needed * players} "
            "games or more"
        )
    folder = None if save is None else _path(save, "save", "folder")
    if folder:
        is_resumed = checkpoint is not None and not checkpoint.is_new
        _prepare_folder(folder, match, is_resumed=is_resumed)
    if checkpoint:
        checkpoint.save()  # better to fail now than after an hour of games

    if executor is not None:
        played = play_by(executor, match, tally.missing(deals), workers)
    elif workers == 1 and time_limit is None:
        played = play_here(match, tally.missing(deals))
    else:
        played = play_in_workers(match, tally.missing(deals), workers)
    try:
        with contextlib.ExitStack() as cleanup:
            if checkpoint:
                cleanup.callback(checkpoint.close)
            cleanup.callback(played.close)
            if progress:
                progress(tally.games, deals * players)
            for results in played:
                tally = tally.with_deal(results)
                for game in results:
                    if folder and game.record:
                        files.write_text(folder / record_name(game.number), game.record)
                if checkpoint:  # after the records, so that resuming leaves no gap among them
                    checkpoint.update(tally)
                if progress:
                    progress(tally.games, deals * players)
    except KeyboardInterrupt:
        return tally.result(complete=False)
    except Exception as error:
        message = f"the match stopped after {tally.games} games: {_reason(error)}"
        raise StoppedError(message, tally.result(complete=False)) from error
    return tally.result(complete=True)


def _reason(error: Exception) -> str:
    if isinstance(error, BrokenExecutor):
        return "a worker died"
    return str(error) if isinstance(error, WorkerError | NoWorkersError) else error_text(error)


def _seconds(time_limit: float | None) -> float:
    if time_limit is None:
        return math.inf
    if isinstance(time_limit, bool) or not isinstance(time_limit, numbers.Real):
        raise wrong_type("time_limit", "a number of seconds", time_limit)
    if not time_limit > 0:  # which refuses NaN too
        raise tx.InvalidValueError("time_limit must be more than 0 seconds")
    return float(time_limit) if time_limit < MAX_COUNT else math.inf


def _path(path: str | os.PathLike[str], name: str, kind: str) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise wrong_type(name, f"the path of a {kind}", path)
    return Path(path)


def _prepare_folder(folder: Path, match: Match, *, is_resumed: bool) -> None:
    """Make the folder for the records. Refuse it if it is another match's, or is not writable."""
    folder.mkdir(parents=True, exist_ok=True)
    found = next(folder.glob("game-*.3x8"), None)
    if found and not (is_resumed and _is_record_of(match, found)):
        raise tx.InvalidValueError(
            f"{folder} holds the records of another match: name a new folder"
        )
    tempfile.TemporaryFile(dir=folder).close()


def _is_record_of(match: Match, path: Path) -> bool:
    try:
        game = records.load(path)
        number = int(path.stem.removeprefix("game-"))
        expected = match.start(number)
    except ValueError:
        return False
    return (game.start, game.names) == (expected.start, expected.names)
