"""How the kernel is compiled and cached, and a few machine instructions that Numba lacks."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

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


@intrinsic
def trailing_zeros(typing_context: Any, word: Any) -> Any:
    """The place of a word's lowest set bit."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], cgutils.false_bit)

    return types.int64(types.uint64), emit


@intrinsic
def count_ones(typing_context: Any, word: Any) -> Any:
    """How many bits of a word are set."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.uint64), emit


@intrinsic
def spread(typing_context: Any, word: Any, array: Any, start: Any) -> Any:
    """OR a word's bits into 64 bytes of an array, one into each, with SIMD instructions."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        bits = builder.bitcast(arguments[0], ir.VectorType(cgutils.bool_t, 64))
        cells = builder.zext(bits, ir.VectorType(cgutils.int8_t, 64))
        data = context.make_array(array)(context, builder, arguments[1]).data
        address = builder.bitcast(builder.gep(data, [arguments[2]]), cells.type.as_pointer())
        builder.store(builder.or_(builder.load(address, align=1), cells), address, align=1)
        return context.get_dummy_value()

    return types.void(types.uint64, array, types.intp), emit


@intrinsic
def borrowed(typing_context: Any, array: Any) -> Any:
    """An argument's array without its reference count, which each view would change atomically."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        view = context.make_array(array)(context, builder, arguments[0])
        view.meminfo = cgutils.get_null_value(view.meminfo.type)
        return view._getvalue()

    return array(array), emit


@intrinsic
def prefetch(typing_context: Any, record: Any, offset: Any) -> Any:
    """Start to load the cache line at an offset into a record."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = builder.gep(builder.bitcast(arguments[0], cgutils.voidptr_t), [arguments[1]])
        hints = [cgutils.int32_t(n) for n in (1, 3, 1)]  # to write, into the nearest cache, data
        kind = ir.FunctionType(ir.VoidType(), [address.type, *[hint.type for hint in hints]])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, *hints])
        return context.get_dummy_value()

    return types.void(record, types.intp), emit
