"""The steered play that drives the property tests reaches what random play would not."""

import pytest
from support.play import steered_game
from support.rare import RARE, rare_things
from support.reaching import never_seen

from threex8 import strategies


def test_generated_games_reach_every_rare_thing():
    def seen_in(game):
        return set().union(*map(rare_things, game.states, game.actions))

    assert never_seen(RARE, strategies.games(), seen_in) == set()


@pytest.mark.parametrize("players", [2, 3, 4])
def test_steered_standard_games_end(players):
    assert all(steered_game(seed, players).state.is_over for seed in range(5))
