"""The server, from a client that need not behave."""

import contextlib
import json
import random
import re
import socket
import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest
from support.public_names import private_names
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

import threex8 as tx
from threex8 import codec, records
from threex8.bots import HeuristicBot

START = tx.new_game(2, deck=range(120))
GROW = {"version": 1, "type": "GrowHand"}


def join(port, token, host="127.0.0.1"):
    """With a socket of its own, no version of websockets looks for a proxy."""
    direct = socket.create_connection((host, port))
    return connect(f"ws://localhost:{port}/{token}", sock=direct, open_timeout=60)


def hear(client):
    """The next update or answer."""
    message = json.loads(client.recv(timeout=60))
    return hear(client) if "faces" in message or not message else message


def move(action, revision="1/0", **more):
    return json.dumps({"revision": revision, "action": action, **more})


def test_bad_messages_get_an_error_and_harm_no_game(serve):
    site = serve(START)
    bad = {
        "": "malformed",
        "{": "malformed",
        "[]": "malformed",
        "[" * 500: "malformed",
        b"\xff\x00": "malformed",
        json.dumps({"revision": "1/0"}): "malformed",
        json.dumps({"revision": "1/0", "request": "next"}): "malformed",
        move(GROW, revision=0): "malformed",
        move({"version": 1, "type": "Take", "card": "1"}): "card:",
        move({"version": 1, "type": "\ud800"}): "must be Play",
        move({"version": 1, "type": "Rules"}): "must be Play",
        move(GROW).ljust(501): "too long",
        json.dumps({"revision": "1/0", "request": "hints", "picked": ["3"]}): "must be an integer",
        json.dumps({"revision": "1/0", "picked": [3], "player": None, "row": 0}): "needs a player",
        json.dumps({"revision": "1/0", "picked": [3], "player": 0, "row": 9}): "at least one card",
        "x" * 500_000: "too long",
        move(GROW, "1/1"): "The table changed before your move arrived",
        move(GROW, "2/0"): "The table changed before your move arrived",
        move(codec.to_data(tx.Play([-1, 500], 99))): "do not hold",
    }
    with join(site.port, site.tokens[0]) as ada:
        hear(ada)
        for text, expected in bad.items():
            ada.send(text)
            assert expected in hear(ada)["error"]
        assert site.table.game.state == START
        ada.send(move(GROW))
        assert hear(ada)["revision"] == "1/1"


def test_a_huge_message_ends_only_its_own_connection(serve):
    site = serve(START)
    with join(site.port, site.tokens[0]) as ada, join(site.port, site.tokens[1]) as bo:
        hear(ada), hear(bo)
        with contextlib.suppress(ConnectionClosed):  # it may end before all is sent
            bo.send("x" * 2**21)
        with pytest.raises(ConnectionClosed):
            hear(bo)
        ada.send(move(GROW))
        assert hear(ada)["revision"] == "1/1"


def test_a_seat_acts_only_for_itself_and_cannot_probe_a_hand(serve):
    site = serve(START)
    with join(site.port, site.tokens[1]) as bo:
        assert hear(bo)["actions"] == []
        for action in (tx.GrowHand(), tx.Play([3], 0), tx.Play([50], 0)):
            for revision in ("1/0", "1/7"):
                bo.send(move(codec.to_data(action), revision, seat=0))
                assert hear(bo) == {"error": "It is not your turn"}
        bo.send(json.dumps({"revision": "1/0", "request": "tip"}))
        assert set(hear(bo)) == {"error"}
    assert site.table.game.state == START


def test_only_a_seats_link_opens_it(serve, tmp_path):
    site = serve(START, ["Ada", "heuristic"])
    assert list(site.tokens) == [0]
    assert len(site.tokens[0]) >= 22
    assert serve(START, ["Ada", "heuristic"], folder=tmp_path / "other").tokens != site.tokens
    for token in ("", "0", site.tokens[0][:-1]):
        with join(site.port, token) as client, pytest.raises(ConnectionClosed) as closed:
            client.recv(timeout=60)
        assert closed.value.rcvd.code == 4404


def test_an_idle_table_sends_heartbeats(example, serve, monkeypatch):
    monkeypatch.setattr(example, "HEARTBEAT", 0.01)
    site = serve(START)
    with join(site.port, site.tokens[0]) as ada:
        hear(ada)
        assert [ada.recv(timeout=60) for _ in range(3)] == ["{}"] * 3


