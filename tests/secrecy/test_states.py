"""Two states that differ only in what a seat cannot see look the same to that seat."""

import pickle

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import threex8 as tx
from threex8 import codec, messages, render, strategies

pytestmark = pytest.mark.parametrize("phase", [tx.Choosing, tx.Shifting, tx.Drawing, tx.Over])
SOME = settings(max_examples=settings().max_examples // 2)


def redealt(state, seat, rng, keep=()):
    """The state with its hidden cards dealt anew and another seed. `sample_state` has no part."""
    hidden, players = list(state.draw_pile), list(state.players)
    secret = {
        place: [card for card in player.hand if card not in (*player.known, *keep)]
        for place, player in enumerate(players)
        if place != seat
    }
    hidden += [card for cards in secret.values() for card in cards]
    rng.shuffle(hidden)
    for place, cards in secret.items():
        stays = [card for card in players[place].hand if card not in cards]
        players[place] = attrs.evolve(players[place], hand=stays + [hidden.pop() for _ in cards])
    return attrs.evolve(state, players=players, draw_pile=hidden, seed=rng.getrandbits(128))


def draw_situation(data, phase):
    """A state in the phase, a seat or spectator, and a generator."""

    def in_phase(game):
        return [state for state in game.states if isinstance(state.phase, phase)]

    rng = data.draw(st.randoms(use_true_random=True))
    state = rng.choice(data.draw(strategies.games().map(in_phase).filter(bool)))
    return state, rng.choice([None, state.current, *range(len(state.players))]), rng


def appearance(state, seat):
    seen = tx.view(state, seat)
    pictures = [
        draw(seen, language=language)
        for draw in (render.text, render.svg, messages.status)
        for language in messages.LANGUAGES
    ]
    copied = pickle.loads(pickle.dumps(seen))
    return seen, copied, hash(seen), repr(seen), codec.dumps(seen), tx.legal_actions(seen), pictures


def answer(state, action, seat):
    try:
        tx.apply(state, action, seat=seat)
    except tx.IllegalActionError as error:
        violation = error.violation
        words = [messages.explain(violation, language=each) for each in messages.LANGUAGES]
        return str(error), repr(error), vars(error), codec.dumps(violation), words
    return "accepted"


def masked(events, seat):
    """A seat's events, but for the cards that are turned face up or handed to it."""
    for event in events:
        event = tx.redact(event, seat)
        mine = isinstance(event, tx.CardDrawn) and event.player == seat
        shown = mine or isinstance(event, tx.DisplayRefilled)
        yield attrs.evolve(event, card=0) if shown else event


@SOME
@given(data=st.data())
def test_view_repr_json_and_pictures_are_the_same(phase, data):
    state, seat, rng = draw_situation(data, phase)
    assert appearance(state, seat) == appearance(redealt(state, seat, rng), seat)


@SOME
@given(data=st.data())
def test_errors_are_the_same(phase, data):
    state, seat, rng = draw_situation(data, phase)
    seat = seat or 0
    other = redealt(state, seat, rng)
    attempts = data.draw(st.lists(strategies.illegal_actions(state), min_size=5, max_size=5))
    for action in (*attempts, *tx.legal_actions(state)[:20], *tx.legal_actions(other)[:20]):
        assert answer(state, action, seat) == answer(other, action, seat)


@SOME
@given(data=st.data())
def test_events_are_the_same_up_to_the_cards_that_they_reveal(phase, data):
    state, seat, rng = draw_situation(data, phase)
    actions = tx.legal_actions(state)
    assert bool(actions) != state.is_over
    for action in actions[-20:]:
        laid = action.cards if isinstance(action, tx.Play) else [getattr(action, "card", None)]
        other = redealt(state, seat, rng, keep=laid)
        if action == tx.Pass() and tx.why_illegal(other, action):
            continue  # a pass shows everyone that the hand has nothing to lay down
        first, second = (list(masked(tx.step(each, action)[1], seat)) for each in (state, other))
        assert first == second
