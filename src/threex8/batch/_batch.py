"""The class `Batch`, which checks every argument before the kernel sees it."""

import functools
import itertools
import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, SupportsIndex, TypeVar, final

import numba
import numpy as np
from numpy.typing import ArrayLike, NDArray

import threex8 as tx
from threex8._encoding.encoding import Encoding, integers, selected
from threex8._encoding.numbering import refusal
from threex8._encoding.settings import DEFAULT_MAX_TURNS, Settings
from threex8._util.arguments import integer_in, wrong_type
from threex8.batch._kernel import loops
from threex8.batch._kernel.records import GAME, NO_NUMBER, Array, new_games
from threex8.batch._packing import check_state, pack_rules, pack_state, seed_words, unpack_state

_T = TypeVar("_T")

_MAX_SIZE = 2**24
_MAX_THREADS = 256
_FEWEST_ROWS = 1024  # for each thread: waking one takes as long as stepping hundreds of games


def run(
    loop: Callable[..., _T], shared: tuple[Any, ...], by_row: tuple[Any, ...], threads: int
) -> list[_T]:
    """Split the rows among the threads, and call ``loop(*shared, *by_row)`` for each part."""
    rows = len(by_row[0])
    parts = min(threads, rows // _FEWEST_ROWS)
    if parts <= 1:
        return [loop(*shared, *by_row)]
    bounds = itertools.pairwise(rows * part // parts for part in range(parts + 1))
    first, *others = [[array[start:end] for array in by_row] for start, end in bounds]
    futures = []
    try:
        for part in others:
            futures.append(_pool(threads - 1, os.getpid()).submit(loop, *shared, *part))
        return [loop(*shared, *first), *(future.result() for future in futures)]
    finally:
        wait(futures)  # even after Ctrl-C, no thread goes on changing games


@functools.cache
def _pool(workers: int, process: int) -> ThreadPoolExecutor:
    """Threads do not survive a fork, so each process has its own pool."""
    return ThreadPoolExecutor(workers, thread_name_prefix="threex8")


@final
class Batch:
    """Games that are stepped together, each by an action number of the :attr:`encoding`.

    A game that ends is dealt anew in the same step, so every game always has a legal number.
    No array that the batch returns is ever changed by it afterwards.

    >>> import threex8 as tx
    >>> from threex8.batch import Batch
    >>> games = Batch(3, seed=7)
    >>> games.state(0) == tx.new_game(2, seed=7)
    True
    >>> rewards, terminated, truncated = games.step(games.mask.argmax(axis=1))
    >>> games.observe().shape, rewards.shape
    ((3, 1926), (3, 2))

    :param size: how many games: 1 to 2**24.
    :param players: 2, 3 or 4.
    :param seed: 0 to 2**128 - 1; by default a secret one. Deal number ``n`` of game ``i``, both
        counted from 0, has the seed ``(seed + i * 2**64 + n * 2**96) % 2**128``.
    :param rules: the rules to play by, with up to 255 cards.
    :param max_turns: after this many turns of all players together, a game is truncated.
    :param row_reward: what a seat also gets for each row that it completes.
    :param threads: how many threads may share the work, 1 to 256. Each takes at least 1,024 games,
        and the results are the same with any number.
    :raises InvalidValueError: if an argument is out of range, the rules have too many cards or a
        setting that the batch does not know, or ``NUMBA_DISABLE_JIT`` is set.
    """

    def __init__(
        self,
        size: SupportsIndex,
        players: SupportsIndex = 2,
        *,
        seed: SupportsIndex | None = None,
        rules: tx.Rules = tx.STANDARD,
        max_turns: SupportsIndex = DEFAULT_MAX_TURNS,
        row_reward: float = 0.0,
        threads: SupportsIndex = 1,
    ) -> None:
        if numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
            raise tx.InvalidValueError(
                "a batch cannot run with NUMBA_DISABLE_JIT=1, because parts of it exist only as "
                "machine instructions: unset that variable"
            )
        self._all = np.arange(integer_in(size, 1, _MAX_SIZE, "size"), dtype=np.uint32)
        self._settings = Settings(players, rules, max_turns, row_reward)
        self._rules = pack_rules(self._settings)
        self._threads = integer_in(threads, 1, _MAX_THREADS, "threads")
        self._lock = threading.RLock()  # the kernel must never see a game that is half changed
        self._games = new_games(len(self))
        self._games["index"] = self._all
        self._games["next_seed"] = _first_seeds(self._settings.deal(seed).seed, self._all)
        self._finals = [np.zeros(0, GAME)]  # the games that the last step ended
        self._mask_shape = len(self), len(self.encoding.names)
        self._mask: Array | None = None  # None while games change, so that it is never out of date
        self.redeal()

    def __len__(self) -> int:
        return len(self._all)

    def __repr__(self) -> str:
        settings = self._settings
        return f"<Batch of {len(self)} games, {settings.players} players, {settings.rules!r}>"

    @property
    def encoding(self) -> Encoding:
        """The action numbers and the layout of an observation."""
        return self._settings.encoding

    @property
    def mask(self) -> NDArray[np.int8]:
        """For each game, 1 at the numbers that its mover may choose. It is read-only."""
        with self._lock:
            mask = self._masks().view()
        mask.flags.writeable = False
        return mask

    @property
    def current(self) -> NDArray[np.int64]:
        """For each game, the seat to move."""
        with self._lock:
            return self._games["current"].astype(np.int64)

    def step(
        self, numbers: ArrayLike, *, only: ArrayLike | None = None
    ) -> tuple[NDArray[np.float32], NDArray[np.bool_], NDArray[np.bool_]]:
        """Choose a number in each game. After an error, no game has changed.

        :param numbers: an integer for each game, which its row of :attr:`mask` allows.
        :param only: a boolean for each game, to step just those that are true. The numbers and the
            results then have a row for each of those, like ``mask[only]``.
        :returns: the rewards, with a column for each seat; whether the game was won
            (terminated); and whether it reached ``max_turns`` (truncated).
        :raises InvalidValueError: if a number is illegal, or an array has the wrong shape.
        """
        indices = selected(only, self._all)
        chosen = integers(numbers, indices, "numbers")
        rows = len(indices)
        rewards = np.zeros((rows, self._settings.players), np.float32)
        terminated = np.zeros(rows, bool)
        truncated = np.zeros(rows, bool)
        with self._lock:
            self._check_legal(indices, chosen)
            masks = self._masks_to_rewrite(indices)
            by_row = indices, chosen, rewards, terminated, truncated
            self._finals = run(loops.step, (self._rules, self._games, masks), by_row, self._threads)
            self._mask = masks
        return rewards, terminated, truncated

    def observe(
        self,
        seat: ArrayLike | None = None,
        *,
        only: ArrayLike | None = None,
        out: NDArray[np.float32] | None = None,
    ) -> NDArray[np.float32]:
        """What a seat sees of each game, as the encoding's observation.

        :param seat: one seat for all games, or a seat for each row; by default the movers.
        :param only: a boolean for each game, to observe just those that are true.
        :param out: a C-contiguous ``float32`` array to fill, in place of a new one.
        :returns: a row for each game.
        :raises InvalidValueError: if there is no such seat, or an array has the wrong shape.
        """
        indices = selected(only, self._all)
        with self._lock:
            return self._observe(self._games, indices, self._seats(seat, indices), out)

    def observe_final(self, seat: ArrayLike | None = None) -> NDArray[np.float32]:
        """The last observations of the games that the last step ended, from before their new deal.

        A learner needs them to estimate the value of a game that was truncated.

        :param seat: one seat for all of them, or a seat for each. By default it is the winner, or
            in a truncated game the seat that would move next.
        :returns: a row for each true value of the last step's ``terminated | truncated``.
        :raises InvalidValueError: if there is no such seat, or the seats have the wrong shape.
        """
        with self._lock:
            final = self._final_games()
            seats = self._seats(seat, final["index"])
            return self._observe(final, self._all[: len(final)], seats, None)

    def state(self, index: SupportsIndex) -> tx.State:
        """A game as the core holds it, hidden cards included, and without its pending picks.

        :param index: the game, counted from 0.
        :returns: its state, whose ``seed`` deals the same game in :func:`~threex8.new_game`.
        :raises InvalidValueError: if there is no such game.
        """
        with self._lock:
            return unpack_state(self._settings, self._games[self._index(index)])

    def final_state(self, index: SupportsIndex) -> tx.State:
        """A game that the last step ended, from before its new deal.

        :param index: the game, counted from 0.
        :returns: the state in which it was won or truncated.
        :raises InvalidValueError: if there is no such game, or the last step did not end it.
        """
        with self._lock:
            final = self._final_games()
            places = np.flatnonzero(final["index"] == self._index(index))
            if len(places):
                return unpack_state(self._settings, final[places[0]])
        raise tx.InvalidValueError(f"game {index} did not end in the last step")

    def set_state(self, index: SupportsIndex, state: tx.State) -> None:
        """Replace a game, for example to train on endgames. Its later deals stay the same.

        :param index: the game, counted from 0.
        :param state: a state with the batch's rules and player count.
        :raises InvalidValueError: if there is no such game, or if the state is invalid, has other
            rules or players, is over, or has reached ``max_turns``.
        """
        game = self._index(index)
        check_state(self._settings, state)
        with self._lock:
            record = self._games[game : game + 1].copy()
            pack_state(state, record[0])
            # The masks wait until they are needed, so that setting every game takes linear time.
            self._mask = None
            self._games[game : game + 1] = record

    def redeal(self, *, only: ArrayLike | None = None) -> None:
        """Abandon the games, and give each its next deal.

        :param only: a boolean for each game, to abandon just those that are true.
        :raises InvalidValueError: if the array has the wrong shape.
        """
        indices = selected(only, self._all)
        with self._lock:
            masks = self._masks_to_rewrite(indices)
            self._mask = self._refresh(masks, indices, redeal=True)

    def _compiled_actions(self, only: NDArray[np.bool_] | None) -> Array:
        """For each of these games, the compiled opponent's next action as numbers, and then -1s."""
        from threex8.batch._kernel import opponent  # here, since most batches never need it

        rules = self._settings.rules
        indices = selected(only, self._all)
        # The opponent is compiled in two sizes, and the length of this tuple selects one.
        is_small = rules.row_slots <= 4 and len(rules.cards) < 128
        slots = (0,) * (4 if is_small else 8)
        numbers = np.full((len(indices), rules.cards_per_colour + 2), NO_NUMBER, np.int64)
        with self._lock:
            shared = self._rules, self._games, self._masks(), slots
            run(opponent.choose, shared, (indices, numbers), self._threads)
        # After an action's end there can be leftovers of a longer one that was considered earlier.
        is_past_the_end = np.logical_or.accumulate(numbers == NO_NUMBER, axis=1)
        numbers[is_past_the_end] = NO_NUMBER
        return numbers

    def __getstate__(self) -> dict[str, Any]:
        with self._lock:
            return {**vars(self), "_games": self._games.copy(), "_mask": None, "_lock": None}

    def __setstate__(self, fields: dict[str, Any]) -> None:
        vars(self).update(fields)
        self._lock = threading.RLock()
        self._games = new_games(len(self))  # an unpickled array need not start a cache line
        self._games[:] = fields["_games"]

    def _index(self, index: SupportsIndex) -> int:
        return integer_in(index, 0, len(self._all) - 1, "a game's index")

    def _final_games(self) -> Array:
        """The games that the last step ended, as one array."""
        if len(self._finals) > 1:  # one part from each thread
            self._finals = [np.concatenate(self._finals, dtype=GAME)]
        return self._finals[0]

    def _masks(self) -> Array:
        """The masks of all games, which are worked out again if they were dropped."""
        if self._mask is None:
            self._mask = self._refresh(self._masks_to_rewrite(self._all), self._all, redeal=False)
        return self._mask

    def _masks_to_rewrite(self, indices: Array) -> Array:
        """A new array of masks, in which only the rows at these indices remain to be written."""
        kept = self._masks().copy() if len(indices) < len(self._all) else None
        self._mask = None  # frees the old array first, so that the new one can reuse its memory
        return np.empty(self._mask_shape, np.int8) if kept is None else kept

    def _refresh(self, masks: Array, indices: Array, *, redeal: bool) -> Array:
        """Write the masks of some games, after dealing them anew if asked to."""
        run(loops.refresh, (self._rules, self._games, masks, redeal), (indices,), self._threads)
        return masks

    def _check_legal(self, indices: Array, numbers: Array) -> None:
        """Refuse the first number that its game's mask does not allow."""
        masks = self._masks()
        for game in run(loops.find_illegal, (masks,), (indices, numbers), self._threads):
            if game >= 0:
                [number] = numbers[indices == game]
                record = self._games[game]
                picks = record["picks"][: record["pick_count"]]
                legal = masks[game].nonzero()[0]
                why = refusal(self.encoding.names, int(number), picks.tolist(), legal.tolist())
                raise tx.InvalidValueError(f"game {game}: {why}")

    def _seats(self, seat: Any, games: Array) -> Array | None:
        """The checked argument ``seat``, as a seat for each game. None stands for the movers."""
        last = self._settings.players - 1
        if seat is None:
            return None
        if not isinstance(seat, list | tuple | range) and not np.ndim(seat):
            return np.full(len(games), integer_in(seat, 0, last, "seat"), np.int64)
        seats = integers(seat, games, "seats")
        for place in np.flatnonzero((seats < 0) | (seats > last)):
            integer_in(seats[place], 0, last, f"game {games[place]}: the seat")  # raises the error
        return seats

    def _observe(self, games: Array, indices: Array, seats: Array | None, out: Any) -> Array:
        shape = len(indices), self.encoding.observation_size
        observers = np.full(len(indices), loops.MOVER, np.int64) if seats is None else seats
        array = np.empty(shape, np.float32) if out is None else _checked_out(out, shape)
        run(loops.observe, (self._rules, games), (indices, observers, array), self._threads)
        return array


def _first_seeds(seed: int, indices: Array) -> Array:
    """The words of each game's first seed, which is ``seed + index * 2**64``."""
    words = seed_words(seed)
    upper_halves = np.uint64(words[3] << 32 | words[2]) + indices.astype(np.uint64)
    seeds = np.full((len(indices), len(words)), words, np.uint32)
    seeds[:, 2] = upper_halves
    seeds[:, 3] = upper_halves >> np.uint64(32)
    return seeds


def _checked_out(out: Any, shape: tuple[int, int]) -> Array:
    """The argument ``out``, if the kernel can write observations of this shape into it."""
    if not isinstance(out, np.ndarray):
        raise wrong_type("out", "a NumPy array", out)
    if out.dtype != np.float32:
        raise tx.WrongTypeError(f"out must hold float32, not {out.dtype}")
    if out.shape != shape:
        raise tx.InvalidValueError(
            f"out must have the shape {shape}, a row for each game, not {out.shape}"
        )
    if not out.flags.carray:
        raise tx.InvalidValueError("out must be writable and C-contiguous")
    return np.asarray(out)
