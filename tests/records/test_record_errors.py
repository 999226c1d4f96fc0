"""A record that cannot be read names its line and the reason."""

import pickle
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import threex8 as tx
from threex8 import codec, records

SAMPLES = Path(__file__).parent.parent / "samples"
GAME, DECK, POSITION, ENDED, TRANSCRIPT, JOINED = (
    (SAMPLES / f"{name}.3x8").read_text(encoding="utf-8")
    for name in ("game-v1", "deck-v1", "position-v1", "ended-v2", "transcript-v2", "joined-v2")
)
EITHER = tx.Game | tx.Transcript
FORMAT = '[Format "3x8 1"]\n'
HEADER = FORMAT + '[Players "2"]\n[Seed "7"]\n'
NEWER = HEADER.replace("3x8 1", "3x8 2")
SEEN = NEWER.replace('[Seed "7"]', '[Seat "1"]\n[Hand "5 17 18 60"]\n[Display "2 44 91"]')


def refusal(text):
    with pytest.raises(records.RecordError) as caught:
        records.loads(text, EITHER)
    assert isinstance(caught.value, tx.FormatError)
    return caught.value


def test_an_illegal_action_comes_with_its_violation(tmp_path):
    path = tmp_path / "bad.3x8"
    path.write_bytes((HEADER + "\n1. grow, draw\n2. PLAY 300 a\n").replace("\n", "\r\n").encode())
    with pytest.raises(records.RecordError) as caught:
        records.load(path)
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
        reason = 'player 2 cannot "play 300 A". You do not hold 300 (rule P1)'
        assert str(error) == f"{path}: line 6: {reason}"
        assert (error.line, error.violation) == (6, tx.Violation(tx.Reason.NOT_IN_HAND, (300,)))


