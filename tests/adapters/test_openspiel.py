"""The OpenSpiel game: its contract, and that it is the core's game."""

import copy
import pickle
import random
import subprocess
import sys

import attrs
import numpy as np
import pyspiel
import pytest
from open_spiel.python import observation, rl_environment
from open_spiel.python.algorithms import evaluate_bots, generate_playthrough, ismcts, mcts
from support.spiel import nodes

import threex8 as tx
from threex8._core.transitions import apply_with_chance
from threex8._game.generators import random_rules
from threex8.adapters.openspiel import Game, as_bot, load_game
from threex8.bots import HeuristicBot, RandomBot

SHORT = tx.Rules(cards_per_colour=2, row_length=3, rows_to_win=2)


def dealt(game):
    """The first decision, from a sorted deck."""
    state = game.new_initial_state()
    while state.is_chance_node():
        state.apply_action(state.legal_actions()[0])
    return state


def do(state, *names):
    """Apply actions by name. Chance gives the lowest card."""
    for name in names:
        state.apply_action(state.string_to_action(name))
        while state.is_chance_node():
            state.apply_action(state.legal_actions()[0])
    return state


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize(
    "options",
    [{"max_turns": 40}, {"cards_per_colour": 2, "row_length": 2, "row_reward": 0.5}],
    ids=["standard", "short"],
)
@pytest.mark.slow
def test_openspiels_own_test_passes(players, options):
    game = pyspiel.load_game("threex8", {"players": players, **options})
    pyspiel.random_sim_test(game, num_sims=2, serialize=True, verbose=False)


@pytest.mark.long
@pytest.mark.parametrize("players", [2, 3, 4])
def test_openspiels_own_test_passes_on_whole_games(players):
    game = pyspiel.load_game("threex8", {"players": players})
    pyspiel.random_sim_test(game, num_sims=3, serialize=True, verbose=False)


@pytest.mark.parametrize("seed", range(40))
def test_a_game_is_the_cores_with_the_piles_in_the_order_that_chance_chose(seed):
    rules = random_rules(random.Random(seed)) if seed else tx.STANDARD
    players = 2 + seed % 3
    game = load_game(players, rules=rules, max_turns=30 if seed else 120)
    path = list(nodes(game, seed))
    history = path[-1].full_history()
    cards = [step.action for step in history if step.player < 0]
    assert len(history) - len(cards) <= game.max_game_length()
    assert len(cards) <= game.max_chance_nodes_in_history()

    def pile(of, *_):
        top = cards[: len(of)]
        del cards[: len(of)]
        assert set(top) <= set(of)
        return (*top, *[card for card in of if card not in top])

    state, pending = tx.new_game(players, seed=0, rules=rules, deck=pile(rules.cards)), []
    for node, step in zip(path, history, strict=False):
        if step.player < 0:
            outcomes, odds = zip(*node.chance_outcomes(), strict=True)
            assert list(outcomes) == sorted(set(outcomes))
            assert set(odds) == {1 / len(outcomes)}
            continue
        view = tx.view(state, state.current)
        assert (step.player, node.view(step.player)) == (state.current, view)
        assert node.legal_actions_mask() == game.encoding.mask(view, pending).tolist()
        assert node.observation_tensor() == game.encoding.observe(view, pending).tolist()
        pending.append(step.action)
        if action := game.encoding.decode(view, pending):
            state, pending = apply_with_chance(state, action, pile), []
    assert path[-1].view(None) == tx.view(state, None)
    winner = state.winner
    losses = 0 if winner is None else -1 / (players - 1)
    assert path[-1].returns() == [1 if seat == winner else losses for seat in range(players)]


def test_chance_offers_the_discard_pile_once_the_draw_pile_is_empty():
    rules = tx.Rules(colours=3, cards_per_colour=2, blockers=(), row_length=2, hand_size=1)
    state = dealt(load_game(rules=rules))
    state.apply_action(state.string_to_action("grow hand"))
    assert state.chance_outcomes() == [(5, 1)]
    state.apply_action(5)
    assert state.chance_outcomes() == [(0, 1 / 3), (1, 1 / 3), (2, 1 / 3)]


