"""The page, in headless Chromium."""

import json
import mimetypes
import re
import threading
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
from support.positions import X1, X2, X3, X5, X8, X9, done, position
from support.relay import Relay

import threex8 as tx
from threex8 import analysis, messages, records

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect

PHONE, DESKTOP, LAPTOP = (360, 640), (1280, 800), (1366, 625)
NAMES = ["Ada", "<img src=x onerror=alert()>"]
CLICK_SOON = """async ([revision, targets]) => {
  const deadline = Date.now() + 60000;
  for (const target of targets) {
    while (document.body.dataset.revision !== revision || !document.querySelector(target)) {
      if (Date.now() > deadline) throw new Error(`the page never got to ${revision} ${target}`);
      await new Promise((wake) => setTimeout(wake, 5));
    }
    document.querySelector(target).click();
  }
}"""
CENTRE = """(target) => {
  const node = document.querySelector(target);
  node?.scrollIntoView({ block: "nearest" });
  const box = node?.getBoundingClientRect();
  return box && { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}"""


def await_ply(page, ply, game=1):
    expect(page.locator("body")).to_have_attribute("data-revision", f"{game}/{ply}")


class Finger:
    """Real touches or mouse clicks. They carry their own times, so a slow machine changes none."""

    def __init__(self, page, *, mouse=False):
        self.page, self.mouse, self.now = page, mouse, time.time()
        self.send = page.context.new_cdp_session(page).send

    def tap(self, *targets):
        for target in targets:
            self.place = self.page.wait_for_function(CENTRE, arg=target).json_value()
            self.again(seconds_later=1)

    def again(self, *, seconds_later):
        self.now += seconds_later
        if self.mouse:
            for kind in ("mousePressed", "mouseReleased"):
                click = {"type": kind, "button": "left", "clickCount": 1, "timestamp": self.now}
                self.send("Input.dispatchMouseEvent", click | self.place)
        else:
            for kind, points in (("touchStart", [self.place]), ("touchEnd", [])):
                touch = {"type": kind, "touchPoints": points, "timestamp": self.now}
                self.send("Input.dispatchTouchEvent", touch)


def picked(page):
    return page.locator('[aria-pressed="true"]')


def clicks(state, action):
    """What a player clicks for an action. The last target must be marked as legal."""
    seat = state.current
    match action:
        case tx.Play(cards, row):
            return [*(f"#pick-{card}" for card in cards), f"#row-{seat}-{row}.legal"]
        case tx.Block(card, player, row):
            return [f"#pick-{card}", f"#row-{player}-{row}.legal"]
        case tx.Shift(count, to):
            first = state.players[seat].rows[state.phase.row].cards[-count]
            return [f"#pick-{first}", f"#row-{seat}-{to}.legal"]
        case tx.Take(card):
            return [f"#take-{card}.legal"]
        case tx.DiscardRow(row):
            return [f"#discard-{row}"]
    return [f"#{type(action).__name__}.legal"]


def cards_in(data, key=None):
    """Every card that JSON names, wherever it stands."""
    if isinstance(data, dict):
        return {card for name, part in data.items() for card in cards_in(part, name)}
    if isinstance(data, list):
        return {card for part in data for card in cards_in(part, key)}
    no_cards = {"version", "seat", "current", "player", "target", "next_player", "winner", "row"}
    no_cards |= {"to", "count", "owed", "hand_size", "draw_pile_size", "turn", "ply", "shuffles"}
    return {data} if type(data) is int and key not in no_cards else set()


