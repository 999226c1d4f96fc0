"""From the core's values to the kernel's records, and back."""

import collections
import functools
import itertools
import struct
from collections.abc import Iterable

import numpy as np

import threex8 as tx
from threex8._core.rules import EMPTY_ROW, changes, colour_of, forbidden_after
from threex8._encoding.numbering import longest_row, most_owed
from threex8._encoding.settings import Settings
from threex8._util.values import unchecked
from threex8.batch._kernel.records import (
    CHOOSING,
    COMPLETED,
    DRAWING,
    GAME,
    MAX_CARDS,
    NUMBERS,
    ROW,
    RULES,
    SECTIONS,
    SEED_WORDS,
    SHIFTING,
    Array,
    Game,
    Rules,
)
from threex8.bots._bitboards import pack, unpack

# The settings of `Rules` that the kernel plays by. Any other must keep its standard value.
_KNOWN_SETTINGS = {
    "colours",
    "cards_per_colour",
    "blockers",
    "row_length",
    "rows_to_win",
    "row_slots",
    "hand_size",
    "display_size",
    "block_draws",
}
_MAX_COUNTER = 2**62  # so that counting on cannot overflow
_SET_BYTES = GAME["known"].itemsize
_SEAT_BYTES = GAME["rows"].shape[1] * ROW.itemsize
# `struct` reads a GAME record many times as fast as NumPy does. It gives each array as bytes.
_Fields = collections.namedtuple("_Fields", GAME.names or ())  # type: ignore[misc]
_LAYOUT = struct.Struct(
    "".join(f"{GAME[n].itemsize}s" if GAME[n].shape else GAME[n].char for n in GAME.names or ())
)
_ROW_LAYOUT = struct.Struct(f"{ROW.itemsize}B")
_row = unchecked(tx.Row)
_player = unchecked(tx.Player)
_state = unchecked(tx.State)


def pack_rules(settings: Settings) -> Array:
    """An array of one RULES record."""
    rules = settings.rules
    packed = np.zeros(1, RULES)
    if len(rules.cards) > MAX_CARDS:
        raise tx.InvalidValueError(
            f"a batch takes rules with up to {MAX_CARDS} cards, and these have {len(rules.cards)}"
        )
    if unknown := sorted(changes(rules).keys() - _KNOWN_SETTINGS):
        raise tx.InvalidValueError(f"a batch cannot play rules that set {', '.join(unknown)}")
    derived = {
        "players": settings.players,
        "max_turns": settings.max_turns,
        "row_reward": settings.row_reward,
        "cards": len(rules.cards),
        "longest_row": longest_row(rules),
        "most_owed": most_owed(rules),
        "numbers": tuple(getattr(settings.numbering, name) for name in NUMBERS.names or ()),
        "sections": tuple(settings.layout.starts[name] for name in SECTIONS.names or ()),
    }
    for name in RULES.names or ():
        if not RULES[name].shape:
            packed[name] = derived[name] if name in derived else getattr(rules, name)
    _fill_tables(rules, packed[0])
    return packed


def _fill_tables(rules: tx.Rules, packed: Rules) -> None:
    """What the rules say about each card, for the kernel to look up."""
    numbers = rules.cards[: rules.number_cards]
    blockers = rules.cards[rules.number_cards :]
    for colour in range(rules.colours):
        cards = range(colour * rules.cards_per_colour, (colour + 1) * rules.cards_per_colour)  # C1
        matching = _bitset(card for card in blockers if forbidden_after(rules, card, cards[0]))
        for card in cards:
            packed["numbers_from"][card] = _bitset(numbers[card:])  # R2
            packed["higher_of_colour"][card] = _bitset(range(card + 1, cards.stop))
            packed["blockers_after"][card + 1] = matching  # B1
    packed["unforbidden"][0] = _bitset(numbers)  # for a row with no blocker
    halves = [half for blocker in rules.blockers for half in blocker.halves]
    for index, half in enumerate(halves, start=1):
        allowed = [card for card in numbers if colour_of(rules, card) not in half.forbids]  # B3
        packed["unforbidden"][index] = _bitset(allowed)
        packed["background"][index] = half.background


def check_state(settings: Settings, state: tx.State) -> None:
    """Refuse a state that a batch with these settings cannot hold."""
    settings.check_start(state)
    if max(state.ply, state.shuffles) > _MAX_COUNTER:
        raise tx.InvalidValueError("a batch takes states whose counters are at most 2**62")


