"""The source of loaded code. It counts only if it compiles to exactly the code that runs."""

import ast
import functools
import linecache
import types
from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeAlias

from threex8._util.values import unchecked
from threex8.verify._symbolic import refusals
from threex8.verify._symbolic.refusals import Refusal

Definition: TypeAlias = ast.FunctionDef | ast.Lambda


class Source(NamedTuple):
    """A function's syntax tree, and the names around it that some function assigns to."""

    definition: Definition
    rebound: frozenset[str]


def source_of(function: types.FunctionType) -> Source | Refusal:
    """The source of the code that a function really runs, or else why there is none."""
    code = function.__code__
    scope = function.__globals__
    if "Thawed" in scope:
        # `unchecked` wrote this function, and keeps its source in linecache alone. Anyone may have
        # cleared that. Calling `unchecked` again puts the source back.
        unchecked(scope["Frozen"])
    text = _text_of(code.co_filename, scope)
    if not text:
        return refusals.NO_SOURCE
    for compiled, definitions in _definitions(text):
        if compiled == code:
            if len(definitions) != 1:
                return refusals.SHARED_LINE
            return Source(definitions[0], _declared(text) | rebound_names(scope))
    return refusals.STALE_CODE


def rebound_names(scope: Mapping[str, object]) -> frozenset[str]:
    """The names that a module's source declares ``global`` or ``nonlocal`` anywhere."""
    file = scope.get("__file__")
    is_python = isinstance(file, str) and file.endswith(".py")
    return _declared(_text_of(str(file), scope)) if is_python else frozenset()


def staleness(module: types.ModuleType) -> Refusal | None:
    """Why importing a module may not run its source, or None if it does.

    Python takes a .pyc file to be current if its source has the size and the time that it notes.
    """
    loader = getattr(module.__spec__, "loader", None)
    name = module.__name__
    text = loader.get_source(name) if loader else None
    if loader is None or text is None:
        return refusals.NO_SOURCE
    return None if loader.get_code(name) == _compiled(text) else refusals.STALE_CODE


def _text_of(file: str, scope: Mapping[str, object]) -> str:
    """A file's text as it is now. It is empty if there is none."""
    linecache.checkcache(file)
    return "".join(linecache.getlines(file, dict(scope)))


@functools.lru_cache(maxsize=128)
def _compiled(text: str) -> types.CodeType | None:
    """A module's code, or None if its text is no Python. Comparing code ignores the file's name."""
    try:
        return compile(text, "<source>", "exec", dont_inherit=True)
    except SyntaxError:
        return None


@functools.lru_cache(maxsize=64)
def _nodes(text: str) -> list[ast.AST]:
    """Every node of a module's syntax tree."""
    return list(ast.walk(ast.parse(text))) if _compiled(text) else []


@functools.lru_cache(maxsize=64)
def _declared(text: str) -> frozenset[str]:
    """The names that a text declares ``global`` or ``nonlocal``."""
    declarations = [node for node in _nodes(text) if isinstance(node, ast.Global | ast.Nonlocal)]
    return frozenset(name for node in declarations for name in node.names)


@functools.lru_cache(maxsize=64)
def _definitions(text: str) -> list[tuple[types.CodeType, list[Definition]]]:
    """The code of each function in a text, and the syntax trees with its name and first line."""
    by_start: dict[tuple[str, int], list[Definition]] = {}
    for node in _nodes(text):
        if isinstance(node, ast.Lambda):
            by_start.setdefault(("<lambda>", node.lineno), []).append(node)
        elif isinstance(node, ast.FunctionDef):
            first_line = min([node.lineno, *(each.lineno for each in node.decorator_list)])
            by_start.setdefault((node.name, first_line), []).append(node)

    return [
        (code, by_start[code.co_name, code.co_firstlineno])
        for code in _codes_in(_compiled(text))
        if (code.co_name, code.co_firstlineno) in by_start
    ]


def _codes_in(code: object) -> Iterator[types.CodeType]:
    """A code object, and those of all the functions and classes in it."""
    if isinstance(code, types.CodeType):
        yield code
        for constant in code.co_consts:
            yield from _codes_in(constant)
