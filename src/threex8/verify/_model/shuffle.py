"""The shuffle as the manual specifies it, for the comparison. The proof holds for any shuffle."""

import hashlib
import itertools
from collections.abc import Iterable


def shuffle(cards: Iterable[int], seed: int, number: int) -> list[int]:
    texts = (f"threex8:{seed}:{number}:{block}" for block in itertools.count())
    digests = (hashlib.sha256(text.encode()).digest() for text in texts)
    words = (int.from_bytes(d[at : at + 4], "big") for d in digests for at in range(0, 32, 4))
    order = sorted(cards)
    for choices in range(len(order), 1, -1):
        other = next(word for word in words if word < 2**32 // choices * choices) % choices
        order[choices - 1], order[other] = order[other], order[choices - 1]
    return order
