"""Every example in the README, the manual and the docstrings runs as a reader would paste it."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest
from support.console import examples, first_fault

import threex8 as tx

ROOT = Path(__file__).parent.parent
PACKAGE = Path(tx.__file__).parent


def texts():
    """Each page and each docstring that has an example, by where it stands."""
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]:
        if "_build" not in page.parts:
            yield page.relative_to(ROOT).as_posix(), page.read_text("utf-8")
    for module in sorted(PACKAGE.rglob("*.py")):
        if ">>>" in (source := module.read_text("utf-8")):
            for node in ast.walk(ast.parse(source)):
                match node:
                    case ast.Expr(ast.Constant(str(docstring))):
                        yield f"{module.relative_to(PACKAGE).as_posix()}:{node.lineno}", docstring


TEXTS = {place: text for place, text in texts() if re.search(r"(?m)^ *>>> ", text)}


@pytest.fixture(autouse=True)
def _in_an_empty_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("place", TEXTS)
def test_examples_run_in_a_fresh_console(place):
    if fault := first_fault(TEXTS[place]):
        pytest.fail(f"{place}, {fault}", pytrace=False)


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (">>> for n in 1, 2:\n...     print(n)\n...\n1\n2", None),
        (">>> 1 / 0\nTraceback (most recent call last):\nZeroDivisionError: ...", None),
        (">>> for n in 1, 2:\n...     print(n)\n1\n2", "waits for more"),
        (">>> def f():\n...     x = 1\n...\n...     return x\n...", "IndentationError"),
        (">>> tx.STANDARD\nRules()", "NameError"),
        (">>> 1 + 1\n3", "but got\n2"),
        (">>> 1\nTraceback (most recent call last):\nValueError: ...", "no error"),
    ],
)
def test_the_console_finds_what_a_reader_would(text, fault):
    found = first_fault(text)
    assert found is None if fault is None else fault in found


def test_the_tutorials_blocks_in_a_file_print_what_it_shows():
    blocks = [example for example, _ in examples(TEXTS["docs/tutorial.md"])]
    Path("tutorial.py").write_text("".join(example.source for example in blocks), "utf-8")
    run = subprocess.run(
        [sys.executable, "tutorial.py"], capture_output=True, text=True, check=True
    )
    assert run.stdout == "".join(example.want for example in blocks).replace("<BLANKLINE>", "")


@pytest.mark.parametrize("guide", [place for place in TEXTS if place.startswith("docs/guides/")])
def test_a_guides_blocks_in_a_file_run_to_the_end(guide):
    blocks = [example.source for example, _ in examples(TEXTS[guide])]
    Path("guide.py").write_text("".join(blocks), "utf-8")
    run = subprocess.run([sys.executable, "guide.py"], capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stderr
