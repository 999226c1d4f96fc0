"""Python that means something else than it seems to. The evaluator must not be taken in.

Each source defines ``odd``, which seems to be false and is true. With it, `view` shows every hand.
"""

import enum
import itertools

import attrs
import pytest
from support.proving import first_failure, planting
from support.rewriting import compiled

import threex8 as tx
from threex8 import verify
from threex8._core import views
from threex8.verify._symbolic import refusals

plant = pytest.fixture(planting)

STEPS_SEE_EACH_OTHER = """
def odd(cards):
    jobs = []
    for _ in cards:
        jobs += ["look", "note"]
    noted, later = [], []
    for job in jobs:
        if job == "note":
            noted.append(1)
        elif noted:
            later.append(1)
    return bool(later)
"""
UNEQUAL_TUPLES_COMPARE_THEIR_ELEMENTS = """
class Probe:
    def __init__(self):
        self.hits = 0

    def __eq__(self, other):
        self.hits += 1
        return False

def odd(cards):
    probe = Probe()
    return (probe,) != (0, 1) and probe.hits
"""
COMBINATIONS_OVERFLOW = """
def odd(cards):
    try:
        list(combinations(cards, 2**63))
    except OverflowError:
        return True
    return False
"""
A_FROZEN_OBJECT_KEEPS_ITS_CLASS = """
Blank = type("Blank", (Choosing,), {"__slots__": (), "__init__": object.__init__})

def odd(cards):
    phase = Blank()
    try:
        phase.__class__ = Choosing
    except AttributeError:
        return True
    return False
"""
A_GENERATOR_SEES_A_LATER_VALUE = """
def odd(cards):
    return [x for a in (0,) for x in (a for _ in (0, 1)) for a in (5,)][1] == 5
"""
A_MAP_SEES_ITS_LIST_GROW = """
def same(n):
    return n

def odd(cards):
    found = [n for _ in (0,) for l in [[0]] for n in map(same, l) if n or not l.append(1)]
    return len(found) == 2
"""
A_GENERATOR_CHANGES_WHAT_IT_GAVE = """
def odd(cards):
    return not all(l for _ in (0,) for l in [[]] for n in (0, 1) if n == 0 or not l.append(n))
"""
AN_ASYNC_GENERATOR_RAISES = """
def odd(cards):
    try:
        return any(n async for n in (0,))
    except TypeError:
        return True
"""
A_CONSTANT_LIES_ABOUT_ITS_CLASS = """
@attrs.frozen
class Proxy:
    def __getattribute__(self, name):
        return Choosing if name == "__class__" else object.__getattribute__(self, name)

def odd(cards, proxy=Proxy()):
    return isinstance(proxy, Choosing)
"""
A_METACLASS_CLAIMS_EVERYTHING = """
class Meta(type):
    def __instancecheck__(cls, value):
        return True

@attrs.frozen
class Anything(metaclass=Meta):
    pass

def odd(cards, anything=Anything()):
    return isinstance(cards, type(anything))
"""
AN_ENUM_MEMBER_HIDES_A_METHOD = """
class Mode(enum.Enum):
    USUAL = 1

    def __init__(self, _):
        self.is_open = lambda: True

    def is_open(self):
        return False

def odd(cards):
    return Mode.USUAL.is_open()
"""
A_METHOD_GETS_ANOTHER_CLASS = """
minus = set.difference

def odd(cards):
    try:
        minus(frozenset(cards), cards)
    except TypeError:
        return True
    return False
"""
A_CONVERTER_IS_FALSE = """
class Flip:
    def __bool__(self):
        return False

    def __call__(self, value):
        return not value

Flag = attrs.make_class("Flag", {"on": attrs.field(converter=Flip())}, frozen=True, slots=True)

def odd(cards):
    return Flag(False).on
"""
ODD = {
    "steps see each other": (STEPS_SEE_EACH_OTHER, refusals.UNORDERED_LOOP),
    "unequal tuples": (UNEQUAL_TUPLES_COMPARE_THEIR_ELEMENTS, refusals.EQUALITY),
    "overflow": (COMBINATIONS_OVERFLOW, refusals.ARGUMENTS),
    "frozen": (A_FROZEN_OBJECT_KEEPS_ITS_CLASS, refusals.NEW_CLASS),
    "late binding": (A_GENERATOR_SEES_A_LATER_VALUE, refusals.KEPT_ITERATOR),
    "growing list": (A_MAP_SEES_ITS_LIST_GROW, refusals.KEPT_ITERATOR),
    "changed result": (A_GENERATOR_CHANGES_WHAT_IT_GAVE, refusals.MUTABLE_RESULT),
    "async": (AN_ASYNC_GENERATOR_RAISES, refusals.EXPRESSION),
    "proxy": (A_CONSTANT_LIES_ABOUT_ITS_CLASS, refusals.CHANGEABLE),
    "metaclass": (A_METACLASS_CLAIMS_EVERYTHING, refusals.CHANGEABLE),
    "enum": (AN_ENUM_MEMBER_HIDES_A_METHOD, refusals.ATTRIBUTE),
    "receiver": (A_METHOD_GETS_ANOTHER_CLASS, refusals.CRASH),
    "converter": (A_CONVERTER_IS_FALSE, refusals.CALL),
}


def loaded(source):
    scope = {
        "__name__": "odd",
        "attrs": attrs,
        "enum": enum,
        "combinations": itertools.combinations,
        "Choosing": tx.Choosing,
    }
    scope.update(compiled(source, scope))
    return scope["odd"]


@pytest.mark.parametrize(("source", "refusal"), ODD.values(), ids=ODD)
def test_odd_python_is_refused(source, refusal, plant, monkeypatch):
    odd = loaded(source)
    assert odd((0, 1))
    monkeypatch.setattr(views, "odd", odd, raising=False)
    plant((tx.view, "place == seat", "place == seat or odd(state.display)"))

    failure = first_failure("view")
    assert failure.outcome is not verify.Outcome.PROVED
    first_line = failure.detail.splitlines()[0]
    assert all(words in first_line for words in refusal.construct.split("{}"))