def test_the_longest_turn_is_as_long_as_max_game_length_allows():
    rules = tx.Rules(colours=9, cards_per_colour=3, blockers=(), row_slots=3, hand_size=6)
    state = dealt(load_game(rules=rules))  # the first player holds 3 to 8
    for card, row in zip((3, 4, 5), "ABC", strict=True):
        do(state, f"pick {card}", f"play to {row}", "skip shift", "draw", "grow hand", "draw")
    turn = ["discard A", "pick 6", "pick 7", "pick 8", "play to A", "discard B", "shift 1 to B"]
    turn += ["discard A", "discard B", "discard C", "draw", "draw", "draw"]
    assert do(state, *turn).current_player() == 1
    assert load_game(rules=rules, max_turns=7).max_game_length() == 7 * len(turn)


def test_two_rows_at_once_reach_max_utility():
    rules = tx.Rules(row_length=2, rows_to_win=1)
    game = load_game(rules=rules, row_reward=0.25)
    state = do(dealt(game), "pick 3", "pick 4", "pick 5", "pick 6", "play to A", "shift 2 to B")
    assert state.returns() == state.rewards() == [game.max_utility(), game.min_utility()]
    assert state.returns() == [1.5, -1]


def test_a_rows_reward_comes_once_after_the_chance_nodes():
    game = load_game(rules=tx.Rules(row_length=2, display_size=0), row_reward=0.25)
    state = do(dealt(game), "pick 0", "pick 1", "play to A", "skip shift")
    assert state.rewards() == [0.25, 0]
    assert (do(state, "draw").rewards(), state.returns()) == ([0, 0], [0.25, 0])
    assert game.get_type().reward_model == pyspiel.GameType.RewardModel.REWARDS
    assert load_game().get_type().utility == pyspiel.GameType.Utility.ZERO_SUM


def test_the_cap_ends_the_game_with_no_winner():
    state = do(dealt(load_game(max_turns=1)), "grow hand", "draw")
    assert (state.is_terminal(), state.returns(), state.legal_actions()) == (True, [0, 0], [])
    with pytest.raises(tx.InvalidValueError, match="the game has ended"):
        state.apply_action(318)


@pytest.mark.parametrize(
    ("history", "action", "message"),
    [
        ([5], 5, "outcome 5 is illegal: it is not in the draw pile"),
        ([], 120, "not in the draw pile"),
        (range(11), 7, r"action 7 \(pick 7\) is illegal now; legal: 3 \(pick 3\)"),
        (range(11), 324, "must be from 0 to 323"),
        (range(11), -2, "must be from 0 to 323"),
        ([*range(11), 318], 0, "not in the draw pile"),
    ],
)
def test_apply_action_refuses_an_illegal_action_and_changes_nothing(history, action, message):
    state = load_game().new_initial_state()
    for number in history:
        state.apply_action(number)
    before = state.serialize()
    with pytest.raises(tx.InvalidValueError, match=message):
        state.apply_action(action)
    assert state.serialize() == before


def deserialised(state):
    text = pyspiel.serialize_game_and_state(state.get_game(), state)
    return pyspiel.deserialize_game_and_state(text)[1]


@pytest.mark.parametrize(
    "duplicate",
    [
        pyspiel.State.clone,
        copy.copy,
        copy.deepcopy,
        deserialised,
        lambda state: pickle.loads(pickle.dumps(state)),
    ],
)
def test_a_copy_goes_on_identically_and_by_itself(duplicate):
    path = list(nodes(load_game(3, rules=SHORT, row_reward=0.1), seed=1))
    end = path[-1]
    for state in path[:-1:9]:
        before, twin = str(state), duplicate(state)
        for number in end.history()[len(state.history()) :]:
            twin.apply_action(number)
        assert (str(twin), twin.history(), twin.returns()) == (
            str(end),
            end.history(),
            end.returns(),
        )
        assert twin.information_state_string(1) == end.information_state_string(1)
        assert str(state) == before


