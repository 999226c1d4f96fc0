"""Write the conformance vectors: python tests/vectors/generate.py

Every input is spelled out here, so the file changes only if the rules or these cases do.
"""

import functools
import itertools
import json
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from support.positions import X0, X1, X4, X5, X6, X9, done, position

import threex8 as tx
from threex8 import codec, records
from threex8._core.deal import MAX_SEED, shuffled

FILE = Path(__file__).with_name("vectors.json")
DEPTH = 4
SKIPS_A_WORD = 736873  # its deal meets a word that would bias a swap, as one in a million does
SMALL = tx.Rules(
    colours=3,
    cards_per_colour=4,
    blockers=[tx.Blocker(tx.Half(0, [0, 2]), tx.Half(1, [1]))] * 2,
    row_length=3,
    rows_to_win=2,
    row_slots=3,
    hand_size=2,
    display_size=2,
    block_draws=1,
)
RULES = {"standard": tx.STANDARD, "small": SMALL}
SEVEN = [1, 2, 3, 4, 5, 6, 7]
small = functools.partial(position, rules=SMALL)
DRY = {"display": [], "draw_pile": []}

POSITIONS = {
    "plays of one colour": position(hand=[11, 13, 14, 25, X0], rows=[[0, 12], done(5), [90]]),
    "plays on blocked rows": position(
        hand=[58, 61, 70],
        known=[70],
        rows=[tx.Row([57], X5), tx.Row([60], X6), done(0), tx.Row([41], X4)],
    ),
    "blocks by either half": position(
        hand=[3, X0, X9],
        rows=[[2]],
        their_rows=[[5], [1, 15], tx.Row([22], X1), done(7)],
        players=3,
        current=2,
    ),
    "shifts": position(
        rows=[[10, 42, 44], [20], [43], []], phase=tx.Shifting(0, 2), players=4, current=3
    ),
    "shifts onto a blocked row": position(
        rows=[[58, 65, 71, 80], tx.Row([57], X5), done(0), [99]], phase=tx.Shifting(0, 1)
    ),
    "a full row may be split": position(rows=[[*SEVEN, 8, 9], done(0)], phase=tx.Shifting(0, 2)),
    "from two completed rows to four": position(
        rows=[range(20, 29), SEVEN, done(0), done(10)],
        phase=tx.Shifting(0, 2),
        players=3,
        current=1,
    ),
    "a draw with more to come": position(rows=[tx.Row([5], X0)], phase=tx.Drawing(2)),
    "the last draw refills the display": position(
        display=[X5, 30], phase=tx.Drawing(1), players=4, current=3
    ),
    "a refill that needs a reshuffle": small(
        display=[], draw_pile=[6, 5], discard=[9, 3, 13, 7, 2], phase=tx.Drawing(1), seed=MAX_SEED
    ),
    "a draw that needs a reshuffle": small(
        draw_pile=[], discard=[9, 3, 13, 7], phase=tx.Drawing(2), removed=[12]
    ),
    "growing the hand brings the display back": small(display=[1, 2], draw_pile=[4]),
    "draws lapse": small(display=[8], draw_pile=[], rows=[[1]], phase=tx.Drawing(3)),
    "a block with nothing to draw": small(hand=[12], their_rows=[[3], [10]], **DRY),
    "only a row to discard": small(rows=[[4]], **DRY),
    "a pass": small(hand=[13], rows=[done(1)], their_rows=[[9]], **DRY),
    "the game is over": position(hand=[50], rows=[done(1), done(2), done(3)], phase=tx.Over(0)),
    "house rules": small(
        hand=[2, 3, 5, 8, 13], rows=[tx.Row([1], 12), done(0)], their_rows=[[4, 6]]
    ),
}


def plain(value):
    """A value's JSON without its version. A state names its rules."""
    data = codec.to_data(value)
    del data["version"]
    if isinstance(value, tx.State):
        data["rules"] = next(name for name, rules in RULES.items() if rules == value.rules)
    return data


def without_type(data):
    return {key: value for key, value in data.items() if key != "type"}


def changes(before, after, path=""):
    """JSON Pointers to what differs, and the new values. Lists of cards are replaced whole."""
    if before == after:
        return {}
    if isinstance(after, dict) and path != "/phase":
        keys = list(after)
    elif path.endswith(("/players", "/rows")):
        keys = range(len(after))
    else:
        return {path: after}
    return {
        pointer: value
        for key in keys
        for pointer, value in changes(before[key], after[key], f"{path}/{key}").items()
    }