def check_secrecy(frames, game, seat):
    """Judged from the states themselves, so that it does not rest on `view` or `redact`."""
    hidden, seen_so_far, seen = [], [], set()
    for state in game.states:
        other = state.players[1 - seat]
        hidden.append(set(other.hand) - set(other.known))
        seen = seen | set(state.rules.cards) - hidden[-1] - set(state.draw_pile)
        seen_so_far.append({messages.card_name(card) for card in seen})
    plies = set()
    for frame in frames:
        assert "seed" not in frame
        assert str(game.start.seed) not in frame
        message = json.loads(frame)
        if not message:  # a heartbeat
            continue
        if "faces" in message:  # the same for every game
            assert (set(message), len(message["faces"])) == ({"names", "faces", "rules"}, 120)
            continue
        if "hints" in message:
            assert set(message) == {"hints", "asked"}
            assert not cards_in(message) & hidden[max(plies)]
            continue
        parts = {"revision", "view", "last", "moves", "actions", "forbidden", "status", "log"}
        assert set(message) == parts | {"buttons", "ready"}
        assert message["view"]["seat"] == seat
        del message["view"]["rules"]
        ply = message["view"]["ply"]
        plies.add(ply)
        assert not cards_in(message) & hidden[ply]
        assert not cards_in(message["view"]) & set(game.states[ply].draw_pile)
        words = " ".join([message["status"], *message["log"]])
        assert set(re.findall(r"\bX?\d+\b(?! card)", words)) <= seen_so_far[ply]
    assert len(plies) > len(game.states) // 2


@pytest.mark.slow
def test_two_pages_play_a_whole_game_learn_no_secret_and_start_the_next(serve, open_page, tmp_path):
    game = records.load(Path(__file__).with_name("game.3x8"))  # its seed has 39 digits
    site = serve(game.start, NAMES)
    pages = [open_page(site, 0, size=PHONE), open_page(site, 1, size=DESKTOP)]
    fingers, tried = [Finger(pages[0]), Finger(pages[1], mouse=True)], set()
    for state, action in zip(game.states, game.actions, strict=False):
        if state.ply == 70:
            for page in pages:
                await_ply(page, state.ply)
                page.reload()
        page, targets = pages[state.current], clicks(state, action)
        if (state.current, type(action)) in tried:  # real input is slow, so once a kind will do
            page.evaluate(CLICK_SOON, [f"1/{state.ply}", targets])
        else:
            tried.add((state.current, type(action)))
            await_ply(page, state.ply)
            fingers[state.current].tap(*targets)

    assert len(set(map(type, game.actions))) == 8
    for seat, status in enumerate(["You have won", "Ada has won"]):
        page = pages[seat]
        expect(page.locator("#status")).to_have_text(status)
        shown = page.locator("#hand .card").evaluate_all("all => all.map(c => +c.dataset.card)")
        assert tuple(shown) == game.state.players[seat].hand
        check_secrecy(page.heard, game, seat)

    fingers[0].tap("#next")
    expect(pages[0].locator("#hint")).to_have_text("Waiting for the others…")
    expect(pages[1].locator("#status")).to_have_text("Ada has won")
    fingers[1].tap("#next")
    for page in pages:
        await_ply(page, 0, game=2)
        expect(page.locator("#hand .card")).to_have_count(4)
    assert records.load(tmp_path / "game-1.3x8").actions == game.actions


@pytest.mark.parametrize("mouse", [False, True], ids=["touch", "mouse"])
def test_a_double_tap_acts_once(serve, open_page, mouse):
    site = serve(position(display=[10, 20, 30], phase=tx.Drawing(4), hand=[1]))
    page = open_page(site)
    finger = Finger(page, mouse=mouse)
    finger.tap("#take-10")
    await_ply(page, 1)
    finger.again(seconds_later=0.2)
    finger.again(seconds_later=0.6)  # too slow for a double tap, but no neighbour has slid there
    finger.tap("#Draw")
    await_ply(page, 2)
    finger.again(seconds_later=0.3)
    finger.tap("#take-30")
    await_ply(page, 3)
    finger.tap("#Draw")
    await_ply(page, 4)
    assert site.table.game.actions == (tx.Take(10), tx.Draw(), tx.Take(30), tx.Draw())


