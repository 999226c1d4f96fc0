"""The steered play that drives the property tests reaches what random play would not."""

import pytest
from support.play import steered_game
from support.reaching import never_seen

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
    def seen_in(game):
        return set().union(*map(rare_things, game.states, game.actions))

    assert never_seen(RARE, strategies.games(), seen_in) == set()


@pytest.mark.parametrize("players", [2, 3, 4])
def test_steered_standard_games_end(players):
    assert all(steered_game(seed, players).state.is_over for seed in range(5))
