"""Every value of the codec is a field for pydantic, and a body or a response for FastAPI."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Annotated, get_args

import pydantic
import pytest
from jsonschema import Draft202012Validator

import threex8 as tx
from threex8 import codec
from threex8.codec._documents import CLASSES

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


@pytest.mark.parametrize("cls", CLASSES.values())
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


def test_threex8_does_not_import_pydantic():
    program = (
        "import sys, threex8.codec; threex8.codec.schema(); assert 'pydantic' not in sys.modules"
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

    return TestClient(app)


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
