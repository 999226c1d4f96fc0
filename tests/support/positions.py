"""Positions for worked examples."""

import threex8 as tx

X0, X1, X2, X3, X4, X5, X6, X7, X8, X9 = range(110, 120)
CHOOSING = tx.Choosing()


def done(card):
    """A completed row."""
    return tx.Row([card], completed=True)


def position(
    *,
    hand=(),
    rows=(),
    known=(),
    their_hand=(),
    their_rows=(),
    display=None,
    draw_pile=None,
    top=(),
    discard=(),
    removed=(),
    phase=CHOOSING,
    players=2,
    current=0,
    rules=tx.STANDARD,
    seed=1,
):
    """A valid state. `hand` and `rows` are the mover's; "their" means the next seat's.

    A row is a `Row` or its cards. Cards not named fill the display, highest number first, and then
    lie in the draw pile under `top`. If `draw_pile` is given, they are in the next seat's hand.
    """

    def slots(given):
        made = [row if isinstance(row, tx.Row) else tx.Row(row) for row in given]
        return made + [tx.Row()] * (rules.row_slots - len(made))

    mine, theirs = slots(rows), slots(their_rows)
    named = {*hand, *their_hand, *(display or ()), *(draw_pile or ()), *top, *discard, *removed}
    named.update(card for row in mine + theirs for card in (*row.cards, row.blocker))
    rest = [card for card in reversed(range(rules.number_cards)) if card not in named]
    rest += [card for card in rules.cards[rules.number_cards :] if card not in named]
    if display is None:
        display, rest = rest[: rules.display_size], rest[rules.display_size :]
    if draw_pile is None:
        draw_pile, rest = [*top, *rest], []
    seats = [tx.Player((), slots(())) for _ in range(players)]
    seats[current] = tx.Player(hand, mine, known)
    seats[(current + 1) % players] = tx.Player([*their_hand, *rest], theirs)
    state = tx.State(
        rules, seats, draw_pile, display, discard, removed, current, phase, 0, 0, seed, 0
    )
    tx.validate(state)
    return state


def after(state, *actions):
    """The state after legal actions, each of which must also be listed and leave a valid state."""
    for action in actions:
        assert action in tx.legal_actions(state)
        assert tx.why_illegal(state, action) is None
        state = tx.apply(state, action)
        tx.validate(state)
    return state


def refusal(state, action):
    """Why an action is illegal. Listing, asking and applying must agree on it."""
    assert action not in tx.legal_actions(state)
    try:
        tx.apply(state, action)
    except tx.IllegalActionError as error:
        violation = error.violation
    else:
        raise AssertionError(f"{action} was accepted")
    assert tx.why_illegal(state, action) == violation
    return violation


def cards_of(state, seat=0):
    """The cards in each of a seat's slots."""
    return [list(row.cards) for row in state.players[seat].rows]
