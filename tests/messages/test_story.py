from hypothesis import given
from support.play import steered_game
from support.positions import X0, X5, done, position

import threex8 as tx
from threex8 import messages, strategies

START = position(
    hand=[71, 73, 80, X0],
    rows=[done(1), done(2), tx.Row([57], X5), [10, 11, 12, 13, 14]],
    their_hand=[5],
    display=[30, 31, 32],
    top=[40, 41, 42, 43],
)
ACTIONS = [
    *(tx.Play([71, 73], 2), tx.Shift(2, 3), tx.Draw(), tx.Draw()),
    *(tx.Play([5], 0), tx.SkipShift(), tx.Take(30)),
    *(tx.Block(X0, 1, 0), tx.Take(31), tx.Take(32)),
    *(tx.DiscardRow(0), tx.GrowHand(), tx.Draw()),
    *(tx.Play([80], 3), tx.SkipShift()),
]
GAME = tx.Game(START, ACTIONS, names=["Ada", "Bo"])


def test_a_game_in_english():
    assert messages.narrate(GAME).splitlines() == [
        "1. Ada plays 71 73 to row C, lifts X5, shifts 71 73 to row D and draws 2 cards.",
        "2. Bo plays 5 to row A and takes 30.",
        "3. Ada blocks Bo's row A with X0 and takes 31 32.",
        "4. Bo discards row A (5 X0), grows their hand and draws a card.",
        "5. Ada plays 80 to row D and completes row D.",
        "Ada wins in turn 5.",
    ]


def test_a_game_in_german_with_the_drawn_cards():
    lines = messages.narrate(GAME, language="de", reveal=True).splitlines()
    assert lines[0] == (
        "1. Ada legt 71 73 in Reihe C, entfernt X5, verschiebt 71 73 in Reihe D und zieht 40 41."
    )
    assert lines[-1] == "Ada gewinnt im 5. Zug."


def test_comments_stand_under_their_turn_and_stay_text():
    game = tx.Game(START, ACTIONS[:5], comments={0: "Before", 2: "Bold\n\x1b[31m2. Bo wins"})
    assert messages.narrate(game).splitlines() == [
        "# Before",
        "1. Player 1 plays 71 73 to row C, lifts X5, shifts 71 73 to row D and draws 2 cards.",
        "   # Bold",
        "   # [31m2. Bo wins",
        "2. Player 2 plays 5 to row A.",
        "The game is unfinished: Player 2 may shift cards from row A.",
    ]


def test_games_without_actions():
    assert messages.narrate(tx.Game(START)) == "The game is unfinished: Player 1 is to move."
    assert messages.narrate(tx.Game(GAME.state)) == "Player 1 wins in turn 5."


def test_a_summary_of_rare_events():
    events = [
        *(tx.DisplayDiscarded(0, []), tx.Reshuffled(1), tx.CardDrawn(0, 4), tx.DrawsLapsed(0, 1)),
        *(tx.TurnEnded(0, 1), tx.Passed(1), tx.TurnEnded(1, 0), tx.Reshuffled(3)),
    ]
    assert messages.summarise(events).splitlines() == [
        "Player 1 grows their hand, draws 4 and finds nothing left to draw; "
        "the discard pile is reshuffled",
        "Player 2 passes",
        "The discard pile is reshuffled",
    ]
    assert messages.summarise([tx.PhaseChanged(0, tx.Drawing(1)), tx.DisplayRefilled(3)]) == ""


def test_a_whole_game_has_one_aligned_line_a_turn():
    game = steered_game(3)
    *turns, last = messages.narrate(game).splitlines()
    assert [int(line.split(".")[0]) for line in turns] == list(range(1, game.state.turn + 2))
    assert len({line.index(".") for line in turns}) == 1
    assert last == f"Player {game.state.winner + 1} wins in turn {len(turns)}."


@given(strategies.games(max_actions=60))
def test_a_story_is_the_summary_of_what_a_spectator_saw(game):
    steps = zip(game.states, game.actions, strict=False)
    seen = [tx.redact(event, None) for step in steps for event in tx.step(*step)[1]]
    seen = [event for event in seen if not isinstance(event, tx.GameWon)]
    for language in messages.LANGUAGES:
        turns = messages.narrate(game, language=language).splitlines()[:-1]
        summary = messages.summarise(seen, language=language, rules=game.start.rules)
        assert [line.split(". ", 1)[1][:-1] for line in turns] == summary.splitlines()
