"""The terminal game and both example servers show a seat the same for twin games."""

import asyncio
import importlib
import json
import runpy
import tempfile
from pathlib import Path
from unittest import mock

import pytest
from fastapi.testclient import TestClient
from hypothesis import given
from hypothesis import strategies as st
from support.terminal import playing
from support.twins import examples, twins

import threex8 as tx
from threex8 import codec, records, strategies
from threex8._cli.tui.saves import Save
from threex8._cli.tui.session import Session

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"


def attempts(data, pair):
    """Actions for the seat to send. Each is refused, though it may be legal for the mover."""
    state = pair.one.state
    actions = data.draw(st.lists(strategies.illegal_actions(state), min_size=3, max_size=3))
    if pair.seat != state.current:
        actions += tx.legal_actions(state)[:3] + tx.legal_actions(pair.other.state)[:3]
    return actions


async def screens(game, seat):
    """The screen at first, with the rules, after asking to undo, and in the other language."""
    kinds = ["person" if each == seat else "easy" for each in range(len(game.names))]
    tags = {**game.tags, **{f"Seat{n + 1}": kind for n, kind in enumerate(kinds)}}
    session = Session(game.with_tags(tags), Save(None), {})
    # A bot's next move would depend on its hand, and a spinner on the clock.
    with mock.patch.object(Session, "bot_is_to_move", False):
        async with playing(session, size=(120, 50)) as player:
            found = [player.app.export_screenshot()]
            for key in "l", "x", "u":
                await player.press(key)
                found.append(player.app.export_screenshot())
            if player.app.session.view.seat == game.state.current and not session.is_over:
                found.append(session.advice("en")())
    return found


@examples(4)
@given(twins(max_actions=40))
def test_the_terminal_game_shows_the_same(pair):
    assert asyncio.run(screens(pair.one, pair.seat)) == asyncio.run(screens(pair.other, pair.seat))


@pytest.fixture(scope="module")
def tables():
    return runpy.run_path(str(EXAMPLES / "tables.py"))


def replies(tables, game, seat, actions):
    """The reply of every route, to good and bad requests. The last ones change the table."""
    # The others' tokens are secrets too. The last seat is free, unless it is this one.
    people = len(game.names)
    joined = range(people if seat == people - 1 else people - 1)
    seats = {"own" if each == seat else f"{each} {game.tags['Secret']}": each for each in joined}
    table = tables["Table"](record=records.dumps(game), people=people, seats=seats)
    places = tx.layout(tx.view(game.state, seat))
    requests = [
        ("", None),
        ("?since=0", None),
        ("/record", None),
        *(
            ("/hints", {"source": codec.to_data(place), "picked": list(cards[:1])})
            for place, cards in places.items()
            if cards
        ),
        *(("/actions", {"revision": 0, "action": codec.to_data(each)}) for each in actions),
        ("/actions", {"revision": 7, "action": {"type": "Draw"}}),
        ("/actions", {"revision": 0, "action": {"type": "Take"}}),
        ("/take-back", {"revision": 0, "player": 0}),
        *(("/resignation", {"revision": revision}) for revision in (0, 1)),
        ("/seats", {"name": "Ed"}),
        ("/record", None),
    ]
    routes = {route.path for route in tables["app"].routes if "{id}" in route.path}
    tried = {"/tables/{id}" + path.partition("?")[0] for path, _ in requests}
    assert routes - tried == {"/tables/{id}/deal"}  # whoever asks for the deal asks for its seed

    headers = {} if seat is None else {"token": "own"}
    with (
        tempfile.TemporaryDirectory() as folder,
        mock.patch.dict("os.environ", TABLES=f"{folder}/tables.db"),
        mock.patch("secrets.token_hex", return_value="new"),
        TestClient(tables["app"], headers=headers) as client,
    ):
        with tables["database"]() as db:
            tables["save"](db, "t", table)
        answers = [
            client.request("POST" if body else "GET", f"/tables/t{path}", json=body)
            for path, body in requests
        ]
    assert answers[0].status_code == 200
    return [(answer.status_code, answer.content) for answer in answers]


@examples(5)
@given(twins(max_actions=40), st.data())
def test_the_server_of_many_tables_replies_the_same(tables, pair, data):
    actions = attempts(data, pair)
    one, other = (replies(tables, game, pair.seat, actions) for game in pair[:2])
    assert one == other


@pytest.fixture(scope="module")
def web():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(EXAMPLES / "web")
        yield importlib.import_module("table")


async def frames(web, game, seat, actions):
    """All that a page is sent on joining, and in answer to good and bad messages."""
    with tempfile.TemporaryDirectory() as folder:
        records.dump(game, Path(folder, "game-1.3x8"))
        table = web.Table(Path(folder), list(game.names))
        others = [card for player in game.start.players for card in player.rows[0].cards]
        picks = [[card] for card in (*tx.view(game.state, seat).hand, *others, 0)]
        messages = [
            *({"request": "hints", "picked": picked} for picked in picks),
            *({"picked": picked, "player": seat, "row": 99} for picked in picks),
            *({"action": codec.to_data(action)} for action in actions),
            {"action": {"type": "Take"}},
            {"revision": "0/0", "request": "tip"},
            {"request": "tip"},
            {"request": "next"},
        ]
        found = [table.welcome("en"), table.update(seat, "en")]
        for message in messages:
            text = json.dumps({"revision": table.revision} | message)
            found.append(await table.receive(text, seat, "en"))
        return json.dumps([*found, table.update(seat, "de")])


@examples(5)
@given(twins(max_actions=40, spectator=False), st.data())
def test_the_browser_table_sends_the_same(web, pair, data):
    actions = attempts(data, pair)
    one, other = (asyncio.run(frames(web, game, pair.seat, actions)) for game in pair[:2])
    assert one == other
