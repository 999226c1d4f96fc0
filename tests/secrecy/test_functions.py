"""Each public function that takes a seat gives that seat the same for twin games."""

import importlib
import inspect
import pickle
import pkgutil
import random

import attrs
import numpy as np
import pydantic
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from support.play import steered_game
from support.twins import examples, twin_start, twins

import threex8 as tx
from threex8 import analysis, codec, messages, notation, records, render, strategies

# These are given nothing that the seat has not seen, or make nothing for it.
EXEMPT = {
    "View": "it holds what its caller passes",
    "new_view": "it is given only what the seat sees",
    "player_name": "it is given only names",
    "Failure": "it reports a bot's fault to whoever runs the match",
    "VectorEnvironment": "it deals its own games, and shows them by `Batch.observe`",
}
ARRAYS = {"Environment", "Batch.observe", "Batch.observe_final"}  # they have tests of their own


def functions_with_a_seat():
    modules = [each.name for each in pkgutil.walk_packages(tx.__path__, "threex8.")]
    for name in ["threex8", *(name for name in modules if "._" not in name)]:
        module = importlib.import_module(name)
        for value in (getattr(module, each) for each in module.__all__):
            is_class = inspect.isclass(value)
            members = dict(inspect.getmembers(value, inspect.isfunction)) if is_class else {}
            candidates = {each for key, each in members.items() if not key.startswith("_")}
            if inspect.isfunction(value) or "__init__" in members:
                candidates.add(value)
            yield from (each for each in candidates if "seat" in inspect.signature(each).parameters)


@pytest.fixture(scope="module")
def functions():
    found = {function.__qualname__: function for function in functions_with_a_seat()}
    assert set(found) > {*EXEMPT, *ARRAYS, "narrate", "html", "Game.play_as"}
    return {name: each for name, each in found.items() if name not in {*EXEMPT, *ARRAYS}}


def typed(action, rules):
    try:
        return notation.dumps(action, rules=rules)
    except tx.InvalidValueError:  # no game allows it, so it has no notation
        return "play 0 A, draw"


def calls(function, game, seat, action):
    """Arguments by their names. A new function with other names fails here until it is added."""
    parameters = inspect.signature(function).parameters
    values = {
        **dict.fromkeys(["self", "game", "history"], game),
        "state": game.state,
        "view": tx.view(game.state, seat) if "text" in parameters else game,
        "action": action,
        "text": typed(action, game.start.rules),
        "seat": seat,
    }
    needed = [name for name, each in parameters.items() if each.default is each.empty]
    arguments = {name: values[name] for name in parameters if name in values}
    if "event" in needed:
        return [arguments | {"event": event} for event in game.events_since(0)]
    assert set(needed) <= set(arguments), function
    return [arguments]


def as_bytes(result):
    """All of a result that would reach the seat. A state or a game stays with the server."""
    match result:
        case tx.State() | tx.Game() | (tx.State(), _):
            return b"accepted"
        case tx.Transcript():
            copied = pickle.loads(pickle.dumps(result))
            return f"{records.dumps(copied)} {copied.turns} {copied!r}".encode()
    return repr(str(result) if isinstance(result, str) else result).encode()


def outcome(function, arguments):
    try:
        return as_bytes(function(**arguments))
    except tx.Threex8Error as error:
        return f"{error!r} {vars(error)}".encode()


@examples(10)
@given(twins(max_actions=40, spectator=False), st.data())
def test_a_seat_gets_the_same_from_each_function(functions, pair, data):
    # The mover's own cards are the ones that a careless refusal would tell of.
    state = pair.one.state
    tries = strategies.illegal_actions(state)
    action = data.draw(tries if state.is_over else strategies.legal_actions(state) | tries)
    for name, function in functions.items():
        one, other = (
            [outcome(function, each) for each in calls(function, game, pair.seat, action)]
            for game in pair[:2]
        )
        assert one == other, name


