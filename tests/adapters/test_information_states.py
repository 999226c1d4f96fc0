"""Information states have perfect recall and leak nothing, and resampling is uniform over them."""

import itertools
import math
import random
from collections import Counter

import pyspiel
import pytest
from support.spiel import nodes, steered

import threex8 as tx
from threex8._game.generators import random_rules
from threex8.adapters.openspiel import load_game

BLOCKER = tx.Blocker(tx.Half(0, [1]), tx.Half(1, [0]))


def tiny(**changes):
    numbers = {"colours": 2, "cards_per_colour": 2, "row_length": 2, "hand_size": 1}
    return tx.Rules(**{"blockers": (), "rows_to_win": 1, "row_slots": 1, **numbers, **changes})


def replayed(game, history):
    state = game.new_initial_state()
    for number in history:
        state.apply_action(number)
    return state


def test_the_strings_of_a_worked_example():
    game = load_game(rules=tx.Rules(hand_size=2, display_size=1))
    state = replayed(game, [9, 50, 57, 115, 3, 50, 57, 120, 316, 317, 20, 192 + 9, 8, 115])
    assert state.information_state_string(1).splitlines() == [
        *("seen by P2", "display gets 9", "P1 gets ?", "P1 gets ?", "P2 gets X5", "P2 gets 3"),
        *("P1 pick 50", "P1 pick 57", "P1 play to A", "P1 skip shift", "P1 draw", "P1 gets ?"),
        *("P1 take 9", "display gets 8", "P2 pick X5"),
    ]
    assert state.observation_string(0).splitlines() == [
        *("seen by P1", "turn 2, P2: Choosing()", "draw pile: 113 cards", "display: 8"),
        *("discard: -", "removed: -", "P1 hand: 9 20; known: 9", "P1 row A: 50 57"),
        "P2 hand: 2 cards; known: -",
    ]
    kind = pyspiel.IIGObservationType(True, True, pyspiel.PrivateInfoType.NONE)
    public = game.make_py_observer(kind).string_from(state, 1)
    assert (public.count("?"), "X5" in public) == (5, False)


@pytest.mark.parametrize(
    ("players", "max_turns"), [(2, 2), (3, 2), pytest.param(2, 3, marks=pytest.mark.long)]
)
def test_two_nodes_share_a_string_exactly_when_the_player_saw_and_did_the_same(players, max_turns):
    """All of a game tree. What a player saw is told by the core's views and by the history."""
    game = load_game(players, rules=tiny(display_size=3 - players), max_turns=max_turns)
    picks, pairs = range(len(game.encoding.rules.cards)), set()

    def visit(state, memories):
        if not state.is_chance_node():
            for seat in range(players):
                pairs.add((state.information_state_string(seat), memories[seat]))
        mover = state.current_player()
        for number in state.legal_actions():
            child, later = state.child(number), []
            for seat, memory in enumerate(memories):
                if mover < 0 or mover == seat or number not in picks:
                    memory += () if mover < 0 else ((mover, number),)
                    memory += () if child.is_chance_node() else (child.view(seat),)
                later.append(memory)
            visit(child, later)

    visit(game.new_initial_state(), [(seat,) for seat in range(players)])
    strings, memories = map(set, zip(*pairs, strict=True))
    assert len(strings) == len(memories) == len(pairs) > 200


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.slow
def test_strings_only_grow_and_a_resampled_state_looks_the_same(seed):
    rng, players = random.Random(seed), 2 + seed % 3
    rules = random_rules(rng) if seed > 2 else tx.STANDARD
    game = load_game(players, rules=rules, max_turns=25 if seed > 2 else 90)
    path = list(nodes(game, seed, steered if seed % 2 else None))
    for before, after in itertools.pairwise(path):
        string = before.information_state_string(0)
        assert after.information_state_string(0).startswith(string)
        assert before.current_player() != 0 or after.information_state_string(0) != string
    for state, seat in itertools.product([*rng.choices(path, k=3), path[-1]], range(players)):
        other = state.resample_from_infostate(seat, rng.random)
        assert other.information_state_string(seat) == state.information_state_string(seat)
        assert other.observation_string(seat) == state.observation_string(seat)
        assert other.observation_tensor(seat) == state.observation_tensor(seat)
        assert other.current_player() == state.current_player()
        # With the same random numbers, nothing tells which of the two was the true one.
        again = [s.resample_from_infostate(seat, random.Random(1).random) for s in (state, other)]
        assert again[0].history() == again[1].history()
        assert str(again[0]) == str(again[1])


