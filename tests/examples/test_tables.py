"""The FastAPI example, as its clients use it."""

import hashlib
import random
import runpy
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from support.public_names import private_names

import threex8 as tx
from threex8 import codec, records
from threex8.bots import HeuristicBot

EXAMPLE = Path(__file__).parents[2] / "docs" / "examples" / "tables.py"
SHORT = {"row_length": 3, "rows_to_win": 1}


@pytest.fixture(scope="module")
def workers():
    """Two copies of the program, which share nothing but the database."""
    return [TestClient(runpy.run_path(str(EXAMPLE))["app"]) for _ in range(2)]


@pytest.fixture(autouse=True)
def database(tmp_path, monkeypatch):
    monkeypatch.setenv("TABLES", str(tmp_path / "tables.db"))
    return tmp_path / "tables.db"


class Client:
    def __init__(self, worker, table, token=None):
        self.worker, self.url = worker, f"/tables/{table}"
        self.table, self.headers = table, {"token": token} if token else {}

    def get(self, path="", **query):
        return self.worker.get(self.url + path, params=query, headers=self.headers)

    def post(self, path, revision=None, **body):
        revision = self.get().json()["revision"] if revision is None else revision
        body = {"revision": revision, **body}
        return self.worker.post(self.url + path, json=body, headers=self.headers)

    def act(self, action, revision=None):
        return self.post("/actions", revision, action=codec.to_data(action))

    def view(self):
        return codec.from_data(self.get().json()["view"], tx.View)


def sit_down(workers, *names, **options):
    opened = workers[0].post("/tables", json={"names": names, **options}).json()
    return [Client(workers[n % 2], opened["table"], t) for n, t in enumerate(opened["tokens"])]


def test_a_whole_game_against_a_bot_and_the_fair_deal_check(workers):
    [ada], [other] = (sit_down(workers, "Ada", bots=1, rules=SHORT) for _ in range(2))
    promised, untouched = ada.get().json()["seed_hash"], other.get().json()
    while not (view := ada.view()).is_over:
        assert "Seed" not in ada.get("/record").text
        assert ada.act(HeuristicBot()(view, random.Random(1))).status_code == 200
    game = records.loads(Client(workers[1], ada.table).get("/record").text)
    assert hashlib.sha256(str(game.start.seed).encode()).hexdigest() == promised
    assert game.start == tx.new_game(2, seed=game.start.seed, rules=tx.Rules(**SHORT))
    assert codec.from_data(ada.get().json()["outcome"]) == game.outcome
    assert tx.view(game.state, 0) == view
    assert other.get().json() == untouched


def test_a_spectator_sees_no_hand_and_cannot_act(workers):
    ada, bo = sit_down(workers, "Ada", "Bo")
    spectator, stranger = Client(workers[0], ada.table), Client(workers[0], ada.table, "guess")
    assert [player.hand for player in spectator.view().players] == [None, None]
    assert stranger.get().status_code == 403
    for outsider in (spectator, stranger):
        assert outsider.act(tx.GrowHand(), 0).status_code == 403
        assert outsider.post("/resignation", 0).status_code == 403
        assert outsider.post("/take-back", 0).status_code == 403
    assert bo.act(tx.Play([0], 0)).json() == {"detail": "It is not your turn"}
    assert Client(workers[0], "nowhere").get().status_code == 404


def test_a_client_sends_back_what_the_hints_offer(workers):
    ada, _ = sit_down(workers, "Ada", "Bo", rules={"blockers": []})
    card = ada.get("/hints").json()["cards"][0]
    action = ada.get("/hints", picked=[card]).json()["targets"][2]["action"]
    [move] = ada.post("/actions", action=action).json()["moves"]
    assert codec.from_data(move) == tx.Move([card], tx.Place("hand", 0), tx.Place("row", 0, 2))


def test_of_moves_that_race_exactly_one_counts(workers):
    ada, _ = sit_down(workers, "Ada", "Bo")
    ada.act(tx.GrowHand())
    twins = [Client(worker, ada.table, ada.headers["token"]) for worker in workers * 3]
    with ThreadPoolExecutor(len(twins)) as pool:
        answers = list(pool.map(lambda twin: twin.act(tx.Draw(), revision=1), twins))
    assert sorted(answer.status_code for answer in answers) == [200] + [409] * 5
    assert {each.json().get("detail") for each in answers} == {
        None,
        "The table has changed: look again",
    }
    assert ada.view().ply == 2


def test_reconnecting_gives_the_missed_moves_without_secrets(workers):
    ada, bo = sit_down(workers, "Ada", "Bo")
    ada.act(tx.GrowHand())
    [drawn] = ada.act(tx.Draw()).json()["moves"]
    missed = [codec.from_data(move) for move in bo.get(since=0).json()["moves"]]
    assert [move.target.kind for move in missed] == ["discard", *["display"] * 3, "hand"]
    assert (missed[-1].cards, drawn["cards"][0] in ada.view().hand) == ((None,), True)
    assert bo.get(since=2).json()["moves"] == []


def test_a_take_back_needs_everybody_and_no_revision_returns(workers):
    ada, bo = sit_down(workers, "Ada", "Bo")
    assert ada.post("/take-back").status_code == 409
    start = ada.view()
    ada.act(tx.GrowHand())
    assert ada.post("/take-back").json()["take_back"] == [0]
    assert ada.view() != start
    assert bo.post("/take-back").json()["revision"] == 2
    assert ada.view() == start
    assert ada.act(tx.GrowHand(), revision=0).status_code == 409  # the same ply, and yet stale
    assert ada.get(since=0).json()["moves"] is ada.get(since=1).json()["moves"] is None


def test_a_take_back_against_a_bot_undoes_its_reply_too(workers):
    [ada] = sit_down(workers, "Ada", bots=2)
    start = ada.view()
    ada.act(tx.GrowHand())
    assert ada.act(tx.Draw()).json()["view"]["turn"] == 3
    ada.post("/take-back")
    assert ada.view() == start


def test_a_resignation_ends_the_game_for_good(workers):
    ada, bo = sit_down(workers, "Ada", "Bo")
    ada.act(tx.GrowHand())
    assert codec.from_data(bo.post("/resignation").json()["outcome"]) == tx.Outcome(
        0, "resigned", 1
    )
    for answer in (ada.act(tx.Draw()), ada.post("/take-back"), ada.post("/resignation")):
        assert answer.status_code == 409
    assert records.loads(ada.get("/record").text).outcome.winner == 0


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ('{"names": ["Ada", "Bo"], "rules": {"row_length": 1}}', "row_length"),
        ('{"names": ["Ada"], "bots": NaN}', "bots"),
        ('{"names": ["\\ud800", "Bo"]}', "names"),
        ('{"names": []}', "names"),
    ],
)
def test_bad_input_is_named_and_stores_nothing(workers, database, body, field):
    sit_down(workers, "Ada", "Bo")
    answer = workers[0].post("/tables", content=body, headers={"content-type": "application/json"})
    assert (answer.status_code, field in answer.text) == (422, True)
    with closing(sqlite3.connect(database)) as db:
        assert db.execute("SELECT count(*) FROM tables").fetchone() == (1,)


def test_it_uses_public_names_only():
    assert private_names(EXAMPLE) == []
