"""``threex8 rules``: show the settings and the blockers, to check what was entered."""

import argparse
from collections.abc import Iterator

import threex8 as tx
from threex8 import codec, messages
from threex8._cli import complain
from threex8._cli.options import add_rules_option, has_printed_numbers, load_rules
from threex8._core.rules import LIMITS, changes

_FORBIDDEN_ON_A_HALF = (2, 3)  # C2: a half of a printed blocker forbids this many colours


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the command's options."""
    add_rules_option(parser)
    parser.add_argument("--json", action="store_true", help="print them as a file to edit")


def run(arguments: argparse.Namespace) -> int:
    """Print the rules, and warn of each blocker that seems to have been entered wrongly."""
    rules = load_rules(arguments.rules, "rules")
    if arguments.json:
        print(codec.dumps(rules, pretty=True))
    else:
        print("\n".join(_lines(rules)))
    if has_printed_numbers(rules):
        for doubt in _doubts(rules):
            complain("rules", f"warning: {doubt}")
    return 0


def _lines(rules: tx.Rules) -> Iterator[str]:
    width = max(map(len, LIMITS))
    changed = changes(rules)
    for name in LIMITS:
        note = f"  (standard: {getattr(tx.STANDARD, name)})" if name in changed else ""
        yield f"{name:{width}} {getattr(rules, name):3}{note}"
    note = "" if "blockers" in changed else "  (the standard set, a reconstruction)"
    yield f"{'blockers':{width}} {len(rules.blockers):3}{note}"
    for card in rules.cards[rules.number_cards :]:
        yield f"  {messages.blocker_text(card, rules=rules)}"


def _doubts(rules: tx.Rules) -> Iterator[str]:
    """A remark for each way in which a blocker differs from all printed ones."""
    name_by_halves: dict[frozenset[tx.Half], str] = {}
    for card, blocker in enumerate(rules.blockers, rules.number_cards):
        name = messages.card_name(card, rules=rules)
        halves = frozenset(blocker.halves)
        if halves in name_by_halves:
            yield f"{name} is the same card as {name_by_halves[halves]}"
        else:
            name_by_halves[halves] = name
        for half in blocker.halves:
            if len(half.forbids) not in _FORBIDDEN_ON_A_HALF:
                on = messages.colour_range([half.background])
                forbids = messages.colour_range(half.forbids)
                yield f"{name} on {on} forbids {forbids}, but a printed half has 2 or 3 colours"
