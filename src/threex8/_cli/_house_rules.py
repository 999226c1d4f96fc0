"""The option ``--rules``, which every command that deals a game takes."""

import argparse
import os

import threex8 as tx
from threex8 import codec
from threex8._cli import complain
from threex8._language import Localiser


def add_rules_option(parser: "argparse._ActionsContainer") -> None:
    """Add the option to a command, or to a group of its options."""
    parser.add_argument(
        "--rules", metavar="JSON", help='house rules: a JSON file, or JSON like {"row_length": 5}'
    )


def load_rules(given: str | None, command: str) -> tx.Rules:
    """The rules that the option gives, with a warning if the blockers seem miscounted."""
    rules = tx.STANDARD if given is None else _read(given)
    if remark := miscount(rules):
        complain(command, f"warning: {remark}")
    return rules


def has_printed_numbers(rules: tx.Rules) -> bool:
    """Whether the number cards are those in the box."""
    standard = tx.STANDARD
    return (rules.colours, rules.cards_per_colour) == (standard.colours, standard.cards_per_colour)


def miscount(rules: tx.Rules, language: str = "en") -> str:
    """A remark if the box's number cards come with blockers, but not as many as the box has."""
    printed, entered = len(tx.STANDARD.blockers), len(rules.blockers)
    if not has_printed_numbers(rules) or entered in (0, printed):
        return ""
    return Localiser(language).say("blockers_miscounted", printed=printed, entered=entered)


def _read(given: str) -> tx.Rules:
    text = given.strip().strip("'")  # cmd.exe passes single quotes on
    if not text.startswith("{") or os.path.lexists(given):
        return codec.load(given, tx.Rules)
    try:
        return codec.loads(text, tx.Rules)
    except tx.FormatError as error:
        hint = "" if '"' in text else " (if your shell removes the quotes, give a file)"
        raise tx.FormatError(f"--rules: {error}{hint}") from None
