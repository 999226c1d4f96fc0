"""The English words. A key that ends in ``_1`` is the singular of the key without it."""

from threex8._core.reasons import Reason, sentence

REASONS = {reason: sentence(reason) for reason in Reason}

COLOURS = (
    *("purple", "yellow", "mint", "orange", "light green", "petrol", "red", "dark blue", "grey"),
    *("pink", "light blue", "brown", "lilac", "olive", "beige", "wine red", "turquoise"),
    *("dark green", "magenta", "white"),
)

PHRASES = {
    "and": "{} and {}",
    "player": "Player {number}",
    "cards": "{count} cards",
    "cards_1": "1 card",
    # What a player does. The name comes first, and several of these make one sentence.
    "plays": "plays {cards} to row {row}",
    "shifts": "shifts {cards} from row {row} to row {to}",
    "shifts_briefly": "shifts {cards} to row {to}",
    "blocks": "blocks {target}'s row {row} with {card}",
    "lifts": "lifts the blocker {card} off row {row}",
    "lifts_briefly": "lifts {card}",
    "completes": "completes row {row}",
    "discards": "discards row {row} ({cards})",
    "grows": "grows their hand and discards the display ({cards})",
    "grows_only": "grows their hand",
    "grows_briefly": "renews the display",
    "draws": "draws {cards}",
    "draws_unseen": "draws {count} cards",
    "draws_unseen_1": "draws a card",
    "takes": "takes {cards} from the display",
    "takes_briefly": "takes {cards}",
    "misses": "misses {count} draws, as no card is left",
    "misses_1": "misses a draw, as no card is left",
    "misses_briefly": "finds nothing left to draw",
    "passes": "passes",
    "wins": "wins",
    # What happens by itself.
    "refilled": "{card} is turned up on the display",
    "reshuffled": "The discard pile ({cards}) is shuffled into a new draw pile",
    "reshuffled_briefly": "the discard pile is reshuffled",
    "turn_ended": "{player} is done, and it is {next_player}'s turn",
    # What comes next.
    "choosing": "{player} is to move",
    "shifting": "{player} may shift cards from row {row}",
    "drawing": "{player} is to draw {cards}",
    "over": "{player} has won",
    # Actions.
    "play": "Play {cards} to row {row}",
    "play_nothing": "Play no card to row {row}",
    "grow": "Grow your hand",
    "block": "Block {target}'s row {row} with {card}",
    "pass": "Pass",
    "shift": "Shift the last {count} cards to row {row}",
    "shift_1": "Shift the last card to row {row}",
    "skip": "Do not shift",
    "draw": "Draw from the pile",
    "take": "Take {card} from the display",
    "discard": "Discard row {row}",
    # The end of a story.
    "won": "{player} wins in turn {turn}.",
    "unfinished": "The game is unfinished: {status}.",
    # Labels of pictures.
    "turn": "Turn {turn}",
    "draw_pile": "Draw pile",
    "display": "Display",
    "discard_pile": "Discard pile",
    "removed": "Out of the game",
    "hand": "Hand",
    "hand_of": "{player}'s hand",
    "known": "known: {cards}",
    "colours": "Colours",
    "row": "Row {row}",
    "completed": "completed",
    "progress": "{count} of {goal} completed",
    "forbids": "{card} forbids {range}",
    "half": "on {background} forbids {range}",
}
