"""``threex8 replay``: check records, tell their games, or draw a position."""

import argparse
import contextlib
import itertools
import re
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, TypeAlias

import threex8 as tx
from threex8 import analysis, messages, records, render
from threex8._cli import FAILED, complain
from threex8._cli.options import number_in
from threex8._core.rules import seat_label
from threex8._util import decoding, files, streams
from threex8._util.arguments import integer_in
from threex8._util.text import one_line

History: TypeAlias = tx.Game | tx.Transcript
_BAR = 24  # characters between the brackets
_BAR_LINE = _BAR + len("[] 1000/1000")


class Found(NamedTuple):
    """A game, or the error in its place."""

    title: str  # its file, and its number if the file has several
    game: History | Exception
    warnings: list[str]


def read(files: Iterable[str], number: int | None = None) -> Iterator[Found]:
    """Every game of each file, or only the one with this number. An error costs only its game."""
    for file in files:
        name = "standard input" if file == "-" else file
        results = _results(file, skip=number - 1 if number else 0)
        # A second result shows that the file has several games, whose titles then need numbers.
        first = list(itertools.islice(results, 1 if number else 2))
        if not first:
            fault = f"there is no game {number}" if number else "it is empty, and no 3x8 record"
            yield Found(name, tx.FormatError(f"{name}: {fault}"), [])
        elif number or len(first) == 1:
            yield Found(name, *first[0])
        else:
            for count, result in enumerate(itertools.chain(first, results), 1):
                yield Found(f"{name}, game {count}", *result)


def _results(file: str, skip: int) -> Iterator[tuple[History | Exception, list[str]]]:
    """Each game of a file or its error, with the warnings that reading it gave."""
    source = sys.stdin.buffer if file == "-" else file
    games = records.load_all(source, tx.Game | tx.Transcript, skip=skip)
    while True:
        with warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught:
            try:
                game: History | Exception = next(games)
            except StopIteration:
                return
            except (tx.Threex8Error, OSError) as error:
                game = error
        yield game, [str(warning.message) for warning in caught]


_EXCLUDES = {  # each option, and those that cannot go with it
    "review": ("reveal", "check", "turn", "after"),
    "annotate": ("html", "svg"),
    "html": ("reveal", "check", "turn", "after", "svg"),
    "spectator": ("player",),
}


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the command's arguments."""
    add = parser.add_argument
    add("file", nargs="+", metavar="FILE", help="a .3x8 file, or - for standard input")
    add(
        "--game",
        type=number_in(int, 1, 10**9),
        metavar="N",
        help="only game N of a file of several, counted from 1",
    )
    add("--language", choices=messages.LANGUAGES, default="en", help="(default: %(default)s)")
    add("--html", metavar="OUT", help="write a page that steps through the game; - prints it")
    add(
        "--review",
        action="store_true",
        help="tell the worst mistakes and the better moves; --svg draws the chances of winning, "
        "and --html puts the review on the page. It names cards from every hand, unless --seat or "
        "--spectator is given",
    )
    add(
        "--annotate",
        metavar="OUT",
        help="with --review, write the record with the review in its comments; - prints it",
    )
    story = parser.add_argument_group("the story").add_mutually_exclusive_group()
    story.add_argument("--reveal", action="store_true", help="name the cards drawn unseen")
    story.add_argument("--seat", type=int, metavar="N", help="as player N saw it, counted from 1")
    story.add_argument(
        "--spectator", action="store_true", help="as a spectator saw it, which is safe to publish"
    )
    story.add_argument("--check", action="store_true", help="only say how the game stands")
    add("--notes", action="store_true", help="keep the comments and tags, which may tell a secret")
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
    """Show each game. One that cannot be loaded or shown gets an error, and the others go on."""
    _check_options(arguments)
    games = read(arguments.file, arguments.game)
    first = list(itertools.islice(games, 2))
    several = len(first) > 1
    out = _output_file(arguments)
    if several and out is not None:
        raise tx.InvalidValueError("OUT holds one game: give one FILE, and pick with --game")
    is_page_or_record = _is_given(arguments, "html") or _is_given(arguments, "annotate")
    status = 0
    for title, game, doubts in itertools.chain(first, games):
        for warning in doubts:
            complain("replay", f"warning: {warning}")
        try:
            if isinstance(game, Exception):
                raise game
            seen = _cut_down(game, arguments)
            document, text = _shown(seen, arguments)
        except (tx.Threex8Error, OSError) as error:
            # An error from loading already says where it is.
            needs_title = several and error is not game
            complain("replay", f"{title}: {error}" if needs_title else error)
            status = FAILED
            continue
        if is_page_or_record and game.comments and not seen.comments:
            complain("replay", "comments may tell a secret, so they are kept only with --notes")
        if out == "-":
            _print_document(document, is_record=_is_given(arguments, "annotate"))
            continue
        if out is not None:
            files.write_text(out, document + "\n")  # first, in case printing fails
        else:
            text = document
        if several and arguments.check:
            print(f"{one_line(title)}: {text}")
        elif several:
            print(f"== {one_line(title)} ==\n{text}\n")
        elif text:
            print(text)
    return status


