"""The symbolic evaluator against CPython, on generated programs and inputs.

A program is evaluated once, for all inputs. For each generated input, either an obstacle holds, or
the result or the exception is CPython's.
"""

import bisect
import collections
import functools
import itertools
import linecache
import random
import textwrap

import attrs
import pytest
import z3
from support.rewriting import compiled

import threex8 as tx
from threex8.verify._engine.states import has_its_top
from threex8.verify._formulas import with_set_facts, with_size_facts
from threex8.verify._model.cards import (
    NUMBER_BITS,
    below_highest,
    exact_below_highest,
    exact_size,
    last,
    last_facts,
    lowest,
    size,
)
from threex8.verify._projection import projected
from threex8.verify._symbolic import integers, sequences
from threex8.verify._symbolic.evaluator import Evaluator
from threex8.verify._symbolic.logic import any_of, formula
from threex8.verify._symbolic.machine import PathEnded
from threex8.verify._symbolic.values import Card, Cards, Entries, Int, Record, Ref, Set, Union

WIDTH = 7
BITS = z3.BitVecSort(WIDTH)
SCOPE = {
    "attrs": attrs,
    "tx": tx,
    "combinations": itertools.combinations,
    **{name: getattr(bisect, name) for name in ("bisect", "bisect_left", "insort")},
    **compiled(
        "class Box:\n"
        "    def __init__(self, n): self.n = n\n"
        "    @property\n"
        "    def double(self): return 2 * self.n\n"
        "    def add(self, more=1): self.n += more\n",
        {},
    ),
}
# a and b are ascending cards, p a pile in any order, c a card, i and j integers.
A, B, P, C, TOP0, TOP1, X, Y = z3.BitVecs("a b p c top0 top1 x y", WIDTH)
(I, _), (J, _) = (integers.unknown(name, -9, 9) for name in "ij")  # noqa: E741
REST = z3.Bool("rest")
PILE = sequences.pile(P, (TOP0, TOP1), REST)
ARGUMENTS = sequences.ascending(A), sequences.ascending(B), PILE, Card(C), I, J


def bits(cards):
    return z3.BitVecVal(sum(1 << card for card in cards), WIDTH)


def exact_last(cards, how_many):
    above = [exact_size(z3.LShR(cards, card)) <= how_many for card in reversed(range(WIDTH))]
    return cards & z3.Concat([z3.If(truth, z3.BitVecVal(1, 1), 0) for truth in above])


@functools.cache
def definitions():
    cards, number = z3.Var(0, BITS), z3.Var(1, z3.BitVecSort(NUMBER_BITS))
    some = last(A, size(A))
    return (
        (size(A).decl(), exact_size(cards)),
        (below_highest(A).decl(), exact_below_highest(cards)),
        (some.decl(), exact_last(cards, number)),
    )


def value_of(term, values):
    term = z3.substitute_funs(z3.substitute(formula(term), *values), *definitions())
    found = z3.simplify(term)
    assert z3.is_bv_value(found) or z3.is_true(found) or z3.is_false(found), found
    return z3.is_true(found) if z3.is_bool(found) else found


class Unordered(collections.Counter):
    """A tuple whose order the evaluator does not claim to know."""

    def __eq__(self, other):
        return dict(self) == dict(collections.Counter(other))


def realised(m, value, inputs, values):
    """The Python value that a symbolic one claims to be, for these inputs."""

    def of(part, more=()):
        return realised(m, part, inputs, [*values, *more])

    def precedes(cards, x, y):
        pile = inputs[2]
        rest = x in pile and y in pile and pile.index(x) < pile.index(y)
        return of(cards.order, [(X, bits([x])), (Y, bits([y])), (REST, z3.BoolVal(rest))])

    match value:
        case z3.BoolRef():
            return value_of(value, values)
        case z3.BitVecRef():
            mask = value_of(value, values).as_long()
            return [card for card in range(WIDTH) if mask >> card & 1]
        case Int():
            number = value_of(value.term, values).as_signed_long()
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
            return set(of(value.items))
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
        (variable.term, z3.BitVecVal(value, variable.term.size()))
        for value in values.get(variable.role, range(2**WIDTH))
    ]


def typed(value):
    """So that True is not taken for 1."""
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
    function, m = compiled(source, dict(SCOPE))["f"], Evaluator(WIDTH, unwinding=3)
    try:
        result = m.call(function, *ARGUMENTS)
    except PathEnded:
        result = None
    assert not [each.what for each in m.obstacles if "did not expect" in each.what], body
    return function, m, result