def test_a_clone_copies_no_cards():
    state = dealt(load_game())
    assert state.clone()._node is state._node


def test_a_pickled_state_plays_on_in_a_new_process_which_exits_cleanly():
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer).child(3).legal_actions())"
    state = pickle.dumps(dealt(load_game(3)))
    done = subprocess.run(
        [sys.executable, "-c", code], input=state, capture_output=True, check=True
    )
    assert done.stdout.strip() == b"[4, 5, 6, 120, 121, 122, 123]"


@pytest.mark.parametrize("seed", range(10))
def test_any_rules_survive_the_games_string(seed):
    rules = random_rules(random.Random(seed))
    game = load_game(3, rules=rules, max_turns=9, row_reward=0.1)
    for again in (pyspiel.load_game(str(game)), pickle.loads(pickle.dumps(game))):
        assert (again.encoding.rules, again.get_parameters()) == (rules, game.get_parameters())


def test_the_parameters_and_their_defaults():
    numbers = attrs.asdict(tx.STANDARD, filter=attrs.filters.exclude("blockers"))
    others = {"players": 2, "max_turns": 500, "row_reward": 0.0, "blockers": "standard"}
    assert pyspiel.load_game("threex8").get_parameters() == numbers | others
    blockers = pyspiel.load_game("threex8(blockers=5:5+6/6:6+7)").encoding.rules.blockers
    assert blockers == (tx.STANDARD.blocker(115),)


def test_an_observer_names_the_sections_of_the_tensor():
    game = load_game()
    state, observer = dealt(game), observation.make_observation(game)
    observer.set_from(state, 1)
    assert np.flatnonzero(observer.dict["hand"]).tolist() == [7, 8, 9, 10]
    assert observer.tensor.tolist() == state.observation_tensor(1)
    observer.set_from(game.new_initial_state(), 1)
    assert not observer.tensor.any()
    assert game.make_observer({}) is not None
    recalling = observation.make_observation(game, observation.INFO_STATE_OBS_TYPE)
    recalling.set_from(state, 1)
    assert (recalling.tensor, recalling.dict) == (None, {})
    assert game.action_to_string(0, 115) == "pick X5"


def test_the_reinforcement_learning_environment_runs():
    game, rng = rl_environment.Environment(load_game(max_turns=6)), random.Random(0)
    game.seed(0)
    step = game.reset()
    while not step.last():
        step = game.step([rng.choice(step.observations["legal_actions"][step.current_player()])])
    assert game.get_state.view(None).turn == 6


def test_ismcts_plays_a_game_against_a_built_in_bot():
    game, rng = load_game(rules=SHORT, max_turns=16), np.random.RandomState(0)
    evaluator = mcts.RandomRolloutEvaluator(1, rng)
    searcher = ismcts.ISMCTSBot(game, evaluator, 2, max_simulations=5, random_state=rng)
    state, bots = dealt(game), [searcher, as_bot(RandomBot(), seed=0)]
    while not state.is_terminal():
        if state.is_chance_node():
            state.apply_action(rng.choice(state.legal_actions()))
        else:
            state.apply_action(bots[state.current_player()].step(state))
    assert state.view(None).is_over or state.view(None).turn == 16


def test_openspiels_match_loops_take_built_in_bots():
    game, bots = load_game(rules=SHORT), [as_bot(HeuristicBot(), seed=n) for n in range(2)]
    in_python = evaluate_bots.evaluate_bots(
        game.new_initial_state(), bots, np.random.RandomState(0)
    )
    in_cpp = pyspiel.evaluate_bots(game.new_initial_state(), bots, 0)
    assert sorted(in_python) == sorted(in_cpp) == [-1, 1]


def test_a_seated_bot_is_asked_once_for_each_action_and_it_is_played():
    asked = []

    def bot(view, rng):
        asked.append((view, HeuristicBot()(view, rng)))
        return asked[-1][1]

    game = load_game(3, rules=SHORT)
    *_, end = nodes(game, 2, bot)
    numbers = [number for view, action in asked for number in game.encoding.encode(view, action)]
    assert numbers == [step.action for step in end.full_history() if step.player >= 0]
    assert len(numbers) > len(asked)


