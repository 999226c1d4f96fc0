"""95% confidence intervals. The games of a deal depend on each other, so a deal is one sample."""

import math
from collections.abc import Mapping

from threex8.arena._results import Estimate

_Z = 1.959964


def share(deals: Mapping[int, int], games_each: int) -> Estimate:
    """A share of games, from how many deals brought 0, 1, 2... wins.

    The interval is the normal one for the mean of the deals, after adding one deal that was lost
    outright and one that was won outright. Without those two it would be too narrow for few deals,
    and have no width if all went alike.
    """
    count = sum(deals.values())
    wins = sum(won * times for won, times in deals.items())
    squares = sum(won * won * times for won, times in deals.items())
    if not count:
        return Estimate(0.0, 0.0, 1.0)
    value = wins / (count * games_each)
    count, wins, squares = count + 2, wins + games_each, squares + games_each * games_each
    centre = wins / (count * games_each)
    margin = _Z * math.sqrt((count * squares - wins * wins) / (count - 1)) / (count * games_each)
    return Estimate(value, max(0.0, centre - margin), min(1.0, centre + margin))


def length(deals: Mapping[tuple[int, int], int], cap: int) -> Estimate | None:
    """The mean turns of a won game, from how many deals had so many won games and turns in them.

    The interval is Student's for a ratio of two means.
    """
    counted = sorted((games, turns, times) for (games, turns), times in deals.items() if games)
    count = sum(times for _, _, times in counted)
    if not count:
        return None
    all_games = sum(games * times for games, _, times in counted)
    all_turns = sum(turns * times for _, turns, times in counted)
    value = all_turns / all_games
    if count == 1:
        return Estimate(value, 1.0, float(cap))
    squares = sum(
        times * (turns * all_games - all_turns * games) ** 2 for games, turns, times in counted
    )
    margin = _t_quantile(count - 1) * math.sqrt(squares * count / (count - 1)) / all_games**2
    return Estimate(value, max(1.0, value - margin), min(float(cap), value + margin))


def _t_quantile(df: int) -> float:
    """The 97.5% quantile of Student's t, as a series in 1 / degrees of freedom. It is within 1%."""
    if df == 1:
        return 12.7062
    return _Z + 2.3723 / df + 2.8225 / df**2 + 2.5558 / df**3 + 1.5895 / df**4
