"""``threex8 verify``: prove the model's invariants, and that the engine follows the model."""

import argparse
import contextlib
import gc
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import threex8 as tx
from threex8._cli.options import add_rules_option, load_rules, number_in
from threex8._util import files
from threex8._util.errors import needs_extra

if TYPE_CHECKING:
    from threex8.verify import Conformance, Proof, Result, Search

_COUNTEREXAMPLES_SHOWN = 3
_UNKNOWNS_SHOWN = 5
_NOT_PROVED = """\
Compared on samples, not proved: validate, the shuffle, the check of a given deck, the order
of legal_actions, and the errors for arguments of a wrong type.
Only tested, and not by this command: follow, advance, and all that is built on these
functions, such as Game and the formats."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "The exit status is 0 only if everything holds. A time-out is not a pass."
    add = parser.add_argument
    add_rules_option(parser)
    add("--players", type=int, choices=(2, 3, 4), help="check only this number of players")
    add(
        "--timeout",
        type=number_in(float, 0.001, 1_000_000),
        default=300,
        metavar="SECONDS",
        help="the solver's time for each question (default: %(default)s)",
    )
    add(
        "--transitions",
        type=number_in(int, 1, 10**9),
        default=10_000,
        metavar="N",
        help="how many legal actions to compare with the model (default: %(default)s)",
    )
    add(
        "--seed",
        type=int,
        default=0,
        metavar="N",
        help="chooses what to compare (default: %(default)s)",
    )
    add("--search", action="store_true", help="also visit every state (for at most 8 cards)")
    add(
        "--max-states",
        type=number_in(int, 1, 10**8),
        default=2_000_000,
        metavar="N",
        help="where --search gives up; a state takes about 1 kB (default: %(default)s)",
    )
    add("--smtlib", metavar="FOLDER", help="write each obligation there, for another solver")


def run(arguments: argparse.Namespace) -> int:
    with needs_extra("verify"):
        import rich  # noqa: F401

    from threex8 import verify
    from threex8.verify._proof import tables

    # A proof makes millions of terms and few cycles, so collecting garbage less often saves time.
    gc.set_threshold(100_000)

    # Every mistake is refused before the long work starts.
    rules = load_rules(arguments.rules, "verify")
    sizes = tables(rules, arguments.players)
    if arguments.search:
        verify.search(rules, max_states=1)
    if arguments.smtlib is not None:
        Path(arguments.smtlib).mkdir(parents=True, exist_ok=True)

    start = time.perf_counter()
    title = "The standard rules" if rules == tx.STANDARD else "House rules"
    print(f"{title}: {len(rules.cards)} cards, {_listed(sizes)} players", flush=True)
    reports: list[object] = []
    proofs = {"model": verify.prove, "engine": verify.prove_engine}
    for subject, prove in proofs.items():
        with _progress(f"Proving the {subject}") as progress:
            proof = prove(
                rules, players=arguments.players, timeout=arguments.timeout, progress=progress
            )
        _print_proof(proof, subject, sizes)
        if arguments.smtlib is not None:
            _export(proof, Path(arguments.smtlib))
        reports.append(proof)

    with _progress("Comparing the engine with the model") as progress:
        conformance = verify.check_conformance(
            rules,
            players=arguments.players,
            transitions=arguments.transitions,
            seed=arguments.seed,
            progress=progress,
        )
    _print_conformance(conformance)
    reports.append(conformance)

    sizes_to_search = sizes if arguments.search else []
    for size in sizes_to_search:
        with _progress(f"Searching with {size} players") as progress:
            found = verify.search(
                rules, players=size, max_states=arguments.max_states, progress=progress
            )
        _print_search(found, size)
        reports.append(found)

    print(f"\n{_NOT_PROVED}")
    verdict = "Verified" if all(reports) else "NOT VERIFIED"
    print(f"\n{verdict} ({time.perf_counter() - start:.0f} s).")
    return 0 if all(reports) else 1


def _listed(sizes: list[int]) -> str:
    return f"{sizes[0]} to {sizes[-1]}" if len(sizes) > 1 else str(sizes[0])


@contextlib.contextmanager
def _progress(title: str) -> Iterator[Callable[[int, int], None] | None]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, TimeElapsedColumn

    from threex8._cli.progress import progress_bar

    sys.stdout.flush()
    if not Console(stderr=True).is_interactive:
        print(f"{title}...", file=sys.stderr, flush=True)
        yield None
        return
    with progress_bar(title, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()) as update:
        yield update


def _print_proof(proof: "Proof", subject: str, sizes: list[int]) -> None:
    _print_table(proof, subject, sizes)
    total = len(proof.results)
    proved = total - len(proof.failures)
    summary = f"Proof of the {subject}: {proved:,} of {total:,} obligations proved."
    if subject == "engine" and not proof:
        summary += " It stopped at the first that is not."
    print(summary)
    _print_failures(proof)
    if not proof:
        print()


def _print_table(proof: "Proof", subject: str, sizes: list[int]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    headings = [Column(f"{size} players", justify="right", no_wrap=True) for size in sizes]
    title = f"Claim about the {subject}"
    table = Table(title, *headings, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for statement in dict.fromkeys(result.statement for result in proof.results):
        results = [result for result in proof.results if result.statement == statement]
        cells = [_cell(results, size) for size in sizes]
        table.add_row(statement, *cells)
    console = Console()
    # Rich would exit by itself on a closed pipe. With `print`, it is handled as in any command.
    with console.capture() as captured:
        console.print(table)
    print(*(line.rstrip() for line in captured.get().splitlines()), sep="\n")


def _print_failures(proof: "Proof") -> None:
    from threex8.verify import Outcome

    failed = [result for result in proof.results if result.outcome is Outcome.FAILED]
    unknown = [result for result in proof.results if result.outcome is Outcome.UNKNOWN]
    _print_first(failed, _COUNTEREXAMPLES_SHOWN)
    _print_first(unknown, _UNKNOWNS_SHOWN)
    if any("timeout" in result.detail for result in unknown):
        print("A longer --timeout may decide what is unknown.")


def _print_first(results: "list[Result]", most: int) -> None:
    """Print the first of some results that share an outcome, and count the rest."""
    for result in results[:most]:
        print(f"\n{result}")
    if len(results) > most:
        print(f"\n...and {len(results) - most} more {results[0].outcome.value}.")


def _cell(results_of_claim: "list[Result]", players: int) -> str:
    """How a claim fared with this number of players, in Rich's markup."""
    results = [result for result in results_of_claim if result.players == players]
    outcomes = Counter(result.outcome.value for result in results)
    for word, colour in ("failed", "bold red"), ("unknown", "bold yellow"):
        if outcomes[word]:
            return f"[{colour}]{outcomes[word]} {word.upper()}"
    return f"[green]{len(results)} proved" if results else "not tried"


