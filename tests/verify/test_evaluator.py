"""The symbolic evaluator against CPython, on generated programs and inputs.

A program is evaluated once, for all inputs. For each generated input, either an obstacle holds, or
the result or the exception is CPython's.
"""

import bisect
import collections
import functools
import itertools
import random
import textwrap
import types

import attrs
import pytest
from support.rewriting import compiled

import threex8 as tx
from threex8.verify import _translating
from threex8.verify._engine.inputs import has_its_top
from threex8.verify._solving import solve
from threex8.verify._symbolic import integers, refusals, sequences
from threex8.verify._symbolic.evaluator import Evaluator
from threex8.verify._symbolic.values import Card, Cards, Entries, Int, Record, Ref, Set, Union
from threex8.verify._terms import Term, any_of, constant, substitute, subterms, unknown

WIDTH = 7
SCOPE = {
    "__name__": "generated",
    "attrs": attrs,
    "functools": functools,
    "tx": tx,
    "MappingProxyType": types.MappingProxyType,
    "combinations": itertools.combinations,
    **{name: getattr(bisect, name) for name in ("bisect", "insort")},
}
HELPERS = """
class Box:
    def __init__(self, n): self.n = n
    @property
    def double(self): return 2 * self.n
    def add(self, more=1): self.n += more

def checked(n):
    if n == 3:
        raise ValueError()
    return n

def pushed(items, n):
    items.append(n)
    return n

def remembered(n, seen=[]):
    return n in seen

def switch():
    global SWITCH
    SWITCH = True

def is_switched():
    return SWITCH

@attrs.frozen
class Partial:
    n: int = attrs.field(eq=False)

@attrs.frozen(eq=False)
class Stubborn:
    n: int
    def __ne__(self, other): return False

@functools.cache
def cached(value):
    return value

@functools.cache
def cached_list():
    return []

def counter():
    count = 0
    def read(): return count
    def raise_it():
        nonlocal count
        count += 1
    return read

@functools.cache
def cached_set():
    return set(())

@attrs.frozen
class Falsy:
    def __bool__(self): return False

SWITCH, TABLE, counted = False, [1], counter()
SHARED = {1: 2}
SHOWN = MappingProxyType(SHARED)
"""
SCOPE |= compiled(HELPERS, SCOPE)
# a and b are ascending cards, p a pile in any order, c a card, i and j integers.
A, B, P, C, TOP0, TOP1, X, Y = (unknown(name, WIDTH) for name in "abpc01xy")
(I, _), (J, _) = (integers.any_int(name, -9, 9) for name in "ij")  # noqa: E741
REST = unknown("rest")
PILE = sequences.pile(P, (TOP0, TOP1), REST)
ARGUMENTS = sequences.ascending(A), sequences.ascending(B), PILE, Card(C), I, J


def bits(cards):
    return sum(1 << card for card in cards)


@functools.lru_cache(maxsize=1000)
def as_function(term):
    inputs = [each for each in subterms(term) if each.operator == "unknown"]
    return inputs, _translating.compiled(inputs, [term])


def value_of(term, values):
    inputs, function = as_function(term)
    return function(*[values[each] for each in inputs])[0]


def can_hold(truth, values):
    """For some generic element."""
    if all(each in values for each in as_function(truth)[0]):
        return value_of(truth, values)
    rest = substitute(truth, {term: constant(n, term.width) for term, n in values.items()})
    return solve(_translating.script(rest, "", "unknown"), 60).answer != "unsat"


class Unordered(collections.Counter):
    """A tuple whose order the evaluator does not claim to know."""

    def __eq__(self, other):
        return dict(self) == dict(collections.Counter(other))