def _print_document(document: str, *, is_record: bool) -> None:
    """Write a record, a page or a picture to standard output, always in UTF-8."""
    streams.check_encoding(sys.stdout)
    if is_record and streams.follows_text(sys.stdout):
        streams.write(sys.stdout, "\n")  # the file may end in a # comment, with no line break
    streams.write(sys.stdout, document + "\n")


def _check_options(arguments: argparse.Namespace) -> None:
    if _wants_table(arguments) and (arguments.reveal or arguments.check):
        raise tx.InvalidValueError(
            "--reveal and --check cannot go with --turn, --after, --player or --svg"
        )
    if arguments.annotate is not None and not arguments.review:
        raise tx.InvalidValueError("--annotate needs --review")
    for mode, others in _EXCLUDES.items():
        for option in others:
            if _is_given(arguments, mode) and _is_given(arguments, option):
                raise tx.InvalidValueError(f"--{mode} cannot go with --{option}")
    if None not in (arguments.seat, arguments.player) and arguments.seat != arguments.player:
        raise tx.InvalidValueError("--seat and --player name different players")
    out = _output_file(arguments)
    if out not in (None, "-") and _is_record(Path(out)):
        raise tx.InvalidValueError(f"{out} is a record, which would be lost: name another OUT")


def _is_record(path: Path) -> bool:
    """Whether a file has a record's name, begins like one, or holds a game anywhere."""
    if not path.is_file() or not path.stat().st_size:
        return False
    with path.open("rb") as file:
        start = next(decoding.blocks(file))
    if path.suffix.lower() == ".3x8" or re.search(r"(?i)\[\s*format\W+3x8", start):
        return True
    return any(isinstance(found.game, History) for found in read([str(path.absolute())]))


def _is_given(arguments: argparse.Namespace, option: str) -> bool:
    value = getattr(arguments, option)
    return value is not None and value is not False


def _wants_table(arguments: argparse.Namespace) -> bool:
    return any(_is_given(arguments, option) for option in ("turn", "after", "player", "svg"))


def _output_file(arguments: argparse.Namespace) -> str | None:
    """Where a document goes, if one is asked for. It holds one game."""
    outs = (arguments.annotate, arguments.html, arguments.svg)
    return next((out for out in outs if out is not None), None)


def _cut_down(game: History, arguments: argparse.Namespace) -> History:
    """What the seat or the spectator that the options name saw. If they name nobody, all of it.

    Only this function reads those options, and every output is made from its result.
    """
    option = "seat" if arguments.player is None else "player"
    if (number := getattr(arguments, option)) is not None:
        seat = integer_in(number, 1, len(game.start.players), f"--{option}") - 1
    elif arguments.spectator:
        seat = None
    else:
        return game
    if isinstance(game, tx.Game):
        return game.transcript(seat, notes=arguments.notes)
    if seat != game.seat:
        owner = "a spectator" if game.seat is None else f"player {seat_label(game.seat)}"
        raise tx.InvalidValueError(f"this transcript has only what {owner} saw")
    return game


def _shown(game: History, arguments: argparse.Namespace) -> tuple[str, str]:
    """The output that the options ask for, and the text to print when it is written to a file."""
    language = arguments.language
    if arguments.review:
        return _review(game, arguments)
    if arguments.html is not None:
        return render.html(game, language=language), ""
    if _wants_table(arguments):
        draw = render.text if arguments.svg is None else render.svg
        return draw(_up_to_the_moment(game, arguments), language=language), ""
    if arguments.check:
        return messages.status(game, language=language), ""
    if arguments.reveal and isinstance(game, tx.Transcript):
        raise tx.InvalidValueError("--reveal needs a whole game: a transcript has no unseen card")
    return messages.narrate(game, language=language, reveal=arguments.reveal), ""


def _review(game: History, arguments: argparse.Namespace) -> tuple[str, str]:
    with _progress_bar() as progress:
        review = analysis.review(game, language=arguments.language, progress=progress)
    text: str = review.text()
    document = text
    if arguments.svg is not None:
        document = review.svg()
    elif arguments.html is not None:
        document = render.html(review.annotate(game), language=arguments.language)
    elif arguments.annotate is not None:
        document = records.dumps(review.annotate(game)).removesuffix("\n")
    return document, text


@contextlib.contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None] | None]:
    """A bar on standard error, if that is a terminal. A plain install has no Rich to draw it."""
    if not sys.stderr.isatty():
        yield None
        return

    def draw(line: str) -> None:
        print(f"\r{line:{_BAR_LINE}}\r", end="", file=sys.stderr, flush=True)

    def update(done: int, total: int) -> None:
        filled = "#" * (_BAR * done // max(total, 1))
        draw(f"[{filled:{_BAR}}] {done}/{total}")

    try:
        yield update
    finally:
        draw("")


def _up_to_the_moment(game: History, arguments: argparse.Namespace) -> History:
    """The history without what follows the chosen position."""
    count = game.action_count
    if arguments.turn is not None:
        positions = game.states if isinstance(game, tx.Game) else game.views
        turns = [position.turn + 1 for position in positions]
        turn = integer_in(arguments.turn, turns[0], turns[-1], "--turn")
        count = turns.index(turn)
    elif arguments.after is not None:
        count = integer_in(arguments.after, 0, count, "--after")
    while game.action_count > count:
        game = game.undo()
    return game
