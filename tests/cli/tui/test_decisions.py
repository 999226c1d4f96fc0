"""Picking, marking and drawing under any rules, without a terminal."""

import ast
import importlib
import io
from pathlib import Path

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.segment import Segment
from support.positions import X5, done, position
from support.terminal import seated

import threex8 as tx
from threex8 import analysis, strategies
from threex8._cli import tui
from threex8._cli.tui import session as sessions
from threex8._cli.tui.board import Board
from threex8._cli.tui.controller import Controller
from threex8._cli.tui.picking import Picker
from threex8._cli.tui.preferences import Preferences
from threex8._cli.tui.terminal import use_stand_ins
from threex8._cli.tui.tiles import Button, InHand, InRow, OnDisplay, Pile, Slot
from threex8.messages._catalogues import CATALOGUES

BUTTONS = {"grow": tx.GrowHand(), "skip": tx.SkipShift(), "pass": tx.Pass()}


def controller_at(state):
    controller = Controller(seated(state), Preferences("en", 0))
    controller.show()
    return controller


def spots(picker, width=80, height=14):
    return dict(Board(picker, None, "en", (), False).draw(width, height).spots)


@given(strategies.states(max_actions=80), st.data())
def test_every_legal_action_can_be_put_together_from_stops_of_the_cursor(state, data):
    action = data.draw(strategies.legal_actions(state))
    picker = Picker(tx.view(state, state.current))
    hinted = Picker(picker.view)
    last = hinted.prepare(action)
    if isinstance(last, Button):
        assert BUTTONS[last.name] == action
        return
    picker.discarding = hinted.discarding
    for target in map(InRow, hinted.picked[:1]) if picker.source else map(InHand, hinted.picked):
        assert target in spots(picker)
        assert picker.is_stop(target)
        assert picker.pick(target)
    assert last in spots(picker)
    assert picker.is_stop(last)
    assert picker.action_for(last) == hinted.action_for(last) == action


@given(strategies.states(max_actions=80), st.data())
def test_whatever_is_clicked_a_target_is_marked_exactly_if_the_rules_accept_it(state, data):
    picker = Picker(tx.view(state, data.draw(st.sampled_from([state.current] * 3 + [0, None]))))
    targets = list(spots(picker))
    for target in data.draw(st.lists(st.sampled_from(targets), max_size=4)):
        picker.pick(target)
    for target in targets:
        if (action := picker.action_for(target)) is not None:
            assert picker.is_marked(target) == (tx.why_illegal(picker.view, action) is None)


@given(strategies.states(max_actions=80), st.integers(30, 116), st.integers(0, 60))
def test_the_board_is_never_wider_than_the_terminal(state, width, height):
    picker = Picker(tx.view(state, state.current))
    names = ["李" * 40, "", "Bo", "Bo"][: len(state.players)]
    tile = Board(picker, picker.first_stop(), "de", names, False).draw(width, height)
    assert set(map(Segment.get_line_length, tile.lines)) == {tile.width}
    assert tile.width <= width


def test_a_card_of_another_colour_replaces_the_choice():
    controller, chosen = controller_at(position(hand=[4, 42, 44, X5])), []
    for card in (42, 44, 42, 4, X5, X5, X5, 44):
        controller.choose(InHand(card))
        chosen.append(controller.picker.picked)
    assert chosen == [(42,), (42, 44), (44,), (4,), (X5,), (), (X5,), (44,)]


def test_a_row_alone_is_enough_for_a_shift_unless_several_fit():
    controller = controller_at(position(rows=[[10, 42], [30]], phase=tx.Shifting(0, 1)))
    controller.choose_row(2)
    assert controller.note.text.startswith("More than one shift fits")
    controller.choose_row(1)
    assert controller.session.game.actions == (tx.Shift(1, 1),)


@pytest.mark.parametrize(("target", "draw"), [(Pile(), tx.Draw()), (OnDisplay(34), tx.Take(34))])
def test_drawing_skips_the_shift(target, draw):
    state = position(rows=[[10, 42]], display=[33, 34, 35], phase=tx.Shifting(0, 1))
    controller = controller_at(state)
    controller.choose(target)
    assert controller.session.game.actions == (tx.SkipShift(), draw)


def test_nothing_is_drawn_if_skipping_the_shift_wins():
    state = position(rows=[done(1), done(2), range(10, 18)], phase=tx.Shifting(2, 1))
    controller = controller_at(state)
    controller.choose(Pile())
    assert (controller.session.game.state.winner, controller.note.text) == (0, "")


