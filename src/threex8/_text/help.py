"""Make `help()` show a public class under its public name, and with its fields explained."""

import ast
import inspect
import itertools
import sys
import textwrap
from collections.abc import Iterator, Mapping
from types import FunctionType
from typing import Any, NamedTuple

import attrs

WRONG_TYPE = ":raises WrongTypeError: if an argument has the wrong type."


def publish(package: Mapping[str, Any]) -> None:
    """Call this with a public package's `globals()`, after it has imported its `__all__`.

    Signatures, tracebacks and pickles name a class by its `__module__`, so it becomes the package.
    """
    for name in package["__all__"]:
        cls = package.get(name)
        if isinstance(cls, type) and not isinstance(vars(cls).get("__doc__"), ClassDoc):
            doc = ClassDoc(inspect.cleandoc(cls.__doc__ or ""))
            doc.defined_in = cls.__module__
            cls.__doc__, cls.__module__ = doc, package["__name__"]
            for method in own_methods(cls):  # since Python 3.13, help() names their modules too
                method.__module__ = cls.__module__


def own_methods(cls: type) -> Iterator[FunctionType]:
    """The methods that this class defines, without those that attrs shares between classes."""
    for member in vars(cls).values():
        function = getattr(member, "__func__", member)
        if inspect.isfunction(function) and function.__qualname__.startswith(f"{cls.__name__}."):
            yield function


class ClassDoc(str):
    """A class's docstring. Read as `__doc__`, it adds the docstrings that stand under the fields.

    Python discards those, so they come from the source, and only when somebody asks. For a class
    with a metaclass, such as an enum, `help()` bypasses that and shows the plain string.
    """

    defined_in: str

    def __get__(self, instance: object, cls: type) -> str:
        fields = "\n".join(str(each) for base in cls.__mro__[::-1] for each in own_fields(base))
        return with_errors(str(self), cls) + (f"\n\nFields:\n\n{fields}" if fields else "")


def with_errors(docstring: str, cls: type) -> str:
    """Every attrs class that converts or validates its fields refuses wrong types, so say so."""
    checks = attrs.has(cls) and any(f.converter or f.validator for f in attrs.fields(cls))
    if not checks or ":raises WrongTypeError:" in docstring:
        return docstring
    ends_in_list = docstring.rstrip().rpartition("\n\n")[2].startswith(":")
    return docstring.rstrip() + ("\n" if ends_in_list else "\n\n") + WRONG_TYPE


class Field(NamedTuple):
    """A field, or a cached property: attrs makes that a slot too, which has no docstring."""

    name: str
    annotation: str
    docstring: str
    is_cached: bool = False

    def __str__(self) -> str:
        return f"{self.name}: {self.annotation}\n{textwrap.indent(self.docstring, '    ')}"


def own_fields(cls: type) -> list[Field]:
    """The public fields that this class's source documents, without those of its bases."""
    doc = vars(cls).get("__doc__")
    module = doc.defined_in if isinstance(doc, ClassDoc) else cls.__module__
    try:
        source = inspect.getsource(sys.modules[module]) if module.startswith("threex8") else ""
    except OSError:  # a frozen application has no source
        return []
    classes = {node.name: node for node in ast.parse(source).body if isinstance(node, ast.ClassDef)}
    body = classes[cls.__name__].body if cls.__name__ in classes else []
    return [field for field in _fields(body) if not field.name.startswith("_")]


def _fields(body: list[ast.stmt]) -> Iterator[Field]:
    for pair in itertools.zip_longest(body, body[1:]):
        match pair:
            case ast.AnnAssign(ast.Name(name), kind), ast.Expr(ast.Constant(str(text))):
                yield Field(name, ast.unparse(kind), inspect.cleandoc(text))
            case ast.FunctionDef(decorator_list=[ast.Attribute(attr="cached_property")]) as node, _:
                result = ast.unparse(node.returns) if node.returns else "object"
                yield Field(node.name, result, ast.get_docstring(node) or "", is_cached=True)
