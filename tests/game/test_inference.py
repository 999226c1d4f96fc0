"""What a transcript infers about hidden cards is exact: the reference tries every shuffle."""

import itertools
import math
import random
from collections import Counter, defaultdict
from fractions import Fraction

import pytest
from attrs import evolve
from support.play import steered_game
from support.positions import X0, X1, X2
from support.tiny import BLOCKER, tiny

import threex8 as tx
from threex8._game.sampling import draw_odds
from threex8._game.stepping import ReportingTable


def lookalikes(state, seat):
    """Every state that gives the same view, all equally likely."""
    hidden = [card for n, each in enumerate(state.players) if n != seat for card in each.hand]
    found = set()
    for order in itertools.permutations([*hidden, *state.draw_pile]):
        cards = iter(order)
        players = [
            each if n == seat else evolve(each, hand=itertools.islice(cards, len(each.hand)))
            for n, each in enumerate(state.players)
        ]
        found.add(evolve(state, players=players, draw_pile=cards))
    return dict.fromkeys(found, Fraction(1, len(found)))


def outcomes(state, action):
    """The result of a legal action for each order of a reshuffle, all equally likely."""
    piles = []
    result = ReportingTable(state, lambda cards, *_: piles.append(cards) or cards).report(action)
    if not piles:
        return [result]
    tables = [ReportingTable(state, lambda *_, o=o: o) for o in itertools.permutations(piles[0])]
    return [table.report(action) for table in tables]


def updated(belief, log):
    """Bayes' rule: the chance of each state, given the transcript's last action and events."""
    later = defaultdict(Fraction)
    for state, chance in belief.items():
        if tx.why_illegal(state, log.actions[-1]) is None:
            results = outcomes(state, log.actions[-1])
            for following, events in results:
                if tuple(tx.redact(event, log.seat) for event in events) == log.events:
                    later[following] += chance / len(results)
    total = sum(later.values())
    return {state: chance / total for state, chance in later.items()}


def beliefs(game, seat):
    """After each action, the transcript and the true chance of each state."""
    belief, whole = lookalikes(game.start, seat), game.transcript(seat)
    log = tx.Transcript(whole.start)
    for action, shown in zip(whole.actions, whole.shown, strict=True):
        log = log.play(action, shown=shown)
        belief = updated(belief, log)
        yield log, belief


def check_odds(log, belief):
    expected = defaultdict(Fraction)
    for state, chance in belief.items():
        for card in state.draw_pile[:1] or state.discard:
            expected[card] += chance if state.draw_pile else chance / len(state.discard)
    assert draw_odds(log) == {card: float(chance) for card, chance in expected.items()}


def check_refusals(log, belief):
    """The transcript accepts a play, a block or a pass exactly if some possible state does."""
    possible = {action for state in belief for action in tx.legal_actions(state)}
    cards, seats = log.view.rules.cards, range(len(log.view.players))
    plays = [tx.Play(some, 0) for n in (1, 2) for some in itertools.combinations(cards, n)]
    for action in [*plays, *(tx.Block(c, n, 0) for c in cards for n in seats), tx.Pass()]:
        try:
            log.play(action)
        except tx.IllegalActionError:
            assert action not in possible
        except tx.InvalidValueError:  # legal, but it shows cards
            assert action in possible
        else:
            assert action in possible


def check_samples(log, belief, each=20):
    rng, draws = random.Random(0), max(each * len(belief), 200)
    counts = Counter(tx.sample_state(log, rng).position for _ in range(draws))
    expected = {state.position: draws * chance for state, chance in belief.items()}
    assert set(counts) == set(expected)
    chi_squared = sum((counts[key] - mean) ** 2 / mean for key, mean in expected.items())
    freedom = len(expected) - 1
    assert chi_squared <= freedom + 2 * math.sqrt(9 * freedom) + 18  # exceeded once in e**9 times


def check_game(seed):
    """Returns how many reshuffles there were, and how often a view alone has wrong odds."""
    rules = tiny(
        colours=2, blockers=[BLOCKER], row_length=4, row_slots=2, display_size=int(seed % 3 == 0)
    )
    rng, game = random.Random(seed), tx.Game(tx.new_game(3, seed=seed, rules=rules))
    while game.action_count < 45 and not game.outcome:
        game = game.play(rng.choice(tx.legal_actions(game.state)))
    wrong = 0
    for log, belief in beliefs(game, seed % 3):
        check_odds(log, belief)
        check_refusals(log, belief)
        wrong += draw_odds(log) != draw_odds(log.view)
        if log.action_count % 9 == 0 and len(belief) < 50:
            check_samples(log, belief)
    return game.state.shuffles, wrong


def test_odds_refusals_and_samples_are_exact_through_several_reshuffles():
    shuffles, wrong = zip(*map(check_game, range(4)), strict=True)
    assert min(shuffles) >= 3
    assert sum(wrong) >= 10


@pytest.mark.long
@pytest.mark.parametrize("seed", range(4, 150))
def test_they_are_exact_in_many_games(seed):
    check_game(seed)


def test_a_player_who_passed_holds_only_blockers():
    rules = tiny(colours=2, cards_per_colour=2, blockers=[BLOCKER] * 3, hand_size=1)
    hands = {0: [4], 1: [5], 2: [0, 6], 3: [1, 2, 3]}
    start = tx.new_position(4, hands=hands, rules=rules, seed=0)
    game = tx.Game(start, [tx.Pass(), tx.Pass()])
    for seat in None, 0, 3:
        for log, belief in beliefs(game, seat):
            check_refusals(log, belief)
        check_samples(log, belief)


def test_each_blocker_is_equally_likely_in_a_passers_hand():
    hands = {0: [X0], 1: range(X1, 120), 2: range(110)}
    log = tx.Game(tx.new_position(3, hands=hands, display=[]), [tx.Pass()]).transcript(None)
    rng = random.Random(0)
    counts = Counter(tx.sample_state(log, rng).players[0].hand for _ in range(500))
    assert len(counts) == 10
    assert sum((count - 50) ** 2 / 50 for count in counts.values()) < 27.9  # chi-squared, 99.9%


def test_a_passer_gets_the_only_hidden_cards_that_allow_the_pass():
    hands = {0: [X0, X1], 1: range(110), 2: range(X2, 120)}
    stuck = tx.new_position(3, hands=hands, display=[], seed=0)
    log = tx.Game(stuck, [tx.Pass()]).transcript(2)
    assert tx.sample_state(log, random.Random(0)).players[0].hand == (X0, X1)


def test_after_a_standard_reshuffle_the_pile_holds_only_reshuffled_cards():
    game = steered_game(0, 4)
    count = next(n for n, state in enumerate(game.states) if state.shuffles)
    game = tx.Game(game.start, game.actions[:count])
    log, rng = game.transcript(0), random.Random(0)
    reshuffled = {*game.states[-2].discard, *game.states[-2].display}
    assert set(game.state.draw_pile) <= set(draw_odds(log)) <= reshuffled
    assert not set(draw_odds(log.view)) <= reshuffled
    for _ in range(20):
        sample = tx.sample_state(log, rng)
        tx.validate(sample)
        assert tx.view(sample, 0) == log.view
        assert set(sample.draw_pile) <= reshuffled


def test_with_no_past_a_transcript_gives_the_samples_of_its_view():
    seen = tx.view(tx.new_game(3, seed=1), 1)
    samples = [tx.sample_state(each, random.Random(0)) for each in (seen, tx.Transcript(seen))]
    assert samples[0] == samples[1]
