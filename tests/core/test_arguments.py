"""Bad arguments get a clear error at once."""

import enum

import attrs
import numpy as np
import pytest

import threex8 as tx
from threex8._util.arguments import instance_of

STATE = tx.new_game(2, deck=range(120), seed=1)
HALF = tx.Half(0, [0])
INTEGER = "a card, seat, slot or count must be an integer"
ACTION = "action must be an action such as Play or Draw"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: tx.new_game("2"), "players must be an integer, not str"),
        (lambda: tx.new_game(2.0), "players must be an integer, not float"),
        (lambda: tx.new_game(seed=True), "seed must be an integer, not bool"),
        (lambda: tx.new_game(seed="7"), "seed must be an integer, not str"),
        (lambda: tx.new_game(rules={}), "rules must be Rules, not dict"),
        (lambda: tx.new_game(deck=120), "deck must be a sequence, not int"),
        (lambda: tx.new_game(deck=set(range(120))), "deck must be a sequence, not set"),
        (lambda: tx.new_game(deck=bytes(range(120))), "deck must be a sequence, not bytes"),
        (lambda: tx.new_game(deck=[0.0]), "a card must be an integer, not float"),
        (lambda: tx.Play(5, 0), "cards must be a sequence, not int"),
        (lambda: tx.Play("5", 0), "cards must be a sequence, not str"),
        (lambda: tx.Play({5: 1}, 0), "cards must be a sequence, not dict"),
        (lambda: tx.Play([True], 0), "a card must be an integer, not bool"),
        (lambda: tx.Play([5], None), f"{INTEGER}, not NoneType"),
        (lambda: tx.Take(np.float64(1)), f"{INTEGER}, not numpy.float64"),
        (lambda: tx.Take(np.True_), f"{INTEGER}, not numpy.bool"),
        (lambda: tx.Row([1], blocker="X0"), f"{INTEGER}, not str"),
        (lambda: tx.Row([1], completed=1), "completed must be bool, not int"),
        (lambda: tx.Player((), rows=[()]), "each of rows must be Row, not tuple"),
        (lambda: tx.Player((), rows=None), "rows must be a sequence, not NoneType"),
        (lambda: attrs.evolve(STATE, players=[1]), "each of players must be Player, not int"),
        (lambda: attrs.evolve(STATE, seed=1.0), "seed must be an integer, not float"),
        (
            lambda: attrs.evolve(STATE, phase=tx.Choosing),
            "phase must be Choosing or Shifting or Drawing or Over, not type",
        ),
        (lambda: tx.Rules(colours=11.0), "each number of the rules must be an integer, not float"),
        (lambda: tx.Rules(blockers=[HALF]), "each of blockers must be Blocker, not Half"),
        (lambda: tx.Blocker(HALF, (1, [1])), "second must be Half, not tuple"),
        (lambda: tx.Half("red", [1]), "a colour must be an integer, not str"),
        (lambda: tx.Half(1, 1), "forbids must be a sequence, not int"),
        (lambda: tx.STANDARD.is_blocker("X0"), "a card must be an integer, not str"),
        (lambda: tx.STANDARD.forbidden_colours([1]), "row must be Row, not list"),
        (lambda: tx.apply(STATE, "grow"), f"{ACTION}, not str"),
        (lambda: tx.apply(STATE, tx.GrowHand), f"{ACTION}, not type"),
        (lambda: tx.why_illegal(STATE, None), f"{ACTION}, not NoneType"),
        (lambda: tx.apply(STATE, tx.GrowHand(), seat=False), "seat must be an integer, not bool"),
        (lambda: tx.apply(tx.view(STATE, 0), tx.GrowHand()), "state must be a State, not View"),
        (lambda: tx.validate(None), "state must be State, not NoneType"),
        (lambda: tx.legal_actions(tx.Game(STATE)), "state must be State or View, not Game"),
        (lambda: tx.why_illegal(3, tx.Pass()), "state must be State or View, not int"),
    ],
)
def test_a_wrong_type(call, message):
    with pytest.raises(tx.WrongTypeError) as caught:
        call()
    assert str(caught.value) == message


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: tx.new_game(seed=-1), "seed must be from 0 to 2**128 - 1"),
        (lambda: tx.new_game(seed=2**128), "seed must be from 0 to 2**128 - 1"),
        (lambda: tx.new_game(seed=2**1024 - 1), "seed must be from 0 to 2**128 - 1"),
        (lambda: tx.new_game(2**1024), "players has more than 1024 bits"),
        (lambda: tx.STANDARD.is_blocker(120), "a card must be from 0 to 119, not 120"),
        (lambda: tx.STANDARD.blocker(-1), "a card must be from 0 to 119, not -1"),
        (lambda: tx.STANDARD.colour(-1), "a number card must be from 0 to 109, not -1"),
    ],
)
def test_an_impossible_value(call, message):
    with pytest.raises(tx.InvalidValueError) as caught:
        call()
    assert str(caught.value) == message


def test_anything_with_an_index_is_stored_as_a_plain_integer():
    slot = enum.IntEnum("Slot", ["B"]).B
    play = tx.Play(np.array([5, 3], dtype=np.int8), slot)
    assert repr(play) == "Play(cards=(3, 5), row=1)"
    state = tx.new_game(np.int64(2), seed=np.uint8(1), deck=np.arange(120))
    assert repr(state) == repr(STATE)
    assert tx.apply(state, play, seat=np.int32(0)).players[0].rows[1].cards == (3, 5)
    assert tx.STANDARD.blocker(np.int16(110)) == tx.STANDARD.blockers[0]


def test_every_error_is_the_librarys_and_a_builtin_one():
    builtins = {
        tx.WrongTypeError: TypeError,
        tx.InvalidValueError: ValueError,
        tx.InvalidStateError: ValueError,
        tx.IllegalActionError: ValueError,
        tx.FormatError: ValueError,
        tx.MissingExtraError: ImportError,
    }
    assert {getattr(tx, name) for name in tx.__all__ if name.endswith("Error")} == {
        tx.Threex8Error,
        *builtins,
    }
    for error, builtin in builtins.items():
        assert issubclass(error, tx.Threex8Error)
        assert issubclass(error, builtin)


def test_a_validator_names_the_field_and_the_types_that_it_takes():
    @attrs.frozen
    class Note:
        text = attrs.field(validator=instance_of(str | None))

    assert Note("hello").text == "hello"
    with pytest.raises(tx.WrongTypeError, match=r"^text must be str or None, not int$"):
        Note(1)


def test_a_class_with_the_name_of_the_right_one_is_told_apart():
    with pytest.raises(tx.WrongTypeError, match=r"must be bool, not numpy\.bool"):
        tx.Row([1], completed=np.True_)
    with pytest.raises(tx.WrongTypeError, match=r"must be Rules, not mygame\.Rules"):
        tx.new_game(rules=type("Rules", (), {"__module__": "mygame"})())