def test_a_resampled_state_keeps_nothing_of_the_true_deal():
    game = load_game()
    one, other = (replayed(game, [*range(7), *hand]) for hand in ([7, 8, 9, 10], [20, 30, 40, 50]))
    samples = [state.resample_from_infostate(0, random.Random(0).random) for state in (one, other)]
    assert samples[0].serialize() == samples[1].serialize()
    assert samples[0].view(1).hand not in (one.view(1).hand, other.view(1).hand)


def lookalikes(state, seat):
    """Every history with this information state, found by trying all actions."""
    wanted, found = state.information_state_string(seat), []
    todo = [state.get_game().new_initial_state()]
    while todo:
        node = todo.pop()
        string = node.information_state_string(seat)
        if string == wanted:
            found.append(tuple(node.history()))
        elif wanted.startswith(string):
            todo += map(node.child, node.legal_actions())
    return found


def by_name(game, names):
    state = game.new_initial_state()
    for name in names.split(", "):
        state.apply_action(state.string_to_action(name))
    return state


@pytest.mark.parametrize(
    ("players", "rules", "names", "count"),
    [
        pytest.param(
            2,
            tiny(colours=3, display_size=0, row_length=3),
            "card 0, card 1, grow hand, draw, card 2, grow hand, draw, card 3, grow hand, draw, "
            "card 4, pick 3, play to A, skip shift, draw, card 5",
            4,  # the 3 was one of the first two cards, and 1 and 5 came in either order
            id="a card is drawn before it is played",
        ),
        pytest.param(
            3,
            tiny(colours=3, display_size=0),
            "card 0, card 1, card 2, pick 0, play to A, discard A, draw, card 3, "
            "pick 1, play to A, discard A, draw, card 4, grow hand, draw, card 5, "
            "grow hand, draw, card 0, grow hand, draw, card 1",
            6,  # 2, 4 and 5 in any order; but the 1 can only have come from the new pile
            id="a reshuffled card was not in a hand",
        ),
        pytest.param(
            4,
            tiny(display_size=0, blockers=[BLOCKER] * 3),
            "card 0, card X0, card 1, card X2, grow hand, draw, card 2, grow hand, draw, card X1, "
            "grow hand, draw, card 3, pass, pick 0, play to A, discard A, draw, card 0",
            72,  # of 1, 3 and three blockers, the last player holds a blocker
            id="who passes holds no number",
        ),
    ],
)
def test_resampling_is_uniform_over_all_histories_that_look_the_same(players, rules, names, count):
    state = by_name(load_game(players, rules=rules), names)
    assert len(check_uniform(state, 0, each=15)) == count


def check_uniform(state, seat, each):
    expected, rng = lookalikes(state, seat), random.Random(0)
    draws = range(max(each * len(expected), 300))
    counts = Counter(
        tuple(state.resample_from_infostate(seat, rng.random).history()) for _ in draws
    )
    assert set(counts) == set(expected)
    mean, freedom = len(draws) / len(expected), len(expected) - 1
    chi_squared = sum((count - mean) ** 2 / mean for count in counts.values())
    assert chi_squared <= freedom + 2 * math.sqrt(9 * freedom) + 18  # exceeded once in e**9 times
    return expected


@pytest.mark.long
@pytest.mark.parametrize("seed", range(60))
def test_resampling_is_uniform_in_random_games(seed):
    players = 3 + seed % 2
    rules = tiny(display_size=int(seed % 3 == 0), blockers=[BLOCKER] * 3, row_length=3)
    *_, end = nodes(load_game(players, rules=rules, max_turns=4 + seed % 7), seed, None)
    check_uniform(end, seed % players, each=20)
