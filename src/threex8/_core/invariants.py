"""What holds in every state of every game."""

from collections.abc import Iterator

from threex8._core.deal import MAX_SEED, SEED_BITS, card_faults
from threex8._core.legality import any_card_to_draw
from threex8._core.rules import MAX_PLAYERS, MIN_PLAYERS, Row, forbidden_after
from threex8._core.state import Drawing, Shifting, State
from threex8._util.arguments import require
from threex8._util.errors import InvalidStateError


def validate(state: State) -> None:
    """Check a state that did not come from :func:`new_game` or :func:`apply`.

    A valid state is one that can be played on; it need not be reachable from a deal.
    The invariants, in the order of checking:

    ``seats``
        There are 2 to 4 players, each with the rules' slots, and one of them is current.
    ``counters``
        No counter is negative, and the seed is in range.
    ``conservation``
        Every card is in exactly one place.
    ``known``
        A player's known cards are in that player's hand.
    ``display``
        The display is not larger than the rules say.
    ``rows``
        Rows hold number cards and ascend. A completed row has one card. Only the row just played
        to, while ``Shifting``, may be long enough to be completed.
    ``blockers``
        A blocker lies on an open row whose last card matches it. Only blockers leave the game.
    ``supply``
        At least ``row_length - 1`` number cards are outside completed rows.
    ``phase``
        ``Shifting`` names an unblocked open row with at least ``owed`` cards. ``Drawing`` owes
        a card that can be drawn.
    ``winner``
        The game is over exactly when someone has enough completed rows, and that seat is current.

    :param state: the state to check.
    :raises InvalidStateError: naming the first broken invariant. Unlike a refusal, its message can
        show hidden cards.
    """
    require(state, State, "state")
    for name, faults in _INVARIANTS.items():
        for fault in faults(state):
            raise InvalidStateError(name, fault)


def _slots(state: State) -> Iterator[tuple[int, int, Row]]:
    for seat, player in enumerate(state.players):
        for slot, row in enumerate(player.rows):
            yield seat, slot, row


def _seats(state: State) -> Iterator[str]:
    if not MIN_PLAYERS <= len(state.players) <= MAX_PLAYERS:
        yield f"players must be {MIN_PLAYERS} to {MAX_PLAYERS}, not {len(state.players)}"
    if state.current not in range(len(state.players)):
        yield f"current is {state.current}, which is no seat"
    for seat, player in enumerate(state.players):
        if len(player.rows) != state.rules.row_slots:
            yield f"players[{seat}] has {len(player.rows)} rows, not {state.rules.row_slots}"


def _counters(state: State) -> Iterator[str]:
    for name in ("turn", "ply", "shuffles"):
        if getattr(state, name) < 0:
            yield f"{name} is negative"
    if not 0 <= state.seed <= MAX_SEED:
        yield f"seed is not from 0 to 2**{SEED_BITS} - 1"


def _conservation(state: State) -> Iterator[str]:
    cards = [*state.draw_pile, *state.display, *state.discard, *state.removed]
    for player in state.players:
        cards += player.hand
        for row in player.rows:
            cards += row.cards if row.blocker is None else (*row.cards, row.blocker)
    if sorted(cards) != list(state.rules.cards):
        yield f"every card must be in exactly one place ({card_faults(cards, state.rules)})"


def _known(state: State) -> Iterator[str]:
    for seat, player in enumerate(state.players):
        if player.known != tuple(card for card in player.hand if card in player.known):
            yield f"players[{seat}].known is not a part of the hand"


def _display(state: State) -> Iterator[str]:
    if len(state.display) > state.rules.display_size:
        yield f"display has {len(state.display)} cards, more than {state.rules.display_size}"


def _rows(state: State) -> Iterator[str]:
    played_to = (state.current, state.phase.row) if isinstance(state.phase, Shifting) else None
    for seat, slot, row in _slots(state):
        if any(card >= state.rules.number_cards for card in row.cards):
            yield f"players[{seat}].rows[{slot}] has a blocker among its cards"
        if row.cards != tuple(sorted(row.cards)):
            yield f"players[{seat}].rows[{slot}] does not ascend"
        if row.completed and len(row.cards) != 1:
            yield f"players[{seat}].rows[{slot}] is completed, so it must have exactly one card"
        if len(row.cards) >= state.rules.row_length and (seat, slot) != played_to:
            yield f"players[{seat}].rows[{slot}] is full but not completed"


def _blockers(state: State) -> Iterator[str]:
    rules = state.rules
    for seat, slot, row in _slots(state):
        if row.blocker is None:
            continue
        if not rules.is_blocker(row.blocker):
            yield f"players[{seat}].rows[{slot}] is blocked by a number card"
        elif not row.is_open:
            yield f"players[{seat}].rows[{slot}] has a blocker but is no open row"
        elif not forbidden_after(rules, row.blocker, row.cards[-1]):
            yield f"players[{seat}].rows[{slot}] has a blocker that does not match its last card"
    if not all(map(rules.is_blocker, state.removed)):
        yield "removed holds a number card"


def _supply(state: State) -> Iterator[str]:
    """Completing a row gives cards back (R3), which is why some player can always act (D5)."""
    kept = sum(player.completed_rows for player in state.players)
    if state.rules.number_cards - kept < state.rules.row_length - 1:
        yield f"there are too few number cards for {kept} completed rows"


def _phase(state: State) -> Iterator[str]:
    rules, phase, rows = state.rules, state.phase, state.players[state.current].rows
    if isinstance(phase, Shifting):
        if phase.row not in range(rules.row_slots) or not rows[phase.row].is_open:
            yield "phase.row is no open row"
        elif rows[phase.row].blocker is not None:
            yield "phase.row has a blocker, which the play would have lifted"
        elif not 1 <= phase.owed <= len(rows[phase.row].cards):
            yield "phase.owed is not a number of cards that the row could have got"
    if isinstance(phase, Drawing):
        if phase.owed < 1:
            yield "phase.owed is less than 1"
        if not any_card_to_draw(state):
            yield "a draw is owed but no card can be drawn"


def _winner(state: State) -> Iterator[str]:
    winners = [
        seat
        for seat, player in enumerate(state.players)
        if player.completed_rows >= state.rules.rows_to_win
    ]
    if winners != ([] if state.winner is None else [state.winner]):
        yield f"the phase is {state.phase}, but the seats with enough completed rows are {winners}"
    if state.winner not in (None, state.current):
        yield "current is not the winner"


_INVARIANTS = {
    "seats": _seats,
    "counters": _counters,
    "conservation": _conservation,
    "known": _known,
    "display": _display,
    "rows": _rows,
    "blockers": _blockers,
    "supply": _supply,
    "phase": _phase,
    "winner": _winner,
}
