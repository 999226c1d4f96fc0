"""The figures of docs/strengths.md.

    python tests/benchmarks/strengths.py bots        # who beats whom, and in what CPU time
    python tests/benchmarks/strengths.py game --plot docs/strengths.svg

All but the times are the same on every run. No bot was tuned on these deals.
"""

import argparse
import statistics
import sys
import time
from pathlib import Path

import attrs

import threex8 as tx
from threex8 import arena
from threex8.bots import HeuristicBot, RandomBot, SearchBot

sys.path.append(str(Path(__file__).parents[1]))
from support.greedy import Greedy

SEED = 1
BOTS = {
    "random": RandomBot(),
    "greedy": Greedy(),
    "heuristic": HeuristicBot(),
    "network": SearchBot(samples=0),
    "search": SearchBot(),
}
MATCHES = [
    ("search heuristic", 1000),
    ("search heuristic heuristic heuristic", 400),
    ("search network", 1000),
    ("network heuristic", 1000),
    ("heuristic greedy", 2000),
    ("heuristic random", 400),
    ("greedy random", 400),
]


def forbidding(count):
    """The standard blockers, but each half forbids so many colours, from its own upwards."""

    def half(old):
        return tx.Half(old.background, range(tx.STANDARD.colours)[old.background :][:count])

    return tx.Rules(blockers=[tx.Blocker(*map(half, card.halves)) for card in tx.STANDARD.blockers])


SETS = {
    "no blockers": tx.Rules(blockers=()),
    "two colours": forbidding(2),
    "standard": tx.STANDARD,
    "three colours": forbidding(3),
}


def shown(estimate, form):
    return f"{estimate.value:{form}} ({estimate.low:{form}} to {estimate.high:{form}})"


@attrs.define
class Timed:
    """A bot that notes the CPU time of its decisions."""

    bot: object
    times: list = attrs.Factory(list)
    stateless = True  # so the arena makes no copies

    def __call__(self, view, rng):
        began = time.process_time()
        action = self.bot(view, rng)
        self.times.append(1000 * (time.process_time() - began))
        return action


def bots(arguments):
    for number in arguments.match or range(len(MATCHES)):
        names, games = MATCHES[number]
        first, *others = [BOTS[name] for name in names.split()]
        timed = Timed(first)
        result = arena.run([timed, *others], games=games, seed=SEED, workers=1)
        print(
            f"{names}: {shown(result.standings[0].win_rate, '.1%')} of {result.games}; "
            f"{result.unfinished + result.failed} not won; "
            f"{statistics.fmean(timed.times):.2f} ms a decision, at most {max(timed.times):.0f}",
            flush=True,
        )


@attrs.define
class Remembering:
    """HeuristicBot, with a memory that all its copies share.

    When it plays itself, all games of a deal are one and the same, so this saves most of the work.
    """

    choices: dict = attrs.Factory(dict)
    blocks: int = 0

    def __call__(self, view, rng):
        if view not in self.choices:
            self.choices[view] = BOTS["heuristic"](view, rng)
            self.blocks += isinstance(self.choices[view], tx.Block)
        return self.choices[view]

    def __deepcopy__(self, _):
        return self


def self_play(players, deals, rules=tx.STANDARD):
    bot = Remembering()
    result = arena.run(
        [bot] * players,
        games=deals * players,
        seed=SEED,
        rules=rules,
        workers=1,
        progress=lambda *_: bot.choices.clear(),
    )
    seats = ", ".join(shown(rate, ".1%") for rate in result.seats)
    print(f"  seats {seats}; turns {shown(result.turns, '.1f')}")
    print(f"  {bot.blocks / deals:.2f} blocks a game; {result.unfinished} unfinished", flush=True)
    return result


def game(arguments):
    by_players = {}
    for players in (2, 3, 4):
        print(f"{players} players")
        by_players[players] = self_play(players, 2000)
    for name, rules in SETS.items():
        if rules != tx.STANDARD:
            print(f"2 players, {name}")
            self_play(2, 2000, rules)
    if arguments.plot:
        plot(by_players, arguments.plot)


def plot(by_players, path):
    import matplotlib as mpl
    from matplotlib.figure import Figure
    from matplotlib.ticker import PercentFormatter

    mpl.rcParams.update(
        {"svg.fonttype": "none", "svg.hashsalt": "3x8", "font.family": "sans-serif"}
    )
    figure = Figure(figsize=(7.5, 2.9), layout="constrained")
    panels = figure.subplots(1, 3, sharey=True, width_ratios=list(by_players))
    for axes, (players, result) in zip(panels, by_players.items(), strict=True):
        seats, rates = range(1, players + 1), result.seats
        errors = [[r.value - r.low for r in rates], [r.high - r.value for r in rates]]
        axes.bar(
            seats, [rate.value for rate in rates], 0.7, yerr=errors, color="#8db8d8", capsize=3
        )
        axes.axhline(
            1 / players, color="#444444", linestyle="--", linewidth=1, label="an equal share"
        )
        for seat, rate in zip(seats, rates, strict=True):
            axes.text(seat, 0.02, f"{rate.value:.1%}", ha="center")
        axes.set(title=f"{players} players", xticks=seats, xlabel="player")
        axes.spines[["top", "right"]].set_visible(False)
    panels[0].set_ylabel("games won")
    panels[0].yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    panels[-1].legend(frameon=False)
    figure.savefig(path, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("what", choices=["bots", "game"])
    parser.add_argument("--match", type=int, nargs="+", help="only these matches, counted from 0")
    parser.add_argument("--plot", help="where to save the plot of the seats")
    arguments = parser.parse_args()
    {"bots": bots, "game": game}[arguments.what](arguments)
