"""The core's shuffle: Fisher-Yates, on the words of SHA-256 of "threex8:seed:number:block".

A standard deal takes 15 hashes. They are computed together, as lanes of one array, so that the
compiler uses SIMD instructions: word w of lane l lies at ``w * _LANES + l``.
"""

import math

import numpy as np

from threex8.batch._kernel.compiling import compiled, inlined, outlined
from threex8.batch._kernel.records import MAX_CARDS, Array, Game

_LANES = 16
_HALF = (4 + 64) * _LANES  # of the array `values` in `_compress`
_PREFIX = np.frombuffer(b"threex8:", np.uint8)
_COLON, _ZERO = b":0"
# With these, arithmetic stays unsigned.
_10 = np.uint64(10)
_32 = np.uint64(32)

# FIPS 180-4: the first 32 bits of the fractions of the primes' square roots and cube roots.
_PRIMES = [n for n in range(2, 312) if all(n % divisor for divisor in range(2, n))]
_INITIAL = np.array([math.sqrt(prime) % 1 * 2**32 for prime in _PRIMES[:8]]).astype(np.uint32)
_ROUND_CONSTANTS = np.array([math.cbrt(prime) % 1 * 2**32 for prime in _PRIMES]).astype(np.uint32)
_INITIAL = _INITIAL.repeat(_LANES)
_ROUND_CONSTANTS = _ROUND_CONSTANTS.repeat(_LANES)