def test_every_sign_of_the_game_has_a_stand_in_of_its_own_in_ascii():
    sources = [path.read_text(encoding="utf-8") for path in Path(tui.__path__[0]).glob("*.py")]
    sources += [text for code in ("en", "de") for text in CATALOGUES[code].PHRASES.values()]
    stream = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    use_stand_ins(stream)
    signs = sorted(sign for sign in set("".join(sources)) if not sign.isascii())
    print(*signs, sep="", end="", file=stream, flush=True)
    shown = dict(zip(signs, stream.buffer.getvalue().decode(), strict=True))
    assert [sign for sign in signs if shown[sign] == "?"] == []


@pytest.mark.parametrize(
    ("losses", "words"),
    [
        ([0, 0.0312], "Das sind 3,1 Punkte mehr"),
        ([0, 0.0004], "genauso gut"),
        ([0], "Etwas anderes kommt nicht in Frage"),
    ],
)
def test_what_a_tip_says_of_its_gain(losses, words):
    controller = controller_at(position(hand=[4]))
    controller.language()
    controller.suggest([analysis.Advice((tx.GrowHand(),), 0.5, loss, "") for loss in losses])
    assert words in controller.note.text


def test_a_tip_goes_on_only_while_it_is_followed():
    plan = (tx.Play([42], 0), tx.Shift(1, 1))
    for row, cursor, picked in [(0, Slot(0, 1), (42,)), (2, Button("skip"), ())]:
        controller = controller_at(position(hand=[42], rows=[[10], [30]]))
        controller.suggest([analysis.Advice(plan, 0.5, 0, "")])
        controller.choose_row(row)
        assert (controller.cursor, controller.picker.picked) == (cursor, picked)


def test_a_letter_goes_round_the_opponents_whom_a_blocker_fits():
    state = position(hand=[X5], rows=[[61]], their_rows=[[57]], players=3, their_hand=[1])
    first, second, third = state.players
    players = [tx.Player([X5], third.rows), second, tx.Player([], first.rows)]
    controller, visited = controller_at(attrs.evolve(state, players=players)), []
    controller.choose(InHand(X5))
    for _ in range(3):
        controller.choose_row(0)
        visited.append(controller.cursor)
    assert visited == [Slot(1, 0), Slot(2, 0), Slot(1, 0)]
    assert controller.session.game.actions == ()


def test_discarding_needs_a_row_of_ones_own():
    controller = controller_at(position(their_rows=[[57]]))
    controller.discard()
    assert controller.note.text == "Row A is empty: there is nothing to discard"
    controller = controller_at(position(rows=[[], [5]], their_rows=[[57]]))
    controller.discard()
    controller.choose(Slot(1, 0))
    assert controller.note.text == "You can discard only your own rows"


def test_another_players_action_cannot_be_undone_even_if_it_showed_nothing():
    session = seated(position(draw_pile=[], display=[], their_hand=[]), "easy", "person")
    session.play(tx.Pass())
    assert not session.game.undo_would_cheat
    assert session.why_no_undo() == "undo_nothing"


def test_bots_alone_show_no_hand_and_stop_at_the_cap(monkeypatch):
    monkeypatch.setattr(sessions, "MAX_BOT_TURNS", 3)
    session = seated(tx.new_game(2, seed=1), "easy", "medium")
    while session.bot_is_to_move:
        assert session.view.seat is None
        session.play(session.decision()())
    assert (session.game.state.turn, session.is_capped) == (3, True)


@pytest.mark.parametrize("path", sorted(Path(tui.__path__[0]).glob("*.py")), ids=lambda p: p.name)
def test_the_game_is_played_through_public_names_only(path):
    public = {"tx": tx} | {
        name: importlib.import_module(f"threex8.{name}")
        for name in ("analysis", "bots", "messages", "records", "render")
    }
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        match node:
            case ast.ImportFrom(module="threex8", names=names):
                assert {name.name for name in names} <= set(public)
            case ast.ImportFrom(module=module) if module.startswith("threex8"):
                assert module.startswith(
                    (
                        "threex8._cli.tui.",
                        "threex8.bots._seating",
                        "threex8.messages._",
                        "threex8._util",
                        "threex8._core.rules",
                    )
                )
            case ast.Import(names=names):
                assert not any(name.name.startswith("threex8.") for name in names)
            case ast.Attribute(value=ast.Name(id=owner), attr=name) if owner in public:
                assert name in public[owner].__all__
            case ast.Attribute(value=owner, attr=name) if ast.unparse(owner) not in (
                "self",
                "super()",
            ):
                assert not name.startswith("_") or name.endswith("__")
