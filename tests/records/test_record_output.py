"""What is written reads back the same, whatever the file holds and however it was opened."""

import html
import io
import os
import subprocess
import sys
from pathlib import Path

import pytest
from support.record_results import kinds, results

import threex8 as tx
from threex8 import records

GAME = tx.Game(tx.new_game(2, seed=7), [tx.GrowHand(), tx.Draw()], names=["Łucja", "Bo"])
TEXT = records.dumps(GAME)
WIDE_ENCODINGS = ["utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"]
SAMPLES = Path(__file__).parent.parent / "samples"
COPY_TO_STANDARD_OUTPUT = """
import sys
from threex8 import records
records.dump_all(records.load_all(sys.argv[1]), sys.stdout)
"""


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "game.3x8"
    records.dump(GAME, path)
    return path


def run_and_append(arguments, path):
    """As ``python ARGUMENTS >> PATH`` does in a shell whose encoding is Windows-1252."""
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    descriptor = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT)
    try:
        subprocess.run([sys.executable, *arguments], stdout=descriptor, env=environment, check=True)
    finally:
        os.close(descriptor)


def test_standard_output_adds_utf8_to_a_torn_file(saved, tmp_path):
    path = tmp_path / "games.3x8"
    path.write_bytes(f"{TEXT}\n{TEXT}2. P2: gr # torn".encode())
    run_and_append(["-c", COPY_TO_STANDARD_OUTPUT, saved], path)
    assert kinds(results(path.read_bytes())) == [GAME, "error", GAME]


def test_an_annotated_record_is_added_in_a_line_of_its_own(saved, tmp_path):
    path = tmp_path / "games.3x8"
    path.write_bytes(f"{TEXT}# no line break follows".encode())
    run_and_append(["-m", "threex8", "replay", saved, "--review", "--annotate", "-"], path)
    assert [game.actions for game in records.load_all(path)] == [GAME.actions, GAME.actions]


@pytest.mark.parametrize("options", ["--review --annotate -", "--html -", "--svg -"])
def test_a_redirected_document_is_utf8(saved, tmp_path, options):
    path = tmp_path / "out"
    run_and_append(["-m", "threex8", "replay", saved, *options.split()], path)
    assert "Łucja" in html.unescape(path.read_text(encoding="utf-8"))


@pytest.mark.parametrize("encoding", WIDE_ENCODINGS)
@pytest.mark.parametrize(("mode", "added"), [("ab", None), ("a", "utf-8")])
def test_adding_another_encoding_is_refused(saved, encoding, mode, added):
    saved.write_bytes(TEXT.encode(encoding))
    with (
        saved.open(mode, encoding=added) as file,
        pytest.raises(tx.InvalidValueError, match="adding UTF-8 would damage it"),
    ):
        records.dump_all([GAME], file)
    assert saved.read_bytes() == TEXT.encode(encoding)


def test_adding_utf16_to_utf8_is_refused(saved):
    with (
        saved.open("a", encoding="utf-16") as file,
        pytest.raises(tx.InvalidValueError, match="the file is in UTF-8"),
    ):
        records.dump_all([GAME], file)


def test_a_file_in_memory_is_checked_too():
    file = io.BytesIO(TEXT.encode("utf-16"))
    file.seek(0, io.SEEK_END)
    with pytest.raises(tx.InvalidValueError, match="the file is in UTF-16"):
        records.dump_all([GAME], file)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", *WIDE_ENCODINGS])
def test_adding_in_the_files_own_encoding_works(saved, encoding):
    saved.write_bytes(TEXT.encode(encoding))
    with saved.open("a", encoding=encoding) as file:
        records.dump_all([GAME], file)
    assert list(records.load_all(saved)) == [GAME, GAME]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "tag", ['["First" "2"]', '["Winer" "2"]', '["Rule" "row_length=5"]', '["Seed" "mine"]']
)
def test_a_tag_keeps_the_quotes_that_it_needs(tag):
    text = TEXT.replace("\n\n", f"\n{tag}\n\n")
    assert records.dumps(records.loads(text)) == text


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", *WIDE_ENCODINGS])
def test_several_games_in_each_encoding_and_with_each_line_end(encoding, line_end):
    text = (SAMPLES / "several-v2.3x8").read_text(encoding="utf-8")
    expected = results(text)
    assert "error" not in kinds(expected)
    assert results(text.replace("\n", line_end).encode(encoding)) == expected
