"""The FastAPI example, as its clients use it."""

import hashlib
import random
import runpy
from concurrent.futures import ThreadPoolExecutor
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

    def reply(self, path, **body):
        return self.worker.post(self.url + path, json=body, headers=self.headers)

    def hints(self, picked, source):
        return self.reply("/hints", picked=picked, source=codec.to_data(source))


def sit_down(workers, *names, **options):
    table = workers[0].post("/tables", json={"people": len(names), **options}).json()["table"]
    joined = [Client(workers[0], table).reply("/seats", name=name).json() for name in names]
    return [Client(workers[each["seat"] % 2], table, each["token"]) for each in joined]


def refusal(answer):
    return answer.status_code, answer.json()["reason"]


def test_each_player_joins_and_gets_only_their_own_token(workers):
    opened = workers[0].post("/tables", json={"people": 2, "bots": 1})
    visitor = Client(workers[0], opened.json()["table"])
    replies = [opened, visitor.reply("/seats", name="Ada"), visitor.get()]
    assert replies[-1].json()["names"] == ["Ada", "", "Bot 1"]
    replies += [visitor.reply("/seats", name="Bo"), visitor.reply("/seats", name="Cy")]
    assert refusal(replies[-1]) == (409, "full")
    for seat, own in enumerate([replies[1], replies[3]]):
        token = own.json()["token"]
        assert [reply for reply in replies if token in reply.text] == [own]
        assert Client(workers[1], visitor.table, token).view().seat == own.json()["seat"] == seat


def test_a_whole_game_against_a_bot_and_the_fair_deal_check(workers):
    [ada], [other] = (sit_down(workers, "Ada", bots=1, rules=SHORT) for _ in range(2))
    promised, untouched = ada.get("/deal").json()["seed_hash"], other.get().json()
    while not (view := ada.view()).is_over:
        assert "Seed" not in ada.get("/record").text + ada.get("/deal").text
        assert ada.act(HeuristicBot()(view, random.Random(1))).status_code == 200
    game = records.loads(Client(workers[1], ada.table).get("/deal").json()["record"])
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
        assert refusal(outsider.act(tx.GrowHand(), 0)) == (403, "no_seat")
        assert outsider.post("/resignation", 0).status_code == 403
        assert outsider.post("/take-back", 0, player=0).status_code == 403
    answer = bo.act(tx.Play([0], 0))
    assert answer.status_code == 409
    assert answer.json() == {"reason": "not_your_turn", "detail": "It is not your turn"}
    assert refusal(Client(workers[0], "nowhere").get()) == (404, "no_table")


def test_a_client_sends_back_what_the_hints_offer(workers):
    ada, _ = sit_down(workers, "Ada", "Bo", rules={"blockers": []})
    hand = tx.Place("hand", 0)
    card = ada.hints([], hand).json()["cards"][0]
    action = ada.hints([card], hand).json()["targets"][2]["action"]
    played = ada.post("/actions", action=action).json()
    assert codec.from_data(*played["moves"]) == tx.Move([card], hand, tx.Place("row", 0, 2))
    assert played["status"] == "You may shift cards from row C"
    assert ada.post("/actions", action=played["buttons"][0]).json()["buttons"] == []
    [target] = ada.hints([None], tx.Place("draw_pile")).json()["targets"]
    assert ada.post("/actions", action=target["action"]).json()["status"] == "Bo is to move"


def test_of_moves_that_race_exactly_one_counts(workers):
    ada, _ = sit_down(workers, "Ada", "Bo")
    ada.act(tx.GrowHand())
    twins = [Client(worker, ada.table, ada.headers["token"]) for worker in workers * 3]
    with ThreadPoolExecutor(len(twins)) as pool:
        answers = list(pool.map(lambda twin: twin.act(tx.Draw(), revision=3), twins))
    assert sorted(answer.status_code for answer in answers) == [200] + [409] * 5
    assert {each.json().get("reason") for each in answers} == {None, "stale"}
    assert ada.view().ply == 2


def test_reconnecting_gives_the_missed_moves_without_secrets(workers):
    ada, bo = sit_down(workers, "Ada", "Bo")
    ada.act(tx.GrowHand())
    [drawn] = ada.act(tx.Draw()).json()["moves"]
    missed = [codec.from_data(move) for move in bo.get(since=2).json()["moves"]]
    assert [move.target.kind for move in missed] == ["discard", *["display"] * 3, "hand"]
    assert (missed[-1].cards, drawn["cards"][0] in ada.view().hand) == ((None,), True)
    assert bo.get(since=4).json()["moves"] == []


def test_a_take_back_needs_everybody_and_no_revision_returns(workers):
    ada, bo = sit_down(workers, "Ada", "Bo")
    assert refusal(ada.post("/take-back", player=0)) == (422, "invalid")
    start = ada.view()
    ada.act(tx.GrowHand())
    assert ada.post("/take-back", player=0).json()["votes"] == {"0": 0}
    assert ada.view() != start
    assert bo.post("/take-back", player=0).json()["revision"] == 4
    assert ada.view() == start
    assert refusal(ada.act(tx.GrowHand(), revision=2)) == (409, "stale")  # with the same ply
    assert ada.get(since=2).json()["moves"] is ada.get(since=3).json()["moves"] is None


