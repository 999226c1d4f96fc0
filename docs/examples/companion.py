"""A prompt that follows a game with the printed cards, from your seat.

Run ``python companion.py sunday.3x8``, and type each player's turn as it happens, such as
``play 34 A, take 39 (44)``. The file is saved after every line, and a second run goes on with it.
For the blockers of your box, or other house rules, add ``--rules house.json``.
"""

import argparse
import contextlib
from pathlib import Path

import threex8 as tx
from threex8 import codec, messages, notation, records, render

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


def set_up(rules):
    def seats(line):
        names = line.split()
        tx.new_game(len(names), rules=rules)  # refuses too many or too few
        return names

    def own_seat(line):
        if line.strip() not in names:
            raise ValueError(f"type one of {', '.join(names)}")
        return names.index(line.strip())

    def first_view(line):
        hand, _, display = line.partition("/")
        hand = notation.loads_cards(hand, rules=rules)
        display = notation.loads_cards(display, rules=rules)
        return tx.new_view(len(names), seat=seat, hand=hand, display=display, rules=rules)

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


def open_game():
    """The file that the command line names, and its game or a new one."""
    parser = argparse.ArgumentParser(description="Follow a game with the printed cards.")
    parser.add_argument("file", nargs="?", type=Path, default="game.3x8", help="where it is saved")
    parser.add_argument("--rules", metavar="FILE", help="house rules, as JSON")
    options = parser.parse_args()
    try:
        rules = codec.load(options.rules, tx.Rules) if options.rules else tx.STANDARD
        log = records.load(options.file, tx.Transcript) if options.file.exists() else None
    except (OSError, ValueError) as error:
        parser.error(str(error))
    if not options.file.parent.is_dir():
        parser.error(f"there is no folder {options.file.parent}")
    if log and options.rules and rules != log.view.rules:
        parser.error(f"{options.file} holds a game with other rules")
    return options.file, log or set_up(rules)


def main():
    path, log = open_game()
    print(HELP)
    while True:
        records.dump(log, path)
        log = ask(f"{messages.status(log)}> ", lambda line, log=log: after(log, line))


if __name__ == "__main__":
    with contextlib.suppress(EOFError, KeyboardInterrupt):
        main()
