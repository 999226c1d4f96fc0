"""The exhaustive search of the real engine."""

import ast
import itertools
import re

import attrs
import pytest
from support.tiny import BLOCKER, tiny

import threex8 as tx
from threex8 import verify
from threex8.verify._positions import table_of
from threex8.verify._search import Graph, action_space
from threex8.verify._texts import table_text


def reachable(*starts):
    """An independent search, in which thirty seeds stand in for every order of a reshuffle."""
    seen, todo = {}, list(starts)
    while todo:
        state = todo.pop()
        if seen.setdefault(state.position, state) is state:
            seeds = range(30 if state.discard[1:] else 1)
            seeded = [attrs.evolve(state, seed=seed, shuffles=0) for seed in seeds]
            todo += [tx.apply(s, action) for s in seeded for action in tx.legal_actions(state)]
    return list(seen.values())


def test_it_finds_the_states_that_plain_play_finds():
    rules = tiny()
    decks = itertools.permutations(rules.cards)
    states = reachable(*(tx.new_game(2, rules=rules, deck=deck, seed=0) for deck in decks))
    found = verify.search(rules)
    assert found
    assert (found.states, found.wins) == (len(states), sum(state.is_over for state in states))
    assert (found.unwinnable, found.dead_end) == (0, None)
    assert found.longest_turn == 5  # discard, play, skip, discard, draw


def test_a_game_with_a_blocker_and_a_display():
    calls = []
    rules = tiny(colours=3, cards_per_colour=1, blockers=[BLOCKER], display_size=1)
    found = verify.search(rules, progress=lambda *counts: calls.append(counts))
    assert found, found.counterexample
    assert (found.states, found.unwinnable) == (8732, 0)
    assert calls[0] == (0, 24)
    assert calls[-1] == (found.states, found.states)


def test_a_dead_end_is_reported_with_a_way_to_it_and_is_no_fault():
    rules = tiny(colours=3, cards_per_colour=1, blockers=[BLOCKER], row_length=3)
    found = verify.search(rules)
    assert found
    assert 0 < found.unwinnable < found.states
    position, deck, actions = re.split(r"\nReached from the deck | by:\n", found.dead_end)
    state = tx.new_game(2, rules=rules, deck=ast.literal_eval(deck), seed=0)
    for action in actions.splitlines():
        state = tx.apply(state, eval(action, vars(tx)))
    assert position == table_text("Position", table_of(state), state.current)
    assert not any(later.is_over for later in reachable(state))


def test_a_search_that_is_cut_short_is_not_a_pass():
    found = verify.search(tiny(), max_states=50)
    assert not found
    assert (found.complete, found.unwinnable, found.counterexample) == (False, None, None)


def test_the_action_space_has_every_choice_of_cards():
    space = action_space(tiny(row_slots=2), players=3)
    assert len(set(space)) == len(space) == 8 * 2 + 3 * 3 * 2 + 4 * 2 + 3 + 2 + 4


def test_the_graph():
    graph = Graph()
    for edge in (0, 1), (1, 2), (0, 2), (3, 4), (4, 3), (5, 3), (5, 0):
        graph.add(*edge)
    assert graph.longest_paths(7) == [2, 1, 0, -1, -1, -1, 0]
    assert list(graph.reaching([2], 7)) == [1, 1, 1, 0, 0, 1, 0]


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"rules": tx.STANDARD}, tx.InvalidValueError, "at most 8 cards, and these have 120"),
        ({"players": None}, tx.WrongTypeError, "players must be an integer"),
        ({"players": 4}, tx.InvalidValueError, "dealing to 4 players"),
        ({"max_states": 0}, tx.InvalidValueError, "max_states must be from 1"),
    ],
)
def test_bad_arguments(arguments, error, message):
    with pytest.raises(error, match=message):
        verify.search(**{"rules": tiny(), **arguments})
