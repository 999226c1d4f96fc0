"""What a match found, as values, as a table and as JSON."""

import json
from html import escape
from typing import final

import attrs

import threex8 as tx
from threex8 import codec
from threex8._core.rules import seat_label
from threex8._util.text import one_line

_VERSION = 1
_FAILURES_SHOWN = 5
_SLOW_COPY_SECONDS = 0.01


@final
@attrs.frozen
class Estimate:
    """A measured value, and its 95% confidence interval. Each deal counts as one sample.

    Attributes:
        value: What was measured.
        low: The lower end of the interval.
        high: The upper end of the interval.
    """

    value: float
    low: float
    high: float


@final
@attrs.frozen(kw_only=True)
class Standing:
    """How one bot did.

    Attributes:
        name: The bot's name.
        wins: How many games it won.
        win_rate: Its wins as a share of all games, the unfinished and the failed ones included.
        failures: How many games it ended by a :class:`Failure`.
        decisions: How many actions it chose.
        seconds_per_decision: The mean time by the clock. Results that differ only in this are
            equal.
        seconds_per_copy: The mean processor time that making its copy for a game took. It is not in
            the JSON.
    """

    name: str
    wins: int
    win_rate: Estimate
    failures: int
    decisions: int
    seconds_per_decision: float = attrs.field(eq=False)
    seconds_per_copy: float = attrs.field(default=0.0, eq=False)


@final
@attrs.frozen(kw_only=True)
class Failure:
    """A game in which a bot raised, chose an illegal action, crashed or took too long.

    Attributes:
        game: The game's number, counted from 1, as in the name of its saved record.
        bot: The name of the bot that failed.
        seat: Its seat.
        names: All bots by seat.
        seed: The deal's seed. :func:`play_game` with it, and the bots in that order, fails again.
        fault: What the bot did, on one line.
        traceback: Python's account of the error. It is empty after a crash or a time-out.
        record: The game up to that decision, for :func:`threex8.records.loads`.
    """

    game: int
    bot: str
    seat: int
    names: tuple[str, ...]
    seed: int
    fault: str
    traceback: str = attrs.field(eq=False, repr=False)
    record: str = attrs.field(repr=False)


@final
@attrs.frozen(kw_only=True)
class Result:
    """The outcome of a match. ``print`` and notebooks show it as a table.

    Attributes:
        seed: The match's seed.
        rules: The rules that were played by.
        max_turns: The cap on a game's turns.
        games: How many games were played: the won, the unfinished and the failed ones.
        unfinished: How many games reached the cap.
        failed: How many games a bot's failure ended.
        complete: False if the match was stopped early, as by Ctrl-C. Only whole deals count.
        standings: The bots, in the order in which they were given.
        seats: Each seat's share of all games, whoever sat there.
        turns: The mean length of a won game, in turns of all players. None if no game was won.
        failures: The first ten failures of each bot, by game.
    """

    seed: int
    rules: tx.Rules
    max_turns: int
    games: int
    unfinished: int
    failed: int
    complete: bool
    standings: tuple[Standing, ...]
    seats: tuple[Estimate, ...]
    turns: Estimate | None
    failures: tuple[Failure, ...]

    def to_json(self) -> str:
        """The result as JSON: ``format`` and ``version``, and then the fields above.

        Seeds are strings, since many JSON readers would round them.

        :returns: the text.
        """
        data = attrs.asdict(self, filter=lambda field, _: field.name != "seconds_per_copy")
        data["rules"] = codec.to_data(self.rules)
        for part in (data, *data["failures"]):
            part["seed"] = str(part["seed"])
        return json.dumps({"format": "threex8 arena", "version": _VERSION, **data}, indent=2)

    def __str__(self) -> str:
        if not self.games:
            return "The match was stopped before any deal was played out."
        table = _aligned(_rows(self))
        return "\n".join([*table, "", *_summary(self), *_failures(self)])

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, str]:
        bundle = {"text/plain": str(self)}
        if self.games:
            bundle["text/html"] = _as_html(_rows(self), [*_summary(self), *_failures(self)])
        return bundle


def _rows(result: Result) -> list[tuple[str, ...]]:
    rows: list[tuple[str, ...]] = [("bot", "wins", "win rate", "95% interval", "ms a decision")]
    for bot in result.standings:
        time = f"{1000 * bot.seconds_per_decision:.2f}"
        rows.append((one_line(bot.name), str(bot.wins), *_shares(bot.win_rate), time))
    rows.append(("",) * 5)
    for seat, rate in enumerate(result.seats):
        wins = round(rate.value * result.games)
        rows.append((f"as player {seat_label(seat)}", str(wins), *_shares(rate), ""))
    return rows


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
    thinking = sum(bot.decisions * bot.seconds_per_decision for bot in result.standings)
    for bot in result.standings:
        if bot.seconds_per_copy > max(thinking / result.games, _SLOW_COPY_SECONDS):
            lines.append(
                f"Copying {one_line(bot.name)} took {1000 * bot.seconds_per_copy:.0f} ms a game. "
                "If it keeps no notes, give it the attribute stateless = True."
            )
    if not result.complete:
        lines.append("The match was stopped early.")
    return lines


def _failures(result: Result) -> list[str]:
    lines = [
        f"Game {failure.game}, seed {failure.seed}: {one_line(failure.bot)}, "
        f"as player {seat_label(failure.seat)}, {failure.fault}"
        for failure in result.failures[:_FAILURES_SHOWN]
    ]
    if result.failed > len(lines):
        lines.append(f"... and {result.failed - len(lines)} more.")
    return ["", *lines] if lines else []


def _aligned(rows: list[tuple[str, ...]]) -> list[str]:
    """A line for each row, with the first column flush left and the others flush right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = []
    for name, *figures in rows:
        cells = [name.ljust(widths[0]), *map(str.rjust, figures, widths[1:])]
        lines.append("  ".join(cells).rstrip())
    return lines


def _as_html(rows: list[tuple[str, ...]], notes: list[str]) -> str:
    """The table with lines of text below it. The classes keep MathJax off a name with a ``$``."""

    def line(row: tuple[str, ...], tag: str) -> str:
        cells = []
        for column, cell in enumerate(row):
            side = "left" if column == 0 else "right"
            cells.append(f'<{tag} style="text-align: {side}">{escape(cell)}</{tag}>')
        return f"<tr>{''.join(cells)}</tr>"

    body = "".join(line(row, "td") for row in rows[1:])
    return (
        '<div class="tex2jax_ignore mathjax_ignore">'
        f"<table><thead>{line(rows[0], 'th')}</thead><tbody>{body}</tbody></table>"
        f"<p>{'<br>'.join(map(escape, notes))}</p></div>"
    )