def _export(proof: "Proof", folder: Path) -> None:
    for result in proof.results:
        parts = [f"{result.players}p", result.claim, result.step]
        name = "-".join(part for part in parts if part)
        name = name.replace(", ", "-").replace(" ", "_")
        files.write_text(folder / f"{name}.smt2", result.smtlib)
    print(f"SMT-LIB: {_counted(len(proof.results), 'file')} written to {folder}.")


def _print_conformance(found: "Conformance") -> None:
    if found:
        print(
            f"Comparison: the engine agrees with the model on "
            f"{_counted(found.transitions, 'transition')}, "
            f"{_counted(found.refusals, 'refusal')} and {_counted(found.deals, 'deal')}."
        )
    else:
        print(f"Comparison: the engine DIFFERS from the model.\n{found.counterexample}")


def _counted(number: int, noun: str) -> str:
    ending = "" if number == 1 else "s"
    return f"{number:,} {noun}{ending}"


def _print_search(found: "Search", players: int) -> None:
    title = f"Search, {players} players:"
    if found.counterexample is not None:
        print(f"{title} FAULT.\n{found.counterexample}")
    elif not found.complete:
        print(f"{title} INCOMPLETE at {_counted(found.states, 'state')}. Raise --max-states.")
    else:
        print(
            f"{title} no fault in all {_counted(found.states, 'state')}. "
            f"A turn has at most {_counted(found.longest_turn or 0, 'action')}."
        )
        if found.dead_end is None:
            print("A win stays reachable from every state.")
        else:
            print(f"Nobody can win from {found.unwinnable:,} of them, such as this one.")
            print(found.dead_end)
