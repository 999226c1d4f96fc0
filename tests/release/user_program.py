"""A user's program for strict mypy. Each ignored line is a mistake that mypy must find."""

import random
from typing import assert_never, assert_type

import threex8 as tx
from threex8 import codec, messages, records, render
from threex8.bots import HeuristicBot


def cards_named(action: tx.Action) -> tuple[int, ...]:
    match action:
        case tx.Play(cards, _):
            return cards
        case tx.Block(card, _, _) | tx.Take(card):
            return (card,)
        case tx.Shift() | tx.SkipShift() | tx.DiscardRow() | tx.GrowHand() | tx.Draw() | tx.Pass():
            return ()
        case _:
            assert_never(action)


def owed(phase: tx.Phase) -> int:
    match phase:
        case tx.Shifting(_, count) | tx.Drawing(count):
            return count
        case tx.Choosing() | tx.Over():
            return 0
        case _:
            assert_never(phase)


def forgets_a_phase(phase: tx.Phase) -> None:
    match phase:
        case tx.Choosing() | tx.Shifting() | tx.Drawing():
            pass
        case _:
            assert_never(phase)  # type: ignore[arg-type]


def cards_moved(event: tx.Event) -> int:
    match event:
        case tx.CardsPlayed(_, cards) | tx.CardsShifted(_, cards) | tx.DisplayDiscarded(_, cards):
            return len(cards)
        case tx.RowCompleted(cards=cards):
            return len(cards) - 1
        case tx.RowDiscarded(cards=cards, blocker=blocker):
            return len(cards) + (blocker is not None)
        case tx.Reshuffled(count):
            return count
        case tx.CardDrawn() | tx.CardTaken() | tx.DisplayRefilled():
            return 1
        case tx.BlockerPlaced() | tx.BlockerLifted():
            return 1
        case tx.DrawsLapsed() | tx.Passed() | tx.TurnEnded() | tx.PhaseChanged() | tx.GameWon():
            return 0
        case _:
            assert_never(event)


def mistakes(state: tx.State) -> None:
    state.current = 1  # type: ignore[misc]
    tx.apply(tx.view(state, 0), tx.Draw())  # type: ignore[arg-type]
    tx.Take("57")  # type: ignore[arg-type]
    tx.Board()  # type: ignore[attr-defined]


def main() -> None:
    game = tx.Game(tx.new_game(3, seed=1, rules=tx.Rules(row_length=4)))
    assert_type(tx.Play([44, 42], 0).cards, tuple[int, ...])
    assert_type(tx.why_illegal(game.state, tx.Pass()), tx.Violation | None)
    rng, moved = random.Random(1), 0
    while not game.state.is_over:
        seen = codec.loads(codec.dumps(tx.view(game.state, game.state.current)), tx.View)
        action = codec.loads(codec.dumps(HeuristicBot()(seen, rng)), tx.Action)
        assert_type(action, tx.Action)
        assert len(cards_named(action)) <= 10 >= owed(seen.phase)
        game = game.play(action)
        moved += sum(cards_moved(tx.redact(event, None)) for event in game.events)
    assert_type(records.loads(records.dumps(game)), tx.Game)
    print(render.text(tx.view(game.state, None)), messages.status(game.state), moved)


if __name__ == "__main__":
    main()
