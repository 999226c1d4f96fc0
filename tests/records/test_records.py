"""A game survives its record, however people save the file."""

import itertools
from pathlib import Path

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.positions import position

import threex8 as tx
from threex8 import records, strategies

SAMPLES = Path(__file__).parent.parent / "samples"
TEXT = (SAMPLES / "game-v1.3x8").read_text(encoding="utf-8")
GAME = records.loads(TEXT)
HEADER = '[Format "3x8 1"]\n[Players "2"]\n[Seed "7"]\n'
GROW, DRAW = tx.GrowHand(), tx.Draw()

TRICKY = [
    *'"\\{}[]#,;\n\r\t\0\x1a\x1b\x85\u00a0\u2028\u202e\ufeff\ud83d\ude00“”„ß😀 ',
    "\\n",
    "u00",
]
TEXTS = st.lists(st.sampled_from(TRICKY) | st.text(max_size=3), max_size=5).map("".join)
TAG_NAMES = TEXTS | st.sampled_from(["Seed", "seed", "FORMAT", "Player9", "Date", "date", "ſeed"])


@given(strategies.games(max_actions=150), st.data())
def test_any_game_comes_back_from_its_deal_or_from_any_position(game, data):
    assert records.loads(records.dumps(game)) == game
    done = data.draw(st.integers(0, len(game.actions)))
    rest = tx.Game(game.states[done], game.actions[done:])
    text = records.dumps(rest)
    assert records.loads(text) == records.loads(text.upper()) == records.loads(text.lower()) == rest


@given(
    st.lists(TEXTS, min_size=2, max_size=2),
    st.dictionaries(TAG_NAMES, TEXTS, max_size=4),
    st.dictionaries(st.integers(0, 3), TEXTS),
)
def test_any_names_tags_and_comments_come_back(names, tags, comments):
    game = tx.Game(GAME.start, [GROW, DRAW, GROW], names=names, tags=tags, comments=comments)
    text = records.dumps(game)
    again = records.loads(text.encode())
    assert again == game
    assert list(again.tags) == list(tags)
    assert len(text.splitlines()) == 8 + len(tags) + (0 in game.comments)


def test_the_header_says_no_more_than_the_start_needs():
    def names(state):
        game = tx.Game(state)
        assert records.loads(records.dumps(game)) == game
        return {line[1:].split()[0] for line in records.dumps(game).splitlines()}

    always, dealt = {"Format", "Players", "Seed"}, tx.new_game(2, seed=7)
    assert names(dealt) == always
    assert names(tx.new_game(2, deck=range(120))) == always | {"Deck"}
    assert names(tx.new_game(2, rules=tx.Rules(blockers=()))) == always | {"Rules"}
    assert names(attrs.evolve(dealt, ply=1)) == always | {"Position"}
    assert names(GAME.state) == always | {"Position", "Winner"}
    undealable = position(players=4, rules=tx.Rules(hand_size=50))
    assert names(undealable) == always | {"Position", "Rules"}


def test_a_turn_of_only_a_pass_has_its_line():
    game = tx.Game(position(display=(), draw_pile=()), [tx.Pass()])
    assert records.dumps(game).endswith("\n1. P1: pass\n")
    assert records.loads(records.dumps(game)) == game


@pytest.mark.parametrize(
    "encoding",
    ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "windows-1252"],
)
@pytest.mark.parametrize("line_break", ["\n", "\r\n", "\r", "\r\r\n", " \t\n\n\u00a0"])
def test_files_as_editors_save_them(tmp_path, encoding, line_break):
    path = tmp_path / "Partie ß.3x8"
    path.write_bytes(TEXT.replace("\n", line_break).encode(encoding))
    game = records.load(path)
    assert game == GAME
    assert game.names == ("Ada", "Jürgen")


@pytest.mark.parametrize("blank", ["\t", "\u00a0", "\u202f", "   ", "\u200b "])
@pytest.mark.parametrize("name", ["game", "deck", "position"])
def test_any_blank_and_any_case(name, blank):
    text = (SAMPLES / f"{name}-v1.3x8").read_text(encoding="utf-8")
    game, again = records.loads(text), records.loads(text.swapcase().replace(" ", blank))
    assert (again.start, again.actions) == (game.start, game.actions)


def test_a_record_as_somebody_would_type_it():
    game = records.loads(
        '\ufeff# Sunday\n[format 3x8 1] [Player1 „Ada "Ace" L.“] [player2 Bo] [seed 7]\n'
        f'[Deck "{", ".join(map(str, range(120)))}"]\n'
        '[Path "C:\\Games\\Uno"]\n'
        "Play 5, 3, a; skip,\n"
        "    draw, take 1  # why not\n"
        "{two\r\nlines} 2. grow {a} {b} draw,\n"
        "p1: discard a"
    )
    assert game.start == tx.new_game(2, seed=7, deck=range(120))
    assert game.names == ('Ada "Ace" L.', "Bo")
    assert game.tags == {"Path": "C:\\Games\\Uno"}
    played = (tx.Play([3, 5], 0), tx.SkipShift(), DRAW, tx.Take(1), GROW, DRAW, tx.DiscardRow(0))
    assert game.actions == played
    assert game.comments == {0: "Sunday", 4: "why not\ntwo\nlines", 5: "a\nb"}
    assert records.loads(records.dumps(game)) == game


def test_a_player_may_be_left_unnamed():
    assert records.loads(HEADER + '[Player2 "Bo"]').names == ("", "Bo")


def test_one_standard_blocker_may_be_replaced():
    rules = records.loads(HEADER + '[Rules "X9 = 9 forbids 9, 10 / 10 forbids 10"]').start.rules
    last = tx.Blocker(tx.Half(9, [9, 10]), tx.Half(10, [10]))
    assert rules == tx.Rules(blockers=[*tx.STANDARD.blockers[:9], last])


def test_dump_writes_utf8_with_plain_line_breaks(tmp_path):
    records.dump(GAME, tmp_path / "game.3x8")
    assert (tmp_path / "game.3x8").read_bytes() == TEXT.encode()


def test_a_game_that_could_not_be_loaded_is_not_saved(tmp_path):
    path = tmp_path / "game.3x8"
    records.dump(GAME, path)
    late = tx.Game(attrs.evolve(GAME.start, ply=10**40))
    for game in (GAME.with_comment("x" * 4_000_000), late):
        with pytest.raises(tx.InvalidValueError, match="could not be loaded again"):
            records.dump(game, path)
    assert records.load(path) == GAME


@pytest.mark.slow
def test_a_game_of_100_000_actions():
    game = tx.Game(tx.new_game(2, seed=7), names=["Ada", "Bo"])
    # Growing and taking is legal until the cards run out; playing and discarding gives them back.
    for number in itertools.count():
        if game.state.ply >= 100_000:
            break
        hand = game.state.players[game.state.current].hand
        if hand[0] < 110 and len(hand) > 4:
            game = game.play(tx.Play(hand[:1], 0)).play(tx.DiscardRow(0))
        else:
            game = game.play(GROW)
        game = game.play(DRAW).with_comment(str(number))
    assert records.loads(records.dumps(game)) == game
