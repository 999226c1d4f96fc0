"""For train_ppo.py: each legal number as a few features, such as the gap that a card would leave.

To the observation, card 57 has nothing in common with card 58. A network that sees gaps and lengths
learns from far fewer games.
"""

import numpy as np

from threex8.adapters.encoding import Encoding

ENCODING = Encoding(2)
CHOICES = 32  # of more legal numbers than this, the lowest are left out
FEATURES = 70

AT = ENCODING.sections(np.arange(ENCODING.observation_size))  # each section's columns
_, FIRST, KIND = np.unique(
    [name.split()[0] for name in ENCODING.names], return_index=True, return_inverse=True
)
PLACE = np.arange(len(KIND)) - FIRST[KIND]  # among the numbers of its kind
BLOCK, DISCARD, DRAW, GROW, PASS, PICK, PLAY, SHIFT, SKIP, TAKE = range(10)  # sorted by name
LONGEST = 17  # the observation's unit for a row's length


def describe(observations, masks):
    """For each game and place, a choice's features and its number. Unused places have zeros."""
    games, numbers = np.divmod(np.flatnonzero(masks.view(bool))[::-1], masks.shape[1])
    starts = np.diff(games, prepend=-1) != 0
    places = np.arange(len(games)) - np.flatnonzero(starts)[starts.cumsum() - 1]
    games, numbers, places = (array[places < CHOICES] for array in (games, numbers, places))

    def read(section):
        start, shape = AT[section].flat[0], AT[section].shape
        return observations[:, start : start + AT[section].size].reshape(-1, *shape)

    rows = np.stack(
        [
            read("row_length") * LONGEST / 8,
            read("row_end") + 2 * read("completed"),  # so that no card fits a completed row
            read("forbidden").any(axis=3),
        ],
        axis=3,
    )
    features = np.zeros((len(masks), CHOICES, FEATURES), np.float32)
    features[games, places] = np.column_stack(
        [np.ones(len(games)), _table(read, rows)[games], _move(read, rows, games, numbers)]
    )
    by_place = np.zeros((len(masks), CHOICES), int)
    by_place[games, places] = numbers
    return features, by_place


def _table(read, rows):
    """What all choices of a game share."""
    lengths = rows[:, :, :, 0] + read("completed")
    longest_first = np.argsort(-lengths[:, 0], axis=1)[:, :, None]
    colours = read("hand").reshape(-1, 12, 10).sum(axis=2) / 4  # the blockers count as one
    counts = [read("hand_size") * 12, read("pending").sum(axis=1) / 4, read("owed") * 2]
    own, theirs = np.take_along_axis(rows[:, 0], longest_first, 1), np.sort(lengths[:, 1])
    return np.column_stack([own.reshape(-1, 12), theirs, colours, read("phase")[:, :3], *counts])


def _move(read, rows, games, numbers):
    """Most choices stand for some cards, from `low` to `high`, and a row that they would join."""
    kind, place, each = KIND[numbers], PLACE[numbers], np.arange(len(games))
    is_card, is_shift = (kind == PICK) | (kind == TAKE), kind == SHIFT
    picked, played_to = read("pending"), read("played_to").argmax(axis=1)

    # A card to pick or take goes with the higher ones of its colour, and after those picked.
    colour = read("hand").reshape(-1, 12, 10)[games, place // 10] * is_card[:, None]
    above = (colour * (np.arange(10) > place[:, None] % 10)).sum(axis=1)
    count = picked.sum(axis=1)[games] + is_card * (1 + above)
    low = np.where(picked.any(axis=1)[games], picked.argmax(axis=1)[games], place * is_card)
    high = np.where(is_card, place, (picked * np.arange(120)).max(axis=1)[games])

    # A shift moves the last cards of the row just played to.
    source = read("rows")[np.arange(len(rows)), 0, played_to]
    last_cards = -np.sort(-source * np.arange(1, 121, dtype=np.float32))[:, : LONGEST + 1] - 1
    moved = is_shift * (place // 4 + 1)
    count = np.where(is_shift, moved, count)
    low = np.where(is_shift, last_cards[games, moved - 1], low)
    high = np.where(is_shift, last_cards[games, 0], high)
    left = np.column_stack(
        [rows[games, 0, played_to[games], 0] - moved / 8, last_cards[games, moved] / 110]
    )

    own = rows[games, 0]
    gaps = (low[:, None] + 1) / 110 - own[:, :, 1]
    closest = np.where(gaps > 0, gaps, 9).argmin(axis=1)
    longest = np.where(gaps > 0, own[:, :, 0] - gaps, -9).argmax(axis=1)
    named = np.where(kind == SKIP, played_to[games], place % 4)
    slot = np.where(is_card, closest, named)
    target = rows[games, (kind == BLOCK).astype(int), slot]
    length = target[:, 0] + count / 8
    return np.column_stack(
        [
            np.eye(10)[kind],
            *(low / 110, high / 110, (high - low) / 10, low >= 110),
            *(count / 4, colour.sum(axis=1) / 4, (colour.sum(axis=1) - above) / 4),
            *(target, target[:, 0] == 0, length, length > 0.99),
            *(gaps[each, slot] > 0, np.clip(4 * gaps[each, slot], 0, 2)),
            *(own[each, longest], np.clip(4 * gaps[each, longest], -1, 2)),
            left * ((kind == SKIP) | is_shift)[:, None],
            *(is_shift & (left[:, 0] < 0.01), left[:, 0] > 0.99, (gaps > 0).mean(axis=1)),
        ]
    )
