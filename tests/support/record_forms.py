"""Games written down in every form that the reference lists under "What else is read"."""

import functools
import textwrap

from hypothesis import strategies as st
from support.play import steered_game

import threex8 as tx
from threex8 import notation, records

GERMAN = {
    "play": "lege",
    "shift": "verschiebe",
    "skip": "weiter",
    "draw": "ziehe",
    "take": "nimm",
    "grow": "vergrößere",
    "block": "blockiere",
    "discard": "abwerfen",
    "pass": "passe",
}
NAMES = [(), ("Ada", "Bo Berg"), ("Dr. X: 2", "Jürgen"), ("Draw", "李")]
TAGS = ['[{} "{}"]', "[{}: {}]", "[{} = {}]", "[{} “{}”]", '[{}\xa0"{}"]']
TITLES = ["", "Spiel 2\n", "Sunday's game\n=====\n\n", "Ada wrote:\n", "Our game: "]


@functools.cache
def some_game(seed, length):
    return steered_game(seed, 2, max_actions=length)


def quoted(text):
    return "".join(f"> {line}\n" for line in text.splitlines())


def wrapped(text, width):
    lines = (textwrap.fill(each, width, break_long_words=False) for each in text.split("\n"))
    return "\n".join(lines)


def turn_in_words(pick, game, turn, steps):
    """The steps are as the library writes them."""
    if pick([True, False]) and "skip" in steps[:-1] and steps[-1].startswith(("draw", "take")):
        after = steps.index("skip") + 1
        steps = [*steps[: after - 1], *steps[after:]] if steps[after][:2] in "dr ta" else steps
    shifts = [event for event in turn.events if isinstance(event, tx.CardsShifted)]
    if shifts and len(shifts[0].cards) > 1 and pick([True, False]):
        named = notation.dumps(tx.Play(shifts[0].cards, shifts[0].to)).replace("play", "shift")
        steps = [named if step.startswith("shift") else step for step in steps]
    if pick([True, False]):
        steps = [" ".join([GERMAN[step.split()[0]], *step.split()[1:]]) for step in steps]
    number, who = turn.number + 1, turn.player + 1
    numbers = ["", f"{number}. ", f"{number}) ", f"Turn {number}: "]
    players = [
        "",
        f"P{who}: ",
        f"Player {who}: ",
        *[f"{name}: " for name in game.names[who - 1 : who]],
    ]
    words = pick([", ", "; ", " ", ",\t"]).join(steps)
    return pick(numbers) + pick(players) + pick([words, words.upper()])


@st.composite
def records_by_hand(draw):
    """A game or a transcript, and a text for it."""

    def pick(options):
        return draw(st.sampled_from(options))

    game = some_game(pick(range(4)), pick([0, 3, 9, 20])).with_names(pick(NAMES))
    game = pick([game, game.transcript(0), game.end(reason="capped")])
    header, _, body = records.dumps(game).partition("\n\n")
    lines = [line[1:-2].split(' "') for line in header.splitlines()]
    header = pick(["\n", " "]).join(pick(TAGS).format(*line) for line in lines) + "\n"
    written = [line.partition(": ")[2].split(", ") for line in body.splitlines()]
    turns = [turn_in_words(pick, game, *each) for each in zip(game.turns, written, strict=True)]
    body = pick(["\n", "\n\n", "\n \n"]).join(turns) + "\n"
    if game.names != NAMES[2] and pick([False, False, True]):
        header, body = wrapped(header.replace(": ", " "), 30), wrapped(body, 30)
    gap = pick(["", "\n"])
    text = pick(
        [
            header + gap + body,
            quoted(header + gap + body) + "\nWell played!\n",
            f"```text\n{header}{gap}{body}```\nTake care, Bo\n",
            f"```\n{header}```\nand then\n{gap}{body}",
            f"{quoted(header)}\n{body}",
            f"{header}{gap}{body}\n-- \nAda\n",
        ]
    )
    title = pick(TITLES if text[0] == "[" else TITLES[:-1])
    return game, (title + text).replace("\n", pick(["\n", "\r\n", "\r"]))