def realised(m, value, inputs, values):
    """The Python value that a symbolic one claims to be, for these inputs."""

    def of(part, more=()):
        return realised(m, part, inputs, values | dict(more))

    def precedes(cards, x, y):
        pile = inputs[2]
        rest = x in pile and y in pile and pile.index(x) < pile.index(y)
        return of(cards.order, [(X, bits([x])), (Y, bits([y])), (REST, rest)])

    match value:
        case Term(width=0):
            return bool(value_of(value, values))
        case Term():
            mask = value_of(value, values)
            return [card for card in range(WIDTH) if mask >> card & 1]
        case Int():
            sign = 2 ** (value.term.width - 1)
            number = (value_of(value.term, values) ^ sign) - sign
            assert value.low <= number <= value.high
            return number
        case Card():
            (card,) = of(value.bit)
            return card
        case Cards():
            order = functools.cmp_to_key(lambda x, y: -1 if precedes(value, x, y) else 1)
            cards = sorted(of(value.members), key=order)
            assert all(value.possible >> card & 1 for card in cards)
            assert not of(value.ascending) or cards == sorted(cards)
            assert [card for top in value.top for card in of(top)] == cards[: len(value.top)]
            return tuple(cards)
        case Entries():
            found = [
                of(entry.value, chosen)
                for entry in value.entries
                for chosen in itertools.product(*map(choices, entry.variables))
                if of(entry.guard, chosen)
            ]
            return tuple(found) if value.ordered else Unordered(map(typed, found))
        case Union():
            (option,) = [option for guard, option in value.options if of(guard)]
            return of(option)
        case Set():
            return value.kind(of(value.content))
        case Ref():
            held = of(m.store[value])
            return held if isinstance(held, Unordered) else list(held)
        case Record():
            return value.kind(**{name: of(field) for name, field in value.fields.items()})
        case tuple():
            return tuple(map(of, value))
    return value


def choices(variable):
    values = {"integer": range(-1, 11), "card": [1 << card for card in range(WIDTH)]}
    return [
        (variable.term, value % 2**variable.term.width)
        for value in values.get(variable.role, range(2**WIDTH))
    ]


def typed(value):
    """So that True is not taken for 1."""
    if type(value) in (set, frozenset):
        return type(value), value
    if type(value) in (tuple, list):
        return type(value)(map(typed, value))
    return ("bool", value) if isinstance(value, bool) else value


def random_inputs(rng):
    a, b, p = (rng.sample(range(WIDTH), rng.choice([0, 1, 2, 3, 3, 5])) for _ in range(3))
    b = [card for card in b if card not in a] if rng.random() < 0.7 else b
    i, j = (rng.choice([rng.randint(-9, 9), rng.randint(-2, 3)]) for _ in range(2))
    return tuple(sorted(a)), tuple(sorted(b)), tuple(p), rng.randrange(WIDTH), i, j


def evaluated(body):
    source = "def f(a, b, p, c, i, j):\n" + textwrap.indent(body, "    ")
    function = compiled(source, SCOPE)["f"]
    m = Evaluator(WIDTH, unwinding=3)
    outcome = m.run(function, *ARGUMENTS)
    assert not [o for o in outcome.obstacles if "did not expect" in o.refusal.construct], body
    return function, m, outcome


def compare(body, rng, samples):
    """For how many inputs the evaluator has a claim."""
    function, m, outcome = evaluated(body)
    decided = 0
    blocked = any_of(*(met for each, met in outcome.obstacles.items() if not each.error))
    errors = [(each.error.kind, met) for each, met in outcome.obstacles.items() if each.error]
    lost = any_of(*(met for _, met in m.lost))
    for inputs in [random_inputs(rng) for _ in range(samples)]:
        a, b, p, c, i, j = inputs
        sets = zip((A, B, P, C, TOP0, TOP1), (a, b, p, [c], p[:1], p[1:2]), strict=True)
        values = {term: bits(cards) for term, cards in sets}
        values |= {n.term: value % 2**n.term.width for n, value in ((I, i), (J, j))}
        assert value_of(has_its_top(PILE), values)
        assert not can_hold(lost, values), (body, inputs)
        if can_hold(blocked, values):
            continue
        decided += 1
        try:
            expected, raised = function(*inputs), []
        except Exception as error:
            expected, raised = None, [type(error)]
        assert [kind for kind, met in errors if value_of(met, values)] == raised, (body, inputs)
        assert value_of(outcome.returns, values) == (not raised), (body, inputs)
        if not raised:
            found = realised(m, outcome.value, inputs, values)
            assert typed(found) == typed(expected), (body, inputs)
    return decided


