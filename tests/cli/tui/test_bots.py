"""Bots by any of their names, and the user's own."""

import sys

import pytest
from support import contestants
from support.pseudo_terminal import real_terminal
from support.terminal import app, in_a_loop, playing

import threex8 as tx
from threex8 import bots, records
from threex8._cli.tui import seats

MODULE = """
import sys, time, threex8 as tx

def Grower(view, rng):
    print("noise")
    return tx.GrowHand() if isinstance(view.phase, tx.Choosing) else tx.Draw()

class Notes:
    seat = None
    def __call__(self, view, rng):
        assert self.seat in (None, view.seat)
        self.seat = view.seat
        return Grower(view, rng)

raises = lambda view, rng: 1 / 0
exits = lambda view, rng: sys.exit(0)
cheats = lambda view, rng: tx.Pass()
forgets = lambda view, rng: None
hangs = lambda view, rng: time.sleep(1000)
"""


@pytest.fixture(autouse=True)
def _own_bots(tmp_path, monkeypatch):
    (tmp_path / "ownbots.py").write_text(MODULE)
    monkeypatch.syspath_prepend(tmp_path)
    yield
    sys.modules.pop("ownbots", None)


@in_a_loop
async def test_the_arenas_names_are_saved_as_levels_and_a_budget_is_kept(tmp_path):
    async with playing(
        app(tmp_path / "g", "--seats", "person,Random,heuristic,search:3")
    ) as player:
        assert all(name in player.screen for name in ("Easy bot", "Medium bot", "Hard bot 3"))
        await player.press("n")
        assert "Bot: hard 3" in player.screen
    kinds = seats.kinds_of(records.load(tmp_path / "g"))
    assert kinds == ("person", "easy", "medium", "hard:3")
    assert seats.new_bot(kinds[3], {}) == bots.SearchBot(samples=3)


@in_a_loop
async def test_each_seat_gets_its_own_copy_of_the_users_bot():
    async with playing(app("--seats", "ownbots:Notes,ownbots:Notes,person", "--pace", 0)) as player:
        await player.sees("You are to move")
        assert player.actions == (tx.GrowHand(), tx.Draw()) * 2
        assert "ownbots:Notes (2) grows" in player.screen


def test_stateless_means_what_it_does_in_the_arena():
    method = contestants.HeavyAndStateless().play
    assert seats.new_bot("own:bot", {"own:bot": method}) is method
    vague = contestants.Heavy()
    vague.stateless = "no"
    assert seats.new_bot("own:bot", {"own:bot": vague}) is not vague


@pytest.mark.parametrize("argv", [[], ["--bot", "support.contestants:chatters"]])
@in_a_loop
async def test_a_save_imports_nothing_that_the_command_line_does_not_name(saves, argv):
    game = seats.deal(["ownbots:Grower", "person"], seed=7)
    saves.mkdir()
    records.dump(game, saves / "g.3x8")
    async with playing(app(*argv, "--pace", 0)) as player:
        assert "--bot ownbots:Grower" in " ".join(player.screen.split())
        await player.press("v", "plus", "n", "enter")
        assert player.app.session.kinds == ("person", "person")
    assert "ownbots" not in sys.modules
    async with playing(app(saves / "g.3x8", "--bot", "ownbots:Grower", "--pace", 0)) as player:
        await player.sees("You are to move")
    assert records.load(saves / "g.3x8") == game.play(tx.GrowHand()).play(tx.Draw())


@pytest.mark.parametrize("tag", ["window", "team:red", "hard:x y", "easy:3", "hard:" + "9" * 30])
def test_a_seat_tag_that_means_something_else_is_a_person(tag):
    assert seats.kinds_of(seats.deal([tag, "HARD"])) == ("person", "hard")


@in_a_loop
async def test_a_loaded_bot_can_be_chosen_in_the_form():
    async with playing(app("--bot", "ownbots:Grower")) as player:
        await player.press("up", "enter", "up", "enter", "tab", "enter")
        assert player.app.session.kinds == ("person", "easy", "ownbots:Grower")


@pytest.mark.parametrize(
    ("bot", "reason"),
    [("raises", "ZeroDivisionError"), ("cheats", "You may pass only"), ("forgets", "not NoneType")],
)
@in_a_loop
async def test_a_bot_that_fails_stops_the_game_and_not_the_program(bot, reason):
    async with playing(app("--seats", f"ownbots:{bot},person", "--pace", 0)) as player:
        await player.sees(f"ownbots:{bot} failed")
        assert reason in " ".join(player.screen.split())
        await player.press("n")
        assert "Who plays?" in player.screen


@pytest.mark.parametrize(
    ("bot", "words", "status"), [("exits", b"failed", 1), ("hangs", b"thinking", 0)]
)
def test_quitting_after_a_bot_exits_or_while_it_hangs(tmp_path, bot, words, status):
    setup = f"import sys; sys.path.append({str(tmp_path)!r})"
    with real_terminal("--seats", f"ownbots:{bot},person", setup=setup) as terminal:
        terminal.answer(words, b"q")
        assert terminal.status() == status
    assert (b"ownbots.py" in terminal.shown) == bool(status)  # the traceback
