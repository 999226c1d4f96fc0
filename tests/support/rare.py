"""The events that random play seldom reaches, and that the tests must."""

import threex8 as tx

RARE = {
    "a win",
    "a reshuffle",
    "lapsed draws",
    "a pass",
    "a blocker lifted by a play",
    "a blocker lifted by a shift",
    "a blocked row discarded",
    "two rows completed at once",
    "a win that goes from 2 to 4 completed rows",
}


def completed(state, seat):
    return sum(row.completed for row in state.players[seat].rows)


def rare_things(before, action):
    after, events = tx.step(before, action)
    kinds = [type(event) for event in events]
    rows = completed(before, before.current), completed(after, before.current)
    happened = {
        "a win": after.is_over,
        "a reshuffle": after.shuffles > before.shuffles,
        "lapsed draws": tx.DrawsLapsed in kinds,
        "a pass": isinstance(action, tx.Pass),
        "a blocker lifted by a play": kinds[:2] == [tx.CardsPlayed, tx.BlockerLifted],
        "a blocker lifted by a shift": kinds[:2] == [tx.CardsShifted, tx.BlockerLifted],
        "a blocked row discarded": kinds[0] is tx.RowDiscarded and events[0].blocker is not None,
        "two rows completed at once": rows[1] - rows[0] == 2,
        "a win that goes from 2 to 4 completed rows": after.is_over and rows == (2, 4),
    }
    return {name for name, did in happened.items() if did}
