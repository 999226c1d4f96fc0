"""A prompt that follows a game with the printed cards, from your seat.

Run ``python companion.py sunday.3x8``, and type each player's turn as it happens, such as
``play 34 A, take 39 (44)``. The file is saved after every line, and a second run goes on with it.
"""

import contextlib
import sys
from pathlib import Path

import threex8 as tx
from threex8 import messages, notation, records, render

HELP = """\
Type each turn. Name your own draws, and put new cards of the display in brackets:
    play 34 A, take 39 (44)      grow (5 17 X2), draw 57      block X5 2B, draw, draw
Or type: table, story, undo, help"""


def ask(prompt, read):
    """Ask until `read` accepts the line. A refused line changes nothing."""
    while True:
        try:
            return read(input(prompt))
        except ValueError as error:  # the library's errors about input are all of this kind
            print(f"! {error}")


def set_up():
    def seats(line):
        names = line.split()
        tx.new_game(len(names))  # refuses too many or too few
        return names

    def own_seat(line):
        if line.strip() not in names:
            raise ValueError(f"type one of {', '.join(names)}")
        return names.index(line.strip())

    def first_view(line):
        hand, _, display = line.partition("/")
        hand, display = notation.loads_cards(hand), notation.loads_cards(display)
        return tx.new_view(len(names), seat=seat, hand=hand, display=display)

    names = ask("Players, in the order of play: ", seats)
    seat = ask("Your name: ", own_seat)
    return tx.Transcript(ask("Your hand / the display: ", first_view), names=names)


def after(log, line):
    """The transcript after one typed line."""
    match line.strip().lower():
        case "" | "help":
            print(HELP)
        case "table":
            print(render.text(log))
        case "story":
            print(messages.narrate(log))
        case "undo":
            return log.undo_turn()
        case _:
            log = notation.play_turn(log, line)
            print(messages.summarise(log.last_turn.events, rules=log.view.rules, names=log.names))
    return log


def main(path):
    log = records.load(path, tx.Transcript) if path.exists() else set_up()
    print(HELP)
    while True:
        records.dump(log, path)
        log = ask(f"{messages.status(log)}> ", lambda line, log=log: after(log, line))


if __name__ == "__main__":
    with contextlib.suppress(EOFError, KeyboardInterrupt):
        main(Path(sys.argv[1] if sys.argv[1:] else "game.3x8"))
