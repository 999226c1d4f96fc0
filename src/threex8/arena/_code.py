"""A bot's code: which of it is the user's own, and which names it reads."""

import dis
import functools
import sys
from abc import ABC
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Generic, Protocol

import attrs

from threex8.bots import Bot

_INSTALL_FOLDERS = frozenset({"site-packages", "dist-packages"})
_STANDARD_LIBRARY = Path(dis.__file__).parent
_EMPTY_BASES: tuple[object, ...] = (object, ABC, Generic, Protocol, Bot)
_COMPUTED_LOOKUPS = frozenset({"getattr", "attrgetter", "vars", "__dict__", "globals", "asdict"})
_READS_ATTRIBUTE = ("LOAD_ATTR", "LOAD_METHOD", "LOAD_SUPER_ATTR", "IMPORT_FROM")


def module_of(value: object) -> str:
    """The module that defines a function, a class or an instance's class, or a module's name."""
    kind = type(value)
    if type(value) is FunctionType:
        name = value.__globals__.get("__name__")  # `functools.wraps` overwrites `__module__`
    elif issubclass(kind, type):
        name = getattr(value, "__module__", None)
    elif issubclass(kind, ModuleType):
        name = getattr(value, "__name__", None)
    else:
        name = getattr(kind, "__module__", None)
    return "__main__" if name == "__mp_main__" else str(name)  # a worker renames the main script


def is_users(value: object) -> bool:
    """Whether the value's module is the user's own code, and not that of a library."""
    package = module_of(value).partition(".")[0]
    return _is_users_package(package, len(sys.modules))


def has_library_base(kind: type) -> bool:
    """Whether the class or one of its bases comes from a library.

    The library may then use members that the user's code never names, as PyTorch calls ``forward``.
    """
    return not all(is_users(base) or base in _EMPTY_BASES for base in kind.__mro__)


@functools.lru_cache
def _is_users_package(package: str, modules_loaded: int) -> bool:
    """Whether the package is the main script, is not installed, or is an installed bot.

    ``modules_loaded`` is only a key for the cache, since a new module may change the answer.
    """
    if package == "__main__":
        return True
    if package == "threex8":
        return False
    file = getattr(sys.modules.get(package), "__file__", None)
    if not isinstance(file, str):
        return package not in sys.stdlib_module_names
    if _INSTALL_FOLDERS.isdisjoint(Path(file).parts):
        return not Path(file).is_relative_to(_STANDARD_LIBRARY)
    return _imports_threex8(package)


def _imports_threex8(package: str) -> bool:
    for name, module in sys.modules.copy().items():
        if name.partition(".")[0] == package:
            values = list(getattr(module, "__dict__", {}).values())
            if any(module_of(value).partition(".")[0] == "threex8" for value in values):
                return True
    return False


@attrs.define
class Names:
    """The names in some code.

    Attributes:
        globals: The variables of its module that it uses.
        imports: The modules that it imports as it runs. A relative name lacks its dots.
        attributes: The attributes that it reads, of any object.
    """

    globals: set[str] = attrs.Factory(set)
    imports: set[str] = attrs.Factory(set)
    attributes: set[str] = attrs.Factory(set)

    @property
    def are_computed(self) -> bool:
        """Whether the code may read names that it does not spell out, as by ``getattr``."""
        return not _COMPUTED_LOOKUPS.isdisjoint(self.globals | self.attributes)

    def update(self, other: "Names") -> None:
        """Add the names in more code."""
        self.globals |= other.globals
        self.imports |= other.imports
        self.attributes |= other.attributes


def names_in(code: CodeType) -> Names:
    """The names in a function's code, and in the functions inside it."""
    names = Names()
    for each in _nested(code):
        for instruction in dis.get_instructions(each):
            if instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
                names.globals.add(instruction.argval)
            elif instruction.opname == "IMPORT_NAME":
                names.imports.add(instruction.argval)
            elif instruction.opname in _READS_ATTRIBUTE:
                names.attributes.add(instruction.argval)
    return names


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)
