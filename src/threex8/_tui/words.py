"""The terminal game's own words, in the order of ``messages.LANGUAGES``."""

from threex8 import messages

WORDS = {
    # The table.
    "turn": ("Turn {turn}", "Zug {turn}"),
    "pile": ("Draw pile ({n})", "Nachziehstapel ({n})"),
    "display": ("Display", "Auslage"),
    "discard_pile": ("Discard pile ({n})", "Ablagestapel ({n})"),
    "hand": ("Hand", "Hand"),
    "known": ("known: {cards}", "bekannt: {cards}"),
    "hidden": ("All hands are hidden.", "Alle Handkarten sind verdeckt."),
    "completed": ("completed", "vollständig"),
    "you": ("{name} (you)", "{name} (du)"),
    "log": ("What happened", "Verlauf"),
    "name_easy": ("Easy bot", "Bot Leicht"),
    "name_medium": ("Medium bot", "Bot Mittel"),
    "name_hard": ("Hard bot", "Bot Schwer"),
    # What to do now.
    "do_pick": (
        "Pick cards of one colour, or a blocker: click, or use ← → and Enter.",
        "Wähle Karten einer Farbe oder eine Blockerkarte: per Klick oder ← → und Enter.",
    ),
    "do_play": (
        "Play {cards} to a row marked ▸: click it or press its letter.",
        "Lege {cards} in eine Reihe mit ▸: per Klick oder mit ihrem Buchstaben.",
    ),
    "do_block": (
        "Put {cards} on a row marked ▸: click it or press its letter.",
        "Lege {cards} an eine Reihe mit ▸: per Klick oder mit ihrem Buchstaben.",
    ),
    "do_shift": (
        "Shift {cards} to a row marked ▸: click it or press its letter.",
        "Verschiebe {cards} in eine Reihe mit ▸: per Klick oder mit ihrem Buchstaben.",
    ),
    "do_discard": (
        "Discard which row? Click one marked ▸, or press its letter.",
        "Welche Reihe mit ▸ wirfst du ab? Wähle sie per Klick oder Buchstaben.",
    ),
    "do_draw": (
        "Draw {n} cards, one at a time, from the draw pile or the display.",
        "Ziehe nacheinander {n} Karten vom Nachziehstapel oder aus der Auslage.",
    ),
    "do_draw_1": (
        "Draw a card from the draw pile or the display.",
        "Ziehe eine Karte vom Nachziehstapel oder aus der Auslage.",
    ),
    "do_pass": ("You can do nothing but pass.", "Du kannst nur passen."),
    "may_shift": (
        "Shift the end of that row? Pick the first card to move, or press s to go on.",
        "Das Ende der Reihe verschieben? Wähle, ab welcher Karte. Sonst weiter mit s.",
    ),
    "no_shift": (
        "No other row can take these cards. Press s to go on.",
        "Verschieben geht hier nicht. Weiter mit s.",
    ),
    "fits_nowhere": ("No row takes {cards}.", "Für {cards} gibt es keine passende Reihe."),
    "nothing_fits": (
        "None of your cards fits. Choose one of these instead:",
        "Keine deiner Karten passt. Dir bleibt diese Wahl:",
    ),
    "thinking": ("{name} is thinking", "{name} überlegt"),
    "hand_over": (
        "Hand the screen to {name}. The others look away.",
        "Gib den Bildschirm an {name} weiter. Die anderen schauen weg.",
    ),
    "won": ("★ {name} wins! ★", "★ {name} gewinnt! ★"),
    "capped": (
        "The bots get nowhere, so the game stays unfinished.",
        "Die Bots kommen nicht weiter, das Spiel bleibt ohne Sieger.",
    ),
    # Answers.
    "welcome": (
        "Goal: rows of {length} ascending cards, {rows} to win. For the rules, press ?",
        "Ziel: {rows}-mal eine Reihe aus {length} aufsteigenden Karten. Die Regeln zeigt ?",
    ),
    "resumed": (
        "Your saved game goes on. Press n for a new one.",
        "Dein gespeichertes Spiel geht weiter. Ein neues beginnst du mit n.",
    ),
    "hinted": ("Tip: {action} (Enter)", "Tipp: {action} (Enter)"),
    "hint_coming": ("Looking for a good move", "Ich suche einen guten Zug"),
    "undone": ("Taken back.", "Zurückgenommen."),
    "undo_nothing": (
        "There is no move of yours to take back",
        "Es gibt keinen Zug von dir, den du zurücknehmen kannst",
    ),
    "undo_cheats": (
        "A hidden card has been seen since, so undoing would be cheating",
        "Seitdem wurde eine Karte aufgedeckt: Zurücknehmen wäre geschummelt",
    ),
    "which_cards": (
        "More than one shift fits there: pick the first card to move.",
        "Dorthin passt mehr als eine Gruppe: Wähle zuerst die vorderste Karte.",
    ),
    "which_player": (
        "That fits more than one player: press the letter again, or Enter.",
        "Das passt bei mehreren: Drücke den Buchstaben noch einmal oder Enter.",
    ),
    "own_rows_only": ("You can discard only your own rows", "Abwerfen darfst du nur eigene Reihen"),
    "show_first": ("Press v to see your hand", "Drücke v, um deine Hand zu sehen"),
    "not_saved": ("NOT SAVED: {reason}", "NICHT GESPEICHERT: {reason}"),
    "saved_in": ("The game is saved in {path}", "Das Spiel ist gespeichert in {path}"),
    "moved": (
        "Another program changed the file. This game is now saved as {file}",
        "Ein anderes Programm hat die Datei geändert. Dieses Spiel heißt jetzt {file}",
    ),
    "unreadable": (
        "The last save cannot be read, and is left as it is. {reason}",
        "Der letzte Spielstand ist nicht lesbar und bleibt, wie er ist. {reason}",
    ),
    # Buttons.
    "grow": ("Grow hand: new display, 1 card", "Hand vergrößern"),
    "skip": ("Do not shift", "Nicht verschieben"),
    "pass": ("Pass", "Passen"),
    "discard": ("Discard a row", "Reihe abwerfen"),
    "cancel": ("Cancel", "Abbrechen"),
    "show": ("I am {name}: show my hand", "Ich bin {name}: Hand zeigen"),
    "hint": ("Tip", "Tipp"),
    "undo": ("Undo", "Zurücknehmen"),
    "rules": ("Rules and keys", "Regeln"),
    "language": ("Deutsch", "English"),
    "new": ("New game", "Neues Spiel"),
    "quit": ("Quit", "Beenden"),
    "start": ("Deal", "Austeilen"),
    "back": ("Back", "Zurück"),
    "close": ("↑ ↓ scroll · Esc closes", "↑ ↓ blättern · Esc schließt"),
    # A new game.
    "who_plays": ("Who plays?", "Wer spielt mit?"),
    "seat": ("Seat {number}", "Platz {number}"),
    "name": ("name (optional)", "Name (optional)"),
    "kind_person": ("Person", "Mensch"),
    "kind_easy": ("Bot: easy", "Bot: leicht"),
    "kind_medium": ("Bot: medium", "Bot: mittel"),
    "kind_hard": ("Bot: hard", "Bot: schwer"),
    "kind_nobody": ("Nobody", "Niemand"),
    "tagline": (
        "Lay rows of {length} ascending cards. The first with {rows} wins.",
        "Lege Reihen aus {length} aufsteigenden Karten. Wer zuerst {rows} davon hat, gewinnt.",
    ),
    "kept": ("The present game stays saved as {file}", "Das bisherige Spiel bleibt in {file}"),
    "too_many": (
        "These rules have too few cards for so many players.",
        "Bei diesen Regeln reichen die Karten nicht für so viele.",
    ),
}


def say(language: str, key: str, /, **blanks: object) -> str:
    """A phrase with its blanks filled."""
    return WORDS[key][messages.LANGUAGES.index(language)].format(**blanks)