@examples(10)
@given(twins(max_actions=40, spectator=True))
def test_a_spectator_gets_the_same_from_each_function_that_shows_a_game(pair):
    def shown(game):
        public = game.transcript(None)
        told = [show(each) for show in (render.text, render.svg) for each in (game, public)]
        told += [messages.status(game), game._repr_mimebundle_(), game.state._repr_mimebundle_()]
        # Whoever names no seat keeps the comments of a whole game, but gets no hidden card.
        for each in public, tx.Game(game.start, game.actions):
            told += [messages.narrate(each), render.html(each)]
        return [as_bytes(each) for each in (public, tx.view(game.state, None), *told)]

    assert shown(pair.one) == shown(pair.other)


@examples(4)
@given(twins(max_actions=8, players=2))
def test_a_review_of_the_whole_game_writes_nothing_of_it_into_a_transcript(pair):
    one, other = (
        records.dumps(analysis.review(game).annotate(game.transcript(pair.seat)))
        for game in pair[:2]
    )
    assert one == other


@given(strategies.games(max_actions=40), st.data())
def test_a_step_back_that_would_not_cheat_has_told_nobody_of_the_pile(game, data):
    count = data.draw(st.integers(max(game.action_count - 4, 0), game.action_count))
    earlier = tx.Game(game.start, game.actions[:count])
    if not game.would_cheat(earlier):
        twin = attrs.evolve(earlier.state, draw_pile=earlier.state.draw_pile[::-1])
        after = tx.Game(twin, game.actions[count:]).state
        assert (after.players, after.display) == (game.state.players, game.state.display)


@examples(10)
@given(twins(max_actions=40))
def test_a_state_without_its_excluded_secrets_is_the_same(pair):
    adapter = pydantic.TypeAdapter(list[tx.State])
    secrets = {"seed": True, "draw_pile": True, "players": {"__all__": {"hand"}}}
    one, other = (adapter.dump_json([game.state], exclude={0: secrets}) for game in pair[:2])
    assert one == other
    assert codec.dumps(pair.one.start) != codec.dumps(pair.other.start)


@examples(10)
@given(twins(max_actions=40, spectator=False))
def test_a_learner_observes_the_same(pair):
    from threex8.adapters.gymnasium import Environment
    from threex8.batch import Batch

    assume(not pair.one.state.is_over)
    states = [game.state for game in pair[:2]]
    table = {"players": len(states[0].players), "rules": states[0].rules}
    batch = Batch(2, **table)
    for index, state in enumerate(states):
        batch.set_state(index, state)
    assert np.array_equal(*batch.observe(pair.seat))
    if pair.seat == states[0].current:
        environment = Environment(**table, seat=pair.seat)
        one, other = (environment.reset(options={"state": state}) for state in states)
        assert pickle.dumps(one) == pickle.dumps(other)


def test_a_learners_last_observation_is_the_same():
    from threex8.batch import Batch

    game = tx.Game(tx.new_game(2, seed=1), [tx.GrowHand(), tx.Draw()])
    batch = Batch(2, max_turns=1)
    for index, start in enumerate([game.start, twin_start(game, 1, random.Random(1))]):
        batch.set_state(index, tx.apply(start, tx.GrowHand()))
    batch.step([batch.encoding.names.index("draw")] * 2)
    assert np.array_equal(*batch.observe_final(1))
    assert not np.array_equal(*batch.observe_final(0))


def test_twins_differ_in_all_that_is_hidden():
    game = steered_game(0, 3, max_actions=30)
    other = tx.Game(twin_start(game, 0, random.Random(1)), game.actions)
    assert [tx.view(each, 0) for each in other.states] == [tx.view(each, 0) for each in game.states]
    for one, two in (game.start, other.start), (game.state, other.state):
        assert one.seed != two.seed
        assert one.draw_pile != two.draw_pile
        assert all(a.hand != b.hand for a, b in zip(one.players[1:], two.players[1:], strict=True))