def test_a_pick_outlasts_a_discard_but_not_its_turn(serve, open_page):
    site = serve(position(hand=[42, 44, 70], rows=[[25, 31], [9]]), ["Ada", "heuristic"])
    page = open_page(site)
    finger = Finger(page)
    finger.tap("#pick-42", "#pick-44")
    expect(page.locator("#buttons button")).to_have_count(0)  # none could be taken for "confirm"
    finger.tap("#row-0-0", "#pick-31", "#discard-1")
    await_ply(page, 2)
    expect(picked(page)).to_have_text(["31", "42", "44"])
    finger.tap("#row-0-2")
    await_ply(page, 3)
    assert site.table.game.actions[-1] == tx.Shift(3, 2)

    finger.tap("#hand-70")
    expect(page.locator("#error")).to_have_text("You must draw now")
    for ply in (3, 4):
        await_ply(page, ply)
        finger.tap("#Draw")
    expect(page.locator("#GrowHand")).to_be_visible()
    expect(picked(page)).to_have_count(0)
    expect(page.locator("#error")).to_be_empty()


def test_every_forbidden_move_gets_its_own_answer(serve, open_page):
    rows = [done(0), [60], tx.Row([35], X3)]
    their_rows = [done(1), [12], tx.Row([85], X8)]
    hand = [42, 57, X1, X5]
    site = serve(position(hand=hand, rows=rows, their_rows=their_rows, discard=[3]))
    page = open_page(site)
    finger = Finger(page)

    def refused(*attempts):
        for targets, answer in attempts:
            finger.tap(*targets.split())
            expect(page.locator("#error")).to_contain_text(answer)

    refused(
        ("#row-0-3", "at least one card"),
        ("#row-1-1", "first pick one blocker"),
        ("#Draw", "You draw only after"),
        ("#pick-42 #row-0-0", "Row A is completed"),
        ("#take-109", "You draw only after"),
        ("#row-0-1", "42 cannot follow 60"),
        ("#row-0-2", "forbids 42"),
        ("#row-1-1", "42 is a number card"),
        ("#pick-57 #row-0-3", "differ in colour"),
        ("#row-1-1", "first pick one blocker"),
        (f"#pick-42 #pick-57 #pick-{X5} #row-0-1", "A blocker cannot join"),
        ("#row-1-0", "Row A is completed"),
        ("#row-1-1", "Neither half"),
        ("#row-1-2", "already has a blocker"),
        ("#row-1-3", "nothing to block"),
    )
    assert site.table.game.actions == ()
    finger.tap(f"#pick-{X5}", "#pick-42", "#row-0-3")
    await_ply(page, 1)
    refused(
        ("#row-0-3", "already in row D"),
        ("#hand-57", "now shift cards or skip"),
        ("#row-0-0", "Row A is completed"),
        ("#row-1-1", "now shift cards or skip"),
    )
    finger.tap("#SkipShift")
    await_ply(page, 2)
    refused(("#row-0-1", "You must draw"), ("#discards", "not on the display"))
    finger.tap("#Draw")
    await_ply(page, 3)
    refused(("#hand-57", "not your turn"))


def test_a_refusal_stays_while_others_move(serve, open_page):
    site = serve(position(current=1, their_hand=[5], hand=[7]))
    ada, bo = open_page(site, 0), open_page(site, 1)
    expect(ada.locator("#status")).to_have_text("Bo is to move")
    expect(bo.locator("#status")).to_have_text("You are to move")
    ada.tap("#Draw")
    expect(ada.locator("#error")).to_have_text("It is not your turn")
    bo.tap("#GrowHand")
    await_ply(ada, 1)
    expect(ada.locator("#error")).to_have_text("It is not your turn")
    bo.tap("#Draw")
    expect(ada.locator("#status")).to_have_text("You are to move")
    expect(ada.locator("#error")).to_be_empty()


