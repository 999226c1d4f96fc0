"""`validate` names each way in which a state can be broken."""

import pickle

import pytest
from attrs import evolve
from support.positions import X0, X5, done, position

import threex8 as tx

BASE = position(hand=[1, 2], rows=[[10, 11]], their_hand=[3], display=[107, 108, 109])
FULL = range(20, 28)


def change(*, rows=None, seat=0, hand=None, known=None, **fields):
    """A changed `BASE`, whose draw pile holds exactly the cards that are nowhere else."""
    players = list(BASE.players)
    if rows is not None:
        rows = [row if isinstance(row, tx.Row) else tx.Row(row) for row in rows]
        players[seat] = evolve(players[seat], rows=rows + [tx.Row()] * (4 - len(rows)))
    players[seat] = evolve(players[seat], hand=hand or players[seat].hand, known=known or ())
    state = evolve(BASE, **{"players": players, **fields})
    placed = {*state.display, *state.discard, *state.removed}
    for player in state.players:
        placed.update(player.hand, *[(*row.cards, row.blocker) for row in player.rows])
    return evolve(state, draw_pile=[card for card in range(120) if card not in placed])


NOBODY = tx.Player((), [tx.Row()] * 4)
WON = [done(30), done(31), done(32)]
PLACE = "every card must be in exactly one place"
OWED = "phase.owed is not a number of cards that the row could have got"
ENOUGH = "but the seats with enough completed rows are"

BROKEN = {
    "seats": [
        (change(players=BASE.players[:1]), "players must be 2 to 4, not 1"),
        (change(players=[NOBODY] * 5), "players must be 2 to 4, not 5"),
        (change(current=2), "current is 2, which is no seat"),
        (change(current=-1), "current is -1, which is no seat"),
        (change(rows=[[]] * 5, seat=1), "players[1] has 5 rows, not 4"),
    ],
    "counters": [
        (change(turn=-1), "turn is negative"),
        (change(ply=-1), "ply is negative"),
        (change(shuffles=-1), "shuffles is negative"),
        (change(seed=-1), "seed is not from 0 to 2**128 - 1"),
        (change(seed=2**128), "seed is not from 0 to 2**128 - 1"),
    ],
    "conservation": [
        (evolve(BASE, display=[107, 108]), f"{PLACE} (missing: 109)"),
        (change(discard=[1]), f"{PLACE} (more than once: 1)"),
        (change(removed=[120]), f"{PLACE} (not in the game: 120)"),
    ],
    "known": [
        (change(known=[3]), "players[0].known is not a part of the hand"),
        (change(known=[3, 3], seat=1), "players[1].known is not a part of the hand"),
    ],
    "display": [(change(display=[4, 5, 6, 7]), "display has 4 cards, more than 3")],
    "rows": [
        (change(rows=[[], [5, X0]]), "players[0].rows[1] has a blocker among its cards"),
        (change(rows=[[6, 5]], seat=1), "players[1].rows[0] does not ascend"),
        (
            change(rows=[tx.Row([5, 6], completed=True)]),
            "players[0].rows[0] is completed, so it must have exactly one card",
        ),
        (
            change(rows=[tx.Row(completed=True)]),
            "players[0].rows[0] is completed, so it must have exactly one card",
        ),
        (change(rows=[FULL]), "players[0].rows[0] is full but not completed"),
        (
            change(rows=[FULL], seat=1, phase=tx.Shifting(0, 1)),
            "players[1].rows[0] is full but not completed",
        ),
    ],
    "blockers": [
        (change(rows=[tx.Row([5], 6)]), "players[0].rows[0] is blocked by a number card"),
        (change(rows=[[], tx.Row([], X0)]), "players[0].rows[1] has a blocker but is no open row"),
        (
            change(rows=[tx.Row([5], X0, completed=True)]),
            "players[0].rows[0] has a blocker but is no open row",
        ),
        (
            change(rows=[tx.Row([5, 6, 55], X0)]),
            "players[0].rows[0] has a blocker that does not match its last card",
        ),
        (change(removed=[X0, 5]), "removed holds a number card"),
    ],
    "phase": [
        (change(phase=tx.Shifting(1, 1)), "phase.row is no open row"),
        (change(phase=tx.Shifting(4, 1)), "phase.row is no open row"),
        (change(phase=tx.Shifting(-4, 1)), "phase.row is no open row"),
        (
            change(rows=[tx.Row([55], X5)], phase=tx.Shifting(0, 1)),
            "phase.row has a blocker, which the play would have lifted",
        ),
        (change(phase=tx.Shifting(0, 0)), OWED),
        (change(phase=tx.Shifting(0, 3)), OWED),
        (change(phase=tx.Drawing(0)), "phase.owed is less than 1"),
        (
            change(hand=[0, 1, 2, *range(4, 10), *range(12, 120)], display=[], phase=tx.Drawing(1)),
            "a draw is owed but no card can be drawn",
        ),
    ],
    "winner": [
        (change(phase=tx.Over(0)), f"the phase is Over(winner=0), {ENOUGH} []"),
        (change(rows=WON), f"the phase is Choosing(), {ENOUGH} [0]"),
        (change(rows=WON, phase=tx.Over(1)), f"the phase is Over(winner=1), {ENOUGH} [0]"),
        (change(rows=WON, phase=tx.Over(0), current=1), "current is not the winner"),
    ],
}


@pytest.mark.parametrize(
    ("invariant", "state", "detail"),
    [(name, state, detail) for name, cases in BROKEN.items() for state, detail in cases],
)
def test_a_broken_state_is_refused_by_name(invariant, state, detail):
    with pytest.raises(tx.InvalidStateError) as caught:
        tx.validate(state)
    for error in caught.value, pickle.loads(pickle.dumps(caught.value)):
        assert error.invariant == invariant
        assert str(error) == f"broken invariant '{invariant}': {detail}"


def test_completed_rows_must_leave_enough_number_cards():
    tiny = {"colours": 1, "blockers": (), "hand_size": 0, "display_size": 0}
    rules = tx.Rules(cards_per_colour=4, row_length=3, rows_to_win=2, **tiny)
    state = position(rules=rules, rows=[done(0)], their_rows=[done(1)], players=3)
    third = tx.Player((), [done(2), *[tx.Row()] * 3])
    with pytest.raises(tx.InvalidStateError, match=r"'supply': there are too few .* for 3 comp"):
        tx.validate(evolve(state, players=[*state.players[:2], third], draw_pile=[3]))


@pytest.mark.parametrize(
    "state",
    [
        change(seed=0),
        change(seed=2**128 - 1),
        change(rows=[[], FULL], seat=1, current=1, phase=tx.Shifting(1, 8)),
        change(rows=[tx.Row([5, 6, 55], X5)], known=[1, 2], removed=[X0]),
    ],
)
def test_states_at_the_edge_are_valid(state):
    assert tx.validate(state) is None
