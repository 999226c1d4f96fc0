"""The public API is pinned in `api.txt`. A line there may be added, but never changed or removed.

After adding a name, run this file as a script to write `api.txt` anew.
"""

import argparse
import enum
import importlib
import inspect
import pkgutil
import re
from pathlib import Path
from types import UnionType
from typing import Protocol, get_args

import threex8 as tx
from threex8 import _cli

PINNED = Path(__file__).with_name("api.txt")
DOCS = Path(__file__).parents[2] / "docs"
MODULES = ["threex8"] + [
    module.name
    for module in pkgutil.walk_packages(tx.__path__, "threex8.")
    if "._" not in module.name
]


def signature(function):
    """Names, kinds and defaults. How annotations print differs between Python versions."""
    parameters = inspect.signature(function).parameters.values()
    bare = inspect.Signature([each.replace(annotation=each.empty) for each in parameters])
    return re.sub(r"=\(Blocker\(.*\)\)\)", "=STANDARD.blockers", str(bare))


def describe_class(name, cls):
    ours = [base for base in cls.__mro__ if base.__module__.startswith("threex8")]
    if issubclass(cls, enum.Enum):
        yield from (f"{name}.{member.name} = {member.value!r}" for member in cls)
        return
    if bases := [base.__name__ for base in cls.__bases__ if base is not object]:
        yield f"{name} is a {', '.join(bases)}"
    made_by_users = not issubclass(cls, Exception) and Protocol not in cls.__bases__
    if made_by_users and any("__init__" in vars(base) for base in ours):
        yield name + signature(cls)
    for member in sorted({member for base in ours for member in vars(base) if member[0] != "_"}):
        value = inspect.getattr_static(cls, member)
        yield f"{name}.{member}{signature(value) if inspect.isfunction(value) else ''}"


def describe(name, value):
    if isinstance(value, type):
        yield from describe_class(name, value)
    elif inspect.isfunction(value):
        yield name + signature(value)
    elif isinstance(value, UnionType):
        yield f"{name} = {' | '.join(option.__name__ for option in get_args(value))}"
    else:
        yield name


def commands():
    for command in _cli._COMMANDS:
        parser = argparse.ArgumentParser(add_help=False)
        importlib.import_module(f"threex8._cli.{command}").configure(parser)
        for option in parser._actions:
            yield f"$ threex8 {command} {' '.join(option.option_strings) or option.dest.upper()}"


def api():
    for module in map(importlib.import_module, MODULES):
        for name in sorted(module.__all__):
            yield from describe(f"{module.__name__}.{name}", getattr(module, name))
    yield from commands()


def test_nothing_that_was_released_has_changed():
    assert set(PINNED.read_text(encoding="utf-8").splitlines()) - set(api()) == set()


def test_nothing_became_public_by_accident():
    assert set(api()) - set(PINNED.read_text(encoding="utf-8").splitlines()) == set()


def test_the_reference_has_every_public_name():
    text = "\n".join(page.read_text(encoding="utf-8") for page in DOCS.glob("reference/*.md"))
    whole_modules = re.findall(r"automodule:: (\S+)\n(?! +:no-members:)", text)
    entries = re.findall(
        r"\.\. (?:auto|py:)?(?:function|class|exception|data|type):: ([\w.]+)", text
    )
    documented = {entry.rpartition(".")[2] for entry in entries}
    for module in set(MODULES).difference(whole_modules):
        assert set(importlib.import_module(module).__all__) - documented == set(), module


if __name__ == "__main__":
    PINNED.write_text("".join(f"{line}\n" for line in api()), encoding="utf-8")
