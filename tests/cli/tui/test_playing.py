"""The game as a player meets it, at 80x24 unless a test says otherwise."""

import asyncio
import threading

import pytest
from support.positions import X0, X5, done, position
from support.terminal import in_a_loop, playing, seated

import threex8 as tx
from threex8 import analysis, records
from threex8._cli.tui import seats
from threex8._cli.tui.setup import GameOptions
from threex8._cli.tui.tiles import Button, InHand, InRow, OnDisplay, Pile, Slot

START = position(
    hand=[4, 42, 44, X5],
    rows=[[10, 22], [60], [30]],
    their_hand=[77, 88],
    their_rows=[[], [12, 57]],
    display=[33, 34, 35],
    top=[99, 98, 97, 96],
)
TURN = (tx.Play([42, 44], 0), tx.Shift(2, 2), tx.Take(34), tx.Draw())


@pytest.fixture
def thinker(monkeypatch):
    """Every bot thinks until this is set, and then takes the last legal action but a discard."""
    ready = threading.Event()

    def bot(view, rng):
        ready.wait(120)
        return [each for each in tx.legal_actions(view) if not isinstance(each, tx.DiscardRow)][-1]

    for level in seats.BOTS:
        monkeypatch.setitem(seats.BOTS, level, bot)
    yield ready
    ready.set()


@in_a_loop
async def test_a_turn_with_the_mouse():
    async with playing(seated(START, "person", "easy")) as player:
        await player.click(InHand(42), InHand(44))
        assert ["▸" + row in player.screen for row in "ABCD"] == [True, False, True, True]
        await player.click(Slot(0, 0), InRow(42), Slot(0, 2), OnDisplay(34), Pile())
        assert player.actions[:4] == TURN
        await player.sees("2. Easy bot")


@in_a_loop
async def test_a_turn_with_arrows_and_enter_alone():
    async with playing(seated(START, "person", "easy")) as player:
        await player.press("right", "enter", "right", "enter", "up", "up", "up", "enter")
        await player.press("up", "up", "up", "right", "right", "enter", "down", "enter")
        await player.press("right", "right", "enter", "enter")
        assert player.actions[:4] == TURN


@in_a_loop
async def test_a_turn_with_digits_and_letters():
    async with playing(seated(START, "person", "easy")) as player:
        await player.press("4", "2", "space", "4", "4", "space", "A")
        await player.press("4", "2", "space", "c", "3", "4", "enter", "p")
        assert player.actions[:4] == TURN


@in_a_loop
async def test_a_refusal_says_why_in_either_language_and_keeps_the_choice():
    async with playing(seated(START, "person", "easy")) as player:
        await player.click(InHand(42), Slot(0, 1))
        assert "✗ 42 cannot follow 60: a row must ascend" in player.screen
        await player.press("l", "b")
        assert "✗ Die 42 passt nicht hinter die 60" in player.screen
        assert "Nachziehstapel" in player.screen
        assert player.actions == ()
        await player.press("d")
        assert player.actions == (tx.Play([42], 3),)


@in_a_loop
async def test_blocking_and_undoing():
    async with playing(seated(START, "person", "easy")) as player:
        await player.click(InHand(X5))
        assert "X5 on 50-59 forbids 50-69; on 60-69 forbids 60-79" in player.screen
        await player.press("b")
        assert "⊘ 50-69" in player.screen
        await player.press("u")
        assert (player.actions, "⊘" in player.screen) == ((), False)
        await player.press("x", "b", "plus")
        await player.click(Button("undo"))
        assert "would be cheating" in player.screen
        assert player.actions == (tx.DiscardRow(1), tx.GrowHand())


@in_a_loop
async def test_a_double_click_takes_one_card():
    async with playing(seated(position(phase=tx.Drawing(3), display=[33, 34, 35]))) as player:
        await player.press("v")
        await player.click(OnDisplay(33), times=2)
        assert player.actions == (tx.Take(33),)


@in_a_loop
async def test_people_who_share_a_screen_never_see_each_others_hand():
    def visible():
        return {card for card in ("X5", "99", "77", "88") if card in player.screen}

    async with playing(seated(START, "person", "person", names=["Ada", "Bo"])) as player:
        assert visible() == set()
        await player.press("v", "enter", "d", "s")
        await player.pilot.hover(offset=player.place_of(InHand(X5)))
        await player.sees("X5 on 50-59")
        await player.press("enter", "enter", "enter", "t", "u", "7", "a")  # some too many
        assert "Hand the screen to Bo" in player.screen
        assert visible() == set()
        await player.press("v")
        assert visible() == {"77", "88"}
        assert "Ada plays 4 to row D and draws a card" in player.screen
        await player.press("plus", "p")
        await player.click(Button("show"))
        assert visible() == {"X5", "99"}
        assert "Ada plays 4 to row D and draws 99" in player.screen


