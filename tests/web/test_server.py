"""The server, from a client that need not behave."""

import ast
import contextlib
import importlib
import json
import random
import re
import socket
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

import threex8 as tx
from threex8 import codec
from threex8.bots import HeuristicBot

START = tx.new_game(2, deck=range(120))
GROW = {"version": 1, "type": "GrowHand"}


def join(host, token):
    return connect(f"ws://{host}/{token}", proxy=None, open_timeout=60)


def hear(client):
    """The next update or error."""
    message = json.loads(client.recv(timeout=60))
    return hear(client) if "faces" in message else message


def say(client, ply, action):
    client.send(json.dumps({"ply": ply, "action": codec.to_data(action)}))


def test_bad_messages_get_an_error_and_harm_no_game(serve):
    table, host, tokens = serve(START, ["Ada", "Bo"])
    bad = {
        "": "malformed",
        "{": "malformed",
        "[]": "malformed",
        "[" * 500: "malformed",
        b"\xff\x00": "malformed",
        json.dumps({"ply": 0}): "malformed",
        json.dumps({"ply": False, "action": GROW}): "malformed",
        json.dumps({"ply": 0, "action": {"version": 1, "type": "Take", "card": "1"}}): "card:",
        json.dumps({"ply": 0, "action": {"version": 1, "type": "\ud800"}}): "must be Play",
        json.dumps({"ply": 0, "action": {"version": 1, "type": "Rules"}}): "must be Play",
        json.dumps({"ply": 0, "action": GROW}).ljust(501): "too long",
        "x" * 500_000: "too long",
        json.dumps({"ply": 1, "action": GROW}): "stale",
        json.dumps({"ply": 0, "action": codec.to_data(tx.Play([-1, 500], 99))}): "do not hold",
    }
    with join(host, tokens[0]) as ada:
        hear(ada)
        for text, expected in bad.items():
            ada.send(text)
            assert expected in hear(ada)["error"]
        assert table.state == START
        say(ada, 0, tx.GrowHand())
        assert hear(ada)["view"]["ply"] == 1
        say(ada, 0, tx.Draw())
        assert "stale" in hear(ada)["error"]


def test_a_huge_message_ends_only_its_own_connection(serve):
    _, host, tokens = serve(START, ["Ada", "Bo"])
    with join(host, tokens[0]) as ada, join(host, tokens[1]) as bo:
        hear(ada), hear(bo)
        with contextlib.suppress(ConnectionClosed):  # it may end before all is sent
            bo.send("x" * 2**21)
        with pytest.raises(ConnectionClosed):
            hear(bo)
        say(ada, 0, tx.GrowHand())
        assert hear(ada)["view"]["ply"] == 1


def test_a_seat_acts_only_for_itself_and_cannot_probe_a_hand(serve):
    table, host, tokens = serve(START, ["Ada", "Bo"])
    with join(host, tokens[1]) as bo:
        assert hear(bo)["actions"] == []
        for action in (tx.GrowHand(), tx.Play([3], 0), tx.Play([50], 0)):
            bo.send(json.dumps({"ply": 0, "seat": 0, "action": codec.to_data(action)}))
            assert hear(bo) == {"error": "It is not your turn"}
    assert table.state == START


def test_only_a_seats_link_opens_it(serve):
    _, host, tokens = serve(START, ["Ada", "heuristic"])
    assert list(tokens) == [0]
    assert len(tokens[0]) >= 22
    assert serve(START, ["Ada", "heuristic"])[2] != tokens
    for token in ("", "0", tokens[0][:-1]):
        with join(host, token) as client, pytest.raises(ConnectionClosed) as closed:
            client.recv(timeout=60)
        assert closed.value.rcvd.code == 4404


def test_a_person_plays_three_bots_and_misses_no_event(serve):
    rules = tx.Rules(row_length=4, rows_to_win=2)
    players = ["heuristic", "Ada", "random", "heuristic"]
    table, host, tokens = serve(tx.new_game(4, seed=3, rules=rules), players)
    bot, rng, events = HeuristicBot(), random.Random(1), []
    with join(host, tokens[1]) as ada:
        while True:
            update = hear(ada)
            view = codec.from_data(update["view"], tx.View)
            events += map(codec.from_data, update["events"])
            if view.is_over:
                break
            if update["actions"]:
                say(ada, view.ply, bot(view, rng))
    assert view == tx.view(table.state, 1)
    assert events[-1] == tx.GameWon(view.winner)
    assert events == [tx.redact(event, 1) for event in table.events[-len(events) :]]


def test_one_command_starts_it(example, tmp_path):
    command = [sys.executable, example / "server.py", "--port", "0"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        try:
            link = re.fullmatch(r"Ada: http://(127\.0\.0\.1:\d+)/#(.+)\n", server.stdout.readline())
            with build_opener(ProxyHandler({})).open(f"http://{link[1]}/", timeout=60) as page:
                assert b"<title>3x8</title>" in page.read()
            with join(link[1], link[2]) as ada:
                assert hear(ada)["status"] == "Ada is to move"
        finally:
            server.terminate()


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [("Ada", "from 2 to 4"), ("random search", "must be a person"), ("--port {}", "in use")],
)
def test_a_mistake_on_the_command_line(example, arguments, expected):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        words = arguments.format(taken.getsockname()[1]).split()
        command = [sys.executable, example / "server.py", *words]
        result = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert result.returncode == 2
    assert expected in result.stderr.splitlines()[-1]


def test_it_uses_public_names_only(example):
    nodes = list(ast.walk(ast.parse((example / "server.py").read_text(encoding="utf-8"))))
    modules = {"tx": "threex8", **{n: f"threex8.{n}" for n in ("codec", "messages", "render")}}
    used = [
        (modules[node.value.id], node.attr)
        for node in nodes
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) in modules
    ]
    used += [
        (node.module, name.name)
        for node in nodes
        if isinstance(node, ast.ImportFrom) and node.module.startswith("threex8")
        for name in node.names
        if name.name not in modules
    ]
    assert len(used) > 20
    for module, name in used:
        assert "._" not in module
        assert name in importlib.import_module(module).__all__
