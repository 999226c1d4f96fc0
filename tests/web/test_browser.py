"""The page, in headless Chromium."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect
from support.positions import X1, X2, X3, X8, position

import threex8 as tx
from threex8 import codec, messages, records

PHONE, DESKTOP = {"width": 360, "height": 700}, {"width": 1280, "height": 800}
NAMES = ["Ada", "<img src=x onerror=alert()>"]
PATIENCE = 60_000  # milliseconds, for a loaded machine
expect.set_options(timeout=PATIENCE)
CLICK_SOON = f"""async ([ply, targets]) => {{
  const deadline = Date.now() + {PATIENCE};
  while (+document.body.dataset.ply !== ply) {{
    if (Date.now() > deadline) throw new Error(`the page never got to ply ${{ply}}`);
    await new Promise((wake) => setTimeout(wake, 5));
  }}
  for (const target of targets) document.querySelector(target).click();
}}"""


@pytest.fixture
def open_page(browser):
    """Open a link. The page keeps what it receives in `frames_seen`, and must have no faults."""
    pages, faults = [], []

    def opened(host, token, size):
        page = browser.new_page(viewport=size, reduced_motion="reduce")
        pages.append(page)
        page.set_default_timeout(PATIENCE)
        page.frames_seen = []
        note = page.frames_seen.append
        page.on("websocket", lambda socket: socket.on("framereceived", lambda text: note(text)))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda r: r.url.startswith(f"http://{host}/") or faults.append(r.url))
        page.on("dialog", lambda box: box.accept() if box.type == "confirm" else faults.append(box))
        page.goto(f"http://{host}/#{token}")
        return page

    yield opened
    for page in pages:
        page.close()
    assert faults == []


def await_ply(page, ply):
    expect(page.locator("body")).to_have_attribute("data-ply", str(ply))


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
        if "faces" in message:  # the same for every game
            assert (set(message), len(message["faces"])) == ({"names", "faces"}, 120)
            continue
        assert set(message) == {"view", "events", "actions", "forbidden", "status", "log"}
        assert codec.from_data(message["view"], tx.View).seat == seat
        del message["view"]["rules"]
        ply = message["view"]["ply"]
        plies.add(ply)
        assert not cards_in(message) & hidden[ply]
        assert not cards_in(message["view"]) & set(game.states[ply].draw_pile)
        words = " ".join([message["status"], *message["log"]])
        assert set(re.findall(r"\bX?\d+\b(?! card)", words)) <= seen_so_far[ply]
    assert len(plies) > len(game.states) // 2


def test_two_pages_play_a_whole_game_and_learn_no_secret(serve, open_page):
    game = records.load(Path(__file__).with_name("game.3x8"))  # its seed has 39 digits
    table, host, tokens = serve(game.start, NAMES)
    pages = [open_page(host, tokens[0], PHONE), open_page(host, tokens[1], DESKTOP)]
    tried = set()
    for state, action in zip(game.states, game.actions, strict=False):
        if state.ply % 70 == 0:
            for page in pages:
                await_ply(page, state.ply)
                page.reload()
                await_ply(page, state.ply)
        page, targets = pages[state.current], clicks(state, action)
        if (state.current, type(action)) in tried:  # the mouse is slow, so once a kind will do
            page.evaluate(CLICK_SOON, [state.ply, targets])
        else:
            tried.add((state.current, type(action)))
            for target in targets:
                page.click(f'[data-ply="{state.ply}"] {target}')

    assert len(set(map(type, game.actions))) == 8
    for seat, page in enumerate(pages):
        await_ply(page, game.state.ply)
        expect(page.locator("#status")).to_have_text(messages.status(game.state, names=NAMES))
        shown = page.locator("#hand .card").evaluate_all("all => all.map(c => +c.dataset.card)")
        assert tuple(shown) == game.state.players[seat].hand
        check_secrecy(page.frames_seen, game, seat)
    assert table.state == game.state


def test_a_crowded_table_fits_a_small_phone_and_a_refusal_is_explained(serve, open_page):
    rows = [[1, 2, 3, 4, 100, 101, 102], tx.Row([5, 6, 7, 8, 9, 10, 99], X8)]
    state = position(hand=range(50, 90), rows=rows, display=[X1, X2, X3], players=4)
    table, host, tokens = serve(state, ["Ada" * 30, "Bo", "Cy", "Di"])
    page = open_page(host, tokens[0], {"width": 320, "height": 640})
    page.press("#pick-89", "Enter")
    expect(page.locator("#pick-89")).to_be_focused()
    assert page.locator(".row.legal .letter").all_inner_texts() == ["C", "D"]
    expect(page.locator("#row-0-1")).to_contain_text("90-109")
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    page.click("#row-0-0")
    expect(page.locator("#error")).to_have_text("89 cannot follow 102: a row must ascend")
    assert table.state == state


def test_a_player_who_can_do_nothing_passes(serve, open_page):
    _, host, tokens = serve(position(display=(), draw_pile=()), NAMES)
    page = open_page(host, tokens[0], PHONE)
    page.click("#Pass")
    expect(page.locator("#log")).to_have_text("Ada passes")


def test_a_lost_connection_is_made_again(serve, open_page):
    _, host, tokens = serve(tx.new_game(2), NAMES)
    page = open_page(host, tokens[0], PHONE)
    page.evaluate("""() => {
      const send = WebSocket.prototype.send;
      WebSocket.prototype.send = function (text) { window.last = this; send.call(this, text); };
    }""")
    page.click("#GrowHand")
    await_ply(page, 1)
    with page.expect_websocket() as again:
        page.evaluate("window.last.close()")
    expect(page.locator("#error")).to_be_empty()
    page.click("#Draw")
    await_ply(page, 2)
    assert again.value.url.endswith(tokens[0])


def test_a_wrong_link_says_so(serve, open_page):
    _, host, _ = serve(tx.new_game(2), NAMES)
    page = open_page(host, "", PHONE)
    expect(page.locator("#error")).to_contain_text("This link is no seat")
    assert page.frames_seen == []
