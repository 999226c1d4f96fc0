"""The built manual in a browser. These tests read docs/_build/html, which CI builds first."""

import importlib.util
import os
from pathlib import Path

import pytest
from support.console import Console

SITE = Path(__file__).parents[2] / "docs" / "_build" / "html"


@pytest.fixture
def visit(browser):
    if not (SITE / "index.html").exists():
        must_run = os.environ.get("CI") and importlib.util.find_spec("sphinx")
        (pytest.fail if must_run else pytest.skip)("the manual is not built")
    page = browser.new_page()
    page.set_default_timeout(60_000)

    def visited(address):
        page.goto(f"{SITE.as_uri()}/{address}")
        return page

    yield visited
    page.close()


def test_the_copied_tutorial_plays_a_game_to_its_end(visit, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page, console, errors = visit("tutorial.html"), Console({}), []
    page.wait_for_selector(".copybtn", state="attached")
    page.evaluate("addEventListener('copy', () => (window.copied = document.activeElement.value))")
    for button in page.locator(".highlight-pycon .copybtn").all():
        button.click()
        for line in page.evaluate("copied").split("\n"):
            console.error = None
            console.push(line)
            errors += [console.error.partition(":")[0]] if console.error else []
    assert errors == ["threex8.IllegalActionError"]  # which the tutorial shows
    assert console.locals["game"].state.is_over
    assert (tmp_path / "first.3x8").exists()


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("tx.apply", "threex8.apply"),
        ("State", "threex8.State"),
        ("view", "threex8.view"),
        ("records.loads", "threex8.records.loads"),
    ],
)
def test_search_puts_the_entry_first(visit, query, first):
    assert visit(f"search.html?q={query}").locator("ul.search a").first.inner_text() == first


def test_an_action_links_to_its_rule_and_back(visit):
    page = visit("reference/core.html")
    page.locator('[id="threex8.Shift"] + dd').get_by_role("link", name="P2").click()
    page.locator(":target + dd").get_by_role("link", name="Shift", exact=True).click()
    page.wait_for_url("**/reference/core.html#threex8.Shift")