@in_a_loop
async def test_the_screen_answers_while_a_bot_thinks(thinker):
    async with playing(seated(START, "easy", "person")) as player:
        await player.sees("Easy bot is thinking")
        await player.press("plus")
        assert "✗ It is not your turn" in player.screen
        await player.press("question_mark")
        assert "complete 3 rows of 8 ascending cards" in player.screen
        await player.press("escape")
        assert player.actions == ()
        thinker.set()
        await player.sees("1. Easy bot grows their hand and takes 97")
        assert "X5" not in player.screen


@in_a_loop
async def test_a_tip_tells_its_gain_and_enter_follows_the_whole_plan():
    ours, theirs = [done(1), done(2), range(10, 17)], [done(3), done(4), range(20, 27)]
    state = position(hand=[80], rows=ours, their_rows=theirs, their_hand=[90, 91])
    best, *others = analysis.advise(tx.view(state, 0))
    async with playing(seated(state, "person", "easy")) as player:
        await player.press("t")
        await player.sees("Tip:")
        words = " ".join(player.screen.split())
        assert f"{best.text} That gains {100 * others[0].loss:.1f} points" in words
        assert player.actions == ()
        await player.press(*["enter"] * len(best.actions))
        assert player.actions == best.actions
        assert (len(best.actions), player.app.session.game.state.winner) == (2, 0)


@in_a_loop
async def test_a_late_tip_is_dropped(monkeypatch):
    ready, advise = threading.Event(), analysis.advise
    monkeypatch.setattr(analysis, "advise", lambda *a, **k: ready.wait(120) and advise(*a, **k))
    async with playing(seated(START, "person", "easy")) as player:
        await player.press("t", "enter", "d")
        ready.set()
        await player.app.workers.wait_for_complete()
        await player.press()
        assert "Tip:" not in player.screen


@in_a_loop
async def test_a_new_game_while_a_bot_thinks_leaves_the_old_one_alone(thinker):
    async with playing(seated(START, "easy", "person")) as player:
        old = player.app.session
        await player.press("n", "escape")
        assert player.app.session is old
        await player.press("n", "enter")
        thinker.set()
        await player.until(lambda: player.app.session.game.state.turn == 1)
        assert old.game.actions == ()


@in_a_loop
async def test_a_name_from_a_record_cannot_steer_or_flood_the_screen():
    names = ["\x1b[2J[/b]\nAda", "Bo" * 100_000]
    async with playing(seated(START, "person", "easy", names=names)) as player:
        for keys in (["enter", "d"], ["n"]):
            await player.press(*keys)
            assert "[2J[/b] Ada" in player.screen
            assert "\x1b" not in player.screen
            assert "Bo" * 13 not in player.screen


@in_a_loop
async def test_cancelling_and_passing():
    async with playing(seated(START, "person", "easy")) as player:
        await player.press("x", "escape", "a", "enter", "escape", "d")
        assert "✗ A play needs at least one card" in player.screen
        assert player.actions == ()
    async with playing(seated(position(draw_pile=[], display=[]))) as player:
        await player.press("v")
        assert "You can do nothing but pass" in player.screen
        await player.press("p")
        assert player.actions == (tx.Pass(),)


@in_a_loop
async def test_the_log_scrolls_back_and_returns_for_news():
    session = seated(START)
    for action in [tx.GrowHand(), tx.Draw()] * 9:
        session.play(action)
    async with playing(session) as player:
        await player.sees("9. Player 1 grows")
        await player.press("v", "pageup", "pageup")
        await player.sees("1. Player 1 grows")
        await player.press("plus")
        await player.sees("10. Player 2 grows")


@pytest.mark.parametrize(
    ("opponent", "winner", "story"),
    [
        ("hard", "You win", "You play 80 to row C, complete row C and win"),
        ("person", "[b]Ada wins", "[b]Ada plays 80 to row C, completes row C and wins"),
    ],
)
@in_a_loop
async def test_the_winning_move(opponent, winner, story):
    state = position(hand=[80], rows=[done(1), done(2), range(10, 17)])
    async with playing(seated(state, "person", opponent, names=["[b]Ada", ""])) as player:
        await player.press("v", "enter", "c", "enter", "u", "plus")
        assert f"★ {winner}! ★" in player.screen
        assert f"1. {story}" in player.screen
        assert "✗ The game is over" in player.screen


