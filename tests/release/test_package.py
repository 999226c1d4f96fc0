"""The library as a user gets it: a wheel built from the sdist, outside the checkout."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
from packaging.requirements import Requirement

import threex8 as tx

ROOT = Path(__file__).parents[2]
SOURCE = ROOT / "src"


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A folder with the wheel's files."""
    folder = tmp_path_factory.mktemp("package")
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT]
    subprocess.run(build, check=True, capture_output=True)  # the sdist first, then its wheel
    [wheel] = folder.glob("*.whl")
    with zipfile.ZipFile(wheel) as files:
        files.extractall(folder / "site")
    return folder / "site"


def python(installed, *arguments):
    run = subprocess.run(
        [sys.executable, *arguments],
        cwd=installed.parent,
        env={**os.environ, "PYTHONPATH": str(installed), "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    assert run.returncode == 0, run.stdout + run.stderr
    return run.stdout


def files_in(folder):
    paths = [path for path in (folder / "threex8").rglob("*") if "__pycache__" not in path.parts]
    return {path.relative_to(folder) for path in paths if path.is_file()}


def test_the_wheel_has_every_file_and_plays_the_demo(installed):
    assert files_in(installed) == files_in(SOURCE) > {Path("threex8/py.typed")}
    origin = python(installed, "-c", "import threex8; print(threex8.__file__)")
    assert Path(origin.strip()).is_relative_to(installed)
    assert " wins in turn " in python(installed, "-m", "threex8", "demo", "--seed", "7")


def test_a_users_program_passes_strict_mypy_and_runs(installed):
    shutil.copy(Path(__file__).with_name("user_program.py"), installed.parent)
    assert python(installed, "-m", "mypy", "--strict", "user_program.py").startswith("Success")
    assert "3 of 3 completed" in python(installed, "user_program.py")


def test_the_description_for_a_package_index_is_the_readme_without_local_links(installed):
    [metadata] = installed.glob("*.dist-info/METADATA")
    description = metadata.read_text(encoding="utf-8")
    assert re.findall(r'(?:\]\(|\]: |src="|href=")(?!https?://).*', description) == []
    assert "| Tutorial, The rules" in description
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    examples = re.findall(r"(?s)```.*?```", readme)
    assert examples == re.findall(r"(?s)```.*?```", description) != []


def test_the_test_extra_keeps_its_markers(installed):
    [metadata] = installed.glob("*.dist-info/METADATA")
    text = metadata.read_text(encoding="utf-8")
    for library in ("numba", "open-spiel", "pettingzoo"):
        [line] = re.findall(rf"(?m)^Requires-Dist: {library}\b.*extra == .test.$", text)
        assert "python_version" in line


@pytest.mark.parametrize(
    ("system", "machine", "python", "is_asked_for"),
    [
        ("linux", "x86_64", "3.11", True),
        ("linux", "aarch64", "3.14", True),
        ("win32", "AMD64", "3.14", True),
        ("linux", "x86_64", "3.15", False),
        ("linux", "armv7l", "3.11", False),
        ("win32", "ARM64", "3.14", False),
        ("cygwin", "AMD64", "3.11", False),
        ("darwin", "arm64", "3.14", False),  # its wheels need macOS 15
    ],
)
def test_bitwuzla_is_asked_for_only_where_it_has_a_wheel(system, machine, python, is_asked_for):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    required = map(Requirement, project["optional-dependencies"]["verify"])
    [marker] = [each.marker for each in required if each.name == "bitwuzla"]
    platform = {"sys_platform": system, "platform_machine": machine, "python_version": python}
    assert marker.evaluate(platform) == is_asked_for


def test_the_changelog_starts_with_this_version_and_its_date():
    changelog = (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")
    versions = re.findall(r"(?m)^## (\S+) \(\d{4}-\d\d-\d\d\)$", changelog)
    assert versions[0] == tx.__version__


def test_ci_runs_the_readmes_test_command():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    [command] = [line for line in readme.splitlines() if "bin/pytest" in line]
    assert command in (ROOT / ".ci" / "run").read_text(encoding="utf-8").splitlines()


@pytest.mark.long
def test_a_plain_pyinstaller_build_has_the_data_files(installed):
    (installed.parent / "app.py").write_text(
        "import random, threex8 as tx\n"
        "from threex8 import analysis, bots, codec, render\n"
        "view = tx.view(state := tx.new_game(2, seed=7), 0)\n"
        "print(len(analysis.win_chances(view)), len(render.html(tx.Game(state))) > 1000)\n"
        "print(bots.SearchBot()(view, random.Random(1)) in tx.legal_actions(view))\n"
        "print('Take' in codec.schema()['$defs'])\n"
    )
    python(installed, "-m", "PyInstaller", "app.py")
    frozen = installed.parent / "dist" / "app" / "app"
    assert subprocess.check_output([frozen], text=True).split() == ["2", "True", "True", "True"]