@pytest.mark.parametrize(
    ("text", "line", "expected"),
    [
        ("", 1, 'header, with [Format "3x8 1"]'),
        ("\n1. P1: grow, draw\n" + HEADER, 2, "expected a 3x8 record's header"),
        ('My game\n[Rules "row_length=5]\n' + HEADER, 2, "a header line looks like"),
        ('Rules "row_length=5"]\n' + HEADER, 1, "expected a 3x8 record's header"),
        ('[Format "3x8 9"]\n[Seed] {{ new things', 1, "version 9 is newer than this threex8"),
        ('[Format "chess"]', 1, 'expected [Format "3x8 1"], found "chess"'),
        (FORMAT + '[Seed "7"]\n1. grow', 3, "the header has no players"),
        (FORMAT + '[Players "2"]\n', 2, "the header has no seed"),
        (HEADER.replace('"2"', '"5"'), 2, "Players: their number must be from 2 to 4, not 5"),
        (HEADER.replace("7", "-7"), 3, "Seed: expected a number"),
        (HEADER.replace("7", "1,234"), 3, "Seed: expected a number"),
        (HEADER.replace("7", "3.4E+38"), 3, "Seed: expected a number"),
        (HEADER.replace("7", str(2**128)), 3, "Seed: it must be below 2**128"),
        (HEADER + '[SEED "8"]', 4, '"Seed" appears twice'),
        (HEADER + '[Date "1"]\n["Date" "2"]', 5, 'the tag "Date" appears twice'),
        (HEADER + '[Player3 "Cy"]', 2, "there are 2, but Player3 has a name"),
        (HEADER + '[Player0 "Cy"]', 4, "the players are Player1, Player2"),
        (HEADER + '[Player5 "Cy"]', 4, "a player's number from 1 to 4"),
        (HEADER + '[Player1 "Ada "Ace" L."]', 4, 'with \\" for a quote inside'),
        (HEADER + '[Rules "row_lenght=5"]', 4, '(did you mean "row_length"?)'),
        (HEADER + '[Rules "row_length 5"]', 4, "expected name=value"),
        (HEADER + '[Rules "row_length=five"]', 4, "Rules, row_length: expected a number"),
        (HEADER + '[Rules "row_length=1"]', 4, "row_length must be from 2 to 40"),
        (HEADER + '[Rules "colours=11"]\n[Rules "Colours=12"]', 5, 'sets "Colours" twice'),
        (HEADER + '[Rules "blockers=1"]', 4, "blockers is 1, but X0 is missing"),
        (HEADER + '[Rules "blockers=99999999999"]', 4, "must be from 0 to 40"),
        (HEADER + '[Rules "X0=1 forbids 2"]', 4, "Rules, X0: expected two halves"),
        (HEADER.replace("2", "4") + '[Rules "hand_size=50"]', 4, "dealing to 4 players takes"),
        (HEADER + '[Deck "1 2 3"]', 4, "deck must hold every card once"),
        (HEADER + '[Deck "1"]\n[Position ""]', 4, "not both"),
        (POSITION.replace("removed=X1 X5", "removed=X1"), 4, "broken invariant 'conservation'"),
        (POSITION.replace("row2B", "row3B"), 6, 'Position has no setting "row3B"'),
        (POSITION.replace("turn=42", "turn=0"), 4, "turns count from 1"),
        (POSITION.replace("shifting B 3", "shifting"), 4, "Position, phase: expected"),
        (HEADER + "1. grow, drwa", 4, 'cannot read "drwa"'),
        (HEADER + "1. grow, draw\n\nRegards", 6, 'cannot read "Regards"'),
        (HEADER + "1. Ada: grow", 4, 'no player is named "Ada": write P1, or add [Player1 "Ada"]'),
        (HEADER + "[Player2 Bo]\n1. Bo: grow", 5, 'not that of "Bo"'),
        (HEADER + "1. grow, draw 6", 4, '"draw 6" does not fit the deal, by which it is "draw 5"'),
        (HEADER + "1. grow (1 2 3)", 4, "does not fit the deal"),
        (HEADER + '1. grow\n[Winner "1"]', 5, "a header line follows the turns"),
        (HEADER + '[Rules "row_length=5 6, hand_size=3"]', 4, "row_length: expected a number"),
        (NEWER + '[First "3"]', 4, "First: the player must be from 1 to 2, not 3"),
        (NEWER + '[First "2"]\n[Position ""]', 4, "not both"),
        (NEWER + '[Hand "1 2 3 4"]', 4, "only a transcript has this line"),
        (NEWER + '[Outcome ""]', 4, "reason must be one line"),
        (NEWER + '[Outcome "rows"]', 4, "only for a win by the rules"),
        (NEWER + '[Outcome "resigned"]\n[Winner "3"]', 5, "must be from 1 to 2"),
        (NEWER + '[OutcomePlayer "1"]', 4, "it needs an ending outside the rules"),
        (GAME.replace('3x8 1"]', '3x8 2"][Outcome timeout]'), 1, "by the actions player 2 wins"),
        (ENDED[: ENDED.index("\n3.")], 8, "the record has 4. Either the record is cut short"),
        (SEEN + '[Seed "7"]', 6, "a record with a Seat is a transcript"),
        (SEEN.replace("3x8 2", "3x8 1"), 5, 'A transcript has [Format "3x8 2"]'),
        (SEEN.replace('[Hand "5 17 18 60"]', ""), 5, 'lacks [Hand "..."], with the 4 cards'),
        (SEEN.replace("44 91", "44"), 5, "Display: expected 3 cards, found 2"),
        (SEEN.replace("44 91", "44 17"), 4, "17"),
        (SEEN.replace('Seat "1', 'Seat "3'), 3, "Seat: the player must be from 1 to 2"),
        (SEEN + "1. play 5 A, skip, draw", 6, "the card that you drew is missing"),
        (SEEN + "1. play 5 A, skip, draw 44", 6, "44"),
        (SEEN + "1. play 5 A, skip, take 44", 6, 'write "take 44 (CARD)"'),
        (SEEN + "1. play 5 A, draw 6\n2. play 7 A, draw 8", 7, "a card that you do not see"),
        (HEADER + "{\n\n}\n1. grow, draw, draw", 7, 'turn 1 is over before "draw"'),
        (HEADER + "1. grow, draw, grow", 4, "the next turn needs its own line"),
        (HEADER + "1. grow\n2. grow", 5, "turn 1 is not over: player 1 must draw"),
        (HEADER + "1. grow, draw\n3. grow", 5, 'expected turn 2, not "3"'),
        (HEADER + "1. P2: grow", 4, 'it is P1\'s turn, not "P2"'),
        (HEADER + "1. grow {open, draw\n2. grow {closed}", 4, "comments do not nest"),
        (HEADER + "1. grow }", 4, "there is no comment to end"),
        (HEADER + "1. grow\n" + HEADER, 5, "a record holds one game"),
        (GAME + "65. grow", 75, "the game is over: player 2 won"),
        (GAME[: GAME.index("\n60.")], 5, "by the actions nobody wins. Either the record is cut"),
        (GAME.replace('Winner "2', 'Winner "1'), 5, "by the actions player 2 wins"),
    ],
    ids=lambda part: repr(part)[-40:],
)
def test_a_fault_names_its_line(text, line, expected):
    error = refusal(text)
    assert str(error).startswith(f"line {line}: ")
    assert expected in str(error)
    assert (error.line, error.violation) == (line, None)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (codec.dumps(tx.new_game(2, seed=7)), "this is JSON"),
        (b"PK\x03\x04\x81\x8d", "this is not text"),
        (GAME.encode("utf-16")[:-1], "it is damaged"),
    ],
    ids=["json", "zip", "cut"],
)
def test_other_files(content, expected):
    assert expected in str(refusal(content))
    assert refusal(content).line is None


