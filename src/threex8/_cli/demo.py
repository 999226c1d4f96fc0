"""``threex8 demo``: computer players play a game, told turn by turn."""

import argparse
import random
import shlex

import threex8 as tx
from threex8 import messages
from threex8._cli.options import add_rules_option, load_rules
from threex8.bots import HeuristicBot

_MAX_TURNS = 1000  # D6: the rules set no limit, so whatever runs bots must
_SHORT_SEEDS = 1_000_000  # a demo has no secrets, so its seed can be short enough to type again


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the command's options."""
    parser.add_argument("--players", type=int, default=2, metavar="N", help="2 (default), 3 or 4")
    parser.add_argument(
        "--seed", type=int, metavar="N", help="the same seed gives the same game (default: random)"
    )
    parser.add_argument(
        "--language", choices=messages.LANGUAGES, default="en", help="of the story (default: en)"
    )
    add_rules_option(parser)


def run(arguments: argparse.Namespace) -> int:
    """Play the game and tell it."""
    seed = random.randrange(_SHORT_SEEDS) if arguments.seed is None else arguments.seed
    rules = load_rules(arguments.rules, "demo")
    game = tx.Game(tx.new_game(arguments.players, seed=seed, rules=rules))
    bot = HeuristicBot()
    rng = random.Random(seed)
    while not game.state.is_over and game.state.turn < _MAX_TURNS:
        view = tx.view(game.state, game.state.current)
        game = game.play(bot(view, rng))
    option = "" if arguments.rules is None else f" --rules {shlex.quote(arguments.rules)}"
    print(f"threex8 demo --players {arguments.players} --seed {seed}{option}\n")
    print(messages.narrate(game, language=arguments.language, reveal=True))
    return 0
