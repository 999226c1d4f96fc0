"""Records as people type, paste and mail them give the clean game."""

import textwrap
from pathlib import Path

import pytest

import threex8 as tx
from threex8 import records

SAMPLES = Path(__file__).parent.parent / "samples"
EITHER = tx.Game | tx.Transcript
HEADER = '[Format "3x8 1"]\n[Players "2"]\n[Player1 "Ada"]\n[Player2 "Bo Berg"]\n[Seed "7"]\n'
TURNS = "1. P1: play 34 A, skip, take 39\n2. P2: grow, draw\n"
TEXT = f"{HEADER}\n{TURNS}"
GAME = records.loads(TEXT)

pytestmark = pytest.mark.filterwarnings("error")


def quote(text, mark="> "):
    return "".join(mark + line for line in text.splitlines(keepends=True))


@pytest.mark.parametrize(
    "text",
    [
        "Sunday's game\n" + TEXT,
        "1. Runde: Ada vs. Bo, game #3 {rematch\n=====\n\n[3x8] Play of the week\n\n" + TEXT,
        "Our game: " + TEXT,
        "From: Ada <ada@example.org>\nSubject: Re: draw?\n\n" + TEXT + "\n-- \nAda\n[logo]\n",
        f"```\n{TEXT}```\n",
        f"# Sunday\n\nIt went so:\n\n~~~3x8\n{TEXT}~~~\n\n## Notes\nTake care, {{Bo\n",
        f"```{TEXT.strip()}```",
        f"```text\n{HEADER}```\nand then\n```\n{TURNS}```",
        quote(TEXT),
        quote(TEXT, ">"),
        quote(TEXT, " > > "),
        quote(f"```\n{TEXT}```\n"),
        "On Sunday, Ada wrote:\n" + quote(TEXT) + "\nWell played!\nBo\n",
        quote(TEXT.partition("2. P2")[0]) + "\nMy move:\n2. P2: grow, draw\n",
        textwrap.indent(TEXT, "    "),
    ],
)
def test_what_stands_around_a_record(text):
    assert records.loads(text) == GAME


@pytest.mark.parametrize(
    "turns",
    [
        "1. P1: play 34 A, skip, take\n39\n2. P2: grow, draw",
        "1.\nP1:\nplay\n34\nA,\nskip,\ntake \n 39\n2.\nP2:\ngrow,\ndraw",
        *(TURNS.replace("\n2", f"{gap}2") for gap in (" ", ", ", "; ", "\t", ". ")),
        "1. play 34 A, skip, take 39 2. grow, draw",
        "P1: play 34 A, skip, take 39 P2: grow, draw",
        "Ada: play 34 A, skip, take 39 Bo Berg: grow, draw",
        "Ada: play 34 A, skip, take 39, bo\nberg: grow, draw",
        "1) P1: play 34 A, skip, take 39 2) P2: grow, draw",
        "Turn 1: play 34 A, skip, take 39\nturn 2: grow, draw",
        "1 P1 play 34 A, skip, take 39\n2 P2 grow, draw",
        "1. Player 1: play 34 A, skip, take 39\n2. Spieler 2 : grow, draw",
        "1. ADA: play 34 A, skip, take 39\n2. Bo: grow, draw",
        "1. play 34 A skip take 39.\n2. grow draw.",
        "1. play 34 A, take 39\n2. grow, draw",
        "1. spiele 34 A, nimm 39\n2. grow, draw",
    ],
)
def test_turns(turns):
    assert records.loads(HEADER + turns) == GAME


@pytest.mark.parametrize("name", ["A", "7", "Lovelace, Ada", "Draw", "Dr. X: 2", "Jürgen", "😀"])
def test_any_name_may_begin_a_turn(name):
    text = HEADER.replace("Ada", name).replace("Bo Berg", name)
    turns = f"{name}: play 34 A, skip, take 39\n2. {name}: grow, draw"
    assert records.loads(text + turns) == GAME.with_names([name, name])


@pytest.mark.parametrize("name", ["P2", "1. P1", "A 2. P2", "draw {a"])
def test_no_name_changes_how_a_written_record_reads(name):
    game = GAME.with_names([name, name]).with_comment("a: b")
    assert records.loads(records.dumps(game)) == game


@pytest.mark.parametrize("mark", ["", "> "])
@pytest.mark.parametrize("width", [1, 23, 72])
@pytest.mark.parametrize(
    "name", ["game-v1", "deck-v1", "position-v1", "transcript-v2", "joined-v2"]
)
def test_lines_wrapped_by_mail(name, width, mark):
    text = (SAMPLES / f"{name}.3x8").read_text(encoding="utf-8")
    game = records.loads(text, EITHER)
    wrapper = textwrap.TextWrapper(width, break_long_words=False, break_on_hyphens=False)
    for lines in (text.splitlines(), text.split("\n\n")):  # each line, or whole paragraphs
        again = records.loads(quote("\n".join(map(wrapper.fill, lines)), mark), EITHER)
        assert (again.start, again.actions, again.outcome) == (
            game.start,
            game.actions,
            game.outcome,
        )
        assert (again.names, again.tags) == (game.names, game.tags)
        assert again.comments.keys() == game.comments.keys()


