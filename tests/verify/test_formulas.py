"""Terms mean the same to Python and to each solver, and a relaxed formula loses no solution."""

import importlib.util
import operator
import random

import pytest

from threex8.verify import _solving
from threex8.verify._model.cards import (
    NUMBER_BITS,
    below_highest,
    last,
    last_facts,
    lowest,
    number,
    size,
)
from threex8.verify._relaxing import projected, propositional, with_set_facts, with_size_facts
from threex8.verify._terms import (
    DEFINITIONS,
    all_of,
    any_of,
    choose,
    concat,
    constant,
    extract,
    implies,
    negate,
    resized,
    substitute,
    unknown,
    unsigned_less,
)
from threex8.verify._translating import Solution, compiled, script

WIDTH = 7
NAMES = A, B, C = [unknown(name, WIDTH) for name in "abc"]


@pytest.fixture(params=["bitwuzla", "z3"])
def ask(request, monkeypatch):
    if request.param == "z3":
        monkeypatch.setattr(_solving, "_ask_bitwuzla", lambda *_: None)
    elif not importlib.util.find_spec("bitwuzla"):
        pytest.skip("Bitwuzla is not installed")
    return reply


def reply(formula):
    return _solving.solve(script(formula, "test", "unknown"), 60)


def test_each_operator_means_the_same_folded_compiled_and_to_a_solver(ask):
    rng = random.Random(0)
    binary = [operator.add, operator.sub, operator.mul, operator.and_, operator.or_, concat]
    binary += [operator.lt, operator.le, operator.gt, operator.ge, operator.ne, unsigned_less]
    terms = [operation(A, B) for operation in binary]
    terms += [~A, A // 3, A % 3, extract(5, 2, A), resized(A, 9), resized(A, 9, signed=False)]
    terms += [lowest(A), below_highest(A), size(A), last(A, resized(B // 8, NUMBER_BITS))]
    terms += [choose(A == B, A, B), choose(A < B, A == 0, negate(B == 0)), any_of(A == 0, B == 0)]
    for values in [(0, 0), (127, 64), *(rng.sample(range(128), 2) for _ in range(6))]:
        given = {name: constant(n, WIDTH) for name, n in zip((A, B), values, strict=True)}
        results = compiled([A, B], terms)(*values)
        folded = [substitute(term, given) for term in terms]
        assert [getattr(each, "detail", each) for each in folded] == results
        agree = all_of(*(term == result for term, result in zip(terms, results, strict=True)))
        inputs = all_of(*(name == value for name, value in given.items()))
        assert ask(all_of(inputs, negate(agree))).answer == "unsat"


def test_a_solution_has_the_solvers_values(ask):
    formula = all_of(A + 1 == 0, B == A * 3, unknown("flag"))
    solution = Solution(formula, ask(formula).values)
    assert [solution(term) for term in (A, B, C, unknown("flag"))] == [127, 125, 0, True]


@pytest.mark.parametrize("width", [2, 3, 11, 120, pytest.param(280, marks=pytest.mark.slow)])
def test_the_models_functions_mean_what_their_names_say(width):
    rng = random.Random(width)
    for value in 0, 1, 2**width - 1, *(rng.getrandbits(width) for _ in range(2)):
        cards, held = constant(value, width), [1 << n for n in range(width) if value >> n & 1]
        expected = [
            (lowest, [cards], sum(held[:1])),
            (below_highest, [cards], max(held, default=1) - 1),
            (size, [cards], len(held)),
            (last, [cards, number(2)], sum(held[-2:])),
        ]
        for function, arguments, result in expected:
            assert function(*arguments).detail == result
            assert DEFINITIONS[function.__name__](*arguments).detail == result


def test_the_facts_about_sizes_are_true_and_those_of_last_define_it():
    count = unknown("count", NUMBER_BITS)
    sets = [A | B, B | A, A & B, choose(unknown("flag"), A | lowest(B), last(C, count))]
    sets += [lowest(A | C), last(A, size(B))]
    mentions = all_of(*(size(cards) >= 0 for cards in sets))
    for fact in (
        with_size_facts(mentions),
        with_set_facts(mentions, 4),
        last_facts(A, count, B) == (last(A, count) == B),
    ):
        assert reply(negate(fact)).answer == "unsat"


@pytest.mark.parametrize(
    "relax",
    [
        lambda formula, sets: projected(with_set_facts(formula, 4), WIDTH),
        lambda formula, sets: projected(with_size_facts(formula), WIDTH, sets[:2]),
        lambda formula, sets: propositional(formula),
    ],
    ids=["projected", "watched", "propositional"],
)
def test_a_relaxed_formula_never_loses_a_solution(relax):
    """Else it could prove what is false. The formulas are random, and built to have a solution."""
    rng = random.Random(0)

    def cards(depth):
        if not depth:
            return rng.choice([*NAMES, *NAMES, *(constant(n, WIDTH) for n in (0, 6, ~6, -1))])
        left, right = cards(depth - 1), cards(depth - 1)
        either, one = choose(left == right, left, ~right), left & lowest(right)
        return rng.choice([left & right, left | right, ~left, lowest(left), one, either])

    for _ in range(60):
        values = [rng.choice([0, 1, 127, rng.randrange(128)]) for _ in NAMES]
        sets, atoms = [cards(rng.randrange(3)) for _ in range(5)], []
        for one in sets:
            other = rng.choice(sets)
            atoms += [one == other, one != 0, size(one) == 1, unsigned_less(one, other)]
            atoms.append(implies(one == 0, other != 0))
        truths = compiled(NAMES, atoms)(*values)
        facts = [atom if holds else negate(atom) for atom, holds in zip(atoms, truths, strict=True)]
        assert reply(relax(all_of(*facts), sets)).answer == "sat"