@pytest.mark.parametrize(
    ("unit", "count", "expected"),
    [
        (" ", 4_000_000, "size limit of 4,000,000 characters"),
        ("draw,", 400_000, "limit of 400,000 entries"),
        ("{", 3_000_000, "comments do not nest"),
        ("[", 3_000_000, "a header line looks like"),
    ],
)
@pytest.mark.parametrize("header", [HEADER, SEEN], ids=["game", "transcript"])
def test_limits_are_checked_before_any_action_is_played(monkeypatch, header, unit, count, expected):
    for kind in (tx.Game, tx.Transcript):
        monkeypatch.setattr(kind, "play", lambda *_, **__: pytest.fail("an action was played"))
    assert expected in str(refusal(header + "1. grow {}" + unit * count))


def test_the_limits_are_exact():
    assert records.loads(HEADER.ljust(4_000_000).encode("utf-16")).actions == ()
    assert records.loads(HEADER + "#\n" * 399_997).actions == ()
    assert "entries" in str(refusal(HEADER + "#\n" * 399_998))
    assert "set-up is past the limit of 50,000" in str(refusal(HEADER + '[Rules ""]' * 5000))


def test_wrong_types():
    for call in (records.loads, records.dumps, records.load):
        with pytest.raises(tx.WrongTypeError):
            call(3)
    for kind in (tx.State, "Game", None, tx.Game | None):
        with pytest.raises(tx.WrongTypeError, match="kind must be"):
            records.loads(HEADER, kind)


def test_the_other_kind_is_refused_by_name():
    with pytest.raises(records.RecordError, match=r"load it as tx\.Transcript"):
        records.loads(SEEN)
    with pytest.raises(records.RecordError, match=r"call its transcript\(seat\)"):
        records.loads(HEADER, tx.Transcript)


def read_or_refuse(content):
    try:
        game = records.loads(content, EITHER)
    except records.RecordError as error:
        message = str(error)
    else:
        message = ""
        if isinstance(game, tx.Game):
            tx.validate(game.state)
        assert records.loads(records.dumps(game), EITHER) == game
    assert message.isprintable()
    assert len(message) < 700


SHORT = [GAME[: GAME.index("\n9.")].replace('[Winner "2"]', ""), DECK, POSITION]
SHORT += [ENDED, TRANSCRIPT[: TRANSCRIPT.index("\n9.")].replace('[Winner "2"]', ""), JOINED]
PIECES = [re.findall(r"\w+|\W", text) for text in SHORT]
NOISE = (
    st.sampled_from(sorted({piece for pieces in PIECES for piece in pieces} | {*">`~#"}))
    | st.text()
)
MORE = settings(max_examples=settings().max_examples * 12)


@MORE
@pytest.mark.filterwarnings("ignore:line")
@given(
    st.sampled_from(PIECES),
    st.lists(st.tuples(st.integers(0, 700), st.integers(0, 3), NOISE), min_size=1, max_size=3),
)
def test_fuzzed_words_give_a_game_or_the_librarys_error(pieces, edits):
    for place, cut, noise in edits:
        place %= len(pieces)
        pieces = [*pieces[:place], noise, *pieces[place + cut :]]
    read_or_refuse("".join(pieces))


@MORE
@given(st.sampled_from(SHORT), st.sampled_from(["utf-8", "utf-16"]), st.integers(0), st.binary())
def test_fuzzed_bytes_give_a_game_or_the_librarys_error(text, encoding, place, noise):
    data = text.encode(encoding)
    place %= len(data)
    for content in (data[:place] + noise + data[place:], data[:place], noise):
        read_or_refuse(content)