@in_a_loop
async def test_a_whole_game_from_the_first_screen_by_following_hints(saves):
    async with playing(GameOptions(rules=tx.Rules(row_length=4, rows_to_win=1), seed=1)) as player:
        await player.press("enter")
        session = player.app.session
        while True:
            await player.until(lambda: not session.bot_is_to_move)
            if session.game.state.is_over:
                break
            await player.press("t")
            await player.sees("Tip:")
            await player.press("enter")
        await player.sees("! ★")
    assert [records.load(path) for path in saves.iterdir()] == [session.game]


@in_a_loop
async def test_seats_and_names_are_chosen_with_the_keyboard():
    async with playing(GameOptions()) as player:
        await player.press("up", "up", "enter", "up", "enter", "tab", *"Lara")
        await player.press("shift+tab", "shift+tab", "shift+tab", "shift+tab", *"Quinn", "tab")
        await player.press("l")
        assert "Wer spielt mit?" in player.screen
        await player.press("enter")
        assert player.app.session.kinds == ("person", "easy", "hard")
        assert player.app.session.game.names == ("Quinn", "", "Lara")


@pytest.mark.parametrize("with_mouse", [True, False])
@in_a_loop
async def test_each_button_of_the_form(with_mouse):
    async def push(button, words):
        if with_mouse:
            await player.pilot.click(button)
        else:
            player.app.screen.query_one(button).focus()
            await player.press("enter")
        await player.sees(words)

    async with asyncio.timeout(120), playing(GameOptions()) as player:
        await push("#language", "Wer spielt mit?")
        await push("#rules", "In deinem Zug")
        await player.pilot.click()
        await push("#start", "Du bist am Zug")
        await player.press("n")
        await push("#leave", "Du bist am Zug")
        await player.click(Button("language"))
        await player.sees("You are to move")


@in_a_loop
async def test_the_chosen_line_of_a_list_shows_without_colour(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with playing(GameOptions()) as player:
        await player.press("up", "enter", "up")
        parts = [part for line in player.app.screen._compositor.render_strips() for part in line]
        marked = [part.text for part in parts if part.style and part.style.underline]
        assert "".join(marked).strip() == "Bot: hard"


@in_a_loop
async def test_too_many_players_for_the_rules_are_told_so():
    async with playing(GameOptions(["person"] * 4, rules=tx.Rules(hand_size=40))) as player:
        await player.press("enter")
        assert "too few cards" in player.screen
        assert player.app.session is None


@pytest.mark.parametrize("language", ["en", "de"])
@in_a_loop
async def test_four_players_and_a_hand_of_40_cards_fit_80_by_24(language):
    hand = [*range(71, 110), X0]
    state = position(hand=hand, rows=[tx.Row(range(51, 58), X5)], players=4, display=[1, 2, 3])
    async with playing(
        seated(state, "person", "easy", "easy", "hard"), language=language
    ) as player:
        await player.press("right")
        screen = player.screen
        assert all(str(card) in screen for card in hand[:-1])
        assert screen.count("╰") + screen.count("╚") == 4
        assert screen.splitlines()[-1].rstrip().endswith(("Quit", "Beenden"))
        await player.press("question_mark")
        assert {"en": "quit at any time.", "de": "jederzeit aufhören."}[language] in player.screen


@in_a_loop
async def test_a_small_terminal_scrolls_to_the_cursor_and_a_large_one_has_large_cards():
    async with playing(seated(START, "person", "easy"), size=(44, 16)) as player:
        await player.sees("[ 4]")
        await player.click(InHand(42))
        await player.press("up", "up", "up")
        await player.sees("[A]")
        await player.pilot.resize_terminal(130, 45)
        await player.sees("▐ 10 ▌▐ 22 ▌")


@in_a_loop
async def test_a_failed_save_is_shown_and_made_up_for(tmp_path):
    path = tmp_path / "gone" / "game.3x8"
    async with playing(seated(START, "person", "easy", path=path)) as player:
        await player.press("enter", "d")
        assert "NOT SAVED" in player.screen
        assert str(path) in player.app.exit_message()
        path.parent.mkdir()
        await player.press("s")
        assert "NOT SAVED" not in player.screen
        assert records.load(path).actions == (tx.Play([4], 3), tx.SkipShift())
