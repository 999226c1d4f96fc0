"""``threex8 replay``: check a record, tell its game, or draw a position."""

import argparse
import sys
from pathlib import Path

import threex8 as tx
from threex8 import messages, records, render
from threex8._checks.arguments import integer_in
from threex8._formats import MAX_RECORD_SIZE
from threex8._text import files


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the command's arguments."""
    parser.add_argument("file", metavar="FILE", help="a .3x8 record, or - for standard input")
    parser.add_argument(
        "--language", choices=messages.LANGUAGES, default="en", help="(default: %(default)s)"
    )
    story = parser.add_argument_group("the story").add_mutually_exclusive_group()
    story.add_argument("--reveal", action="store_true", help="name the cards drawn unseen")
    story.add_argument("--check", action="store_true", help="only say how the game stands")
    table = parser.add_argument_group(
        "the table", "Any of these shows one position in place of the story; by default the last."
    )
    moment = table.add_mutually_exclusive_group()
    moment.add_argument("--turn", type=int, metavar="N", help="as turn N begins, counted from 1")
    moment.add_argument("--after", type=int, metavar="N", help="after N actions; 0 is the start")
    table.add_argument(
        "--player", type=int, metavar="N", help="with the hand of player N, counted from 1"
    )
    table.add_argument("--svg", metavar="OUT", help="as a picture; - for standard output")


def run(arguments: argparse.Namespace) -> int:
    """Loading the record checks it."""
    table_options = (arguments.turn, arguments.after, arguments.player, arguments.svg)
    wants_table = any(option is not None for option in table_options)
    if wants_table and (arguments.reveal or arguments.check):
        raise tx.InvalidValueError(
            "--reveal and --check cannot go with --turn, --after, --player or --svg"
        )
    game = _load(arguments.file)
    if wants_table:
        _show_table(game, arguments)
    elif arguments.check:
        print(messages.status(game.state, language=arguments.language, names=game.names))
    else:
        print(messages.narrate(game, language=arguments.language, reveal=arguments.reveal))
    return 0


def _load(file: str) -> tx.Game:
    if file == "-":
        return records.loads(files.read_stream(sys.stdin.buffer, limit=MAX_RECORD_SIZE))
    return records.load(file)


def _show_table(game: tx.Game, arguments: argparse.Namespace) -> None:
    seat = None
    if arguments.player is not None:
        seat = integer_in(arguments.player, 1, len(game.start.players), "--player") - 1
    view, out = tx.view(_position(game, arguments), seat), arguments.svg
    if out is None:
        print(render.text(view, language=arguments.language, names=game.names))
        return
    picture = render.svg(view, language=arguments.language, names=game.names)
    if out == "-":
        print(picture)
    elif arguments.file != "-" and Path(out).exists() and Path(out).samefile(arguments.file):
        raise tx.InvalidValueError("--svg names the record itself, which would be lost")
    else:
        files.write_text(out, picture + "\n")


def _position(game: tx.Game, arguments: argparse.Namespace) -> tx.State:
    if arguments.turn is not None:
        turn = integer_in(arguments.turn, game.start.turn + 1, game.state.turn + 1, "--turn")
        return next(state for state in game.states if state.turn + 1 == turn)
    if arguments.after is not None:
        return game.states[integer_in(arguments.after, 0, len(game.actions), "--after")]
    return game.state