@pytest.mark.parametrize(
    "line",
    [
        *("[Player1: Ada]", "[Player1:Ada]", '[Player1: "Ada"]', "[Player1 = Ada]"),
        *('[Player1="Ada"]', '[Player 1 "Ada"]', "[player 1: Ada]", "[Player1 'Ada']"),
    ],
)
def test_a_header_line(line):
    assert records.loads(TEXT.replace('[Player1 "Ada"]', line)) == GAME


@pytest.mark.parametrize(
    "settings",
    [
        "row_length=5, rows_to_win=2; X9=9 forbids 9, 10 / 10 forbids 10",
        "row length = 5, X9=9 forbids 9, 10 / 10 forbids 10,rows to win = 2,",
        "X9=9 forbids 9, 10 / 10 forbids 10 row_length=5 rows_to_win=2",
        "row_length: 5, rows_to_win: 2, X9: 9 forbids 9 10 / 10 forbids 10",
    ],
)
def test_what_parts_settings(settings):
    blockers = [*tx.STANDARD.blockers[:9], tx.Blocker(tx.Half(9, [9, 10]), tx.Half(10, [10]))]
    rules = tx.Rules(row_length=5, rows_to_win=2, blockers=blockers)
    assert records.loads(f'{HEADER}[Rules "{settings}"]').start.rules == rules


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (r"C:\Nina\Turnier", None),
        (r"C:\Users\nina\turnier\u2024", None),
        (r"\\server\new\Runde", None),
        ("D:\\Nina\\", None),
        (r"C:\\nina\\turnier", r"C:\nina\turnier"),
        (r"Plan A:\nplay \u00e4", "Plan A:\nplay ä"),
        (r"a \ b\nc", "a \\ b\nc"),
    ],
)
def test_backslashes(written, meant):
    game = records.loads(f'{HEADER}[Source "{written}"]\n{{{written} }}')
    assert (game.tags["Source"], game.comments[0]) == (meant or written, f"{meant or written} ")


@pytest.mark.parametrize("name", ["Jürgen", "JOSÉ", "Michał", "Дима", "李", "„Spaß“", "są", "😀"])
@pytest.mark.parametrize("stray", ["é", "’", "Spaß…", "„CAFÉ“"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_windows_1252_in_a_utf8_file(name, stray, encoding):
    data = TEXT.replace("Ada", name).encode(encoding) + f"# {stray}\n# ü".encode("windows-1252")
    assert records.loads(data) == GAME.with_names([name, "Bo Berg"]).with_comment(f"{stray}\nü")


@pytest.mark.parametrize(
    ("name", "value", "hint"),
    [
        ("Rule", "row_length=5", '[Rules "row_length=5"]'),
        ("Hausregeln", "hand size: 6", '[Rules "hand size: 6"]'),
        ("Row_Length", "5", '[Rules "row_length=5"]'),
        ("Postion", "turn=2; hand1=5", '[Position "turn=2; hand1=5"]'),
        ("Dek", "1 2 3 4 5 6 7 8 9", '[Deck "1 2 3'),
        ("Player_1", "Cy", '[Player1 "'),
        ("Source", "C:\nina", "looks like a path"),
    ],
)
def test_a_tag_that_looks_like_a_slip_opens_with_a_warning(name, value, hint):
    game = GAME.with_tags({name: value})
    saved = records.dumps(game)
    text = saved.replace(f'["{name}" ', f"[{name} ")
    with pytest.warns(UserWarning, match="^line 6: ") as caught:
        assert records.loads(text) == game
    [warning] = caught
    assert hint in str(warning.message)
    assert warning.filename == __file__
    assert records.loads(saved) == game


def test_ordinary_tags_get_no_warning():
    tags = {"Rule": "be kind", "Speed": "5", "Seat1": "person", "Desk": "4", "Player": "Cy"}
    assert records.loads(records.dumps(GAME.with_tags(tags))).tags == tags


def test_a_comment_may_hold_what_is_skipped_elsewhere():
    text = f"Title\n> quoted\n```\n-- \n{TEXT}"
    game = records.loads(f"{{{text}}}\n{HEADER}[Mood :-)]\n{TURNS}{{{text}}}")
    assert (game.comments, game.tags) == ({0: text, 5: text}, {"Mood": ":-)"})


def test_an_error_has_its_line_in_the_text_as_it_was_given():
    with pytest.raises(records.RecordError, match=r"^line 10: player 2 cannot"):
        records.loads("Title\n```\n" + quote(TEXT.replace("grow", "take 1")))
