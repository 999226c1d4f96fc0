"""A match."""

import contextlib
import os
import tempfile
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import BrokenExecutor, Executor
from pathlib import Path
from typing import SupportsIndex

import threex8 as tx
from threex8._checks.arguments import integer_in, require, wrong_type
from threex8._text import files
from threex8._text.labels import record_name
from threex8.arena._deal import Match
from threex8.arena._entrants import Entrant, check_entrants, error_text
from threex8.arena._game import MAX_COUNT, turn_cap
from threex8.arena._results import Result
from threex8.arena._tally import Tally
from threex8.arena._workers import play_deals

_MAX_WORKERS = 100_000


class StoppedError(tx.Threex8Error, RuntimeError):
    """A match could not go on, because a worker died or a record could not be saved, say."""

    result: Result
    """The deals that were played until then."""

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
) -> Result:
    """Play a match. Its result depends on neither the workers nor the executor.

    A bot's failure ends only its game. Ctrl-C ends the match, and returns the deals so far with
    ``complete`` set to False.

    >>> result = run(["heuristic", "random"], games=10, workers=1)
    >>> result.games, result.standings[0].win_rate.low > 0.5
    (10, True)

    :param bots: one for each of 2 to 4 players, or a mapping from names to them. Each is a bot, a
        class that makes one, ``"random"``, ``"heuristic"``, ``"search"`` or ``"module:name"``.
        Each game gets its own deep copy of it, if it can be copied.
    :param games: how many to play. It is rounded up to whole deals, of one game for each seat.
    :param seed: 0 to 2**128 - 1. It decides the deals and the bots' generators.
    :param rules: the rules to play by.
    :param max_turns: the turns of all players after which a game counts as unfinished. By default
        200 for each player.
    :param workers: how many processes play; by default one for each core, and 1 plays in this
        process. With an executor, how many workers to keep busy; by default up to 256.
    :param executor: plays the deals in place of the arena's own processes, and is left open.
    :param save: a folder for each game's record, from ``game-00001.3x8`` on. It is made if need be.
    :param progress: is called with the games played and the games in all, at the start and after
        each deal.
    :raises InvalidValueError: if a bot cannot be found, an argument is out of range, or the folder
        holds the records of another match.
    :raises WrongTypeError: if an argument has the wrong type.
    :raises OSError: if the folder cannot be written to.
    :raises StoppedError: if something other than a bot's decision fails during the match.
    """
    names, entrants = check_entrants(bots)
    players = len(names)
    deals = -(-integer_in(games, 1, MAX_COUNT, "games") // players)
    seed = integer_in(seed, 0, 2**128 - 1, "seed")
    tx.new_game(players, seed=seed, rules=rules)  # refuses rules that cannot serve this table
    match = Match(names, entrants, seed, rules, turn_cap(max_turns, players), save is not None)
    workers = None if workers is None else integer_in(workers, 1, _MAX_WORKERS, "workers")
    require(executor, Executor | None, "executor")
    if progress is not None and not callable(progress):
        raise wrong_type("progress", "a callable", progress)
    folder = None if save is None else _prepare_folder(save)

    tally, total = Tally(match), deals * players
    try:
        with contextlib.closing(play_deals(match, deals, executor, workers)) as played:
            if progress:
                progress(0, total)
            for results in played:
                tally = tally.with_deal(results)
                for game in results:
                    if folder and game.record:
                        files.write_text(folder / record_name(game.number), game.record)
                if progress:
                    progress(tally.games, total)
    except KeyboardInterrupt:
        return tally.result(complete=False)
    except Exception as error:
        why = "a worker died" if isinstance(error, BrokenExecutor) else error_text(error)
        message = f"the match stopped after {tally.games} games: {why}"
        raise StoppedError(message, tally.result(complete=False)) from error
    return tally.result(complete=True)


def _prepare_folder(save: str | os.PathLike[str]) -> Path:
    """The folder for the records. Better to refuse it now than after an hour of games."""
    if not isinstance(save, str | os.PathLike):
        raise wrong_type("save", "the path of a folder", save)
    folder = Path(save)
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.glob("game-*.3x8")):
        raise tx.InvalidValueError(
            f"{folder} holds the records of another match: name a new folder"
        )
    tempfile.TemporaryFile(dir=folder).close()
    return folder