# What is cut off by the window or by a box that scrolls, or lies under something else.
OUT_OF_SIGHT = """(selector) => [...document.querySelectorAll(selector)].filter((node) => {
  const { left, right, top, bottom } = node.getBoundingClientRect();
  const [x, y] = [(left + right) / 2, (top + bottom) / 2];
  const edges = [[left + 2, y], [right - 2, y], [x, top + 2], [x, bottom - 2]];
  return !edges.every((point) => node.contains(document.elementFromPoint(...point)));
}).map((node) => node.id || node.textContent)"""


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_whole_table_is_on_the_screen(serve, open_page, players):
    rows = [[1, 2, 3, 4, 100, 101, 102], tx.Row([5, 6, 7, 8, 9, 10, 99], X8), done(0)]
    their_rows = [tx.Row([11, 12, 13, 14, 15, 16, 98], X9), done(17)]
    hand, display = [*range(50, 60), X5], [X1, X2, X3]
    state = position(hand=hand, rows=rows, their_rows=their_rows, display=display, players=players)
    page = open_page(serve(state, ["Ada" * 30, "Bo", "Cy", "Di"][:players]), locale="de")
    for width, height in (PHONE, DESKTOP, LAPTOP):
        page.set_viewport_size({"width": width, "height": height})
        needed = ".row, .last, .stop, #middle .card, #hand .card, #log li, .action:not(dialog *)"
        assert page.locator(".row").count() == 4 * players
        assert page.evaluate(OUT_OF_SIGHT, needed) == []
    for blocked in ("#row-0-1", "#row-1-0"):  # seven cards and a blocker are not eight
        expect(page.locator(f"{blocked} .label")).to_contain_text("7/8⊘")
        expect(page.locator(f"{blocked} .free")).to_be_visible()


def test_a_crowded_table_works_on_a_small_phone(serve, open_page):
    state = position(hand=range(50, 90), their_rows=[[3, 14]], display=[X1, X2, X3], players=4)
    page = open_page(serve(state, ["Ada", "Bo", "Cy", "Di"]), size=(320, 568))
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    first = page.locator('#row-1-0 [data-card="3"]')
    expect(first).to_have_css("font-size", "0px")
    page.tap("#name-1")
    expect(first).not_to_have_css("font-size", "0px")
    Finger(page).tap("#pick-89", "#row-0-3")
    await_ply(page, 1)


def test_the_keyboard_keeps_its_place_and_rows_name_their_owner(serve, open_page):
    site = serve(position(hand=[42], their_rows=[tx.Row([25, 57], X5)], display=[1, 2, 3]))
    page = open_page(site, size=DESKTOP)
    expect(page.get_by_role("button", name="Bo, row A: 25 57; forbids 50-69")).to_be_visible()
    page.press("#pick-42", "Enter")
    expect(page.locator("#pick-42")).to_be_focused()
    page.get_by_role("button", name="Ada, row A: empty").press("Enter")
    expect(page.locator("#row-0-1")).to_be_focused()
    page.press("#SkipShift", "Enter")
    expect(page.locator("#Draw")).to_be_focused()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#hint")).to_be_focused()
    assert site.table.game.actions == (tx.Play([42], 0), tx.SkipShift(), tx.Take(1))


def test_it_tells_the_goal_and_the_rules_in_both_languages(serve, open_page):
    page = open_page(serve(position(rules=tx.Rules(row_length=5))), locale="de-AT")
    expect(page.locator("#status")).to_have_text("Du bist am Zug")
    expect(page.locator("#log")).to_contain_text("3 Reihen aus 5")
    page.tap("#Draw")
    expect(page.locator("#error")).to_have_text("Nachziehen darfst du erst nach deiner Aktion")
    page.get_by_role("button", name="Hand vergrößern").tap()
    expect(page.locator("#log")).to_contain_text("Du vergrößerst deine Hand")
    page.get_by_role("link", name="English").tap()
    expect(page.locator("#log")).to_contain_text("You grow your hand")
    page.get_by_role("button", name="Rules").tap()
    expect(page.get_by_role("dialog")).to_contain_text("complete 3 rows of 5 ascending cards")
    keys = "async (n) => Object.keys((await import(`./words.js?${n}`)).words)"
    english = page.evaluate(keys, 1)
    page.get_by_role("button", name="OK").tap()
    page.get_by_role("link", name="Deutsch").tap()
    expect(page.locator("html")).to_have_attribute("lang", "de")
    assert page.evaluate(keys, 2) == english


