"""English, the catalogue that the others translate."""

from threex8._core.reasons import Reason, sentence

NAME = "English"


def plural(count: int) -> str:
    """The count's plural category, as the Unicode CLDR names them."""
    return "one" if count == 1 else "other"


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
    "cards_one": "1 card",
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
    "draws_unseen_one": "draws a card",
    "takes": "takes {cards} from the display",
    "takes_briefly": "takes {cards}",
    "misses": "misses {count} draws, as no card is left",
    "misses_one": "misses a draw, as no card is left",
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
    "shift_one": "Shift the last card to row {row}",
    "skip": "Do not shift",
    "draw": "Draw from the pile",
    "take": "Take {card} from the display",
    "discard": "Discard row {row}",
    # The end of a story.
    "won": "{player} wins in turn {turn}.",
    "unfinished": "The game is unfinished: {status}.",
    # An ending outside the rules: its cause, with or without the player concerned, and its result.
    "ended_resigned": "The game has ended by resignation",
    "ended_resigned_player": "{player} has resigned",
    "ended_timeout": "The game has ended on time",
    "ended_timeout_player": "{player} has run out of time",
    "ended_capped": "The game has been stopped at its limit",
    "ended_other": "The game has ended ({reason})",
    "ended_other_player": "The game has ended ({player}: {reason})",
    "ended_won": "{cause}, and {player} wins",
    "ended_no_winner": "{cause}, and nobody wins",
    # What people may type for each word of the notation, and words that the reader passes over.
    "typed_play": "play",
    "typed_shift": "shift",
    "typed_skip": "skip",
    "typed_draw": "draw",
    "typed_take": "take",
    "typed_grow": "grow",
    "typed_block": "block",
    "typed_discard": "discard",
    "typed_pass": "pass",
    "typed_from": "from",
    "typed_fillers": "and then to on onto row hand",
    # Analysis. A step is a part of a sentence.
    "percent": "{number}%",
    "decimal_mark": ".",
    "step_play": "play {cards} to row {row}",
    "step_shift": "shift the last {count} cards to row {row}",
    "step_shift_one": "shift the last card to row {row}",
    "step_skip": "shift nothing",
    "step_block": "block {target}'s row {row} with {card}",
    "step_discard": "discard row {row}",
    "step_grow": "grow the hand",
    "step_draw": "draw from the pile",
    "step_take": "take {card} from the display",
    "step_pass": "pass",
    "advice": "{choice}: {chance} to win.",
    "advice_completes": "{choice}, which completes {count} rows",
    "advice_completes_one": "{choice}, which completes a row",
    "advice_wins": "{choice}, which wins the game.",
    "review_totals": "The chance of winning, in percentage points:",
    "review_total": "{player}: {lost} lost by choices, {luck} by luck",
    "review_unknown": "{player}: not judged, as the hand is unknown",
    "review_mistakes": "The worst mistakes:",
    "review_no_mistakes": "No turn lost as much as one point.",
    "review_mistake": "Turn {turn}, {player}: {lost} points lost",
    "review_missed_win": "Turn {turn}, {player}: {lost} points lost, by passing up a win",
    "review_played": "Played: {choice}",
    "review_better": "Better: {choice}",
    "note_all_hands": "This review names cards from every hand. Do not share it during the game.",
    "note_mistake": "Mistake: {lost} points lost",
    "note_chances": "Chance of winning: {chances}.",
    "note_luck": "Luck of {player}: {luck} points.",
    "rough": "Only a rough estimate: the network was not trained on such games.",
    "chart_rough": "{title} (rough estimate)",
    "chart_title": "Chance of winning",
    "chart_turn": "Turn",
    "chart_mistake": "Mistake",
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
    # The page that steps through a game.
    "page_start": "The start",
    "page_first": "To the start (Home)",
    "page_turn_back": "One turn back (↑)",
    "page_back": "One action back (←)",
    "page_on": "One action on (→)",
    "page_turn_on": "One turn on (↓)",
    "page_last": "To the end (End)",
    "page_step": "Action",
    "page_turns": "Turns",
    "page_needs_script": "Stepping through the game needs JavaScript.",
    # The terminal game: the table.
    "hidden": "All hands are hidden.",
    "you": "{name} (you)",
    "log": "What happened",
    "name_easy": "Easy bot",
    "name_medium": "Medium bot",
    "name_hard": "Hard bot",
    # The terminal game: what to do now.
    "do_pick": "Pick cards of one colour, or a blocker: click, or use ← → and Enter.",
    "do_play": "Play {cards} to a row marked ▸: click it or press its letter.",
    "do_block": "Put {cards} on a row marked ▸: click it or press its letter.",
    "do_shift": "Shift {cards} to a row marked ▸: click it or press its letter.",
    "do_discard": "Discard which row? Click one marked ▸, or press its letter.",
    "do_draw": "Draw {count} cards, one at a time, from the draw pile or the display.",
    "do_draw_one": "Draw a card from the draw pile or the display.",
    "do_pass": "You can do nothing but pass.",
    "may_shift": "Shift the end of that row? Pick the first card to move. Or draw, or press s.",
    "no_shift": "No other row can take these cards. Draw, or press s to go on.",
    "fits_nowhere": "No row takes {cards}.",
    "nothing_fits": "None of your cards fits. Choose one of these instead:",
    "thinking": "{name} is thinking",
    "hand_over": "Hand the screen to {name}. The others look away.",
    "winner": "★ {name} wins! ★",
    "capped": "The bots get nowhere, so the game stays unfinished.",
    "bot_failed": "{name} failed, so the game stops here. {reason}",
    # The terminal game: answers.
    "bot_not_loaded": "People play for a bot that is not loaded. If you trust it: --bot {bot}",
    "welcome": "Goal: rows of {length} ascending cards, {rows} to win. For the rules, press ?",
    "resumed": "Your saved game goes on. Press n for a new one.",
    "hinted": "Tip: {action} (Enter)",
    "tip_gains": "That gains {points} points on the next best.",
    "tip_gains_nothing": "The next best is as good.",
    "tip_rough": "Only a rough estimate in this game.",
    "tip_only_choice": "Nothing else is worth a look.",
    "hint_coming": "Looking for a good move",
    "undone": "Taken back.",
    "undo_nothing": "There is no move of yours to take back",
    "undo_cheats": "A hidden card has been seen since, so undoing would be cheating",
    "which_cards": "More than one shift fits there: pick the first card to move.",
    "which_player": "That fits more than one player: press the letter again, or Enter.",
    "own_rows_only": "You can discard only your own rows",
    "show_first": "Press v to see your hand",
    "not_saved": "NOT SAVED: {reason}",
    "saved_in": "The game is saved in {path}",
    "moved": "Another program changed the file. This game is now saved as {file}",
    "blockers_miscounted": (
        "The printed game has {printed} blockers, but these rules have {entered}."
    ),
    "unreadable": "The last save cannot be read, and is left as it is. {reason}",
    # The terminal game: buttons.
    "button_grow": "Grow hand: new display, 1 card",
    "button_skip": "Do not shift",
    "button_pass": "Pass",
    "button_discard": "Discard a row",
    "button_cancel": "Cancel",
    "button_show": "I am {name}: show my hand",
    "button_hint": "Tip",
    "button_undo": "Undo",
    "button_rules": "Rules and keys",
    "button_language": "{next_language}",
    "button_new": "New game",
    "button_quit": "Quit",
    "button_start": "Deal",
    "button_back": "Back",
    "close": "↑ ↓ scroll · Esc closes",
    # The terminal game: a new game.
    "who_plays": "Who plays?",
    "seat": "Seat {number}",
    "name": "name (optional)",
    "kind_person": "Person",
    "kind_easy": "Bot: easy",
    "kind_medium": "Bot: medium",
    "kind_hard": "Bot: hard",
    "kind_nobody": "Nobody",
    "tagline": "Lay rows of {length} ascending cards. The first with {rows} wins.",
    "kept": "The present game stays saved as {file}",
    "deck_too_small": "These rules have too few cards for so many players.",
    # The terminal game: the rules in brief, in Textual's markup.
    "rules_page": """\
[b $primary]Goal[/]  Be the first to complete rows of {length} ascending cards: {rows} to win.
Gaps and mixed colours are fine. You have {slots} places for rows, full or not.

[b $primary]In your turn, do one of these[/]
[b]Play[/] cards of one colour onto the end of a row, or start a new one. Then you may \
[b]shift[/] the end of that row, or all of it, to another. Draw as many cards as you played.
[b]Grow your hand[/]: the display is replaced, and you draw one card.
[b]Block[/] an opponent's row that ends in one of your blocker's two colours, and draw {draws}. \
The numbers after ⊘ cannot join that row. Any other card that fits lifts the blocker.

Draw from the pile or the display. In your turn you may also [b]discard[/] rows, for free. \
Start rows low, and join short ones by shifting.

[b $primary]Keys[/]  Or click anything.
[b]← → ↑ ↓[/] move   [b]Enter Space[/] choose   [b]Esc[/] cancel   [b]PgUp PgDn[/] log
[b]a b c d[/] a row   [b]0-9[/] go to the card with that number   [b]p[/] draw pile
Every move is saved, so you can quit at any time.""",
}