def attempts(state):
    """Actions of every kind, those with the numbers most likely to be right first."""
    hand, slots = state.players[state.current].hand[:6], [*range(state.rules.row_slots), -1, 8]
    absent = next(card for card in state.rules.cards if card not in hand)
    cards, seats = [*hand, absent], [*range(len(state.players)), -1]
    groups = [
        *itertools.combinations(cards, 1),
        *itertools.combinations(hand, 2),
        (),
        cards[:1] * 2,
    ]
    yield from (tx.Play(group, slot) for group in groups for slot in slots)
    yield from itertools.starmap(tx.Block, itertools.product(cards, seats, slots))
    yield from itertools.starmap(tx.Shift, itertools.product([1, 2, 3, 4, 0, 99], slots))
    yield from map(tx.DiscardRow, slots)
    yield from (tx.Take(absent), tx.Draw(), tx.SkipShift(), tx.GrowHand(), tx.Pass())


def refusals(state):
    """For each reason, the first attempt that it refuses. One attempt is out of turn."""
    mover, found = state.current, {}
    asked = [(action, mover) for action in attempts(state)]
    for action, seat in [*asked, (tx.Play([], 0), (mover + 1) % len(state.players))]:
        if violation := tx.why_illegal(state, action, seat=seat):
            why = {"rule": violation.rule, **without_type(plain(violation))}
            found.setdefault(violation.reason, {"action": plain(action), "seat": seat, **why})
    return list(found.values())


def move_counts(state):
    counts, level = [], [state]
    for depth in range(DEPTH):
        moves = [(before, action) for before in level for action in tx.legal_actions(before)]
        counts.append(len(moves))
        level = list(itertools.starmap(tx.apply, moves)) if depth < DEPTH - 1 else []
    return counts


def position_vector(name, state):
    return {
        "name": name,
        "state": plain(state),
        "legal": [
            {
                "action": plain(action),
                "changes": changes(plain(state), plain(tx.apply(state, action))),
            }
            for action in tx.legal_actions(state)
        ],
        "refusals": refusals(state),
        "move_counts": move_counts(state),
    }


def deal_vector(rules, players, seed):
    state = tx.new_game(players, seed=seed, rules=RULES[rules])
    deal = {"rules": rules, "players": players, "seed": str(seed)}
    return {**deal, "state": plain(state), "move_counts": move_counts(state)}


def game_vector(game):
    state, choices = game.start, []
    for action in game.actions:
        listed = tx.legal_actions(state)
        choices.append([listed.index(action), len(listed)])
        state = tx.apply(state, action)
    return {"start": plain(game.start), "choices": choices, "end": plain(state)}


def blind_game(players, seed):
    """A game under the small rules, in which a shuffle picks each action but for discards."""
    game = tx.Game(tx.new_game(players, seed=seed, rules=SMALL))
    while not game.state.is_over and game.state.ply < 150:
        listed = tx.legal_actions(game.state)
        order = [listed[place] for place in shuffled(range(len(listed)), seed, game.state.ply)]
        game = game.play(min(order, key=lambda action: isinstance(action, tx.DiscardRow)))
    return game


def vectors():
    shuffles = [
        (range(120), 0, 0),
        (range(120), SKIPS_A_WORD, 0),
        (range(120), MAX_SEED, 0),
        ([9, 3, 111, 70, 21], 2**64, 1),
        (range(20), 7, 12),
        ([5], 7, 1),
    ]
    deals = [("standard", 2, 7), ("standard", 3, 0), ("standard", 4, MAX_SEED), ("small", 4, 1)]
    whole = records.load(FILE.parent.parent / "samples" / "game-v1.3x8")
    return {
        "version": 1,
        "rules": {name: without_type(plain(rules)) for name, rules in RULES.items()},
        "shuffles": [
            {
                "cards": list(cards),
                "seed": str(seed),
                "number": n,
                "order": shuffled(cards, seed, n),
            }
            for cards, seed, n in shuffles
        ],
        "deals": list(itertools.starmap(deal_vector, deals)),
        "positions": list(itertools.starmap(position_vector, POSITIONS.items())),
        "games": [game_vector(game) for game in (whole, blind_game(3, 1), blind_game(4, 2))],
    }


def text():
    """JSON with one vector a line, so that a change shows which it touches."""

    def laid_out(value):
        if not isinstance(value, list):
            return json.dumps(value, separators=(",", ":"))
        return "[\n" + ",\n".join(json.dumps(item, separators=(",", ":")) for item in value) + "\n]"

    return "{\n" + ",\n".join(f'"{k}":{laid_out(v)}' for k, v in vectors().items()) + "\n}\n"


if __name__ == "__main__":
    FILE.write_text(text(), encoding="ascii", newline="\n")
