"""What a release made public still works. `api/` has a frozen list for each release.

Between releases, adding a name or an argument with a default needs no change here. To release, set
`__version__` and run this file as a script: it freezes that version's list and prints what is new.
"""

import argparse
import ast
import enum
import importlib
import inspect
import pkgutil
import re
from pathlib import Path
from types import UnionType
from typing import Protocol, get_args

import pytest

import threex8 as tx
from threex8 import _cli

LISTS = Path(__file__).with_name("api")
RELEASES = {path.stem: path.read_text("utf-8").splitlines() for path in sorted(LISTS.glob("*.txt"))}
# Users match on these exhaustively, or implement the protocol, so they can gain no member.
CLOSED = ("threex8.Action", "threex8.Phase", "threex8.Event", "threex8.Reason", "threex8.bots.Bot")
DOCS = Path(__file__).parents[2] / "docs"
MODULES = ["threex8"] + [
    module.name
    for module in pkgutil.walk_packages(tx.__path__, "threex8.")
    if "._" not in module.name
]


def literal(default):
    """A default that prints as an expression: a class or a function goes by its name."""
    if default is inspect.Parameter.empty or not repr(default).startswith("<"):
        return default
    return getattr(default, "__name__", getattr(default, "name", type(default).__name__))


def signature(function):
    """Names, kinds and defaults. How annotations print differs between Python versions."""
    parameters = inspect.signature(function).parameters.values()
    bare = inspect.Signature(
        [each.replace(annotation=each.empty, default=literal(each.default)) for each in parameters]
    )
    return re.sub(r"=\(Blocker\(.*\)\)\)", "=STANDARD.blockers", str(bare))


def is_promised(base):
    is_private = base.__module__.startswith("threex8") and base.__name__ not in tx.__all__
    return base is not object and not is_private


def describe_class(name, cls):
    ours = [base for base in cls.__mro__ if base.__module__.startswith("threex8")]
    if issubclass(cls, enum.Enum):
        yield from (f"{name}.{member.name} = {member.value!r}" for member in cls)
        return
    if bases := [base.__name__ for base in cls.__bases__ if is_promised(base)]:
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


def parameters(text):
    """Of a signature: each name's position, whether it can be a keyword, and its default."""
    parsed = ast.parse(f"def f{text}: pass").body[0].args
    in_order = parsed.posonlyargs + parsed.args
    defaults = [None] * (len(in_order) - len(parsed.defaults)) + parsed.defaults
    found = {
        each.arg: (place, each in parsed.args, default and ast.unparse(default))
        for place, (each, default) in enumerate(zip(in_order, defaults, strict=True), 1)
    }
    for each, default in zip(parsed.kwonlyargs, parsed.kw_defaults, strict=True):
        found[each.arg] = (None, True, default and ast.unparse(default))
    stars = {"*": parsed.vararg, "**": parsed.kwarg}
    return found | {star: (None, False, "empty") for star in stars if stars[star]}


def accepts_every_call(old, new):
    if not (old and new):  # a class may gain a constructor, but an attribute is no method
        return not old and not new.startswith("(self")
    old, new = parameters(old), parameters(new)
    kept = all(
        name in new and all(not had or had == has for had, has in zip(was, new[name], strict=True))
        for name, was in old.items()
    )
    return kept and all(new[name][2] for name in new.keys() - old.keys())


def facts(lines):
    """Lines as {subject: signature}. A union's member, a base or an option is a subject each."""
    found = {}
    for line in lines:
        if line.startswith("$"):
            _, _, command, *options = line.split()
            found |= {f"$ threex8 {command} {option}": "" for option in options}
        elif match := re.fullmatch(r"([\w.]+ (?:=|is a)) (.*)", line):
            found |= {f"{match[1]} {part}": "" for part in re.split(r" \| |, ", match[2])}
        else:
            name, bracket, rest = line.partition("(")
            found[name] = bracket + rest
    return found


def breaks(released, current):
    """The subjects that a program written against the release could trip over."""
    old, new = facts(released), facts(current)
    changed = [
        name
        for name, text in old.items()
        if name not in new or not accepts_every_call(text, new[name])
    ]
    closed = tuple(name + end for name in CLOSED for end in (".", " = "))
    return changed + [name for name in new if name not in old and name.startswith(closed)]


@pytest.mark.parametrize("release", RELEASES)
def test_what_was_released_still_works(release):
    assert breaks(RELEASES[release], api()) == []


def test_this_version_has_its_list():
    assert tx.__version__ in RELEASES, "run: python tests/release/test_api.py"


@pytest.mark.parametrize(
    ("old", "new", "allowed"),
    [
        ("f(a)", "f(a, b=1, *, c=None); g(x)", True),
        ("f(a, *, b, c=1)", "f(a=0, c=1, *, b=2)", True),
        ("f(a, /)", "f(a)", True),
        ("U = A | B", "U = B | A | C", True),
        ("$ threex8 play --new", "$ threex8 play -n --new", True),
        ("f(a)", "g(a)", False),
        ("f(a)", "f", False),
        ("C.size", "C.size(self)", False),
        ("f(a)", "f(b)", False),
        ("f(a)", "f(a, b)", False),
        ("f(a)", "f(a, /)", False),
        ("f(a)", "f(*, a)", False),
        ("f(a=1)", "f(b=0, a=1)", False),
        ("f(a, b)", "f(b, a)", False),
        ("f(a=1)", "f(a=2)", False),
        ("f(*, a=None)", "f(*, a)", False),
        ("f(**options)", "f()", False),
        ("U = A | B", "U = A", False),
        ("E is a ValueError", "E is a Exception", False),
        ("threex8.Action = A | B", "threex8.Action = A | B | C", False),
        ("threex8.Reason.A = 'a'", "threex8.Reason.A = 'b'", False),
        ("threex8.Reason.A = 'a'", "threex8.Reason.A = 'a'; threex8.Reason.B = 'b'", False),
        ("$ threex8 play --new", "$ threex8 play --fresh", False),
    ],
)
def test_the_check_allows_what_the_promise_allows(old, new, allowed):
    assert (breaks([old], new.split("; ")) == []) == allowed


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
    path, lines = LISTS / f"{tx.__version__}.txt", list(api())
    if path.exists():
        raise SystemExit(f"{path} is frozen: set a new __version__ first")
    if broken := [name for released in RELEASES.values() for name in breaks(released, lines)]:
        raise SystemExit(f"these break a released program: {', '.join(broken)}")
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8", newline="\n")
    print(*(line for line in lines if not any(line in old for old in RELEASES.values())), sep="\n")
