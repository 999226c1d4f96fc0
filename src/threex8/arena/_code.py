"""A bot's code: which of it is the user's own, and which names it reads and writes."""

import dis
import functools
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType

import attrs

from threex8._util.values import constants_of

_INSTALL_FOLDERS = frozenset({"site-packages", "dist-packages"})
_CONSTRUCTORS = ("__init__", "__post_init__", "__attrs_post_init__")
_COMPUTED_LOOKUPS = frozenset({"getattr", "attrgetter", "vars", "__dict__", "globals", "asdict"})
_MUTATORS = frozenset({"add", "append", "clear", "extend", "pop", "setdefault", "update"})
_READS_ATTRIBUTE = ("LOAD_ATTR", "LOAD_METHOD", "LOAD_SUPER_ATTR", "IMPORT_FROM")


def module_of(value: object) -> str:
    """The module that defines a function, a class or an instance's class, or a module's name."""
    kind = type(value)
    if type(value) is FunctionType:
        name = value.__globals__.get("__name__")  # `functools.wraps` overwrites `__module__`
    elif issubclass(kind, ModuleType):
        name = getattr(value, "__name__", None)
    else:
        name = getattr(value if issubclass(kind, type) else kind, "__module__", None)
    return "__main__" if name == "__mp_main__" else str(name)  # a worker renames the main script


def is_users(value: object) -> bool:
    """Whether the value's module is the user's own code, and not that of a library."""
    package = module_of(value).partition(".")[0]
    return _is_users_package(package, len(sys.modules))


@functools.lru_cache
def _is_users_package(package: str, modules_loaded: int) -> bool:  # noqa: ARG001
    """An installed package counts if it imports threex8, which each new module may change."""
    if package in ("__main__", "threex8"):
        return package == "__main__"
    file = getattr(sys.modules.get(package), "__file__", None)
    if not isinstance(file, str):
        return package not in sys.stdlib_module_names
    if _INSTALL_FOLDERS.isdisjoint(Path(file).parts):
        return not Path(file).is_relative_to(Path(dis.__file__).parent)
    for name, module in sys.modules.copy().items():
        if name.partition(".")[0] == package:
            sources = map(module_of, list(getattr(module, "__dict__", {}).values()))
            if any(source.partition(".")[0] == "threex8" for source in sources):
                return True
    return False


@attrs.define
class Names:
    """The names in some code.

    Attributes:
        globals: The variables of its module that it uses.
        imports: The modules that it imports as it runs. A relative name lacks its dots.
        attributes: The attributes that it reads, of any object.
        notes: The variables, attributes and keys that it writes to, such as a cache or a counter.
    """

    globals: set[str] = attrs.Factory(set)
    imports: set[str] = attrs.Factory(set)
    attributes: set[str] = attrs.Factory(set)
    notes: set[str] = attrs.Factory(set)

    @property
    def are_computed(self) -> bool:
        """Whether the code may read names that it does not spell out, as by ``getattr``."""
        return not _COMPUTED_LOOKUPS.isdisjoint(self.globals | self.attributes)

    def update(self, other: "Names") -> None:
        """Add the names in more code."""
        self.globals |= other.globals
        self.imports |= other.imports
        self.attributes |= other.attributes
        self.notes |= other.notes


def names_in(code: CodeType) -> Names:
    """The names in a function's code, and in the functions inside it."""
    names = Names()
    for each in _nested(code):
        names.notes |= _written_names(each)
        for instruction in dis.get_instructions(each):
            if instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
                names.globals.add(instruction.argval)
            elif instruction.opname == "IMPORT_NAME":
                names.imports.add(instruction.argval)
            elif instruction.opname in _READS_ATTRIBUTE:
                names.attributes.add(instruction.argval)
    return names


def outline(code: CodeType) -> set[object]:
    """The code's names, constants and operators. Unlike bytecode, they outlast a Python version."""
    found: set[object] = set()
    for each in _nested(code):
        found.update(each.co_names)
        for constant in constants_of(each):
            if isinstance(constant, int | float | str):
                found.add(repr(constant))
        for instruction in dis.get_instructions(each):
            if instruction.opname == "COMPARE_OP":
                found.add(instruction.argval)
            elif instruction.opname == "BINARY_OP" and instruction.argrepr != "[]":
                found.add(instruction.argrepr)
    return found


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _written_names(code: CodeType) -> set[str]:
    """The last name in each thing that the code changes.

    That is ``cache`` in ``self.cache[key] = 1``, and ``calls`` in ``stats["calls"] += 1``.
    What a constructor gives its object is a setting, and does not count.
    """
    written: set[str] = set()
    # All loads of an expression such as `a.b[c].d` start at the same place in the source.
    loads: defaultdict[object, list[str]] = defaultdict(list)
    strings: dict[object, str] = {}  # by where a bracket would end that encloses the string
    for each in dis.get_instructions(code):
        place = each.positions or dis.Positions()
        chain = loads[place.lineno, place.col_offset]
        end = place.end_col_offset or 0
        is_mutation = each.opname in _READS_ATTRIBUTE and each.argval in _MUTATORS
        if code.co_name in _CONSTRUCTORS and chain[:1] == ["self"]:
            continue
        if each.opname in ("STORE_GLOBAL", "STORE_ATTR"):
            written.add(each.argval)
        elif each.opname == "STORE_DEREF" and each.argval in code.co_freevars:
            written.add(each.argval)
        elif each.opname == "STORE_SUBSCR" and (place.end_lineno, end) in strings:
            written.add(strings[place.end_lineno, end])
        elif each.opname == "STORE_SUBSCR" or is_mutation:
            written.update(chain[-1:])
        elif each.opname == "LOAD_CONST" and isinstance(each.argval, str):
            strings[place.end_lineno, end + 1] = each.argval
        elif each.opname.startswith("LOAD_") and isinstance(each.argval, str):
            chain.append(each.argval)
    return written
