"""How the kernel's functions are compiled and cached."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

_F = TypeVar("_F", bound=Callable[..., Any])

# No divisor is ever 0, so divisions need no check. Each wrapper left out saves compile time.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True}
_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
_DIGEST = hashlib.sha256(_SOURCES).hexdigest()[:12]


def compiled(function: _F) -> _F:
    """A function that only compiled functions may call. LLVM copies it into each of them."""
    return cast("_F", numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function))


def outlined(function: _F) -> _F:
    """Like `compiled`, for a long function that is seldom called: it is not copied into callers."""
    return cast("_F", numba.njit(no_cpython_wrapper=True, forceinline=False, **_OPTIONS)(function))


def inlined(function: _F) -> _F:
    """A one-line function, which would take longer to compile by itself for each kind of caller."""
    return cast("_F", numba.njit(inline="always")(function))


def entry_point(function: _F) -> _F:
    """A function that Python calls. It releases the GIL, and its machine code is kept on disk."""
    # Numba names a cache file after the function, and notices changes to that function's file only.
    function.__qualname__ += f"_{_DIGEST}"
    try:
        return cast("_F", numba.njit(nogil=True, cache=True, **_OPTIONS)(function))
    except RuntimeError:  # no folder for the cache can be written
        return cast("_F", numba.njit(nogil=True, **_OPTIONS)(function))
