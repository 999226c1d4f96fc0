"""Checks of arrays that have a row for each of many games."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

import threex8 as tx
from threex8._checks.arguments import integer, wrong_type

Indices: TypeAlias = NDArray[np.uint32]


def integers(values: ArrayLike, games: Indices, name: str) -> NDArray[np.int64]:
    """A new array with an integer for each of these games."""
    if type(values) is np.ndarray and values.dtype == np.int64 and values.shape == games.shape:
        return values.copy()
    if isinstance(values, list | tuple):  # NumPy would turn True into 1, and not say which is wrong
        _check_shape((len(values),), games, name)
        for game, value in zip(games, values, strict=True):
            if type(value) is not int:
                integer(value, f"game {game}: each of {name}")
        array = np.array(values, object)
    elif hasattr(values, "__array__") or isinstance(values, range):
        array = np.asarray(values)
        _check_shape(array.shape, games, name)
        if array.dtype.kind not in "iu" and array.size:
            raise tx.WrongTypeError(
                f"{name} must be integers, but that of game {games[0]} is a {array.dtype}"
            )
    else:
        raise wrong_type(name, f"an array of integers, {_one_each(games)}", values)
    if not np.can_cast(array.dtype, np.int64):
        for place in np.flatnonzero(abs(array) >= 2**63)[:1]:
            raise tx.InvalidValueError(f"game {games[place]}: {array[place]} is out of range")
    return np.array(array, np.int64)


def selected(only: Any, games: Indices) -> Indices:
    """Those of the games for which a boolean array is true, or all for None."""
    if only is None:
        return games
    if isinstance(only, list | tuple) and all(isinstance(one, bool | np.bool_) for one in only):
        only = np.array(only, bool)
    if not hasattr(only, "__array__") or np.asarray(only).dtype != bool:
        raise tx.WrongTypeError(f"only must be an array of booleans, {_one_each(games)}")
    _check_shape(np.shape(only), games, "only")
    return games.compress(only)


def _check_shape(shape: tuple[int, ...], games: Indices, name: str) -> None:
    if shape != games.shape:
        missing = len(shape) == 1 and shape[0] < len(games)
        raise tx.InvalidValueError(
            f"{name} must have the shape {games.shape}, {_one_each(games)}, not {tuple(shape)}"
            + (f": game {games[shape[0]]} has none" if missing else "")
        )


def _one_each(games: Indices) -> str:
    return "one for the game" if len(games) == 1 else f"one for each of the {len(games)} games"
