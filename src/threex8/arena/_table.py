"""A result as text for people."""

from threex8._text.labels import seat_label
from threex8.arena._results import Estimate, Result

_FAILURES_SHOWN = 5


def table(result: Result) -> str:
    """The standings, the seats, the games, and what went wrong."""
    if not result.games:
        return "The match was stopped before any deal was played out."
    rows = [("bot", "wins", "win rate", "95% interval", "ms a decision")]
    for bot in result.standings:
        time = f"{1000 * bot.seconds_per_decision:.2f}"
        rows.append((bot.name, str(bot.wins), *_shares(bot.win_rate), time))
    rows.append(("",) * 5)
    for seat, rate in enumerate(result.seats):
        wins = round(rate.value * result.games)
        rows.append((f"as player {seat_label(seat)}", str(wins), *_shares(rate), ""))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]).rstrip()
        for name, *cells in rows
    ]
    return "\n".join([*lines, "", *_summary(result), *_failures(result)])


def _shares(rate: Estimate) -> tuple[str, str]:
    return f"{rate.value:.1%}", f"{rate.low:.1%} to {rate.high:.1%}"


def _summary(result: Result) -> list[str]:
    deals = result.games // len(result.standings)
    lines = [
        f"{result.games} games of {deals} {'deal' if deals == 1 else 'deals'}, seed {result.seed}: "
        f"{result.unfinished} unfinished at turn {result.max_turns}, {result.failed} failed."
    ]
    if turns := result.turns:
        lines.append(f"A game took {turns.value:.1f} turns ({turns.low:.1f} to {turns.high:.1f}).")
    if not result.complete:
        lines.append("The match was stopped early.")
    return lines


def _failures(result: Result) -> list[str]:
    lines = [
        f"Game {failure.game}, seed {failure.seed}: {failure.bot}, "
        f"as player {seat_label(failure.seat)}, {failure.fault}"
        for failure in result.failures[:_FAILURES_SHOWN]
    ]
    if result.failed > len(lines):
        lines.append(f"... and {result.failed - len(lines)} more.")
    return ["", *lines] if lines else []