def pack_state(state: tx.State, game: Game) -> None:
    """Write a checked state into a GAME record."""
    phase = state.phase
    game["phase"] = {tx.Choosing: CHOOSING, tx.Shifting: SHIFTING, tx.Drawing: DRAWING}[type(phase)]
    game["played_to"] = phase.row if isinstance(phase, tx.Shifting) else 0
    game["owed"] = phase.owed if isinstance(phase, tx.Shifting | tx.Drawing) else 0
    game["pick_count"] = 0
    for name in ("current", "turn", "ply", "shuffles"):
        game[name] = getattr(state, name)
    game["seed"] = seed_words(state.seed)
    for name, field in [("display", "display"), ("discard", "piles"), ("removed", "removed")]:
        cards = getattr(state, name)
        game[f"{name}_size"] = len(cards)
        game[field][: len(cards)] = cards
    game["top"] = MAX_CARDS - len(state.draw_pile)
    game["piles"][game["top"] :] = state.draw_pile
    game["known"] = _bitset(card for player in state.players for card in player.known)
    for seat, player in enumerate(state.players):
        game["hands"][seat] = _bitset(player.hand)
        for slot, row in enumerate(player.rows):
            game["rows"][seat, slot] = _pack_row(state.rules, row)
            for lower, card in itertools.pairwise((-1, *row.cards)):
                game["before"][card] = lower + 1


def _pack_row(rules: tx.Rules, row: tx.Row) -> tuple[int, int, int, int]:
    """The fields of a ROW record: its size, end, half and kept card."""
    if row.completed:
        return 0, COMPLETED, 0, row.cards[0]
    half = 0
    if row.blocker is not None:
        backgrounds = [each.background for each in rules.blocker(row.blocker).halves]
        applies = backgrounds.index(rules.colour(row.cards[-1]))
        half = 1 + 2 * (row.blocker - rules.number_cards) + applies
    return len(row.cards), max(row.cards, default=-1) + 1, half, 0


def unpack_state(settings: Settings, record: Game) -> tx.State:
    """The state in a GAME record, without its pending picks."""
    game: Game = _Fields._make(_LAYOUT.unpack(record.tobytes()))
    rules = settings.rules
    known = int.from_bytes(game.known, "little")
    players = []
    for seat in range(settings.players):
        hand = int.from_bytes(game.hands[seat * _SET_BYTES :][:_SET_BYTES], "little")
        slots = game.rows[seat * _SEAT_BYTES :][: rules.row_slots * ROW.itemsize]
        rows = [_unpack_row(rules, game.before, *row) for row in _ROW_LAYOUT.iter_unpack(slots)]
        players.append(_player(_cards(hand), tuple(rows), _cards(hand & known)))
    return _state(
        rules,
        tuple(players),
        tuple(game.piles[game.top :]),
        tuple(game.display[: game.display_size]),
        tuple(game.piles[: game.discard_size]),
        tuple(game.removed[: game.removed_size]),
        game.current,
        _phase(game.phase, game.current, game.played_to, game.owed),
        game.turn,
        game.ply,
        int.from_bytes(game.seed, "little"),
        game.shuffles,
    )


def seed_words(seed: int) -> list[int]:
    """A seed as the kernel keeps it."""
    return [seed >> 32 * word & 2**32 - 1 for word in range(SEED_WORDS)]


@functools.cache
def _phase(phase: int, current: int, played_to: int, owed: int) -> tx.Phase:
    if phase == CHOOSING:
        return tx.Choosing()
    if phase == SHIFTING:
        return tx.Shifting(played_to, owed)
    return tx.Drawing(owed) if phase == DRAWING else tx.Over(current)


def _unpack_row(rules: tx.Rules, before: bytes, _: int, end: int, half: int, kept: int) -> tx.Row:
    """A row, from the fields of its ROW record. ``before`` links each card to the one before."""
    if end == 0:
        return EMPTY_ROW
    if end == COMPLETED:
        return _row((kept,), None, True)
    blocker = rules.number_cards + (half - 1) // 2 if half else None
    cards = []
    while end:
        cards.append(end - 1)
        end = before[end - 1]
    return _row(tuple(cards[::-1]), blocker, False)


def _bitset(cards: Iterable[int]) -> Array:
    return np.frombuffer(pack(cards).to_bytes(_SET_BYTES, "little"), "<u8")


@functools.lru_cache(maxsize=4096)
def _cards(bits: int) -> tuple[int, ...]:
    return tuple(unpack(bits))