def test_a_take_back_goes_to_the_turn_that_everybody_names(workers):
    ada, bo = sit_down(workers, "Ada", "Bo", bots=1)
    start = ada.view()
    for player, action in (ada, tx.GrowHand()), (ada, tx.Draw()), (bo, tx.GrowHand()):
        player.act(action)
    ada.post("/take-back", player=0)
    assert bo.post("/take-back", player=1).json()["votes"] == {"0": 0, "1": 1}
    assert bo.act(tx.Draw()).json()["view"]["turn"] == 3
    assert refusal(ada.post("/take-back", player=2)) == (422, "invalid")
    for player in ada, bo:
        player.post("/take-back", player=0)
    assert ada.view() == start


def test_nobody_looks_at_the_pile_before_the_others_have_joined(workers):
    table = workers[0].post("/tables", json={"people": 2}).json()["table"]
    token = Client(workers[0], table).reply("/seats", name="Ada").json()["token"]
    ada = Client(workers[0], table, token)
    ada.act(tx.GrowHand())
    assert ada.post("/take-back", player=0).json()["view"]["ply"] == 1


def test_a_player_starts_their_own_turn_again_unless_it_has_shown_a_card(workers):
    ada, bo = sit_down(workers, "Ada", "Bo", rules={"blockers": []})
    start = ada.view()
    ada.act(tx.Play(start.hand[:1], 0))
    assert bo.post("/take-back", player=0).json()["view"]["ply"] == 1
    ada.act(tx.SkipShift())
    ada.post("/take-back", player=0)
    assert ada.view() == start


@pytest.mark.parametrize(("bots", "winner"), [(0, 0), (1, None)])
def test_a_resignation_ends_the_game_for_good(workers, bots, winner):
    ada, bo = sit_down(workers, "Ada", "Bo", bots=bots, rules={"blockers": []})
    ada.act(tx.Play(ada.view().hand[:1], 0))
    outcome = codec.from_data(bo.post("/resignation").json()["outcome"])
    assert outcome == tx.Outcome(winner, "resigned", 1)
    assert ada.get().json()["buttons"] == []
    answers = [ada.act(tx.SkipShift()), ada.post("/take-back", player=0), ada.post("/resignation")]
    for answer in (*answers, ada.hints([], tx.Place("hand", 0))):
        assert refusal(answer) == (409, "game_over")
    assert records.loads(ada.get("/record").text, tx.Transcript).outcome == outcome


def test_an_endless_game_is_capped(monkeypatch):
    example = runpy.run_path(str(EXAMPLE))
    monkeypatch.setitem(example["Table"].advance.__globals__, "MAX_TURNS", 2)
    [ada] = sit_down([TestClient(example["app"])], "Ada", bots=2)
    ada.act(tx.GrowHand())
    ended = ada.act(tx.Draw()).json()
    assert (ended["view"]["turn"], ended["outcome"]["reason"]) == (2, "capped")


HAND = '"source": {"type": "Place", "kind": "hand", "player": %d, "row": null}'


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("", '{"people": 2, "rules": {"row_length": 1}}', "row_length"),
        ("", '{"people": 1, "bots": NaN}', "bots"),
        ("", '{"people": 4, "bots": 1}', "players"),
        ("", '{"people": 1, "bot": 1}', "bot"),
        ("/seats", '{"name": "\\ud800"}', "name"),
        ("/seats", '{"name": "Cy", "\\ud800": 1}', "unicode"),
        ("/hints", f'{{"picked": {list(range(2000))}, {HAND % 0}}}', "picked"),
        ("/hints", f'{{"picked": [{10**30}], {HAND % 0}}}', "picked"),
        ("/hints", f'{{"picked": [], {HAND % 3}}}', "this table has no"),
        ("/actions", '{"revision": 2, "action": {"type": "Take", "card": "12"}}', "card"),
        ("/actions", '{"revision": 2, "action": {"type": "\\ud800"}}', "action"),
    ],
    ids=lambda text: text[:40],
)
def test_bad_input_is_named_once_and_stores_nothing(workers, database, path, body, cause):
    ada, _ = sit_down(workers, "Ada", "Bo")
    stored = database.read_bytes()
    headers = ada.headers | {"content-type": "application/json"}
    answer = workers[0].post(ada.url + path if path else "/tables", content=body, headers=headers)
    assert (answer.status_code, cause in answer.text) == (422, True)
    assert answer.json()["reason"] == "invalid" or len(answer.json()["detail"]) == 1
    assert database.read_bytes() == stored


def test_it_uses_public_names_only():
    assert private_names(EXAMPLE) == []
