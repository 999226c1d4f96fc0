"""The checks can fail: faults planted in the engine."""

import functools
import re

import attrs
import pytest
from support.rewriting import rewrite
from support.tiny import BLOCKER, SMALL, tiny

import threex8 as tx
from threex8 import verify
from threex8._core import deal, legality, transitions
from threex8._core.table import Table
from threex8.verify import _conformance

TINY = tiny(colours=3, cards_per_colour=1, blockers=[BLOCKER], row_length=3, display_size=1)
TWO_ROWS = tiny(row_slots=2, rows_to_win=2, hand_size=0)
cached_comparison = functools.cache(_conformance.Comparison)


def afterwards(name, change):
    """A fault that lets one of the table's moves happen, and then does more."""
    real = getattr(Table, name)

    def faulty(table, *arguments):
        real(table, *arguments)
        change(table)

    return [(Table, name, faulty)]


def lose_a_discard(table):
    table.discard = table.discard[:-1]


def discard_the_removed(table):
    table.discard, table.removed = table.discard + table.removed, ()


def turn_the_pile_over(table):
    table.draw_pile = table.draw_pile[::-1]


def turn_the_discards_over(table):
    table.discard = table.discard[::-1]


def count_a_turn(table):
    table.turn += 1


def reshuffle_early(table):
    if not table.draw_pile and table.discard:
        table.reshuffle()


def reopen_rows(table):
    table.players = [
        attrs.evolve(player, rows=[attrs.evolve(row, completed=False) for row in player.rows])
        for player in table.players
    ]


def go_down_the_seats(table):
    table.current = (table.current - 2) % len(table.players)


def listing(change):
    real = tx.legal_actions
    return [(tx, "legal_actions", lambda state: change(real(state)))]


def only(*legal):
    """An engine in which just these actions are legal, always."""

    def find_violation(table, hand, action, seat):
        return None if action in legal else tx.Violation(tx.Reason.MUST_DRAW)

    return [(transitions, "find_violation", find_violation), *listing(lambda _: legal)]


def forbid_nothing(rules, blocker, last, real=legality.forbidden_after):
    return (rules.colours,) if real(rules, blocker, last) else ()


def deal_backwards(*arguments, real=tx.new_game, **options):
    state = real(*arguments, **options)
    return attrs.evolve(state, players=state.players[::-1])


# A fault, and what the search says under which rules. These break an invariant.
INCONSISTENT = {
    "a discarded row loses a card": (afterwards("discard_row", lose_a_discard), "conservation"),
    "a blocker is never lifted": ([(Table, "lift_blocker", lambda *_: None)], "'blockers'"),
    "a full row stays open": ([(Table, "complete_row", lambda *_: None)], "'rows'"),
    "a blocker returns": (afterwards("hand_over", discard_the_removed), "undoes a blocker's"),
    "a row reopens": (afterwards("hand_over", reopen_rows), "undoes a completed row", TWO_ROWS),
    "a discarded row stays": ([(Table, "discard_row", lambda *_: None)], "go on for ever", tiny()),
    "an action is not listed": (listing(lambda legal: legal[:2]), "but accepts"),
    "a pass is listed": (listing(lambda legal: (*legal, tx.Pass())), "but accepts"),
    "nothing is legal": (only(), "The legal actions are []"),
    "everyone must pass": (only(tx.Pass()), "Every player must pass"),
    "a draw crashes": ([(Table, "draw", lambda _: 1 / 0)], "ZeroDivisionError"),
}
# These make another game that is just as consistent, so only the model can tell.
CONSISTENT = {
    "a blocker forbids nothing": [(legality, "forbidden_after", forbid_nothing)],
    "a lifted blocker is discarded": afterwards("lift_blocker", discard_the_removed),
    "refills come from the bottom": afterwards("discard_display", turn_the_pile_over),
    "the reshuffle comes early": afterwards("hand_over", reshuffle_early),
    "play goes down the seats": afterwards("hand_over", go_down_the_seats),
    "the discard pile is turned over": afterwards("discard_row", turn_the_discards_over),
    "a turn counts twice": afterwards("hand_over", count_a_turn),
    "the list is backwards": listing(lambda legal: legal[::-1]),
    "the last seat is dealt first": [(tx, "new_game", deal_backwards)],
}
ALL = {name: fault for name, (fault, *_) in INCONSISTENT.items()} | CONSISTENT


@pytest.fixture
def plant(monkeypatch):
    monkeypatch.setattr(_conformance, "Comparison", cached_comparison)
    return lambda name: [monkeypatch.setattr(*patch) for patch in ALL[name]]


def test_conformance_finds_nothing_without_a_fault(plant):
    assert verify.check_conformance(SMALL, players=3, transitions=1000)


@pytest.mark.parametrize("name", ALL)
def test_conformance_catches(name, plant):
    plant(name)
    found = verify.check_conformance(SMALL, players=3, transitions=1000)
    assert not found
    assert found.transitions < 1000
    assert "player 1" in found.counterexample


@pytest.mark.parametrize("name", INCONSISTENT)
def test_the_search_catches(name, plant):
    plant(name)
    _, message, rules = (*INCONSISTENT[name], TINY)[:3]
    found = verify.search(rules)
    assert not found
    assert message in found.counterexample.splitlines()[0]
    assert "Reached from the deck [" in found.counterexample


@pytest.mark.slow
@pytest.mark.parametrize(
    "edit",
    [
        (legality.check_play, "if cards not in", "if len(cards) < 4 and cards not in"),
        (
            Table.reshuffle,
            "= self.chance(",
            "= self.discard if self.shuffles > 2 and self.discard[20:] else self.chance(",
        ),
        (
            deal.shuffled,
            "words = _words(seed, number)",
            "words = _words(seed, 0 if (len(order), number) == (37, 5) else number)",
        ),
    ],
    ids=["long plays", "late reshuffles", "one size of one shuffle"],
)
def test_conformance_reaches_rare_positions(edit, plant, monkeypatch):
    rewrite(monkeypatch, *edit)
    assert not verify.check_conformance(players=2, transitions=300)


def test_a_disagreement_shows_both_results(plant):
    plant("a lifted blocker is discarded")
    text = verify.check_conformance(SMALL, players=3).counterexample
    summary, engine, model = re.fullmatch(r"(?s)(.*)\nEngine:(.*)\nModel:(.*)", text).groups()
    assert summary.startswith("The engine and the model differ after ")
    assert re.search(r"discard pile .*X\d", engine)
    assert re.search(r"out of the game .*X\d", model)
