"""What the evaluator checks before it trusts a loaded function, class or constant."""

import abc
import ast
import contextlib
import enum
import functools
import inspect
import linecache
import types
from collections.abc import Iterator
from typing import Any, NamedTuple, get_args

import attrs

from threex8._util.values import constants_of, unchecked

Definition = ast.FunctionDef | ast.Lambda
CACHE = type(functools.cache(len))

_USUAL = attrs.make_class("Usual", [], frozen=True)
_ATOMS = (type(None), bool, int, str, bytes, range, types.UnionType, types.ModuleType, CACHE)
# These change what a function means even where they never run.
_CHANGES_SCOPE = (
    *(ast.Yield, ast.YieldFrom, ast.Global, ast.Nonlocal, ast.alias, ast.Del, ast.ClassDef),
    *(ast.AsyncFunctionDef, ast.MatchStar, ast.MatchMapping),
)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


class Source(NamedTuple):
    """A function's syntax tree, and the names that its module declares global or nonlocal."""

    node: Definition
    rebound: frozenset[str]


def source(function: types.FunctionType) -> Source | str:
    """The source of the code that a function really runs, or else why there is none."""
    code, scope = function.__code__, function.__globals__
    if "Thawed" in scope:
        unchecked(scope["Frozen"])  # generated source is only in linecache, which anyone may clear
    linecache.checkcache(code.co_filename)
    text = "".join(linecache.getlines(code.co_filename, scope))
    if not text:
        return "whose source is not installed. Install the package with its .py files"
    with contextlib.suppress(SyntaxError):
        for compiled, found in _sources(text, code.co_filename):
            if code == compiled or (_is_like(code, compiled) and code in _cached_codes(scope)):
                return found
    return "whose source is not what was loaded. Delete its __pycache__, and start Python again"


@functools.lru_cache(maxsize=64)
def _sources(text: str, file: str) -> list[tuple[types.CodeType, Source]]:
    """Functions that share a name and a line, as lambdas can, are left out."""
    nodes = list(ast.walk(ast.parse(text)))
    declarations = [node for node in nodes if isinstance(node, ast.Global | ast.Nonlocal)]
    rebound = frozenset(name for node in declarations for name in node.names)
    starts: dict[tuple[str, int], list[Source]] = {}
    for node in nodes:
        if isinstance(node, Definition):
            first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
            key = getattr(node, "name", "<lambda>"), first
            starts.setdefault(key, []).append(Source(node, rebound))
    codes = _codes(compile(text, file, "exec", dont_inherit=True))
    found = [(code, starts.get((code.co_name, code.co_firstlineno), [])) for code in codes]
    return [(code, sources[0]) for code, sources in found if len(sources) == 1]


def _codes(code: types.CodeType) -> Iterator[types.CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _codes(constant)


def _cached_codes(scope: dict[str, Any]) -> list[types.CodeType]:
    """What Python holds to be the module's source, compiled.

    Its .pyc file may come from another patch release of Python, which compiles to other bytes.
    """
    spec = scope.get("__spec__")
    get_code = getattr(getattr(spec, "loader", None), "get_code", None)
    return list(_codes(get_code(spec.name))) if spec and get_code else []


def _is_like(one: types.CodeType, other: types.CodeType) -> bool:
    """Whether they have the same place, names and constants."""

    def traits(code: types.CodeType) -> set[object]:
        values = [v for each in _codes(code) for v in (*each.co_names, *constants_of(each))]
        plain = {value for value in values if not isinstance(value, types.CodeType)}
        return {(code.co_qualname, code.co_firstlineno, code.co_varnames), None, *plain}

    return one.co_name == other.co_name and traits(one) == traits(other)


@functools.lru_cache(maxsize=1024)
def bound_names(node: ast.AST, *, augmented: bool = True) -> frozenset[str]:
    """The names that a piece of code binds in its own scope, with or without those of ``+=``."""
    names = set()
    for child in ast.iter_child_nodes(node):
        match child:
            case ast.Name(name, ast.Store()) if augmented or not isinstance(node, ast.AugAssign):
                names.add(name)
            case ast.arg(name) | ast.FunctionDef(name) | ast.MatchAs(_, str(name)):
                names.add(name)
            case ast.ExceptHandler(_, str(name)):
                names.add(name)
        if isinstance(child, _COMPREHENSIONS):
            names |= {n.target.id for n in ast.walk(child) if isinstance(n, ast.NamedExpr)}
        elif not isinstance(child, Definition):
            names |= bound_names(child, augmented=augmented)
    return frozenset(names)


@functools.lru_cache(maxsize=1024)
def has_plain_names(node: Definition) -> bool:
    """Whether each name means what `bound_names` says, and no class would mangle one."""
    nodes = list(ast.walk(node))
    names = [getattr(each, "attr", getattr(each, "id", "")) for each in nodes]
    is_mangled = any(name.startswith("__") and not name.endswith("__") for name in names)
    return not is_mangled and not any(isinstance(each, _CHANGES_SCOPE) for each in nodes)


def by_attrs(kind: type, method: str) -> bool:
    """Whether attrs wrote this method, for this very class."""
    code = getattr(vars(kind).get(method), "__code__", None)
    return code is not None and code.co_filename.startswith("<attrs generated")


def is_frozen(kind: type) -> bool:
    return kind.__setattr__ is _USUAL.__setattr__


def compares_fields(kind: type) -> bool:
    """Whether ``==`` and ``!=`` compare all of an attrs class's fields, and do nothing else."""
    is_usual = by_attrs(kind, "__eq__") and kind.__ne__ in (object.__ne__, _USUAL.__ne__)
    return is_usual and all(field.eq and field.eq_key is None for field in attrs.fields(kind))


def is_plain(kind: Any) -> bool:
    """Whether making an instance and reading its attributes run no hidden code."""
    is_error = issubclass(kind, Exception) and inspect.isbuiltin(kind.__new__)
    has_hook = hasattr(kind, "__getattr__") or hasattr(kind, "__del__")
    has_hook |= inspect.isfunction(kind.__getattribute__)
    return (kind.__new__ is object.__new__ or is_error) and not has_hook


def tests_by_class(kinds: Any) -> bool:
    """Whether ``isinstance`` with these looks at nothing but a value's class."""
    if isinstance(kinds, tuple | types.UnionType):
        return all(map(tests_by_class, kinds if isinstance(kinds, tuple) else get_args(kinds)))
    return type(kinds) in (type, abc.ABCMeta, enum.EnumType)


def is_constant(value: Any) -> bool:
    """Whether nothing can change it. Modules, classes and functions are taken not to change."""
    if type(value) in (tuple, frozenset):
        return all(map(is_constant, value))
    if isinstance(value, types.MappingProxyType):
        return is_constant(tuple(value.items()))
    if attrs.has(type(value)):
        return is_frozen(type(value)) and is_constant(attrs.astuple(value, recurse=False))
    is_code = isinstance(value, type | types.FunctionType | types.BuiltinFunctionType)
    return is_code or type(value) in _ATOMS or isinstance(value, enum.Enum)