GRAMMAR = {
    "N": [
        *("i", "j", "c", "n", "0", "1", "-1", "2", "{N} + {N}", "{N} - {N}", "{N} * 3", "-{N}"),
        *("{N} // 3", "{N} % 3", "len({T})", "{T}[0]", "{S}[-1]", "{S}[{N}]", "bisect({S}, {N})"),
        *("(4, 0, 6)[{N}]", "{N} if {B} else {N}", "{N} or {N}", "{N} if {DEAD} else {N}"),
        *("checked({N})", "pushed(out, {N})", "len(alias)", "divmod({N}, 4)[1]"),
        *("next((checked(k) for k in {S} if k > {N}), {N})", "sum(1 for k in {S} if k > {N})"),
        *("{N} or sum([1 if k else 0 for k in ({B}, {B})])", "sum([{B}, {B}])"),
        *("max({S})", "box.double", "sum(k for k in {S} if k != {N})", "{N}.bit_length()"),
        *("len(set({T}))", "len({{k // 3 for k in {S}}})", "len(sorted({{0 for k in {T}}}))"),
    ],
    "B": [
        *("{N} < {N}", "{N} == {N}", "{N} >= {N}", "{N} != {N}", "0 <= {N} < {N}", "not {T}"),
        *("{N} in {T}", "{N} not in range({N})", "{S} == {S}", "{B} and {B}", "{B} or {B}"),
        *("bool({N})", "any(k > {N} for k in {S})", "c > {S}[0]", "any(k == {N} for k in {T})"),
        *("all(checked(k) < {N} for k in {S})", "any(checked(k) for k in ({N}, {N}))"),
        *("{N} in frozenset({T})", "any(pushed(out, k) for k in {S})", "{DEAD} and hash(i)"),
        *("set({T}).issuperset({T})", "any(map(checked, ({N}, {N})))"),
        *("all(k in {T} for k in {S})", "({N} if {B} else None) is None", "{S}[-1] <= {S}[0]"),
    ],
    "DEAD": ["len(a) > 2 and not a", "c in a and c > a[-1]", "i > j > i"],
    "S": [
        *("a", "b", "a", "()", "(1, 4)", "(c,)", "{S}[{N}:]", "{S}[:{N}]", "{S}[1:-1]"),
        *("tuple(sorted({T}))", "{S}[bisect({S}, {N}):]", "a[bisect(a, 3):]"),
        *("tuple([k for k in {S} if k not in {T}])", "tuple(k for k in {S} if k // 2 != {N})"),
        *("tuple(sorted(set({T}) - set({T})))", "{S} if {B} else {S}", "{S} or {S}"),
    ],
    "T": [
        *("t", "p", "{S}", "{S}", "p[1:]", "p[:1]", "{T} + {T}", "(*{T}, c)"),
        *("tuple([k for k in {T} if k > {N}])", "{T} if {B} else {T}"),
    ],
}
STATEMENTS = [
    *("n = {N}", "n += {N}", "t = {T}", "t += {T}", "out.append({N})", "box.add({N})"),
    *("cells[{N}] = {N}", "cells[{N} % 2] += 1", "n, t = {N}, {T}", "assert {B}"),
    *("alias.append({N})", "alias = out", "alias = list(out)", "alias += [{N}]", "other = box"),
    *("other.add({N})", "alias = alias + [{N}]", "cells = cells if {B} else [{N}, {N}]"),
    "it = iter(tuple(out))\nout.append({N})\nn = sum(it)",
    "it = iter({S})\nif {B}:\n    n = any(it)\nt = tuple(it)",
    "for k in tuple(cells):\n    cells[1] = {N}\n    n += k",
    "n = next((k + n for k in (1, 2)), (n := {N}))",
    "if {DEAD}:\n    n = [hash][{N}]()",
    "if {B}:\n    box.extra = {N}\nif {B}:\n    n = box.extra",
    "if {B}:\n{block}",
    "if {B}:\n{block}\nelse:\n{block}",
    "if {B}:\n    return {N}, {T}, {B}",
    "if {B}:\n    raise ValueError",
    "if {B}:\n    raise ValueError('no')",
    "for k in {S}:\n    if k == {N}:\n        break\n    n += 1",
    "for k in {S}:\n    if k in {T}:\n        continue\n    out.append(k % 3)",
    "for k, v in enumerate(({N}, {N})):\n    n += k * v\n{block}",
    "while n < {N}:\n    n += 2\n{block}",
]


