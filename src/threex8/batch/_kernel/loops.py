"""What Python calls: loops over the games at some indices.

``games`` and ``masks`` are those of the whole batch. Every other array has a row for each index.
The rules come as an array of one record, which Numba takes faster than the record itself.
"""

import numpy as np

from threex8.batch._kernel.compiling import borrowed, compiled, entry_point, outlined, prefetch
from threex8.batch._kernel.records import CACHE_LINE, OFFSETS, OVER, Array, Game, Rules
from threex8.batch._kernel.transitions import deal, perform
from threex8.batch._kernel.views import write_mask, write_observation

MOVER = -1  # in place of a seat
_PILES = OFFSETS["piles"]
# The cache lines of a game that nearly every step reads.
_HOT = (0, OFFSETS["hands"], OFFSETS["rows"], OFFSETS["turn"], OFFSETS["turn"] + CACHE_LINE)


@entry_point()
def find_illegal(masks: Array, indices: Array, numbers: Array) -> int:
    """The first game whose mask does not allow its number, or -1."""
    for place in range(len(indices)):
        number = np.uint64(numbers[place])
        if not (number < np.uint64(masks.shape[1]) and masks[indices[place], number]):
            return np.int64(indices[place])
    return -1


@entry_point()
def step(
    rules: Array,
    games: Array,
    masks: Array,
    indices: Array,
    numbers: Array,
    rewards: Array,
    terminated: Array,
    truncated: Array,
) -> Array:
    """Carry out legal numbers, and deal anew the games that end. Returns those as they ended."""
    rule = rules[0]
    masks = borrowed(masks)
    endings = np.empty(len(indices), np.uint32)
    ended = 0
    for place in range(len(indices)):
        _prefetch(borrowed(games), borrowed(indices), place)
        index = indices[place]
        game = games[index]
        mover = game.current
        completed = perform(rule, game, numbers[place])
        if completed:
            rewards[place, mover] = rule.row_reward * completed
        if game.phase == OVER:  # W1
            for seat in range(rule.players):
                rewards[place, seat] += 1 if seat == mover else -1 / (rule.players - 1)
            terminated[place] = True
        elif game.turn >= rule.max_turns:  # D6
            truncated[place] = True
        else:
            write_mask(rule, game, masks[index])
            continue
        endings[ended] = index
        ended += 1

    final = np.empty(ended, games.dtype)
    for place in range(ended):
        final[place] = games[endings[place]]
        _refresh(rule, games[endings[place]], masks[endings[place]], np.bool_(True))
    return final


@compiled
def _prefetch(games: Array, indices: Array, place: int) -> None:
    """Start to load the games whose turn comes soon.

    A game's fixed parts come six places ahead. They tell where its draw pile starts, so that pile's
    top comes later, three places ahead.
    """
    if place + 6 >= len(indices):
        return
    later = games[indices[place + 6]]
    for offset in _HOT:
        prefetch(later, offset)
    sooner = games[indices[place + 3]]
    prefetch(sooner, _PILES + sooner.top)


@entry_point()
def refresh(rules: Array, games: Array, masks: Array, redeal: bool, indices: Array) -> None:
    """Write the masks, after dealing anew if asked to."""
    for index in indices:
        _refresh(rules[0], games[index], masks[index], redeal)


@outlined
def _refresh(rules: Rules, game: Game, mask: Array, redeal: bool) -> None:
    if redeal:
        deal(rules, game)
    write_mask(rules, game, mask)


@entry_point()
def observe(rules: Array, games: Array, indices: Array, seats: Array, out: Array) -> None:
    """Write what the seats see."""
    out = borrowed(out)
    for place in range(len(indices)):
        _prefetch(borrowed(games), borrowed(indices), place)
        game = games[indices[place]]
        seat = game.current if seats[place] == MOVER else seats[place]
        write_observation(rules[0], game, seat, out[place])
