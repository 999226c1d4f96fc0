"""The manual's tutorial as a script. It prints what the page shows, and writes first.3x8."""

import random

import threex8 as tx
from threex8 import records, render
from threex8.bots import HeuristicBot

# Deal
state = tx.new_game(2, seed=7)
print(state.display)
print(state.players[0].hand)

# Play a turn
print(state.phase)
print(tx.legal_actions(state)[:2])
state = tx.apply(state, tx.Play([34], row=0))
print(state.phase)
state = tx.apply(state, tx.SkipShift())
print(tx.legal_actions(state))
state = tx.apply(state, tx.Take(39))
print((state.current, state.phase))

# See what is refused
try:
    tx.apply(state, tx.Play([2, 100], row=0))
except tx.IllegalActionError as error:
    print(f"threex8.IllegalActionError: {error}")
violation = tx.why_illegal(state, tx.Block(112, player=0, row=1))
print((violation.reason, violation.rule))

# Look at the table
print(render.text(tx.view(state, 0)))

# Let bots finish
game, bot, rng = tx.Game(state, names=["Ada", "Bo"]), HeuristicBot(), random.Random(1)
while not game.state.is_over:
    game = game.play(bot(tx.view(game.state, game.state.current), rng))
print(sum(row.completed for row in game.state.players[game.state.winner].rows))

# Save it
records.dump(game, "first.3x8")
print(records.load("first.3x8") == game)