def expanded(rng, template, depth):
    class Parts(dict):
        def __missing__(self, name):
            if name == "block":
                return textwrap.indent(statement(rng, depth - 1), "    ")
            options = [each for each in GRAMMAR[name] if depth > 0 or "{" not in each]
            return f"({expanded(rng, rng.choice(options or GRAMMAR[name][:4]), depth - 1)})"

    return template.format_map(Parts())


def statement(rng, depth):
    options = [each for each in STATEMENTS if depth > 0 or "{block}" not in each]
    return expanded(rng, rng.choice(options), depth)


def program(rng):
    start = "n, t, out, cells, box, other = 1, b, [], [0, 5], Box(j), Box(0)\nalias = out"
    lines = [start, *(statement(rng, 1) for _ in range(rng.randint(0, 3)))]
    end = expanded(
        rng, "return n, t, tuple(out), tuple(cells), box.n, len(alias), {N}, {B}, {T}", 1
    )
    return "\n".join([*lines, end])


@pytest.mark.parametrize("programs", [150, pytest.param(5000, marks=pytest.mark.long)])
def test_generated_programs(programs):
    rng = random.Random(programs)
    decided = sum(compare(program(rng), rng, 6) for _ in range(programs))
    print(f"{decided} of {programs * 6} runs met no obstacle")
    assert decided > programs * 6 / 4


@pytest.mark.parametrize(
    "body",
    [
        "return [x for n in range(1, len(a) + 1) for x in combinations(a, n) if x[0] != c]",
        "return [(k, k in a) for k in p]",
        "out = [0]\nfor k in range(1, len(a) + 1):\n    out += [k] if k != i else []\nreturn out",
        "return tuple([k for k in p if k not in a]), list(map(int, a))",
        "more = list(a)\nsame = more\nif c not in a:\n    insort(same, c)\nreturn more",
        "groups = [()] * 3\nfor k in a:\n    groups[k // 3] += (k,)\nreturn groups, b in groups",
        "return len({k // 3 for k in a}), set(a).difference(b), set(a).issuperset(p)",
        "return tuple([(i,) for k in a]) or ((j,),)",
        "return tx.Row(a, c if i > 0 else None, j > 0), tx.Shift(i, j) == tx.Shift(j, 1)",
        "return tx.Play(p, i)",
        "rows, k = (5, 6, 7), i % 3\nreturn rows[:k] + (j,) + rows[k + 1 :]",
        "box, k = Box((5, 6, 7)), i % 3\nreturn box.n[:k] + (j,) + box.n[k + 1 :]",
        "return divmod(i, 4), divmod(c, 3), frozenset(a) - set(b)",
        "return any(k == c for k in p), all(k in a for k in p)",
        "return next((k for k in a if k > c), None), next((k for k in (i, j) if k > 0), -1)",
        "return (i * i + 1) or sum([1 if k else 0 for k in (a, b)])",
        "return [checked(k) for k in (i, j, 3 * (c > 3))], cached((i, a))",
        "if i > 0 and (k := i + j):\n    return k\nreturn None",
    ],
)
def test_written_programs(body):
    assert compare(body, random.Random(0), 5) == 5


