"""The option ``--rules``, which every command that deals a game takes."""

import argparse
import os

import threex8 as tx
from threex8 import codec
from threex8._cli import complain


def add_rules_option(parser: "argparse._ActionsContainer") -> None:
    """Add the option to a command, or to a group of its options."""
    parser.add_argument(
        "--rules", metavar="JSON", help='house rules: a JSON file, or JSON like {"row_length": 5}'
    )


def load_rules(arguments: argparse.Namespace) -> tx.Rules:
    """The rules that the option gives, with a warning if the blockers seem miscounted."""
    rules = tx.STANDARD if arguments.rules is None else _read(arguments.rules)
    if is_miscounted(rules):
        printed = len(tx.STANDARD.blockers)
        counts = f"the printed game has {printed} blockers, and these rules {len(rules.blockers)}"
        complain(arguments.command, f"warning: {counts}")
    return rules


def has_printed_numbers(rules: tx.Rules) -> bool:
    """Whether the number cards are those in the box."""
    standard = tx.STANDARD
    return (rules.colours, rules.cards_per_colour) == (standard.colours, standard.cards_per_colour)


def is_miscounted(rules: tx.Rules) -> bool:
    """Whether the box's number cards come with some blockers, but not as many as the box has."""
    return has_printed_numbers(rules) and len(rules.blockers) not in (0, len(tx.STANDARD.blockers))


def _read(given: str) -> tx.Rules:
    text = given.strip().strip("'")  # cmd.exe passes single quotes on
    if not text.startswith("{") or os.path.lexists(given):
        return codec.load(given, tx.Rules)
    try:
        return codec.loads(text, tx.Rules)
    except tx.FormatError as error:
        hint = "" if '"' in text else " (if your shell removes the quotes, give a file)"
        raise tx.FormatError(f"--rules: {error}{hint}") from None
