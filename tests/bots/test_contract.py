"""What holds for every built-in bot."""

import hashlib
import os
import pickle
import random
import subprocess
import sys

import pytest
from support.positions import done, position

import threex8 as tx
from threex8 import arena
from threex8._game.generators import random_rules
from threex8.bots import HeuristicBot, RandomBot, SearchBot

BOTS = [RandomBot(), HeuristicBot(), SearchBot(samples=1)]
every_bot = pytest.mark.parametrize("bot", BOTS, ids=lambda bot: type(bot).__name__)
HOUSE_RULES = [
    tx.Rules(row_length=5, rows_to_win=2),
    tx.Rules(row_length=12, rows_to_win=1),
    tx.Rules(row_slots=1, rows_to_win=1),
    tx.Rules(row_slots=2, rows_to_win=1, hand_size=0, display_size=0, block_draws=0),
    tx.Rules(colours=20, cards_per_colour=1, row_length=4, blockers=()),
    tx.Rules(rows_to_win=2, row_slots=3, hand_size=19, blockers=tx.STANDARD.blockers * 4),
    tx.Rules(hand_size=55),
]


@every_bot
@pytest.mark.parametrize("players", [2, 3, 4])
def test_games_end(bot, players):
    assert arena.play_game([bot] * players, seed=players).state.is_over


@every_bot
@pytest.mark.parametrize("rules", HOUSE_RULES, ids=range(len(HOUSE_RULES)))
def test_games_end_under_house_rules(bot, rules):
    assert arena.play_game([bot] * 2, seed=1, rules=rules).state.is_over


@every_bot
def test_every_choice_is_legal_under_tiny_rules_where_cards_run_out(bot):
    kinds = set()
    for seed in range(30):
        rules = random_rules(random.Random(seed))
        game = arena.play_game([bot] * (2 + seed % 3), seed=seed, rules=rules, max_turns=30)
        kinds.update(map(type, game.actions))
    assert {tx.Pass, tx.DiscardRow, tx.Block, tx.Shift} <= kinds


@every_bot
def test_the_largest_hand(bot):
    rules = tx.Rules(colours=20, cards_per_colour=12, row_length=40, row_slots=2, rows_to_win=2)
    hand = range(100) if isinstance(bot, RandomBot) else range(230)
    view = tx.view(position(hand=hand, rows=[[230]], rules=rules), 0)
    assert tx.why_illegal(view, bot(view, random.Random(0))) is None


@every_bot
def test_the_same_view_and_generator_give_the_same_choice_even_in_a_copy(bot):
    twin = pickle.loads(pickle.dumps(bot))
    assert twin == bot
    views = [
        tx.view(state, state.current)
        for state in arena.play_game(["random"] * 2, seed=3).states[:-1:5]
    ]
    before = random.getstate()
    choices = [bot(view, random.Random(1)) for view in views]
    assert [twin(view, random.Random(1)) for view in reversed(views)] == choices[::-1]
    assert random.getstate() == before


def test_a_game_is_the_same_on_every_platform_and_for_every_hash_seed():
    """New weights or rules of thumb change the digest, and the figures in docs/strengths.md."""
    script = (
        "from threex8 import arena, bots\n"
        "print(arena.play_game(['heuristic', bots.SearchBot(samples=2), 'random'], seed=5).actions)"
    )
    for hash_seed in "12":
        environment = {**os.environ, "PYTHONHASHSEED": hash_seed}
        output = subprocess.check_output([sys.executable, "-c", script], env=environment)
        assert hashlib.sha256(output.strip()).hexdigest()[:16] == "39dbf4bfd00a82a1"


def test_the_bots_need_no_extra():
    script = (
        "import sys, random, threex8 as tx, threex8.bots\n"
        "threex8.bots.SearchBot()(tx.view(tx.new_game(seed=1), 0), random.Random(1))\n"
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "threex8.bots._network" in loaded
    assert not {"numpy", "scipy", "rich"} & set(loaded)


@every_bot
def test_what_is_no_decision_is_refused(bot):
    state, rng = position(hand=[9], rows=[done(20), done(30), range(7)]), random.Random(0)
    over = tx.apply(tx.apply(state, tx.Play([9], 2)), tx.SkipShift())
    for view, words in [
        (tx.view(state, 1), "seat to move"),
        (tx.view(state, None), "seat to move"),
        (tx.view(over, 0), "is over"),
    ]:
        with pytest.raises(tx.InvalidValueError, match=words):
            bot(view, rng)
    with pytest.raises(tx.WrongTypeError, match="view must be View, not State"):
        bot(state, rng)
    with pytest.raises(tx.WrongTypeError, match="rng must be Random"):
        bot(tx.view(state, 0), 7)


def test_samples_is_a_count():
    with pytest.raises(tx.InvalidValueError, match="samples must be from 0"):
        SearchBot(samples=-1)
    with pytest.raises(tx.WrongTypeError):
        SearchBot(samples=0.1)


def test_random_bot_varies_its_choice():
    view = tx.view(tx.new_game(2, seed=7), 0)
    assert len({RandomBot()(view, random.Random(seed)) for seed in range(100)}) > 8
