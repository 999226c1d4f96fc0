"""A quick policy for many games at once, which builds rows well enough for games to end."""

import numpy as np

_NO_FIT = 9.0


class RowBuilder:
    """Prefers the cards that leave the smallest gaps. `epsilon` is its share of blind choices."""

    def __init__(self, encoding, seed=0, epsilon=0.0):
        self.rules, self.epsilon, self.rng = encoding.rules, epsilon, np.random.default_rng(seed)
        self.places = encoding.sections(np.arange(encoding.observation_size))
        self.kinds = np.array([name.split()[0] for name in encoding.names])
        self.longest = (self.kinds == "shift").sum() // self.rules.row_slots
        self.firsts = (self.kinds[:, None] == self.kinds).argmax(axis=1)  # of each number's kind

    def __call__(self, observations, masks):
        rules, kinds, at = self.rules, self.kinds, self.places
        ends = observations[:, at["row_end"][0]] + _NO_FIT * observations[:, at["completed"][0]]
        lengths = observations[:, at["row_length"][0]] * self.longest
        held = observations[:, at["hand_size"][0]] * len(rules.cards)
        pending = observations[:, at["pending"]]

        # Only the legal numbers get a score.
        games, numbers = np.divmod(np.flatnonzero(masks.view(bool)), len(kinds))
        kind = kinds[numbers]
        place = numbers - self.firsts[numbers]
        slot = place % rules.row_slots
        card = np.where(kind == "play", pending.argmax(axis=1)[games], place)
        gaps = (card[:, None] + 1) / rules.number_cards - ends[games]
        fits = np.where(gaps > 0, 0.02 * lengths[games] - gaps, -_NO_FIT)
        best_fit = np.where(card < rules.number_cards, fits.max(axis=1), 0)
        room = (1 - ends[games, slot]) * rules.number_cards
        cramped = room < 2 * (rules.row_length - lengths[games, slot])
        scores = {
            "pick": best_fit + pending.any(axis=1)[games],
            "take": best_fit,
            "play": fits[np.arange(len(slot)), slot],
            "shift": -0.02,
            "discard": np.where(cramped, 0.0, -5.0),
            "draw": -0.1,
            "grow": np.where(held[games] < 2 * rules.hand_size, 0.0, -0.25),
        }
        score = np.select([kind == name for name in scores], list(scores.values()))
        noise = np.where(self.rng.random(len(masks)) < self.epsilon, 1000, 0.022)
        table = np.full(masks.shape, -np.inf, np.float32)
        table[games, numbers] = score + noise[games] * self.rng.random(len(games))
        return table.argmax(axis=1)
