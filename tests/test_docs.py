"""Every example in the README, the manual and the docstrings runs, and prints what it shows."""

import doctest
import importlib
import pkgutil
import re
from pathlib import Path

import pytest

import threex8 as tx

ROOT = Path(__file__).parent.parent
PAGES = [
    page
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
    if "_build" not in page.parts and ">>>" in page.read_text(encoding="utf-8")
]
SOURCES = {
    module.name: module.module_finder.find_spec(module.name).origin
    for module in pkgutil.walk_packages(tx.__path__, "threex8.")
}
MODULES = [name for name, path in SOURCES.items() if ">>>" in Path(path).read_text("utf-8")]


@pytest.fixture(autouse=True)
def _in_an_empty_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(tests):
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS)
    report = []
    results = [runner.run(test, out=report.append) for test in tests]
    assert not any(result.failed for result in results), "".join(report)
    assert any(result.attempted for result in results)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_the_examples_of_a_page(page):
    # A blank line in place of each fence ends the expected output, and keeps the line numbers.
    text = re.sub(r"(?m)^ *```.*$", "", page.read_text(encoding="utf-8"))
    names = {"__name__": "__main__"}
    run([doctest.DocTestParser().get_doctest(text, names, page.name, str(page), 0)])


@pytest.mark.parametrize("name", MODULES)
def test_the_examples_of_a_module(name):
    run(doctest.DocTestFinder().find(importlib.import_module(name), extraglobs={"tx": tx}))