def compare(body, rng, samples):
    """For how many inputs the evaluator has a claim."""
    (function, m, result), decided = evaluated(body), 0
    blocked = any_of(*(each.condition for each in m.obstacles))
    for inputs in [random_inputs(rng) for _ in range(samples)]:
        a, b, p, c, i, j = inputs
        sets = zip((A, B, P, C, TOP0, TOP1), (a, b, p, [c], p[:1], p[1:2]), strict=True)
        values = [(term, bits(cards)) for term, cards in sets]
        values += [(n.term, z3.BitVecVal(v, n.term.size())) for n, v in ((I, i), (J, j))]
        assert value_of(has_its_top(PILE), values)
        if not is_valid(
            z3.Not(z3.substitute(formula(blocked), *values))
        ):  # for any generic element
            continue
        decided += 1
        raised = [kind for kind, error in m.raised if value_of(error.condition, values)]
        try:
            expected, errors = function(*inputs), []
        except Exception as error:
            expected, errors = None, [type(error)]
        assert raised == errors, (body, inputs)
        if not errors:
            assert typed(realised(m, result, inputs, values)) == typed(expected), (body, inputs)
    return decided


GRAMMAR = {
    "N": [
        *("i", "j", "c", "n", "0", "1", "-1", "2", "{N} + {N}", "{N} - {N}", "{N} * 3", "-{N}"),
        *("{N} // 3", "{N} % 3", "len({T})", "{T}[0]", "{S}[-1]", "{S}[{N}]", "bisect({S}, {N})"),
        *("bisect_left({S}, {N})", "(4, 0, 6)[{N}]", "{N} if {B} else {N}", "{N} or {N}"),
        *("max({N}, {N})", "min({S})", "sum([{B}, {B}])", "box.double", "{S}.index(c)"),
        "sum(k for k in {S} if k != {N})",
    ],
    "B": [
        *("{N} < {N}", "{N} == {N}", "{N} >= {N}", "{N} != {N}", "0 <= {N} < {N}", "not {T}"),
        *("{N} in {T}", "{N} not in range({N})", "{S} == {S}", "{B} and {B}", "{B} or {B}"),
        *("bool({N})", "set({T}) <= set({T})", "any(k > {N} for k in {S})", "c > {S}[0]"),
        *("all(k in {T} for k in {S})", "({N} if {B} else None) is None", "{S}[-1] <= {S}[0]"),
    ],
    "S": [
        *("a", "b", "a", "()", "(1, 4)", "(c,)", "{S}[{N}:]", "{S}[:{N}]", "{S}[1:-1]"),
        *("tuple(sorted({T}))", "{S}[bisect({S}, {N}):]", "a[bisect_left(a, 4):]"),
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
    start = "n, t, out, cells, box = 1, b, [], [0, 5], Box(j)"
    lines = [start, *(statement(rng, 1) for _ in range(rng.randint(0, 2)))]
    end = expanded(rng, "return n, t, tuple(out), tuple(cells), box.n, {N}, {B}, {T}", 1)
    return "\n".join([*lines, end])


@pytest.mark.parametrize("programs", [60, pytest.param(1500, marks=pytest.mark.long)])
def test_generated_programs(programs):
    rng = random.Random(programs)
    decided = sum(compare(program(rng), rng, 6) for _ in range(programs))
    print(f"{decided} of {programs * 6} runs met no obstacle")
    assert decided > programs * 6 / 3


@pytest.mark.parametrize(
    "body",
    [
        "return [x for n in range(1, len(a) + 1) for x in combinations(a, n) if x[0] != c]",
        "return [(k, k in a) for k in p]",
        "out = [0]\nfor k in range(1, len(a) + 1):\n    out += [k] if k != i else []\nreturn out",
        "return tuple([k for k in p if k not in a]), list(map(lambda k: k + i, a))",
        "more = list(a)\nsame = more\nif c not in a:\n    insort(same, c)\nreturn more",
        "more = list(p)\nif c in more:\n    more.remove(c)\nreturn more",
        "groups = [()] * 3\nfor k in a:\n    groups[k // 3] += (k,)\nreturn groups, b in groups",
        "return len({k // 3 for k in a}), set(a).difference(b), set(a).issuperset(p)",
        "return tuple([(i,) for k in a]) or ((j,),), tuple(reversed(a))",
        "return tx.Row(a, c if i > 0 else None, j > 0), tx.Shift(i, j) == tx.Shift(j, 1)",
        "return attrs.evolve(tx.Play(p, i), row=j)",
        "match tx.Take(c) if i > 0 else tx.Draw():\n"
        "    case tx.Take(3):\n        return 0\n"
        "    case tx.Take(card) if card > j:\n        return card\n"
        "    case tx.Draw() | tx.Pass():\n        return None\n"
        "return -1",
        "if i > 0 and (k := i + j):\n    return k\nreturn None",
    ],
)
def test_written_programs(body):
    assert compare(body, random.Random(0), 5) == 5


@pytest.mark.parametrize(
    ("body", "what"),
    [
        ("with open('x'):\n    pass", "the statement `with"),
        ("return {1: i}", "the expression `{1: i}`"),
        ("return hash(i)", "a call of `hash`"),
        ("if i > 99:\n    global n", "`global`"),
        ("for k in p:\n    return k", "`return` in a loop whose order is not known"),
        ("n = 0\nfor k in p:\n    n += 1", "may depend on an unknown order"),
        ("out = []\nfor k in p:\n    out.append(out == [])", "may depend on an unknown order"),
        ("n = 0\nfor k in p:\n    n = n + k", "`n`, which may have no value"),
        ("out = [1, 2]\nfor k in out:\n    out.append(k)", "changes what it runs over"),
        ("once = map(int, a)", "an iterator that is kept for later"),
        ("for k in (n + i for n in a):\n    i = 0", "an iterator that runs code"),
        ("box = Box(0)\nreturn [box.add() for k in a]", "a side effect"),
        ("try:\n    raise ValueError()\nexcept ValueError:\n    pass", "inside `try`"),
        ("return a is b", "'is' of tuple and tuple"),
        ("return p[-1]", "order is not known"),
    ],
)
def test_what_it_cannot_follow_is_an_obstacle(body, what):
    _, m, _ = evaluated(body)
    assert [each for each in m.obstacles if what in each.what and each.file.startswith("<rewr")]


def test_source_that_is_not_the_loaded_code_is_refused():
    function = compiled("def f():\n    return 1", {})["f"]
    assert Evaluator(WIDTH).call(function) == 1
    file = function.__code__.co_filename
    linecache.cache[file] = 0, None, ["def f():\n", "    return 2"], file
    with pytest.raises(PathEnded):
        Evaluator(WIDTH).call(function)


def test_a_cache_of_mutable_values_is_refused():
    m = Evaluator(WIDTH)
    with pytest.raises(PathEnded):
        m.call(functools.cache(compiled("def f():\n    return []", {})["f"]))
    assert m.obstacles[-1].what == "a cache of mutable values"


def is_valid(truth):
    if z3.is_true(z3.simplify(truth)):
        return True
    solver = z3.SolverFor("QF_BV")
    solver.add(z3.Not(z3.substitute_funs(truth, *definitions())))
    return solver.check() == z3.unsat


def test_the_facts_about_sizes_are_true_and_those_of_last_define_it():
    number = z3.BitVec("number", NUMBER_BITS)
    sets = [
        A | B,
        A & B,
        z3.If(REST, A | lowest(B), last(P, number)),
        lowest(A | P),
        last(A, size(B)),
    ]
    mentions = z3.And([size(cards) == size(cards) + 0 for cards in sets])
    assert is_valid(with_size_facts(mentions))
    assert is_valid(with_set_facts(mentions))
    assert is_valid(last_facts(A, number, B) == (last(A, number) == B))


def test_a_projection_never_loses_a_solution():
    """Else it could prove what is false. The formulas are random, and built to have a solution."""
    rng, names = random.Random(0), (A, B, P)

    def cards(depth):
        if not depth:
            return rng.choice([*names, *names, bits([]), bits([1, 2]), bits(range(WIDTH))])
        left, right = cards(depth - 1), cards(depth - 1)
        chosen = z3.If(left == right, left, ~right)
        return rng.choice(
            [left & right, left | right, ~left, lowest(left), left & lowest(right), chosen]
        )

    for _ in range(25):
        values = [(name, bits(rng.sample(range(WIDTH), rng.choice([0, 1, 4])))) for name in names]
        sets, facts = [cards(rng.randrange(3)) for _ in range(5)], []
        for one in sets:
            other = rng.choice(sets)
            for atom in one == other, one != 0, size(one) == 1, z3.Implies(one == 0, other != 0):
                facts.append(atom if value_of(atom, values) else z3.Not(atom))
        solver = z3.SolverFor("QF_BV")
        solver.add(projected(with_set_facts(z3.And(facts)), WIDTH))
        assert solver.check() == z3.sat
