"""Who sits at the table. A record keeps that in the tags ``Seat1``, ``Seat2`` and so on."""

from collections.abc import Sequence

import threex8 as tx
from threex8 import bots, messages

PERSON = "person"
BOTS: dict[str, bots.Bot] = {
    "easy": bots.RandomBot(),
    "medium": bots.HeuristicBot(),
    "hard": bots.SearchBot(),
}
KINDS = (PERSON, *BOTS)
MAX_NAME_LENGTH = 24


def deal(
    kinds: Sequence[str],
    names: Sequence[str] = (),
    *,
    rules: tx.Rules = tx.STANDARD,
    seed: int | None = None,
) -> tx.Game:
    """A new game for these seats."""
    tags = {f"Seat{seat + 1}": kind for seat, kind in enumerate(kinds)}
    start = tx.new_game(len(kinds), seed=seed, rules=rules)
    return tx.Game(start, names=names if any(names) else (), tags=tags)


def shown_name(name: str) -> str:
    """A name from a record or the command line, short and safe to show. It may be empty."""
    return name.strip() and messages.player_name(0, names=[name])[:MAX_NAME_LENGTH]


def kinds_of(game: tx.Game) -> tuple[str, ...]:
    """Who plays each seat. In a record from elsewhere, people do."""
    tags = [game.tags.get(f"Seat{seat + 1}", "").lower() for seat in range(len(game.start.players))]
    return tuple(tag if tag in BOTS else PERSON for tag in tags)