@pytest.mark.parametrize(
    ("body", "refusal"),
    [
        ("with open('x'):\n    pass", "STATEMENT"),
        ("if i > 0:\n    global n", "STATEMENT"),
        ("match i:\n    case 1:\n        pass", "MATCH"),
        ("return (lambda: i)()", "INNER_FUNCTION"),
        ("for k in a:\n    pass\nelse:\n    pass", "LOOP_WITH_ELSE"),
        ("return i << 1", "EXPRESSION"),
        ("return a[::-1]", "EXPRESSION"),
        ("return {1: i}", "DICT"),
        ("return i in {1, 2}", "SET_DISPLAY"),
        ("return checked(*a)", "UNPACKING_CALL"),
        ("rest = set(a)\nrest -= set(b)", "IN_PLACE"),
        ("return hash(i)", "CALL"),
        ("set(a).clear()", "CALL"),
        ("return max(a, default=0)", "ARGUMENTS"),
        ("return (i * 2**2047).bit_length()", "ARGUMENTS"),
        ("for k in p:\n    return k", "UNORDERED_LOOP"),
        ("n = 0\nfor k in p:\n    n += 1", "UNORDERED_LOOP"),
        ("out = []\nfor k in p:\n    out.append(len(out))", "UNORDERED_LOOP"),
        ("n = 0\nfor k in p:\n    n = n + k", "UNSET_NAME"),
        ("out = [1, 2]\nfor k in out:\n    out.append(k)", "LOOP_CHANGES_SOURCE"),
        ("once = map(int, a)", "KEPT_ITERATOR"),
        ("for k in (n + i for n in a):\n    i = 0", "KEPT_ITERATOR"),
        ("out = [i]\nit = iter(out)", "ITERATOR_SOURCE"),
        ("it = iter(a)\nany(it)\nreturn tuple(it)", "USED_UP"),
        ("return [k for k in set(a)]", "ITERATION"),
        ("return len({0 for k in p})", "NO_CARDS"),
        ("return p[-1]", "UNKNOWN_ORDER"),
        ("box = Box(0)\nreturn [box.add() for k in a]", "SIDE_EFFECT"),
        ("return next((k + i for k in a), (i := 0))", "SIDE_EFFECT"),
        ("out = []\nassert pushed(out, 1)", "SIDE_EFFECT"),
        ("try:\n    raise ValueError()\nexcept ValueError:\n    pass", "RAISE_INSIDE"),
        ("return all(checked(k) for k in (i, j))", "RAISE_INSIDE"),
        ("raise ValueError([i])", "RAISE_ODD"),
        ("return a is b", "EQUALITY"),
        ("return Stubborn(i) != Stubborn(j)", "EQUALITY"),
        ("return Partial(i) == Partial(j)", "EQUALITY"),
        ("return cached(Partial(i))", "CACHE"),
        ("return cached(i > 0)", "CACHE"),
        ("return cached_list()", "CACHE"),
        ("return cached_set()", "CACHE"),
        ("return i in TABLE", "CHANGEABLE"),
        ("return SHOWN[1]", "CHANGEABLE"),
        ("return remembered(i)", "CHANGEABLE"),
        ("return is_switched()", "CHANGEABLE"),
        ("return counted()", "CHANGEABLE"),
        ("return __debug__", "CHANGEABLE"),
        ("return 1 if Falsy() else 0", "CLASS"),
        ("return checked.__name__", "ATTRIBUTE"),
        ("return Box(0).__n", "MANGLED_NAME"),
    ],
)
def test_what_it_cannot_follow_is_refused_with_its_line_and_advice(body, refusal):
    *_, outcome = evaluated(body)
    advice = getattr(refusals, refusal).advice
    found = [each for each in outcome.obstacles if each.refusal.advice == advice]
    assert found, outcome.obstacles.keys()
    assert found[0].file.startswith("<rewritten")
    assert found[0].line > 1


def test_an_attribute_that_one_branch_sets_is_part_of_the_error():
    *_, outcome = evaluated("error = ValueError()\nif i > 0:\n    error.extra = p\nraise error")
    attributes = [list(each.error.fields) for each in outcome.obstacles]
    assert attributes == [["args", "extra"], ["args"]]


def test_an_error_of_its_own_is_an_obstacle_for_the_sibling_paths_too():
    function = compiled("def f(i):\n    return 1 if i else hash(i)", {})["f"]
    m = Evaluator(WIDTH)
    with m.replacing(hash, lambda m, value: 1 / 0):
        outcome = m.run(function, I)
    assert [(each.refusal.construct, met) for each, met in outcome.obstacles.items()] == [
        ("code that it did not expect (ZeroDivisionError('division by zero'))", True)
    ]
