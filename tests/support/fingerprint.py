"""Ties a file of weights to the features that it was fitted to."""

import hashlib
import random

import threex8 as tx
from threex8.bots._bitboards import Cards, RowBits, pack
from threex8.bots._features import FEATURES, SHAPES, Features, Surroundings


def fingerprint() -> str:
    """A digest of the tables' shapes, and of the features that apply to some fixed positions.

    So it changes with what the features mean, and not with how their code is written.
    """
    rng, numbers = random.Random(0), (1 << tx.STANDARD.number_cards) - 1

    def below(limit: int) -> int:
        return int(rng.random() * limit)  # the one method that Python promises to keep the same

    def cards(count: int, first: int = 0, span: int = len(tx.STANDARD.cards)) -> Cards:
        return pack(first + below(span) for _ in range(count))

    def takes(row: RowBits) -> Cards:
        """The cards above a row. Here every blocker forbids the next 20."""
        first = (row & numbers).bit_length() + (20 if row > numbers else 0)
        return numbers >> first << first

    def with_blocker_sometimes(row: RowBits) -> RowBits:
        return row | 1 << tx.STANDARD.number_cards if row and below(5) == 0 else row

    vectors = [feature**3 for feature in range(1, FEATURES + 1)]
    sums = []
    for _ in range(100):
        stage, players = below(3), 2 + below(3)
        around = Surroundings(
            numbers=numbers,
            pool=cards(below(200)) & numbers,
            threats=tuple(below(4) for _ in range(tx.STANDARD.colours)),
            targets=tuple(below(8) for _ in tx.STANDARD.blockers),
            lead=below(25),
            players=players,
            wait=below(players),
            draw_pile_size=below(110),
        )
        rows = tuple(cards(below(8), below(60), 1 + below(50)) for _ in range(stage + 2))
        rows = tuple(map(with_blocker_sometimes, rows))
        features, hand = Features(vectors, around, takes), cards(below(25))
        sums += [
            features.position(rows, stage, hand, below(14)),
            features.growing(stage, hand),
            features.offer(rows, stage, hand, cards(3)),
        ]
    return hashlib.sha256(repr((SHAPES, sums)).encode()).hexdigest()[:16]
