"""The syntax tree of the code that a function really runs."""

import ast
import functools
import linecache
from collections.abc import Iterator
from types import CodeType, FunctionType

Definition = ast.FunctionDef | ast.Lambda


def definition(function: FunctionType) -> Definition | None:
    """None unless its source can be found, and compiles to the very code that is loaded."""
    code = function.__code__
    linecache.checkcache(code.co_filename)
    text = "".join(linecache.getlines(code.co_filename, function.__globals__))
    try:
        return _definitions(text, code.co_filename).get(code)
    except SyntaxError:
        return None


@functools.lru_cache(maxsize=64)
def _definitions(text: str, file: str) -> dict[CodeType, Definition]:
    """Functions that share a name and a line, as lambdas can, are left out."""
    tree, starts = ast.parse(text), dict[tuple[str, int], list[Definition]]()
    for node in ast.walk(tree):
        if isinstance(node, Definition):
            first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
            starts.setdefault((getattr(node, "name", "<lambda>"), first), []).append(node)
    codes = _codes(compile(text, file, "exec", dont_inherit=True))
    found = {code: starts.get((code.co_name, code.co_firstlineno), []) for code in codes}
    return {code: nodes[0] for code, nodes in found.items() if len(nodes) == 1}


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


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
        if not isinstance(child, Definition | ast.ListComp | ast.SetComp | ast.GeneratorExp):
            names |= bound_names(child, augmented=augmented)
    return frozenset(names)
