"""The page of `render.html`, in a browser."""

import pytest
from support.positions import X5, position

import threex8 as tx
from threex8 import arena, render

HOSTILE = "</script><img src=x onerror=alert(1)><!-- \"'&amp;{0}"


@pytest.fixture(scope="module")
def game():
    played = arena.play_game(["heuristic"] * 2, seed=7, max_turns=4)
    return tx.Game(played.start, played.actions, names=[HOSTILE, "Jürgen"], comments={1: HOSTILE})


@pytest.fixture
def show(browser, tmp_path):
    """Open a file. It must load nothing else, and cause no error or dialog."""
    page, faults, file = browser.new_page(), [], tmp_path / "game.html"
    page.on("request", lambda request: request.url == file.as_uri() or faults.append(request.url))
    for event in ("pageerror", "console", "dialog"):
        page.on(event, lambda fault: faults.append(fault))

    def opened(markup):
        file.write_text(markup, encoding="ascii")
        page.goto(file.as_uri())
        return page

    yield opened
    page.close()
    assert faults == []


def test_keys_buttons_and_turns_lead_to_the_right_table(show, game):
    page, ends = show(render.html(game, seat=0)), [turn.offset for turn in game.turns]
    last = game.action_count
    for how, step in [
        ("ArrowLeft", 0),
        ("ArrowRight", 1),
        ("ArrowDown", ends[1]),
        ("#turn_on", ends[2]),
        ("#on", ends[2] + 1),
        ("ArrowUp", ends[2]),
        ("#turn_back", ends[1]),
        ("End", last),
        ("#on", last),
        ("#back", last - 1),
        ("Home", 0),
        ("#last", last),
        ("#turns li:nth-child(4) button", ends[3]),
        ("#first", 0),
    ]:
        page.click(how) if how.startswith("#") else page.keyboard.press(how)
        assert page.inner_text("#count") == f"{step} / {last}", how
        expected = render.text(tx.view(game.states[step], 0), names=game.names)
        assert page.text_content("#table desc") == expected


def test_names_and_comments_stay_text(show, game):
    page = show(render.html(game))
    page.click("#on")
    assert page.title() == f"3x8: {HOSTILE} – Jürgen"
    assert page.inner_text("#comment") == page.inner_text("#turns i") == HOSTILE
    assert page.inner_text("#caption").startswith(HOSTILE)
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)


def test_it_works_in_a_notebooks_frame_and_before_any_action(show, game):
    pages = [render.html(game), render.html(tx.Game(game.start))]
    page = show("".join(each._repr_mimebundle_()["text/html"] for each in pages))
    for index, count in enumerate([f"1 / {game.action_count}", "0 / 0"]):
        frame = page.frame_locator(f"iframe >> nth={index}")
        frame.locator("#on").click()
        assert frame.locator("#count").inner_text() == count


def test_on_a_phone_the_picture_is_narrow_and_the_keys_are_shown(show, game):
    page = show(render.html(game, seat=0))
    smallest = """Math.min(...[...document.querySelectorAll("#table text")].map(
      (text) => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a))"""
    page.set_viewport_size({"width": 375, "height": 667})
    page.wait_for_function("document.querySelector('#table svg').viewBox.baseVal.width <= 360")
    assert page.evaluate(smallest) >= 9
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    assert page.locator("nav kbd").all_inner_texts() == ["Home", "↑", "←", "→", "↓", "End"]


def test_on_a_phone_a_row_of_eight_stays_on_one_line(show):
    state = position(rows=[range(41, 48), tx.Row(range(51, 58), X5)])
    page = show(render.html(tx.Game(state)))
    page.set_viewport_size({"width": 360, "height": 640})
    page.wait_for_function("document.querySelector('#table svg').viewBox.baseVal.width <= 360")
    table = page.locator("#table text")
    for words in [("41", "47", "8"), ("51", "57", "X5")]:
        first, *others = [table.get_by_text(w, exact=True).first.bounding_box() for w in words]
        assert all(abs(box["y"] - first["y"]) < 20 for box in others)
        assert first["x"] < others[0]["x"] < others[1]["x"] < 360


def test_a_reload_keeps_the_step(show, game):
    page = show(render.html(game))
    page.click("#turn_on")
    step = page.inner_text("#count")
    page.reload()
    assert page.inner_text("#count") == step != f"0 / {game.action_count}"


IS_IN_THE_LIST = """(selector) => {
  const list = document.getElementById("turns").getBoundingClientRect();
  const { top, bottom } = document.querySelector(selector).getBoundingClientRect();
  return list.top - 1 <= top && bottom <= list.bottom + 1 && list.bottom <= innerHeight;
}"""


def test_on_a_phone_each_steps_comment_is_in_sight(show, game):
    note = "Mistake: 8.9 points lost\n" + "Play 106 to row B and shift 51 54 106 to row A. " * 4
    notes = dict.fromkeys(range(game.action_count + 1), note)
    page = show(render.html(tx.Game(game.start, game.actions, comments=notes)))
    page.set_viewport_size({"width": 375, "height": 667})
    for step in range(1, game.action_count + 1):
        page.click("#on")
        assert page.evaluate(IS_IN_THE_LIST, f"#note-{step}"), step
