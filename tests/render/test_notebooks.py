"""Values show themselves in a real kernel, and a game's page holds what it should."""

import json
import re

import attrs
import nbclient
import nbformat
import pytest
from support.contestants import ENVIRONMENT

import threex8 as tx
from threex8 import analysis, arena, records, render
from threex8._cli import main

SET_UP = """
import multiprocessing, threex8 as tx
from threex8 import analysis, arena, render
multiprocessing.set_start_method("spawn", force=True)
state = tx.new_game(2, seed=7)
game = tx.Game(state, [tx.GrowHand(), tx.Draw()], names=["<b>Ada", "Bo"])
def mine(view, rng):
    assert multiprocessing.parent_process()
    return tx.legal_actions(view)[0]
"""
STATE = tx.new_game(2, seed=7)
GAME = tx.Game(STATE, [tx.GrowHand(), tx.Draw()], names=["<b>Ada", "Bo"])
TABLES = {
    "state": tx.view(STATE, None),
    "tx.view(state, 1)": tx.view(STATE, 1),
    "game": GAME,
    "game.transcript(0)": GAME.transcript(0),
}
MATCH = 'arena.run({"<i>$x$": mine, "b": "random"}, games=4, max_turns=4, workers=2)'


@pytest.fixture(scope="module")
def shown(tmp_path_factory):
    """What the notebook stores for each cell."""
    folder = tmp_path_factory.mktemp("kernel")
    cells = [SET_UP, *TABLES, MATCH, "render.html(game)", "analysis.review(game)"]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", ENVIRONMENT["PYTHONPATH"])
        for name in ("IPYTHONDIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"):
            patch.setenv(name, str(folder))
        nbclient.execute(notebook, cwd=str(folder), startup_timeout=180)
    assert [len(cell.outputs) for cell in notebook.cells] == [0] + [1] * (len(cells) - 1)
    return {cell.source: cell.outputs[0].data for cell in notebook.cells[1:]}


@pytest.mark.parametrize("cell", TABLES)
def test_a_table_is_all_that_the_notebook_stores(shown, cell):
    seen = TABLES[cell]
    assert shown[cell] == {"image/svg+xml": render.svg(seen), "text/plain": render.text(seen)}


def test_a_bot_from_a_cell_plays_in_workers_and_the_result_is_a_table(shown):
    assert "4 unfinished at turn 4, 0 failed" in shown[MATCH]["text/plain"]
    cells = re.findall(r"<t[dh] .*?>(.*?)</t[dh]>", shown[MATCH]["text/html"])
    assert cells[:2] + cells[5:8] == ["bot", "wins", "&lt;i&gt;$x$", "0", "0.0%"]


def test_a_review_is_a_chart(shown):
    assert shown["analysis.review(game)"]["image/svg+xml"] == analysis.review(GAME).svg()


def test_a_page_is_shown_in_a_sandbox(shown):
    frame = shown["render.html(game)"]["text/html"]
    assert re.fullmatch(r'<iframe [^<>]*sandbox="allow-scripts"[^<>]*></iframe>', frame)


@pytest.mark.parametrize("change", [{"current": 9}, {"display": [500]}, {"players": []}])
def test_a_state_that_is_not_valid_shows_no_hidden_card_either(change):
    bundle = attrs.evolve(STATE, **change)._repr_mimebundle_()
    assert "89" not in bundle["text/plain"]
    assert 89 in STATE.players[0].hand


@pytest.fixture(scope="module")
def game():
    played = arena.play_game(["random"] * 3, seed=1, max_turns=5)
    return played.with_comment("Well?").end(reason="resigned", winner=0, player=1)


@pytest.mark.parametrize("seat", [None, 1])
def test_a_page_holds_no_more_than_its_seat_saw(game, seat):
    page = render.html(game, seat=seat, notes=True)
    assert page == render.html(game.transcript(seat, notes=True))
    assert seat is None or render.html(game, seat=seat) == render.html(game.transcript(seat))
    assert page.isascii()


def test_each_step_of_a_page_is_the_picture_of_that_moment(game):
    page = render.html(game, seat=1, language="de", notes=True)
    data = json.loads(re.search('type="application/json">(.*)</script>', page)[1])
    moments = [*(tx.view(state, 1) for state in game.states), game]
    options = {"language": "de", "names": game.names, "seat": 1}
    for layout, width in ("wide", None), ("narrow", 360):
        pictures = ["".join(data["pieces"][n] for n in each) for each in data["pictures"][layout]]
        assert pictures == [render.svg(moment, **options, width=width) for moment in moments]
    assert (len(data["captions"]), all(data["captions"])) == (len(moments), True)
    assert data["comments"] == {str(game.action_count): "Well?"}


@pytest.mark.parametrize(
    ("value", "options"),
    [
        (STATE, {}),
        (GAME, {"seat": 2}),
        (GAME, {"language": "xx"}),
        (GAME.transcript(0), {"seat": 1}),
    ],
)
def test_a_page_refuses_what_it_cannot_show(value, options):
    with pytest.raises(tx.Threex8Error):
        render.html(value, **options)


def test_replay_writes_the_page(game, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    records.dump(game, "game.3x8")
    assert (
        main(["replay", "game.3x8", "--html", "out.html", "--seat", "2", "--language", "de"]) == 0
    )
    assert "--notes" in capsys.readouterr().err
    written = (tmp_path / "out.html").read_text()
    assert written.rstrip() == render.html(game, seat=1, language="de").rstrip()
    for words in (["game.3x8"], ["out.html", "--after", "0"], ["out.html", "--reveal"]):
        assert main(["replay", "game.3x8", "--html", *words]) == 1
        assert capsys.readouterr().err.count("\n") == 1
    assert (records.load("game.3x8"), (tmp_path / "out.html").read_text()) == (game, written)
