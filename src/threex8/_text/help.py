"""Make `help()` show a public class under its public name, and with its fields explained."""

import ast
import enum
import inspect
import itertools
import sys
import textwrap
from collections.abc import Iterator, Mapping
from typing import Any

import attrs

WRONG_TYPE = ":raises WrongTypeError: if an argument has the wrong type."


def publish(package: Mapping[str, Any]) -> None:
    """Call this with a public package's `globals()`, after it has imported its `__all__`.

    Signatures, tracebacks and pickles name a class by its `__module__`, so it becomes the package.
    """
    for name in package["__all__"]:
        cls: Any = package.get(name)
        if isinstance(cls, type) and not isinstance(vars(cls).get("__doc__"), ClassDoc):
            setattr(cls, "__doc__", ClassDoc(cls))  # noqa: B010  (mypy knows only a string here)
            cls.__module__ = package["__name__"]


class ClassDoc:
    """A class's `__doc__`, followed by the docstrings that stand under its fields.

    Python discards those, so they are read from the source, but only when somebody asks.
    """

    def __init__(self, cls: type) -> None:
        self.docstring, self.defined_in = cls.__doc__, cls.__module__

    def __get__(self, instance: object, cls: type) -> str | None:
        if self.docstring is None:  # under python -OO
            return None
        parts = [with_errors(inspect.cleandoc(self.docstring), cls)]
        if fields := [field for base in reversed(cls.__mro__) for field in _fields(base)]:
            parts += ["Members:" if issubclass(cls, enum.Enum) else "Fields:", "\n".join(fields)]
        return "\n\n".join(parts)


def with_errors(docstring: str, cls: type) -> str:
    """Every attrs class that converts or validates its fields refuses wrong types, so say so."""
    checks = attrs.has(cls) and any(f.converter or f.validator for f in attrs.fields(cls))
    if not checks or ":raises WrongTypeError:" in docstring:
        return docstring
    ends_in_list = docstring.rstrip().rpartition("\n\n")[2].startswith(":")
    return docstring.rstrip() + ("\n" if ends_in_list else "\n\n") + WRONG_TYPE


def _fields(cls: type) -> Iterator[str]:
    doc = vars(cls).get("__doc__")
    module = doc.defined_in if isinstance(doc, ClassDoc) else cls.__module__
    if not module.startswith("threex8"):
        return
    try:
        source = inspect.getsource(sys.modules[module])
    except OSError:  # a frozen application has no source
        return
    for node in ast.parse(source).body:
        if isinstance(node, ast.ClassDef) and node.name == cls.__name__:
            for pair in itertools.pairwise(node.body):
                match pair:
                    case ast.AnnAssign(ast.Name(name), kind), ast.Expr(ast.Constant(str(text))):
                        heading = f"{name}: {ast.unparse(kind)}"
                    case ast.Assign([ast.Name(name)]), ast.Expr(ast.Constant(str(text))):
                        heading = name
                    case _:
                        continue
                if not name.startswith("_"):
                    yield f"{heading}\n{textwrap.indent(inspect.cleandoc(text), '    ')}"
