"""How far the analysis can be trusted: the figures of docs/reference/analysis.md.

    python tests/benchmarks/calibration.py standard --plot docs/reliability.svg
    python tests/benchmarks/calibration.py house-rules
    python tests/benchmarks/calibration.py review
    python tests/benchmarks/calibration.py time

All but the times are the same on every run. Nothing was fitted on these deals.
"""

import argparse
import statistics
import sys
import time
from pathlib import Path

import threex8 as tx
from threex8 import analysis, arena
from threex8.bots import HeuristicBot, RandomBot, SearchBot

sys.path.append(str(Path(__file__).parents[1]))
from support.forecasts import VIEWERS, binned, brier_score, forecasts, mean_gap

GAMES = {2: 500, 3: 200, 4: 150}
HOUSE_RULES = [
    ({"blockers": ()}, HeuristicBot()),
    ({"rows_to_win": 2}, SearchBot(samples=0)),
    ({"rows_to_win": 2}, HeuristicBot()),
    ({"row_length": 5, "rows_to_win": 2}, HeuristicBot()),
    ({"row_length": 10}, HeuristicBot()),
]


def report(title, stated, players):
    gaps = [mean_gap([each for each in stated if each.viewer == viewer]) for viewer in VIEWERS]
    print(
        f"{title}: gap {100 * mean_gap(stated):.1f} "
        f"({', '.join(f'{v} {100 * gap:.1f}' for v, gap in zip(VIEWERS, gaps, strict=True))}), "
        f"Brier {brier_score(stated):.3f} against {(players - 1) / players**2:.3f} by chance",
        flush=True,
    )


def standard(arguments):
    bot, by_players = SearchBot(samples=0), {}
    for players, games in GAMES.items():
        stated = [each for seed in range(games) for each in forecasts(bot, players, seed)]
        report(f"{players} players, {games} games", stated, players)
        by_players[players] = stated
    if arguments.plot:
        plot(by_players, arguments.plot)


def house_rules(_):
    for settings, bot in HOUSE_RULES:
        rules = tx.Rules(**settings)
        stated = [each for seed in range(200) for each in forecasts(bot, 2, seed, rules)]
        report(f"{settings}, {bot}", stated, 2)


def review(_):
    """The three bots at one table, where each takes each seat in turn."""
    bots = {"search": SearchBot(), "heuristic": HeuristicBot(), "random": RandomBot()}
    totals = {name: [] for name in bots}
    for seed in range(24):
        names = (list(bots) * 2)[seed % 3 :][:3]
        found = analysis.review(arena.play_game([bots[name] for name in names], seed=seed))
        for name, lost, luck in zip(names, found.lost, found.luck, strict=True):
            totals[name].append((100 * lost, 100 * luck))
    for name, games in totals.items():
        for figure, points in zip(("lost", "luck"), zip(*games, strict=True), strict=True):
            error = statistics.stdev(points) / len(points) ** 0.5
            print(f"{name}, {figure}: {statistics.fmean(points):.1f}, standard error {error:.1f}")


def timing(_):
    def mean_time(function, values):
        began = time.process_time()
        for value in values:
            function(value)
        return f"{1000 * (time.process_time() - began) / len(values):.2f} ms"

    print("first call:", mean_time(analysis.win_chances, [tx.view(tx.new_game(seed=0), 0)]))
    for players in (2, 4):
        games = [arena.play_game(["heuristic"] * players, seed=seed) for seed in range(3)]
        states = [state for game in games for state in game.states[:-1]]
        movers = [tx.view(state, state.current) for state in states]
        others = [tx.view(state, (state.current + 1) % players) for state in states]
        print(f"{players} players")
        print("  win_chances, the mover:", mean_time(analysis.win_chances, movers))
        print("  win_chances, another:", mean_time(analysis.win_chances, others))
        print("  advise:", mean_time(analysis.advise, movers))


def plot(by_players, path):
    import matplotlib as mpl
    from matplotlib.figure import Figure
    from matplotlib.ticker import PercentFormatter

    mpl.rcParams.update(
        {"svg.fonttype": "none", "svg.hashsalt": "3x8", "font.family": "sans-serif"}
    )
    figure = Figure(figsize=(7.5, 2.9), layout="constrained")
    panels = figure.subplots(1, 3, sharey=True)
    for axes, (players, stated) in zip(panels, by_players.items(), strict=True):
        chances, shares, _ = zip(*binned(stated), strict=True)
        axes.plot([0, 1], [0, 1], color="#444444", linestyle="--", linewidth=1)
        axes.plot(chances, shares, "o-", color="#0072b2", markersize=4)
        axes.set(title=f"{players} players", xlabel="stated chance", xticks=[0, 0.5, 1])
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.spines[["top", "right"]].set_visible(False)
    panels[0].set_ylabel("share that won")
    panels[0].yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    figure.savefig(path, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    parts = {"standard": standard, "house-rules": house_rules, "review": review, "time": timing}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("what", choices=parts)
    parser.add_argument("--plot", help="where to save the reliability plot")
    arguments = parser.parse_args()
    parts[arguments.what](arguments)
