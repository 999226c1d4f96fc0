"""Files of several games are read and written one game at a time."""

import io
import itertools
import tracemalloc

import pytest

import threex8 as tx
from threex8 import records
from threex8._util import decoding

EITHER = tx.Game | tx.Transcript
PLAYED = tx.Game(tx.new_game(2, seed=7), [tx.GrowHand(), tx.Draw()], names=["Jürgen", "Bo"])
GAMES = [
    PLAYED,
    tx.Game(tx.new_game(3, seed=1)),
    tx.Game(tx.new_game(4, seed=2), comments={0: '[Format "3x8 1"]'}),
    PLAYED.with_tags({"Format": "{", "Note": '[Format "3x8 1"] #'}).end(reason="capped"),
    PLAYED.transcript(1),
    PLAYED.with_comment("last"),
]
TEXTS = [records.dumps(game) for game in GAMES]


def read(content, **options):
    file = io.StringIO(content) if isinstance(content, str) else io.BytesIO(content)
    return records.load_all(file, EITHER, **options)


def test_paths_and_open_files(tmp_path):
    path = tmp_path / "games.3x8"
    records.dump_all(iter(GAMES[:2]), path)
    with path.open("ab") as file:
        records.dump_all(GAMES[2:4], file)
    with path.open("a", encoding="utf-8") as file:
        records.dump_all(GAMES[4:], file)
    assert list(records.load_all(str(path), EITHER)) == GAMES
    records.dump_all(records.load_all(path, EITHER, skip=4), path)
    assert list(records.load_all(path, EITHER)) == GAMES[4:]
    records.dump_all([], path)
    assert list(records.load_all(path)) == []


@pytest.mark.parametrize(
    "form",
    [
        "{text}",
        "{stripped}",
        "\ufeff{text}",
        "\nRound two\n---\n\n{text}",
        "\n## A game\n\n```\n{text}```\n\nWell played.\n",
        "\nAda wrote:\n{quoted}",
    ],
)
def test_however_games_are_joined(form):
    quoted = ["".join(f"> {line}\n" for line in text.splitlines()) for text in TEXTS]
    pairs = zip(TEXTS, quoted, strict=True)
    parts = [form.format(text=text, stripped=text.strip(), quoted=q) for text, q in pairs]
    assert list(read("".join(parts))) == GAMES


def test_what_stands_above_a_header_belongs_to_its_game():
    first, second = read(f'{TEXTS[0]}# end\n\n# start\n[Round "2"]\n{TEXTS[0]}')
    assert (first.comments, first.tags) == ({2: "end"}, {})
    assert (second.comments, second.tags) == ({0: "start"}, {"Round": "2"})


@pytest.mark.parametrize("size", [1, 7, 100])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32-be", "cp1252", None])
def test_where_a_block_ends_makes_no_difference(monkeypatch, size, encoding):
    monkeypatch.setattr(decoding, "_BLOCK", size * 5)
    text = "".join(TEXTS) + f"{{\n{TEXTS[1]}}}\n" + TEXTS[1]
    expected = [*GAMES[:-1], PLAYED.with_comment(f"last\n\n{TEXTS[1]}"), GAMES[1]]
    text = text.replace("\n", "\r\n")
    assert list(read(text.encode(encoding) if encoding else text)) == expected


def test_an_error_has_its_line_in_the_file_and_costs_one_game(tmp_path):
    path = tmp_path / "games.3x8"
    text = TEXTS[0] + TEXTS[0].replace("draw", "take 200") + TEXTS[0] + "{open\n" + TEXTS[1]
    path.write_text(text, encoding="utf-8")
    games = records.load_all(path)
    assert next(games) == PLAYED
    with pytest.raises(records.RecordError, match=r"games\.3x8: line 14: player 1 cannot") as error:
        next(games)
    assert (error.value.line, error.value.violation.cards) == (14, (200,))
    with pytest.raises(records.RecordError, match="line 22: "):
        next(games)
    assert list(games) == list(records.load_all(path, skip=3)) == [GAMES[1]]


def test_a_failure_leaves_the_old_file(tmp_path):
    path = tmp_path / "games.3x8"
    records.dump_all(GAMES, path)
    for games in ([PLAYED, PLAYED.state], PLAYED, "text"):
        with pytest.raises(tx.WrongTypeError):
            records.dump_all(games, path)
    assert list(records.load_all(path, EITHER)) == GAMES
    assert list(tmp_path.iterdir()) == [path]


def test_wrong_arguments():
    for call in (lambda: records.load_all(3), lambda: records.dump_all([], None)):
        with pytest.raises(tx.WrongTypeError, match="a path or an open file"):
            call()
    with pytest.raises(tx.InvalidValueError, match="skip must be"):
        read("", skip=-1)


def test_an_endless_file_is_refused():
    class Endless:
        def read(self, size):
            return b"x" * size

    with pytest.raises(records.RecordError, match="size limit of 4,000,000"):
        next(records.load_all(Endless()))


@pytest.mark.slow
def test_memory_is_flat_in_a_file_far_past_one_games_limit(tmp_path):
    game, path = PLAYED.with_comment("x" * 50_000), tmp_path / "games.3x8"
    records.loads(records.dumps(game))  # imports and patterns are not counted
    tracemalloc.start()
    try:
        records.dump_all(itertools.repeat(game, 400), path)
        assert sum(each == game for each in records.load_all(path)) == 400
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 4_000_000 < 20_000_000 < path.stat().st_size