def test_the_tip_is_that_of_the_analysis_and_lasts_until_another_move(serve, open_page):
    state = position(hand=[42, 44, 70], rows=[[3, 8, 12, 17, 25, 31]], their_hand=[5], players=4)
    site = serve(state, ["Ada", "Bo", "Cy", "Di"])
    page, waiting = open_page(site, locale="de"), open_page(site, 1)
    expect(waiting.locator("#tip")).to_be_hidden()
    best = analysis.advise(tx.view(state, 0), language="de", names=site.table.names)[0]
    finger = Finger(page)
    finger.tap("#tip")
    expect(page.locator("#advice")).to_have_text(best.text)
    assert page.evaluate(OUT_OF_SIGHT, "#advice") == []
    other = tx.Play([70], 3)
    assert other != best.actions[0]
    *cards, row = clicks(state, other)
    expect(picked(page)).to_have_text(["42", "44"])
    finger.tap("#pick-42", "#pick-44", *cards)
    expect(page.locator("#advice")).to_have_text(best.text)
    finger.tap(row)
    await_ply(waiting, 1)
    expect(page.locator("#advice")).to_be_empty()
    assert not any('"tip"' in frame for frame in waiting.heard)


def test_a_tip_of_two_steps_stays_and_picks_the_cards_to_shift(serve, open_page, monkeypatch):
    plan = (tx.Play([42], 0), tx.Shift(3, 1))
    advice = [analysis.Advice(plan, 0.5, 0, "Play 42 to A and shift 25 31 42 to B. " * 3)]
    monkeypatch.setattr(analysis, "advise", lambda *_, **__: advice)
    state = position(hand=[42, *range(60, 80)], rows=[[3, 25, 31], [9]], players=4)
    site = serve(state, ["Ada", "Bo", "Cy", "Di"])
    page = open_page(site, size=(320, 568))
    finger = Finger(page)
    finger.tap("#tip")
    expect(page.locator("#advice")).to_have_text(advice[0].text)
    assert page.evaluate(OUT_OF_SIGHT, "#advice") == []
    finger.tap("#row-0-0.legal")
    await_ply(page, 1)
    expect(page.locator("#advice")).to_have_text(advice[0].text)
    expect(picked(page)).to_have_text(["25", "31", "42"])
    finger.tap("#row-0-1.legal")
    await_ply(page, 2)
    assert site.table.game.actions == plan
    expect(page.locator("#advice")).to_be_empty()


def test_a_tip_puts_picked_cards_back_to_show_its_button(serve, open_page, monkeypatch):
    advice = [analysis.Advice((tx.GrowHand(),), 0.5, 0, "Grow the hand.")]
    monkeypatch.setattr(analysis, "advise", lambda *_, **__: advice)
    page = open_page(serve(position(hand=[42])))
    Finger(page).tap("#pick-42", "#tip")
    expect(page.locator("#advice")).to_have_text("Grow the hand.")
    expect(page.locator("#GrowHand")).to_be_visible()


def test_a_move_made_while_a_tip_is_worked_out_counts(serve, open_page, monkeypatch):
    finish, advise = threading.Event(), analysis.advise
    monkeypatch.setattr(analysis, "advise", lambda view, **_: finish.wait(60) and advise(view))
    site = serve(position(hand=[42]))
    page = open_page(site)
    Finger(page).tap("#tip", "#GrowHand")
    expect(page.locator("#advice")).to_have_text("Looking for a good move…")
    finish.set()
    await_ply(page, 1)
    assert site.table.game.actions == (tx.GrowHand(),)
    expect(page.locator("#advice")).to_be_empty()