@outlined
def shuffle_discard_pile(game: Game) -> None:
    """D3, U2: the discard pile, sorted and shuffled, becomes the draw pile, which must be empty."""
    held = np.empty(MAX_CARDS, np.bool_)
    for card in range(MAX_CARDS):
        held[card] = False
    for place in range(game.discard_size):
        held[game.piles[place]] = True
    top = MAX_CARDS - game.discard_size
    end = top
    for card in range(MAX_CARDS):
        if held[card]:
            game.piles[end] = card
            end += 1
    game.top = top
    game.discard_size = 0

    block = np.int64(0)
    left = MAX_CARDS - top
    while left > 1:
        digests = _hash_blocks(game, block)
        block += _LANES
        for place in range(8 * _LANES):
            word = digests[place % 8 * _LANES + place // 8]
            limit = np.uint32(left)
            chosen = np.uint32(word % limit)
            is_unbiased = word - chosen + left <= 2**32
            if left > 1 and is_unbiased:
                left -= 1
                last = top + left
                other = top + chosen
                game.piles[last], game.piles[other] = game.piles[other], game.piles[last]


@outlined
def _hash_blocks(game: Game, first_block: int) -> Array:
    """The digests of one text for each lane, with this block number and the following ones."""
    text = np.empty(128, np.uint8)  # two chunks of SHA-256 hold the longest text
    for place in range(128):
        text[place] = _PREFIX[place] if place < len(_PREFIX) else 0
    start = _write_seed(text, len(_PREFIX), game)
    text[start] = _COLON
    start = _write_decimal(text, start + 1, game.shuffles)
    text[start] = _COLON

    message = np.empty(32 * _LANES, np.uint32)
    for word in range(32):
        shared = _word(text, word)
        for lane in range(_LANES):
            message[word * _LANES + lane] = shared
    chunks = np.empty(_LANES, np.int64)
    for lane in range(_LANES):
        # A lane's text is at least as long as the one before, so it overwrites all of that.
        length = _write_decimal(text, start + 1, first_block + lane)
        text[length] = 0x80
        for word in range(start // 4, length // 4 + 1):
            message[word * _LANES + lane] = _word(text, word)
        chunks[lane] = 1 if length < 56 else 2
        message[(16 * chunks[lane] - 1) * _LANES + lane] = 8 * length

    digests = np.empty(8 * _LANES, np.uint32)
    for at in range(8 * _LANES):
        digests[at] = _INITIAL[at]
    for chunk in range(chunks[_LANES - 1]):
        _compress(digests, message, chunks, chunk)
    return digests


@outlined
def _compress(digests: Array, message: Array, chunks: Array, chunk: int) -> None:
    """SHA-256's compression of one chunk, for the lanes that have it."""
    w = np.empty(64 * _LANES, np.uint32)
    for at in range(16 * _LANES):
        w[at] = message[16 * _LANES * chunk + at]
    for at in range(48 * _LANES):
        x, y = w[at + _LANES], w[at + 14 * _LANES]
        sigma0 = _rotate(x, 7) ^ _rotate(x, 18) ^ x >> 3
        sigma1 = _rotate(y, 17) ^ _rotate(y, 19) ^ y >> 10
        w[at + 16 * _LANES] = w[at] + sigma0 + w[at + 9 * _LANES] + sigma1

    # The variables b, c, d are the last rounds' a, and f, g, h their e. So each round only appends
    # its a to the first half of this array, and its e to the second.
    values = np.empty(2 * _HALF, np.uint32)
    for word in range(4):
        for lane in range(_LANES):
            values[(3 - word) * _LANES + lane] = digests[word * _LANES + lane]
            values[_HALF + (3 - word) * _LANES + lane] = digests[(4 + word) * _LANES + lane]
    for at in range(64 * _LANES):
        d, c = values[at], values[at + _LANES]
        b, a = values[at + 2 * _LANES], values[at + 3 * _LANES]
        h, g = values[_HALF + at], values[_HALF + at + _LANES]
        f, e = values[_HALF + at + 2 * _LANES], values[_HALF + at + 3 * _LANES]
        t1 = (_rotate(e, 6) ^ _rotate(e, 11) ^ _rotate(e, 25)) + (e & f ^ ~e & g)
        t1 += h + _ROUND_CONSTANTS[at] + w[at]
        t2 = (_rotate(a, 2) ^ _rotate(a, 13) ^ _rotate(a, 22)) + (a & b ^ a & c ^ b & c)
        values[at + 4 * _LANES] = np.uint32(t1) + np.uint32(t2)
        values[_HALF + at + 4 * _LANES] = d + np.uint32(t1)
    for word in range(4):
        for lane in range(_LANES):
            if chunk < chunks[lane]:
                digests[word * _LANES + lane] += values[(67 - word) * _LANES + lane]
                digests[(4 + word) * _LANES + lane] += values[_HALF + (67 - word) * _LANES + lane]


@compiled
def _word(text: Array, index: int) -> int:
    """Four bytes of a text, as a big-endian word."""
    at = 4 * index
    return int(text[at] << 24 | text[at + 1] << 16 | text[at + 2] << 8 | text[at + 3])


@inlined
def _rotate(word: np.uint32, bits: int) -> np.uint32:
    return np.uint32(word >> bits | word << 32 - bits)


@outlined
def _write_seed(text: Array, start: int, game: Game) -> int:
    """Write the seed in decimal, and return where it ends.

    Each long division by ten gives one digit, the last one first. So the digits are then reversed.
    """
    high = np.uint64(game.seed[3]) << _32 | game.seed[2]
    middle = np.uint64(game.seed[1])
    low = np.uint64(game.seed[0])
    end = start
    while end == start or high | middle | low:
        middle |= high % _10 << _32  # each part's remainder is carried into the next
        high //= _10
        low |= middle % _10 << _32
        middle //= _10
        text[end] = _ZERO + low % _10
        low //= _10
        end += 1
    for offset in range((end - start) // 2):
        text[start + offset], text[end - 1 - offset] = text[end - 1 - offset], text[start + offset]
    return end


@outlined
def _write_decimal(text: Array, start: int, number: int) -> int:
    """Write a number in decimal, and return where it ends."""
    end = start + 1
    rest = number // 10
    while rest:
        end = end + 1
        rest = rest // 10
    for place in range(end - 1, start - 1, -1):
        text[place] = _ZERO + number % 10
        number //= 10
    return end
