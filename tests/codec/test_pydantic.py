"""Every value of the codec is a field for pydantic, and a body or a response for FastAPI."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Annotated, Any, get_args

import pydantic
import pytest
from jsonschema import Draft202012Validator

import threex8 as tx
from threex8 import analysis, codec
from threex8.codec._documents import TAGS, class_of

SAMPLES = Path(__file__).parent.parent / "samples"
LINES = [
    line
    for name in ("messages-v1.jsonl", "messages-v2.jsonl")
    for line in (SAMPLES / name).read_text("utf-8").splitlines()
]
FILES = ["state-v1.json", "view-v1.json", "rules-v1.json"]
VALUES = {type(each): each for each in map(codec.loads, LINES)}
VALUES |= {type(each): each for each in (codec.load(SAMPLES / name) for name in FILES)}


class Request(pydantic.BaseModel):
    action: tx.Action
    seen: tx.View | tx.Event | str | None = None


@pytest.mark.parametrize("cls", [class_of(tag) for tag in TAGS])
def test_a_field_has_the_codecs_json_and_a_schema_that_fits_it(cls):
    model, value = pydantic.create_model("Model", field=(cls, ...)), VALUES[cls]
    data = {"field": codec.to_data(value)}
    assert model(field=value).model_dump() == json.loads(model(**data).model_dump_json()) == data
    assert model.model_validate_json(json.dumps(data)).field == value
    schema = model.model_json_schema()
    assert schema == model.model_json_schema(mode="serialization")
    assert all(each["description"] for each in schema["$defs"].values())
    Draft202012Validator(schema).validate(data)
    del data["field"]["version"]
    Draft202012Validator(schema).validate(data)
    assert model(**data).field == value


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seen", [VALUES[tx.View], tx.GameWon(1), "text", None], ids=type)
def test_unions_keep_their_members_apart(seen):
    request = Request(action=tx.Take(57), seen=seen)
    assert Request.model_validate_json(request.model_dump_json()) == request


def test_the_codecs_checks_hold():
    view = codec.to_data(VALUES[tx.View]) | {"draw_pile_size": 1}
    with pytest.raises(pydantic.ValidationError, match="broken invariant 'conservation'"):
        Request(action=tx.Draw(), seen=view)
    with pytest.raises(pydantic.ValidationError, match="version 9 is newer"):
        Request(action={"version": 9, "type": "Draw"})
    with pytest.raises(pydantic.ValidationError, match="expected an object"):
        Request(action=tx.GameWon(1))


STATE, VIEW, REVIEW = VALUES[tx.State], VALUES[tx.View], VALUES[analysis.Review]
PARTS = [
    (tx.Player, STATE.players[1], codec.to_data(STATE)["players"][1]),
    (tx.PlayerView, VIEW.players[1], codec.to_data(VIEW)["players"][1]),
    (tx.Row, tx.Row([3, 9], blocker=110), {"cards": [3, 9], "blocker": 110, "completed": False}),
    (tx.Phase, tx.Drawing(2), {"type": "Drawing", "owed": 2}),
    (tx.Phase, tx.Choosing(), {"type": "Choosing"}),
    (tx.Blocker, VIEW.rules.blockers[0], codec.to_data(VIEW.rules)["blockers"][0]),
    (tx.Half, tx.Half(5, [5, 6]), {"background": 5, "forbids": [5, 6]}),
    (analysis.TurnReview, REVIEW.turns[0], codec.to_data(REVIEW)["turns"][0]),
]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("kind", "part", "data"), PARTS)
def test_a_part_is_a_field_with_the_json_that_it_has_inside_a_value(kind, part, data):
    model = pydantic.create_model("Model", part=(kind, ...), view=(tx.View | None, None))
    assert model(part=part).model_dump()["part"] == data
    assert model.model_validate_json(json.dumps({"part": data})).part == part
    Draft202012Validator(model.model_json_schema()).validate({"part": data})
    with pytest.raises(pydantic.ValidationError, match="unknown field"):
        model(part=data | {"colour": 1})


class Tagged(pydantic.BaseModel):
    action: tx.Action = pydantic.Field(discriminator="type")
    events: list[Annotated[tx.Event, pydantic.Field(discriminator="type")]] = []
    phase: tx.Phase = pydantic.Field(tx.Choosing(), discriminator="type")


@pytest.mark.filterwarnings("error")
def test_a_discriminated_union_takes_instances_and_json():
    tagged = Tagged(action=tx.Take(57), events=[tx.GameWon(1)], phase=tx.Over(1))
    assert Tagged.model_validate_json(tagged.model_dump_json()) == tagged
    schema = Tagged.model_json_schema()
    Draft202012Validator(schema).validate(tagged.model_dump())
    assert schema["properties"]["action"]["discriminator"]["mapping"]["Take"] == "#/$defs/Take"


@pytest.mark.parametrize(
    ("action", "message"),
    [
        ({"type": "Take", "card": "12"}, "card: expected an integer, found a string"),
        ({"type": "Take"}, 'missing field "card"'),
        ({"type": "Teleport"}, "does not match any of the expected tags"),
        ({"card": 12}, "Unable to extract tag"),
    ],
)
def test_one_slip_in_a_discriminated_union_gives_one_error(action, message):
    with pytest.raises(pydantic.ValidationError) as caught:
        Tagged(action=action)
    [fault] = caught.value.errors()
    assert message in fault["msg"]


class Saved(pydantic.BaseModel):
    state: tx.State
    others: list[tx.State | tx.View] = []


def test_include_and_exclude_reach_into_a_value():
    saved, whole = Saved(state=STATE, others=[STATE]), codec.to_data(STATE)
    secrets = {"seed": True, "draw_pile": True, "players": {"__all__": {"hand"}}}
    public = {name: value for name, value in whole.items() if name not in secrets}
    public["players"] = [
        {"rows": each["rows"], "known": each["known"]} for each in whole["players"]
    ]
    exclude = {"state": secrets, "others": {"__all__": secrets}}
    assert saved.model_dump(exclude=exclude) == {"state": public, "others": [public]}
    assert json.loads(saved.model_dump_json(exclude=exclude)) == saved.model_dump(exclude=exclude)
    assert saved.model_dump(include={"state": {"turn"}}) == {"state": {"turn": STATE.turn}}


@pytest.mark.filterwarnings("error")
def test_a_value_is_written_where_no_annotation_names_its_class():
    anything = pydantic.TypeAdapter(dict[str, Any])
    message = {"view": VIEW, "more": [tx.Row(), tx.Choosing()]}
    more = [{"cards": [], "blocker": None, "completed": False}, {"type": "Choosing"}]
    assert json.loads(anything.dump_json(message)) == {"view": codec.to_data(VIEW), "more": more}
    assert anything.dump_python({"state": STATE}, include={"state": {"ply"}}) == {
        "state": {"ply": STATE.ply}
    }


def test_a_plain_dump_hands_back_a_value_whose_class_no_annotation_names():
    message = {"state": STATE, "actions": {tx.Draw()}, "layout": tx.layout(VIEW)}
    assert pydantic.TypeAdapter(dict[str, Any]).dump_python(message) == message


@pytest.mark.filterwarnings("error")
def test_serialize_as_any_changes_nothing():
    saved, exclude = Saved(state=STATE, others=[VIEW]), {"state": {"seed"}}
    for dump in (saved.model_dump, saved.model_dump_json):
        assert dump(serialize_as_any=True, exclude=exclude) == dump(exclude=exclude)


def test_threex8_does_not_import_pydantic():
    program = (
        "import inspect, sys, threex8.codec; threex8.codec.schema(); "
        "inspect.getmembers(threex8.Draw()); assert 'pydantic' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.fixture(scope="module")
def fastapi_client():
    from fastapi import Body, FastAPI
    from fastapi.testclient import TestClient

    app = FastAPI()

    @app.post("/inside")
    def inside(request: Request) -> Request:
        return request

    @app.post("/alone")
    def alone(action: Annotated[tx.Action, Body()]) -> list[tx.Event]:
        return list(tx.step(tx.new_game(2, seed=7), action)[1])

    @app.get("/public", response_model_exclude={"seed", "draw_pile", "players"})
    def public() -> tx.State:
        return STATE

    @app.get("/anything")
    def anything() -> dict[str, Any]:
        return {"view": VIEW}

    @app.post("/review")
    def review(review: Annotated[analysis.Review, Body()]) -> analysis.Review:
        return review

    return TestClient(app)


def test_fastapi_leaves_out_what_a_route_excludes(fastapi_client):
    sent = fastapi_client.get("/public").json()
    assert set(codec.to_data(STATE)) - set(sent) == {"seed", "draw_pile", "players"}


def test_fastapi_sends_a_view_inside_a_plain_dict(fastapi_client):
    assert fastapi_client.get("/anything").json() == {"view": codec.to_data(VIEW)}


@pytest.mark.parametrize("change", [{"chances": []}, {"names": ["\ud800", "Bo"]}])
def test_fastapi_answers_a_bad_review_with_its_field(fastapi_client, change):
    body, headers = json.dumps(codec.to_data(REVIEW) | change), {"content-type": "application/json"}
    answer = fastapi_client.post("/review", content=body, headers=headers)
    assert answer.status_code == 422
    assert answer.json()["detail"][0]["msg"].startswith(*change)


def test_fastapi_takes_a_value_as_the_whole_body(fastapi_client):
    answer = fastapi_client.post("/alone", json={"type": "Play", "cards": [34], "row": 0})
    assert codec.from_data(answer.json()[0]) == tx.CardsPlayed(0, [34], 0)


@pytest.mark.parametrize(
    ("action", "message"),
    [
        ('{"type": "Take", "card": "5"}', "card: expected an integer, found a string"),
        ('{"type": "Take", "card": NaN}', "card: expected an integer, found NaN"),
        ('{"type": "Take", "card": 1e999}', "card: expected an integer, found NaN or an infinity"),
        ('{"type": "Take", "card": %s}' % ("9" * 2000), "card: the integer is beyond"),
        ('{"type": "Play", "cards": [1, null], "row": 0}', "cards[1]: expected an integer"),
        ('{"type": "Take", "\\ud800{}": 1}', "unknown field"),
        ('{"type": "Teleport"}', "but must be Play"),
        ("[]", "expected an object"),
    ],
    ids=lambda text: text[:30],
)
def test_fastapi_answers_bad_input_with_its_field(fastapi_client, action, message):
    headers = {"content-type": "application/json"}
    for path, body in (("/inside", f'{{"action": {action}}}'), ("/alone", action)):
        answer = fastapi_client.post(path, content=body, headers=headers)
        assert answer.status_code == 422
        [fault, *_] = [each for each in answer.json()["detail"] if message in each["msg"]]
        assert path == "/alone" or fault["loc"][:2] == ["body", "action"]


def test_fastapi_names_each_class_and_its_tag_in_openapi(fastapi_client):
    schemas = fastapi_client.get("/openapi.json").json()["components"]["schemas"]
    assert {"View", "Row", "Phase"} < set(schemas)
    for cls in get_args(tx.Action | tx.Event | tx.Phase):
        assert schemas[cls.__name__]["properties"]["type"]["const"] == cls.__name__
        assert "type" in schemas[cls.__name__]["required"]