def test_a_low_window_keeps_the_players_rows_in_sight(serve, open_page, monkeypatch):
    advice = [analysis.Advice((tx.Play([42], 0),), 0.5, 0, "Play 42 to row A, and so on. " * 3)]
    monkeypatch.setattr(analysis, "advise", lambda *_, **__: advice)
    page = open_page(serve(position(hand=[42, *range(60, 70)], players=4), ["A", "B", "C", "D"]))
    page.tap("#tip")
    expect(page.locator("#advice")).to_have_text(advice[0].text)
    for width, height in (375, 666), (375, 610), (375, 553), (320, 480), (667, 375), (1366, 540):
        page.set_viewport_size({"width": width, "height": height})
        assert page.evaluate(OUT_OF_SIGHT, "#own .row, #middle .card, #advice") == [], height


def test_the_end_of_the_game_clears_a_refusal(serve, open_page):
    rows = [done(20), done(30), range(8)]
    site = serve(position(rows=rows, phase=tx.Shifting(2, 1)))
    ada, bo = open_page(site, 0), open_page(site, 1)
    bo.tap("#Draw")
    expect(bo.locator("#error")).to_have_text("It is not your turn")
    ada.tap("#SkipShift")
    expect(bo.locator("#status")).to_have_text("Ada has won")
    expect(bo.locator("#error")).to_be_empty()


def test_a_long_row_can_be_read_on_a_phone(serve, open_page):
    site = serve(position(rows=[range(93, 110)], phase=tx.Shifting(0, 10)))
    overflowing = "all => all.filter(card => card.scrollWidth > card.clientWidth).length"
    for seat in (0, 1):
        page = open_page(site, seat, size=(375, 667))
        assert page.locator("#row-0-0 .card").evaluate_all(overflowing) == 0
        assert page.evaluate(OUT_OF_SIGHT, "#row-0-0 .card") == []


def test_a_player_who_can_do_nothing_passes(serve, open_page):
    page = open_page(serve(position(display=(), draw_pile=())))
    page.tap("#Pass")
    expect(page.locator("#log li").first).to_have_text("You pass")


def test_a_silent_drop_is_noticed_and_mended(serve, open_page):
    site = serve(tx.new_game(2))
    with Relay(site.port) as relay:
        page = open_page(SimpleNamespace(port=relay.port, tokens=site.tokens))
        page.evaluate("""() => {
          const status = document.getElementById("status");
          window.said = [];
          new MutationObserver(() => said.push(status.textContent))
            .observe(status, { childList: true });
        }""")
        relay.drop()
        page.tap("#GrowHand")  # which is lost
        page.wait_for_function("said.at(-1) === 'You are to move'")
        assert page.evaluate("said[0]") == "No connection. Trying again…"
        assert site.table.game.actions == ()
        page.tap("#GrowHand")
        await_ply(page, 1)


def test_a_page_outlives_a_restart_of_the_server(serve, open_page):
    site = serve(tx.new_game(2))
    page = open_page(site)
    page.tap("#GrowHand")
    await_ply(page, 1)
    site.stop()
    expect(page.locator("#status")).to_contain_text("No connection")
    drawn_again = """() => {
      document.getElementById("name-1").click();
      return [document.getElementById("status").textContent, document.body.className];
    }"""
    assert page.evaluate(drawn_again) == ["No connection. Trying again…", "offline"]
    page.tap("#Draw")
    expect(page.locator("#error")).to_contain_text("No connection")
    again = serve(None, port=site.port)
    expect(page.locator("#error")).to_be_empty()
    page.tap("#Draw")
    await_ply(page, 2)
    assert again.table.game == site.table.game.play(tx.Draw())


def test_it_starts_where_the_system_calls_scripts_plain_text(serve, open_page):
    for suffix in (".js", ".css", ".html"):
        mimetypes.add_type("text/plain", suffix)  # as the Windows registry can; serving undoes it
    page = open_page(serve(tx.new_game(2)))
    expect(page.locator("header")).to_have_css("display", "flex")


def test_a_wrong_link_says_so(serve, open_page):
    page = open_page(serve(tx.new_game(2)), seat=None)
    expect(page.locator("#error")).to_contain_text("This link is no seat")
    assert page.heard == []