def test_a_person_plays_three_bots_twice_and_a_restart_finds_the_second_game(serve, tmp_path):
    rules = tx.Rules(row_length=3, rows_to_win=1)
    players = ["heuristic", "Ada", "random", "heuristic"]
    site = serve(tx.new_game(4, seed=3, rules=rules), players)
    assert site.table.names == ["Bot 1", "Ada", "Bot 3", "Bot 4"]
    bot, rng = HeuristicBot(), random.Random(1)
    with join(site.port, site.tokens[1]) as ada:
        while True:
            update = hear(ada)
            view, revision = codec.from_data(update["view"], tx.View), update["revision"]
            if view.is_over and revision.startswith("2/"):
                break
            if view.is_over:
                ada.send(json.dumps({"revision": revision, "request": "next"}))
            elif view.current == 1:
                ada.send(move(codec.to_data(bot(view, rng)), revision))
        site.stop()
    first, second = (records.load(tmp_path / f"game-{n}.3x8") for n in (1, 2))
    assert first.state.is_over
    assert first.start.seed != second.start.seed
    assert (first.start.current, second.start.current) == (0, 1)
    assert view == tx.view(second.state, 1)
    assert site.tokens[1] not in records.dumps(second)
    again = serve(None, players)
    with join(again.port, site.tokens[1]) as ada:
        assert hear(ada) == update


def test_a_game_that_cannot_be_saved_goes_on_with_a_warning(serve, tmp_path, caplog):
    site = serve(START, folder=tmp_path / "table")
    (tmp_path / "table").rename(tmp_path / "gone")
    with join(site.port, site.tokens[0]) as ada:
        hear(ada)
        ada.send(move(GROW))
        assert hear(ada)["revision"] == "1/1"
    assert "is not saved" in caplog.text


@contextlib.contextmanager
def command(example, folder, *arguments):
    """Run it as a user does, kill it at the end, and give the link that it prints."""
    words = [sys.executable, example.__file__, "--port", "0", *arguments]
    with subprocess.Popen(words, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            link = re.fullmatch(r"Ada: (http://(.+):(\d+)/)#(.+)\n", server.stdout.readline())
            yield link[1], link[2], int(link[3]), link[4]
        finally:
            server.kill()


def test_one_command_starts_it_and_the_same_command_goes_on(example, tmp_path):
    with command(example, tmp_path) as (url, host, port, token):
        assert host == "127.0.0.1"
        with build_opener(ProxyHandler({})).open(url, timeout=60) as page:
            assert b"<title>3x8</title>" in page.read()
        with join(port, token) as ada:
            assert hear(ada)["status"] == "You are to move"
            ada.send(move(GROW))
            before = hear(ada)
    with command(example, tmp_path) as (_, _, port, same_token), join(port, token) as ada:
        assert (same_token, hear(ada)) == (token, before)
    assert records.load(tmp_path / "3x8-tables/Ada+heuristic/game-1.3x8").names == ("Ada", "Bot 2")


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS has one IPv4 loopback address")
def test_it_listens_on_the_host_that_is_asked_for(example, tmp_path):
    with command(example, tmp_path, "--host", "127.0.0.2") as (_, host, port, token):
        assert host == "127.0.0.2"
        with join(port, token, host) as ada:
            assert hear(ada)["revision"] == "1/0"


@pytest.mark.parametrize(
    ("address", "in_link", "warns"),
    [
        ("127.0.0.1", "127.0.0.1", False),
        ("::1", "[::1]", False),
        ("192.0.2.7", "192.0.2.7", True),
        ("0.0.0.0", socket.gethostname(), True),
    ],
    ids=["loopback", "IPv6", "network", "every address"],
)
def test_links_and_warning_fit_the_address(example, tmp_path, capsys, address, in_link, warns):
    example.print_links(example.Table(tmp_path, ["Ada", "random"]), address, 8038)  # opens nothing
    printed = capsys.readouterr()
    assert printed.out.startswith(f"Ada: http://{in_link}:8038/#")
    assert printed.out.endswith("with these links, use --port 8038.\n")
    assert ("other machines can reach this table" in printed.err) == warns


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("Ada", "from 2 to 4"),
        ("random search", "must be a person"),
        ("--port {}", "in use"),
        ("Ada Bo", "game-1.3x8"),
    ],
)
def test_a_mistake_is_named_and_harms_no_save(
    example, tmp_path, monkeypatch, capsys, arguments, expected
):
    damaged = tmp_path / "Ada+Bo" / "game-1.3x8"
    damaged.parent.mkdir()
    damaged.write_text("[Format")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        words = arguments.format(taken.getsockname()[1]).split()
        monkeypatch.setattr(sys, "argv", ["server.py", "--port=0", f"--saves={tmp_path}", *words])
        with pytest.raises(SystemExit, match="2"):
            example.main()
    assert expected in capsys.readouterr().err.splitlines()[-1]
    assert damaged.read_text() == "[Format"


def test_it_uses_public_names_only(example):
    assert private_names(*Path(example.__file__).parent.glob("*.py")) == []
