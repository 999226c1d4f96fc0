"""How records scale, and how soon the readers refuse: python tests/benchmarks/formats.py

Times are CPU seconds, the best of three. The peer is playing the same actions with no record.
"""

import time

import threex8 as tx
from threex8 import codec, records

HEADER = '[Format "3x8 1"] [Players "2"] [Seed "7"]\n'
PAST_A_LIMIT = {
    "record, size": (records.loads, (HEADER + "grow, draw\n" * 1_000_000).encode()),
    "record, entries": (records.loads, HEADER + '[a "b"]\n' * 490_000),
    "record, set-up": (records.loads, HEADER + '[Rules ""]' * 390_000),
    "record, nesting": (records.loads, HEADER + "{" + "\\n" * 1_990_000 + "{"),
    "JSON, size": (codec.loads, "0," * 10_000_000),
    "JSON, nesting": (codec.loads, "[]" * 124_000 + "[" * 33),
}


def seconds(call, *arguments):
    times = []
    for _ in range(3):
        start = time.process_time()
        call(*arguments)
        times.append(time.process_time() - start)
    return min(times)


def endless_actions(state, count):
    """Each player plays a card and discards its row, so nobody wins and no hand grows large."""
    actions = []
    while len(actions) < count:
        lowest = state.players[state.current].hand[0]
        play = [tx.Play([lowest], 0), tx.DiscardRow(0)]
        for action in [*([tx.GrowHand()] if state.rules.is_blocker(lowest) else play), tx.Draw()]:
            state = tx.apply(state, action)
            actions.append(action)
    return actions[:count]


def refuse(read, content):
    try:
        read(content)
    except tx.FormatError:
        return
    raise SystemExit("a text past a limit was accepted")


def main():
    start = tx.new_game(2, seed=7)
    print("actions   bytes    play   dumps   loads  loads/play")
    for count in (25_000, 50_000, 100_000):
        actions = endless_actions(start, count)
        game = tx.Game(start, actions)
        text = records.dumps(game)
        play = seconds(tx.Game, start, actions)
        dumps, loads = seconds(records.dumps, game), seconds(records.loads, text)
        print(f"{count:7} {len(text):7} {play:7.2f} {dumps:7.2f} {loads:7.2f} {loads / play:11.1f}")
    print("\npast the limit of   refused after")
    for name, (read, content) in PAST_A_LIMIT.items():
        print(f"{name:19} {seconds(refuse, read, content):13.2f}")


if __name__ == "__main__":
    main()
