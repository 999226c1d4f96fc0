"""What `help()` says of the public names."""

import inspect
import pickle
import pkgutil
import pydoc
import re

import attrs
import pytest

import threex8 as tx

MODULES = ["threex8"] + [
    module.name
    for module in pkgutil.walk_packages(tx.__path__, "threex8.")
    if "._" not in module.name
]


def entries(module_name):
    module = pytest.importorskip(module_name, exc_type=tx.MissingExtraError)
    return [getattr(module, name) for name in module.__all__]


def shown(value):
    return pydoc.render_doc(value, renderer=pydoc.plaintext)


def test_help_explains_fields():
    assert re.search(r"hand: tuple\[int, ...\]\n.* cards in the hand", shown(tx.Player))
    assert re.search(r"row_length: int\n.* complete a row", shown(tx.Rules))
    assert "blockers: collections.abc.Iterable[threex8.Blocker] = STANDARD.blockers" in shown(
        tx.Rules
    )
    assert re.search(r"states: tuple\[State, ...\]\n.* Every state so far", shown(tx.Game))
    assert "Why an action is refused" in shown(tx.Reason)


@pytest.mark.parametrize("module", MODULES)
def test_every_field_is_explained(module):
    for cls in filter(attrs.has, filter(inspect.isclass, entries(module))):
        for name in attrs.fields_dict(cls):
            assert name[0] == "_" or re.search(rf"(?m)^(:param )?{name}: ", cls.__doc__), (
                cls,
                name,
            )


@pytest.mark.parametrize("module", MODULES)
def test_no_signature_names_a_private_module(module):
    for value in filter(callable, entries(module)):
        signatures = re.findall(r"(?m)^[ |]*\w+\(.*\).*$", shown(value))
        found = [line for line in signatures if not re.match(r"[ |]*_(?!_init__|_call__)", line)]
        assert [line for line in found if re.search(r"threex8[\w.]*\._", line)] == []


@pytest.mark.parametrize("module", MODULES)
def test_the_error_for_a_wrong_argument_is_listed(module):
    """Every required argument, or else the first, is a bare `object()`."""
    for value in entries(module):
        if not (inspect.isfunction(value) or (inspect.isclass(value) and attrs.has(value))):
            continue
        parameters = list(inspect.signature(value).parameters.values())
        given = [each for each in parameters if each.default is each.empty] or parameters[:1]
        named = {each.name: object() for each in given if each.kind is each.KEYWORD_ONLY}
        try:
            value(*[object()] * (len(given) - len(named)), **named)
        except Exception as error:
            assert f":raises {type(error).__name__}:" in value.__doc__, value  # noqa: PT017


def test_pickles_use_public_names_and_older_ones_still_load():
    data = pickle.dumps(tx.Take(57), protocol=0)
    assert b"_core" not in data
    assert pickle.loads(data.replace(b"threex8\n", b"threex8._core.actions\n")) == tx.Take(57)
