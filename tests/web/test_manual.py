"""The built manual in a browser. These tests read docs/_build/html, which CI builds first."""

import importlib.util
import os
import re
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
    assert errors == []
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


def test_a_search_for_a_word_of_the_game_finds_the_rules(visit):
    links = visit("search.html?q=blocker").locator("ul.search a")
    links.nth(20).wait_for()
    assert any("The rules" in text for text in links.all_inner_texts()[:5])


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_copy_button_stands_out_and_covers_no_code_on_a_phone(visit, scheme):
    page = visit("tutorial.html")
    page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
    page.set_viewport_size({"width": 375, "height": 667})
    page.reload()
    button, code = page.locator(".copybtn").first, page.locator(".highlight pre .gp").first
    colours = button.evaluate(
        "b => [getComputedStyle(b.firstElementChild).stroke, getComputedStyle(b).backgroundColor]"
    )
    darker, lighter = sorted(map(luminance, colours))
    assert (lighter + 0.05) / (darker + 0.05) > 4.5
    box = button.bounding_box()
    assert box["y"] + box["height"] <= code.bounding_box()["y"]


def luminance(colour):
    parts = [(int(part) / 255) ** 2.2 for part in re.findall(r"\d+", colour)[:3]]
    return 0.2126 * parts[0] + 0.7152 * parts[1] + 0.0722 * parts[2]


def test_signatures_show_int_and_no_raw_markup(visit):
    for name in ("core", "frontend"):
        page = visit(f"reference/{name}.html")
        assert "SupportsIndex" not in "".join(page.locator("dt.sig").all_inner_texts())
        assert ":raises" not in page.inner_text("article")


def test_an_action_links_to_its_rule_and_back(visit):
    page = visit("reference/core.html")
    page.locator('[id="threex8.Shift"] + dd').get_by_role("link", name="P2").click()
    page.locator(":target + dd").get_by_role("link", name="Shift", exact=True).click()
    page.wait_for_url("**/reference/core.html#threex8.Shift")


def test_the_signature_of_rules_does_not_spell_out_the_blockers(visit):
    signature = visit("reference/core.html").locator('[id="threex8.Rules"]').inner_text()
    assert "= STANDARD.blockers," in signature


@pytest.mark.parametrize("address", ["strengths.html", "guides/analysis.html"])
def test_a_plot_fits_a_phone(visit, address):
    page = visit(address)
    page.set_viewport_size({"width": 360, "height": 667})
    box = page.locator("article p > img").first.bounding_box()
    assert box["x"] + box["width"] <= 360
