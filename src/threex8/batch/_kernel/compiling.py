"""How the kernel is compiled and cached, and a few machine instructions that Numba lacks."""

import contextlib
import hashlib
import io
import logging
import pickle
import sys
from collections.abc import Callable
from importlib import resources
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba import types
from numba.core import caching, cgutils, serialize
from numba.extending import intrinsic, overload, register_jitable

from threex8._util import files

_F = TypeVar("_F", bound=Callable[..., Any])

# No divisor is ever 0, so divisions need no check. Each wrapper left out saves compile time.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True}


def compiled(function: _F) -> _F:
    """A function that only compiled functions may call. LLVM copies it into each of them."""
    return cast("_F", numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function))


def outlined(function: _F) -> _F:
    """Like `compiled`, for a long function that is seldom called. It is not copied into callers."""
    return cast("_F", numba.njit(no_cpython_wrapper=True, forceinline=False, **_OPTIONS)(function))


def inlined(function: _F) -> _F:
    """A one-line function that Numba pastes into its callers, which saves compiling it alone."""
    return cast("_F", numba.njit(inline="always")(function))


def compilable(*functions: Callable[..., Any]) -> None:
    """Let compiled code call these plain Python functions."""
    for function in functions:
        register_jitable(forceinline=True, **_OPTIONS)(function)


def method(stub: _F) -> _F:
    """Make ``stub(value, ...)`` in compiled code call the method of that name on a NamedTuple."""

    def implementation(value: Any, *_: Any) -> Any:
        return getattr(value.instance_class, stub.__name__)

    options: Any = {"_nrt": False, **_OPTIONS}  # without reference counts, so it cannot allocate
    overload(stub, strict=False, jit_options=options)(implementation)
    return stub


def _digest(package: str) -> str | None:
    """A digest of a package's code, in a folder or a zip file. None if that cannot be read."""
    with contextlib.suppress(OSError):
        found = [path for path in resources.files(package).iterdir() if path.name.endswith(".py")]
        if found:
            sources = sorted((path.name, path.read_bytes()) for path in found)
            return hashlib.sha256(repr(sources).encode()).hexdigest()
    return None


_KERNEL = _digest(__package__)


def entry_point(*packages: str) -> Callable[[_F], _F]:
    """A function that Python calls. It releases the GIL, and its machine code is kept on disk.

    ``packages`` are those besides the kernel whose functions or constants it uses.
    """
    digests = _KERNEL, *map(_digest, packages)

    def decorate(function: _F) -> _F:
        dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
        if all(digests):
            with contextlib.suppress(RuntimeError, OSError, ValueError):  # no folder can be written
                dispatcher._cache = _Cache(function, digests)
        return cast("_F", dispatcher)

    return decorate


class _Cache(caching.FunctionCache):
    """Numba's cache, with files of our own.

    Numba's files miss a change to a called function, and a damaged one fails every later run. So
    these are named after all the source that went into them, and start with a checksum.
    """

    def __init__(self, function: Callable[..., Any], digests: object) -> None:
        super().__init__(function)
        self._origin = digests, numba.__version__, sys.version
        self._cache_file: Any = self  # Numba calls its `load` and `save`

    def load(self, key: object) -> Any:
        with contextlib.suppress(OSError):
            checksum, _, content = self._path(key).read_bytes().partition(b"\n")
            if checksum == _checksum(content):
                return pickle.loads(content)
        return None

    def save(self, key: object, data: object) -> None:
        content = serialize.dumps(data)
        files.write_stream(self._path(key), io.BytesIO(_checksum(content) + b"\n" + content))

    def save_overload(self, sig: object, data: object) -> None:
        try:
            super().save_overload(sig, data)
        except OSError as error:
            # This is logged, because `-W error` would turn a warning into a crash.
            logging.getLogger("threex8").warning("threex8 cannot keep its compiled code: %s", error)

    def _path(self, key: object) -> Path:
        digest = _checksum(repr((self._origin, key)).encode())[:16].decode()
        return Path(self.cache_path, f"{self._py_func.__name__}-{digest}.nbc")


def _checksum(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()


@intrinsic
def trailing_zeros(typing_context: Any, word: Any) -> Any:
    """The place of a word's lowest set bit."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], cgutils.false_bit)

    return types.int64(types.uint64), emit


@intrinsic
def count_ones(typing_context: Any, word: Any) -> Any:
    """How many bits of a word or a bitboard are set."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.trunc(builder.ctpop(arguments[0]), ir.IntType(64))

    return types.int64(word), emit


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
    """The array without its reference count, so that slicing it costs no atomic instruction."""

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
        # LLVM's three hints: it will be written to, it belongs in the nearest cache, it is data.
        hints = [cgutils.int32_t(n) for n in (1, 3, 1)]
        kind = ir.FunctionType(ir.VoidType(), [address.type, *[hint.type for hint in hints]])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, *hints])
        return context.get_dummy_value()

    return types.void(record, types.intp), emit
