"""What `help()`, `inspect` and `typing` see of the public names."""

import copy
import enum
import inspect
import pickle
import pkgutil
import pydoc
import re
import typing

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


def definitions(module_name):
    """Its classes and functions, and the public methods and properties that threex8 gives them."""
    for value in entries(module_name):
        if inspect.isfunction(value):
            yield value
        elif inspect.isclass(value):
            yield value
            for name in dir(value):
                member = inspect.getattr_static(value, name, None)
                member = getattr(member, "fget", None) or getattr(member, "func", member)
                ours = inspect.isfunction(member) and member.__module__.startswith("threex8")
                if ours and (not name.startswith("_") or name == "__call__"):
                    yield member


def shown(value):
    return pydoc.render_doc(value, renderer=pydoc.plaintext)


@pytest.mark.parametrize("module", MODULES)
def test_every_name_has_its_source_and_its_hints(module):
    for value in definitions(module):
        keyword = "class" if inspect.isclass(value) else "def"
        assert f"{keyword} {value.__name__}" in inspect.getsource(value)
        typing.get_type_hints(value.__init__)
        if inspect.isfunction(value):
            assert "return" in typing.get_type_hints(value), value
        elif any(base.__module__.startswith("gymnasium") for base in value.__mro__):
            inspect.get_annotations(value, eval_str=True)  # Gymnasium's own hints do not resolve
        else:
            typing.get_type_hints(value)


def test_help_explains_fields():
    assert re.search(r"hand: .* cards in the hand", shown(tx.Player))
    assert re.search(r"row_length: .* complete a row", shown(tx.Rules))
    assert "Blocker] = STANDARD.blockers" in shown(tx.Rules)
    assert re.search(r"states.*\n.* Every state so far", shown(tx.Game))
    assert "Why an action is refused" in shown(tx.Reason)
    assert "GAME_OVER: Somebody has won" in shown(tx.Reason)


@pytest.mark.parametrize("module", MODULES)
def test_every_field_is_explained(module):
    for cls in filter(inspect.isclass, entries(module)):
        names = attrs.fields_dict(cls) if attrs.has(cls) else ()
        for name in cls.__members__ if issubclass(cls, enum.Enum) else names:
            explained = re.search(rf"(?m)^ *(:param )?{name}( \(.*\))?: ", cls.__doc__)
            assert name[0] == "_" or explained, (cls, name)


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
            # The reference says once that everything refuses wrong types in this way.
            is_usual = type(error) is tx.WrongTypeError
            assert is_usual or f":raises {type(error).__name__}:" in value.__doc__, value  # noqa: PT017


def test_pickles_that_name_the_public_package_still_load():
    data = pickle.dumps(tx.Take(57), protocol=0)
    assert b"threex8._core.actions\n" in data
    assert pickle.loads(data.replace(b"threex8._core.actions\n", b"threex8\n")) == tx.Take(57)


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_tags_and_comments_can_be_copied_and_stay_read_only(clone):
    game = tx.Game(tx.new_game(2), tags={"Round": "2"}, comments={0: "Hello"})
    assert (clone(game.tags), clone(game.comments)) == ({"Round": "2"}, {0: "Hello"})
    assert game.tags | {"Table": "1"} == {"Round": "2", "Table": "1"}
    for notes in (game.tags, game.comments, clone(game.tags)):
        with pytest.raises(TypeError):
            notes["new"] = "text"