def observer(recall=False, **kind):
    return load_game().make_py_observer(pyspiel.IIGObservationType(perfect_recall=recall, **kind))


START, FIRST = load_game().new_initial_state(), dealt(load_game())
KINDS = pyspiel.PrivateInfoType


@pytest.mark.parametrize(
    ("private", "recall", "lines"),
    [
        (KINDS.NONE, False, ["private to nobody"]),
        (KINDS.SINGLE_PLAYER, False, ["private to P1", "P1 hand: 3 4 5 6", "P1 pick 3"]),
        (
            KINDS.SINGLE_PLAYER,
            True,
            ["private to P1", *[f"P1 gets {n}" for n in "3456"], "P1 pick 3"],
        ),
        (
            KINDS.ALL_PLAYERS,
            False,
            ["private to P1 or P2", "P1 hand: 3 4 5 6", "P2 hand: 7 8 9 10", "P1 pick 3"],
        ),
    ],
)
def test_an_observer_without_public_information(private, recall, lines):
    seen = observer(recall, public_info=False, private_info=private)
    assert seen.string_from(FIRST.child(3), 0).splitlines() == lines
    assert seen.string_from(START, 0) == lines[0]
    assert seen.tensor is None


def test_an_observer_of_all_players_sees_every_hand():
    text = observer(private_info=KINDS.ALL_PLAYERS).string_from(FIRST.child(3), 1)
    assert text == f"seen by P1 or P2\n{FIRST.child(3)}"
    assert "?" not in observer(True, private_info=KINDS.ALL_PLAYERS).string_from(FIRST, 0)


def test_a_playthrough():
    text = generate_playthrough.playthrough("threex8(max_turns=2)", None, seed=0)
    assert 'PrivateObservationString(1) = "private to P2\\nP2 hand: ' in text
    assert 'PublicObservationString() = "seen by all' in text
    assert "IsTerminal() = True" in text


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: pyspiel.load_game("threex8(players=5)"), ValueError, "players must be from 2"),
        (lambda: pyspiel.load_game("threex8(max_turns=0)"), ValueError, "max_turns must be from"),
        (lambda: pyspiel.load_game("threex8(colours=3)"), ValueError, "names colour 3"),
        (lambda: pyspiel.load_game("threex8(blockers=a:b)"), ValueError, "'standard', 'none' or"),
        (lambda: Game({"player": 2}), ValueError, "'player' is none of the parameters"),
        (lambda: load_game(rules=None), TypeError, "rules must be Rules"),
        (lambda: START.view(0), ValueError, "before the cards are dealt"),
        (lambda: FIRST.chance_outcomes(), ValueError, "not a chance node"),
        (lambda: FIRST.action_to_string(0, 324), ValueError, "from 0 to 323"),
        (lambda: FIRST.resample_from_infostate(2, random.random), ValueError, "from 0 to 1"),
        (lambda: FIRST.resample_from_infostate(0, random.Random()), TypeError, "a function"),
        (lambda: load_game().make_py_observer(None, {"a": 1}), ValueError, "no parameters"),
        (lambda: as_bot(RandomBot), TypeError, r"such as HeuristicBot\(\)"),
        (lambda: as_bot(RandomBot()).step(None), TypeError, "state must be a state"),
        (lambda: as_bot(RandomBot()).step(START), ValueError, "no player is to move"),
        (lambda: as_bot(lambda *_: tx.Draw()).step(FIRST), tx.IllegalActionError, "You draw only"),
        (
            lambda: as_bot(lambda *_: tx.GrowHand()).step(FIRST.child(3)),
            ValueError,
            "cannot finish",
        ),
    ],
)
def test_a_mistake_gets_a_clear_error(call, error, message):
    with pytest.raises(error, match=message) as caught:
        call()
    assert isinstance(caught.value, tx.Threex8Error)
