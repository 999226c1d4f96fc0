"""A batch, and the same games played by the core. Every step compares them."""

import numpy as np

import threex8 as tx
from threex8._encoding.numbering import PartialAction
from threex8._encoding.settings import Settings
from threex8.batch import Batch


class Lockstep:
    """The core's side uses what `Encoding` uses, and keeps the legal actions between picks."""

    def __init__(self, size, players=2, *, seed=0, rules=tx.STANDARD, max_turns=500, reward=0.25):
        self.batch = Batch(
            size, players, seed=seed, rules=rules, max_turns=max_turns, row_reward=reward
        )
        self.settings, self.encoding = (
            Settings(players, rules, max_turns, reward),
            self.batch.encoding,
        )
        self.next_seeds = [seed + index * 2**64 for index in range(size)]
        self.states, self.partials, self.returns = [None] * size, [None] * size, [None] * size
        for index in range(size):
            self._deal(index)
        self.steps = 0
        self.compare()

    def set_states(self, states):
        for index, state in enumerate(states):
            self.batch.set_state(index, state)
            self._arrive(index, state)
        self.compare()

    def step(self, numbers, only=None):
        """Returns the states of the games that ended, by their index."""
        settings, batch, ended = self.settings, self.batch, {}
        indices = range(len(batch)) if only is None else np.flatnonzero(only).tolist()
        rewards = np.zeros((len(indices), settings.players))
        for place, (index, number) in enumerate(
            zip(indices, np.array(numbers).tolist(), strict=True)
        ):
            before = self.states[index]
            reached = self.partials[index].choose(settings.numbering, number)
            if isinstance(reached, PartialAction):
                self.partials[index] = reached
                continue
            after = tx.apply(before, reached)
            if (returns := settings.returns(after)) != self.returns[index]:
                rewards[place] = np.subtract(returns, self.returns[index])
            if settings.has_stopped(after):
                ended[index] = after
                self._deal(index)
            else:
                self._arrive(index, after, returns)

        got, terminated, truncated = batch.step(numbers, only=only)
        assert np.allclose(got, rewards, rtol=1e-6, atol=0)
        assert terminated.tolist() == [n in ended and ended[n].is_over for n in indices]
        assert truncated.tolist() == [n in ended and not ended[n].is_over for n in indices]
        assert [batch.final_state(index) for index in ended] == list(ended.values())
        if ended:
            seat = [None, *range(settings.players)][self.steps % (settings.players + 1)]
            wanted = [self._observe(state, (), seat) for state in ended.values()]
            assert np.array_equal(batch.observe_final(seat), wanted)
        self.steps += len(indices)
        self.compare(indices=indices)
        return ended

    def act(self, actions):
        """Whole actions, one for each of the first games."""
        sequence = self.settings.numbering.sequence
        rest = [list(sequence(a, s.current)) for a, s in zip(actions, self.states, strict=False)]
        rest += [[] for _ in range(len(self.batch) - len(rest))]
        ended = {}
        while any(rest):
            only = np.array([bool(numbers) for numbers in rest])
            ended |= self.step([numbers.pop(0) for numbers in rest if numbers], only)
        if len(self.batch) > 1:  # the games that waited have not changed
            self.compare()
        return [ended.get(index, self.states[index]) for index in range(len(actions))]

    def compare(self, seat=None, indices=None):
        """The states, the masks, and what a seat sees: by default the mover."""
        batch, masks, rows, legal = self.batch, np.zeros_like(self.batch.mask), [], []
        indices = list(range(len(batch)) if indices is None else indices)
        self.observations = batch.observe(seat)
        for index in indices:
            state, partial = self.states[index], self.partials[index]
            assert batch.state(index) == state
            wanted = self._observe(state, partial.pending, seat)
            assert self.observations[index].tobytes() == wanted.tobytes()
            rows += [index] * len(partial.next_numbers)
            legal += partial.next_numbers
        masks[rows, legal] = 1
        assert np.array_equal(batch.mask[indices], masks[indices])
        assert batch.current.tolist() == [state.current for state in self.states]

    def _observe(self, state, pending, seat):
        seat = state.current if seat is None else seat
        own = pending if seat == state.current else ()
        return self.settings.layout.observe(tx.view(state, seat), own)

    def _arrive(self, index, state, returns=None):
        self.returns[index] = returns or self.settings.returns(state)
        self.states[index], self.partials[index] = state, self.settings.partial(state)

    def _deal(self, index):
        seed, rules = self.next_seeds[index] % 2**128, self.settings.rules
        self.next_seeds[index] += 2**96
        self._arrive(index, tx.new_game(self.settings.players, seed=seed, rules=rules))
