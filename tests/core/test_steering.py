"""The steered play that drives the property tests reaches what random play would not."""

import contextlib
import random

import pytest
from hypothesis import Phase, find, settings
from hypothesis.errors import NoSuchExample
from support.play import steered_game

import threex8 as tx
from threex8 import strategies

RARE = {
    "a win",
    "a reshuffle",
    "lapsed draws",
    "a pass",
    "a blocker lifted by a play",
    "a blocker lifted by a shift",
    "a blocked row discarded",
    "two rows completed at once",
    "a win that goes from 2 to 4 completed rows",
}


def completed(state, seat):
    return sum(row.completed for row in state.players[seat].rows)


def rare_things(before, action):
    after, events = tx.step(before, action)
    kinds = [type(event) for event in events]
    rows = completed(before, before.current), completed(after, before.current)
    happened = {
        "a win": after.is_over,
        "a reshuffle": after.shuffles > before.shuffles,
        "lapsed draws": tx.DrawsLapsed in kinds,
        "a pass": isinstance(action, tx.Pass),
        "a blocker lifted by a play": kinds[:2] == [tx.CardsPlayed, tx.BlockerLifted],
        "a blocker lifted by a shift": kinds[:2] == [tx.CardsShifted, tx.BlockerLifted],
        "a blocked row discarded": kinds[0] is tx.RowDiscarded and events[0].blocker is not None,
        "two rows completed at once": rows[1] - rows[0] == 2,
        "a win that goes from 2 to 4 completed rows": after.is_over and rows == (2, 4),
    }
    return {name for name, did in happened.items() if did}


def test_generated_games_reach_every_rare_thing():
    missing = set(RARE)

    def was_the_last_one(game):
        for state, action in zip(game.states, game.actions, strict=False):
            missing.difference_update(rare_things(state, action))
        return not missing

    search = settings(max_examples=5000, phases=[Phase.generate], database=None)
    with contextlib.suppress(NoSuchExample):
        find(strategies.games(), was_the_last_one, settings=search, random=random.Random(1))
    assert missing == set()


@pytest.mark.parametrize("players", [2, 3, 4])
def test_steered_standard_games_end(players):
    assert all(steered_game(seed, players).state.is_over for seed in range(5))
