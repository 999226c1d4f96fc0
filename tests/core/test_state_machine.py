"""The invariants over generated rules and play, stated here without the library's `validate`."""

import pickle
from itertools import pairwise

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from support.action_space import candidates

import threex8 as tx
from threex8 import strategies
from threex8._game.generators import steered_action


def going_on(machine):
    return not machine.state.is_over


def rows_of(state):
    return [row for player in state.players for row in player.rows]


def nothing_to_draw(state):
    return not (state.display or state.draw_pile or state.discard)


class Playing(RuleBasedStateMachine):
    @initialize(
        rules=strategies.rules(), players=st.integers(2, 4), seed=st.integers(0, 2**128 - 1)
    )
    def deal(self, rules, players, seed):
        self.state = tx.new_game(players, rules=rules, seed=seed)
        self.hand_sizes = [rules.hand_size] * players
        self.owed = 0

    @precondition(going_on)
    @rule(rng=st.randoms(use_true_random=True), count=st.integers(1, 40))
    def play_sensibly(self, rng, count):
        for _ in range(count):
            if going_on(self):
                self.act(steered_action(self.state, rng))

    @precondition(going_on)
    @rule(data=st.data())
    def do_anything_legal(self, data):
        self.act(data.draw(strategies.legal_actions(self.state)))

    @rule(data=st.data())
    def try_something_illegal(self, data):
        action = data.draw(strategies.illegal_actions(self.state))
        with pytest.raises(tx.IllegalActionError) as caught:
            tx.apply(self.state, action)
        assert caught.value.violation == tx.why_illegal(self.state, action)

    @rule()
    def actions_are_accepted_exactly_when_listed(self):
        listed = tx.legal_actions(self.state)
        accepted = {a for a in candidates(self.state) if tx.why_illegal(self.state, a) is None}
        assert accepted == set(listed)
        assert len(accepted) == len(listed)

    def act(self, action):
        before, copy = self.state, pickle.loads(pickle.dumps(self.state))
        self.state = tx.apply(before, action)
        assert before == copy
        self.account_for_hands(before, action)
        self.check_progress(before)
        self.check_state()

    def account_for_hands(self, before, action):
        match action:
            case tx.Play(cards):
                change, self.owed = -len(cards), len(cards)
            case tx.Block():
                change, self.owed = -1, before.rules.block_draws
            case tx.GrowHand():
                change, self.owed = 0, 1
            case tx.Draw() | tx.Take():
                change, self.owed = 1, self.owed - 1
            case _:
                change = 0
        self.hand_sizes[before.current] += change
        assert [len(player.hand) for player in self.state.players] == self.hand_sizes
        if isinstance(self.state.phase, tx.Shifting | tx.Drawing):
            assert self.state.phase.owed == self.owed > 0
        elif self.state.turn > before.turn:
            assert self.owed == 0 or nothing_to_draw(self.state)
            self.owed = 0

    def check_progress(self, before):
        state = self.state
        assert (state.ply, state.seed, state.rules) == (before.ply + 1, before.seed, before.rules)
        assert state.turn - before.turn in (0, 1)
        assert state.current == state.turn % len(state.players)
        assert state.removed[: len(before.removed)] == before.removed
        for old, new in zip(rows_of(before), rows_of(state), strict=True):
            assert new == old or not old.completed
        if state.turn > before.turn:
            assert state.phase == tx.Choosing()
            assert len(state.display) == state.rules.display_size or not state.draw_pile

    @invariant()
    def check_state(self):
        self.every_card_is_in_one_place()
        self.rows_ascend_and_are_completed_in_time()
        self.blockers_lie_on_matching_open_rows()
        self.the_game_is_over_exactly_when_won_and_only_then_stuck()
        tx.validate(self.state)

    def every_card_is_in_one_place(self):
        state = self.state
        cards = [*state.draw_pile, *state.display, *state.discard, *state.removed]
        cards += [card for player in state.players for card in player.hand]
        cards += [card for row in rows_of(state) for card in row.cards]
        cards += [row.blocker for row in rows_of(state) if row.blocker is not None]
        assert sorted(cards) == list(state.rules.cards)

    def rows_ascend_and_are_completed_in_time(self):
        state, rules = self.state, self.state.rules
        assert {len(player.rows) for player in state.players} == {rules.row_slots}
        assert all(low < high for row in rows_of(state) for low, high in pairwise(row.cards))
        for row in rows_of(state):
            if len(row.cards) >= rules.row_length:
                assert isinstance(state.phase, tx.Shifting)
                assert row is state.players[state.current].rows[state.phase.row]

    def blockers_lie_on_matching_open_rows(self):
        rules = self.state.rules
        for row in rows_of(self.state):
            assert all(card < rules.number_cards for card in row.cards)
            if row.blocker is not None:
                backgrounds = [half.background for half in rules.blocker(row.blocker).halves]
                assert row.cards[-1] // rules.cards_per_colour in backgrounds
                assert not row.completed

    def the_game_is_over_exactly_when_won_and_only_then_stuck(self):
        state = self.state
        completed = [sum(row.completed for row in player.rows) for player in state.players]
        winners = [seat for seat, count in enumerate(completed) if count >= state.rules.rows_to_win]
        assert winners == ([state.winner] if state.is_over else [])
        assert (tx.legal_actions(state) == ()) == state.is_over


TestPlaying = Playing.TestCase
TestPlaying.settings = settings(stateful_step_count=15)
