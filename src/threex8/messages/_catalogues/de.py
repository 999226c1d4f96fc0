"""German. Players are addressed as "du"."""

from threex8._core.reasons import Reason

NAME = "Deutsch"


def plural(count: int) -> str:
    """The count's plural category, as the Unicode CLDR names them."""
    return "one" if count == 1 else "other"


REASONS = {
    Reason.GAME_OVER: "Das Spiel ist zu Ende",
    Reason.NOT_YOUR_TURN: "Du bist nicht am Zug",
    Reason.MUST_SHIFT_OR_SKIP: "Du hast gelegt: Verschiebe jetzt Karten oder verzichte darauf",
    Reason.MUST_DRAW: "Du musst jetzt nachziehen",
    Reason.NOTHING_PLAYED: "Verschieben darfst du erst, nachdem du Karten gelegt hast",
    Reason.NO_DRAW_OWED: "Nachziehen darfst du erst nach deiner Aktion",
    Reason.NO_CARDS: "Du musst mindestens eine Karte legen",
    Reason.REPEATED_CARD: "Jede Karte gibt es nur einmal: Du kannst {cards} nicht doppelt legen",
    Reason.NOT_IN_HAND: "Du hast {cards} nicht auf der Hand",
    Reason.NOT_A_NUMBER: "Eine Blockerkarte gehört nicht in deine Reihe, sondern an eine fremde",
    Reason.MIXED_COLOURS: "{first} und {last} haben verschiedene Farben: Lege nur eine Farbe",
    Reason.BLOCKER_NOT_IN_HAND: "Diese Blockerkarte hast du nicht auf der Hand",
    Reason.NOT_A_BLOCKER: "Die {first} ist eine Zahlenkarte: Blockieren kann nur eine Blockerkarte",
    Reason.NO_SUCH_PLAYER: "Es gibt keinen Spieler {player}",
    Reason.OWN_ROW: "Deine eigenen Reihen kannst du nicht blockieren",
    Reason.BAD_SHIFT_COUNT: "Verschiebe mindestens eine Karte und höchstens die ganze Reihe {row}",
    Reason.SAME_ROW: "Die Karten liegen schon in Reihe {row}: Verschiebe sie in eine andere Reihe",
    Reason.NO_SUCH_ROW: "Es gibt keine Reihe {row}",
    Reason.ROW_COMPLETED: "Reihe {row} ist vollständig und bleibt, wie sie ist",
    Reason.NOT_ASCENDING: "Die {first} passt nicht hinter die {last}: Die Zahlen müssen aufsteigen",
    Reason.COLOUR_FORBIDDEN: "Die Blockerkarte an Reihe {row} sperrt {cards}",
    Reason.NO_ROW_TO_DISCARD: "Reihe {row} ist leer: Da gibt es nichts abzuwerfen",
    Reason.NO_ROW_TO_BLOCK: "Reihe {row} ist leer: Da gibt es nichts zu blockieren",
    Reason.ALREADY_BLOCKED: "An Reihe {row} liegt schon eine Blockerkarte",
    Reason.BLOCKER_MISMATCH: "Keine Hälfte dieser Blockerkarte hat die Farbe der {last}",
    Reason.NOTHING_TO_DRAW: "Du kannst deine Hand nicht vergrößern: Es ist keine Karte mehr übrig",
    Reason.PILES_EMPTY: "Nachzieh- und Ablagestapel sind leer: Nimm eine Karte aus der Auslage",
    Reason.NOT_ON_DISPLAY: "Diese Karte liegt nicht in der Auslage",
    Reason.CANNOT_PASS: "Passen darfst du nur, wenn du nichts anderes tun kannst",
}

COLOURS = (
    *("Lila", "Gelb", "Mint", "Orange", "Hellgrün", "Petrol", "Rot", "Dunkelblau", "Grau"),
    *("Rosa", "Hellblau", "Braun", "Flieder", "Oliv", "Beige", "Weinrot", "Türkis"),
    *("Dunkelgrün", "Magenta", "Weiß"),
)

PHRASES = {
    "and": "{} und {}",
    "player": "Spieler {number}",
    "cards": "{count} Karten",
    "cards_one": "1 Karte",
    # What a player does.
    "plays": "legt {cards} in Reihe {row}",
    "shifts": "verschiebt {cards} aus Reihe {row} in Reihe {to}",
    "shifts_briefly": "verschiebt {cards} in Reihe {to}",
    "blocks": "blockiert Reihe {row} von {target} mit {card}",
    "lifts": "entfernt die Blockerkarte {card} von Reihe {row}",
    "lifts_briefly": "entfernt {card}",
    "completes": "vervollständigt Reihe {row}",
    "discards": "wirft Reihe {row} ab ({cards})",
    "grows": "vergrößert die Hand und räumt die Auslage ab ({cards})",
    "grows_only": "vergrößert die Hand",
    "grows_briefly": "erneuert die Auslage",
    "draws": "zieht {cards}",
    "draws_unseen": "zieht {count} Karten",
    "draws_unseen_one": "zieht eine Karte",
    "takes": "nimmt {cards} aus der Auslage",
    "takes_briefly": "nimmt {cards}",
    "misses": "muss auf {count} Karten verzichten, weil keine mehr übrig ist",
    "misses_one": "muss auf eine Karte verzichten, weil keine mehr übrig ist",
    "misses_briefly": "kann nichts mehr nachziehen",
    "passes": "passt",
    "wins": "gewinnt",
    # What happens by itself.
    "refilled": "Die Auslage wird mit {card} aufgefüllt",
    "reshuffled": "Der Ablagestapel ({cards}) wird gemischt und zum neuen Nachziehstapel",
    "reshuffled_briefly": "der Ablagestapel wird neu gemischt",
    "turn_ended": "{player} ist fertig, jetzt ist {next_player} am Zug",
    # What comes next.
    "choosing": "{player} ist am Zug",
    "shifting": "{player} darf Karten aus Reihe {row} verschieben",
    "drawing": "{player} muss {cards} nachziehen",
    "over": "{player} hat gewonnen",
    # Actions.
    "play": "{cards} in Reihe {row} legen",
    "play_nothing": "Keine Karte in Reihe {row} legen",
    "grow": "Hand vergrößern",
    "block": "Reihe {row} von {target} mit {card} blockieren",
    "pass": "Passen",
    "shift": "Die letzten {count} Karten in Reihe {row} verschieben",
    "shift_one": "Die letzte Karte in Reihe {row} verschieben",
    "skip": "Nicht verschieben",
    "draw": "Vom Nachziehstapel ziehen",
    "take": "{card} aus der Auslage nehmen",
    "discard": "Reihe {row} abwerfen",
    # The end of a story.
    "won": "{player} gewinnt im {turn}. Zug.",
    "unfinished": "Das Spiel läuft noch: {status}.",
    # An ending outside the rules.
    "ended_resigned": "Das Spiel ist durch Aufgabe beendet",
    "ended_resigned_player": "{player} hat aufgegeben",
    "ended_timeout": "Das Spiel ist durch Zeitüberschreitung beendet",
    "ended_timeout_player": "{player} hat die Zeit überschritten",
    "ended_capped": "Das Spiel wurde am Limit abgebrochen",
    "ended_other": "Das Spiel ist beendet ({reason})",
    "ended_other_player": "Das Spiel ist beendet ({player}: {reason})",
    "ended_won": "{cause}, und {player} gewinnt",
    "ended_no_winner": "{cause}, und niemand gewinnt",
    # What people may type.
    "typed_play": "leg lege legen legt spiel spiele spielen spielt",
    "typed_shift": "verschieb verschiebe verschieben verschiebt schieb schiebe schieben schiebt",
    "typed_skip": "weiter überspringe überspringen ueberspringe ueberspringen auslassen",
    "typed_draw": "zieh ziehe ziehen zieht nachziehen",
    "typed_take": "nimm nehme nehmen nimmt",
    "typed_grow": "vergrößere vergrößern vergrößert vergroessere vergroessern erweitere erweitern",
    "typed_block": "blockier blockiere blockieren blockiert blocke blocken",
    "typed_discard": "abwerfen wirf wirft werfe werfen",
    "typed_pass": "passe passen passt",
    "typed_from": "ab",
    "typed_fillers": "und dann in an auf nach ab reihe hand",
    # Analysis. A step is a part of a sentence.
    "percent": "{number} %",
    "decimal_mark": ",",
    "step_play": "{cards} in Reihe {row} legen",
    "step_shift": "die letzten {count} Karten in Reihe {row} verschieben",
    "step_shift_one": "die letzte Karte in Reihe {row} verschieben",
    "step_skip": "nichts verschieben",
    "step_block": "Reihe {row} von {target} mit {card} blockieren",
    "step_discard": "Reihe {row} abwerfen",
    "step_grow": "die Hand vergrößern",
    "step_draw": "vom Nachziehstapel ziehen",
    "step_take": "{card} aus der Auslage nehmen",
    "step_pass": "passen",
    "advice": "{choice}: {chance} Siegchance.",
    "advice_completes": "{choice}, womit {count} Reihen vollständig sind",
    "advice_completes_one": "{choice}, womit eine Reihe vollständig ist",
    "advice_wins": "{choice}, womit das Spiel gewonnen ist.",
    "review_totals": "Die Siegchance in Prozentpunkten:",
    "review_total": "{player}: {lost} durch Entscheidungen verloren, {luck} durch Glück",
    "review_unknown": "{player}: nicht bewertet, da die Hand unbekannt ist",
    "review_mistakes": "Die größten Fehler:",
    "review_no_mistakes": "Kein Zug hat auch nur einen Punkt gekostet.",
    "review_mistake": "Zug {turn}, {player}: {lost} Punkte verloren",
    "review_missed_win": "Zug {turn}, {player}: {lost} Punkte verloren, Sieg ausgelassen",
    "review_played": "Gespielt: {choice}",
    "review_better": "Besser:   {choice}",
    "note_all_hands": "Diese Analyse nennt Karten aus allen Händen. Teile sie erst nach dem Spiel.",
    "note_mistake": "Fehler: {lost} Punkte verloren",
    "note_chances": "Siegchance: {chances}.",
    "note_luck": "Glück von {player}: {luck} Punkte.",
    "rough": "Nur grob geschätzt: Das Netz wurde nicht mit solchen Partien trainiert.",
    "chart_rough": "{title} (grob geschätzt)",
    "chart_title": "Siegchance",
    "chart_turn": "Zug",
    "chart_mistake": "Fehler",
    # Labels of pictures.
    "turn": "Zug {turn}",
    "draw_pile": "Nachziehstapel",
    "display": "Auslage",
    "discard_pile": "Ablagestapel",
    "removed": "Aus dem Spiel",
    "hand": "Hand",
    "hand_of": "Hand von {player}",
    "known": "bekannt: {cards}",
    "colours": "Farben",
    "row": "Reihe {row}",
    "completed": "vollständig",
    "progress": "{count} von {goal} vollständig",
    "forbids": "{card} sperrt {range}",
    "half": "sperrt {range} hinter {background}",
    # The page that steps through a game.
    "page_start": "Der Anfang",
    "page_first": "Zum Anfang (Pos1)",
    "page_turn_back": "Einen Zug zurück (↑)",
    "page_back": "Eine Aktion zurück (←)",
    "page_on": "Eine Aktion vor (→)",
    "page_turn_on": "Einen Zug vor (↓)",
    "page_last": "Zum Ende (Ende)",
    "page_step": "Aktion",
    "page_turns": "Züge",
    "page_needs_script": "Zum Nachspielen wird JavaScript gebraucht.",
    # The terminal game: the table.
    "hidden": "Alle Handkarten sind verdeckt.",
    "you": "{name} (du)",
    "log": "Verlauf",
    "name_easy": "Bot Leicht",
    "name_medium": "Bot Mittel",
    "name_hard": "Bot Schwer",
    # The terminal game: what to do now.
    "do_pick": "Wähle Karten einer Farbe oder eine Blockerkarte: per Klick oder ← → und Enter.",
    "do_play": "Lege {cards} in eine Reihe mit ▸: per Klick oder mit ihrem Buchstaben.",
    "do_block": "Lege {cards} an eine Reihe mit ▸: per Klick oder mit ihrem Buchstaben.",
    "do_shift": "Verschiebe {cards} in eine Reihe mit ▸: per Klick oder mit ihrem Buchstaben.",
    "do_discard": "Welche Reihe mit ▸ wirfst du ab? Wähle sie per Klick oder Buchstaben.",
    "do_draw": "Ziehe nacheinander {count} Karten vom Nachziehstapel oder aus der Auslage.",
    "do_draw_one": "Ziehe eine Karte vom Nachziehstapel oder aus der Auslage.",
    "do_pass": "Du kannst nur passen.",
    "may_shift": "Das Ende der Reihe verschieben? Wähle, ab welcher Karte. Sonst ziehen oder s.",
    "no_shift": "Verschieben geht hier nicht. Ziehe nach, oder weiter mit s.",
    "fits_nowhere": "Für {cards} gibt es keine passende Reihe.",
    "nothing_fits": "Keine deiner Karten passt. Dir bleibt diese Wahl:",
    "thinking": "{name} überlegt",
    "hand_over": "Gib den Bildschirm an {name} weiter. Die anderen schauen weg.",
    "winner": "★ {name} gewinnt! ★",
    "capped": "Die Bots kommen nicht weiter, das Spiel bleibt ohne Sieger.",
    "bot_failed": "{name} hat einen Fehler, deshalb hält das Spiel an. {reason}",
    # The terminal game: answers.
    "bot_not_loaded": (
        "Ein Bot ist nicht geladen, Menschen spielen für ihn. Wenn du ihm traust: --bot {bot}"
    ),
    "welcome": "Ziel: {rows}-mal eine Reihe aus {length} aufsteigenden Karten. Die Regeln zeigt ?",
    "resumed": "Dein gespeichertes Spiel geht weiter. Ein neues beginnst du mit n.",
    "hinted": "Tipp: {action} (Enter)",
    "tip_gains": "Das sind {points} Punkte mehr als mit der nächstbesten Wahl.",
    "tip_gains_nothing": "Die nächstbeste Wahl ist genauso gut.",
    "tip_rough": "In dieser Partie nur grob geschätzt.",
    "tip_only_choice": "Etwas anderes kommt nicht in Frage.",
    "hint_coming": "Ich suche einen guten Zug",
    "undone": "Zurückgenommen.",
    "undo_nothing": "Es gibt keinen Zug von dir, den du zurücknehmen kannst",
    "undo_cheats": "Seitdem wurde eine Karte aufgedeckt: Zurücknehmen wäre geschummelt",
    "which_cards": "Dorthin passt mehr als eine Gruppe: Wähle zuerst die vorderste Karte.",
    "which_player": "Das passt bei mehreren: Drücke den Buchstaben noch einmal oder Enter.",
    "own_rows_only": "Abwerfen darfst du nur eigene Reihen",
    "show_first": "Drücke v, um deine Hand zu sehen",
    "not_saved": "NICHT GESPEICHERT: {reason}",
    "saved_in": "Das Spiel ist gespeichert in {path}",
    "moved": "Ein anderes Programm hat die Datei geändert. Dieses Spiel heißt jetzt {file}",
    "blockers_miscounted": (
        "Das gedruckte Spiel hat {printed} Blockerkarten, diese Regeln haben {entered}."
    ),
    "unreadable": "Der letzte Spielstand ist nicht lesbar und bleibt, wie er ist. {reason}",
    # The terminal game: buttons.
    "button_grow": "Hand vergrößern",
    "button_skip": "Nicht verschieben",
    "button_pass": "Passen",
    "button_discard": "Reihe abwerfen",
    "button_cancel": "Abbrechen",
    "button_show": "Ich bin {name}: Hand zeigen",
    "button_hint": "Tipp",
    "button_undo": "Zurücknehmen",
    "button_rules": "Regeln",
    "button_language": "{next_language}",
    "button_new": "Neues Spiel",
    "button_quit": "Beenden",
    "button_start": "Austeilen",
    "button_back": "Zurück",
    "close": "↑ ↓ blättern · Esc schließt",
    # The terminal game: a new game.
    "who_plays": "Wer spielt mit?",
    "seat": "Platz {number}",
    "name": "Name (optional)",
    "kind_person": "Mensch",
    "kind_easy": "Bot: leicht",
    "kind_medium": "Bot: mittel",
    "kind_hard": "Bot: schwer",
    "kind_nobody": "Niemand",
    "tagline": (
        "Lege Reihen aus {length} aufsteigenden Karten. Wer zuerst {rows} davon hat, gewinnt."
    ),
    "kept": "Das bisherige Spiel bleibt in {file}",
    "deck_too_small": "Bei diesen Regeln reichen die Karten nicht für so viele.",
    # The terminal game: the rules in brief, in Textual's markup.
    "rules_page": """\
[b $primary]Ziel[/]  Reihen aus {length} aufsteigenden Karten: Wer zuerst {rows} hat, gewinnt.
Lücken und Farbwechsel sind erlaubt. Platz ist für {slots} Reihen, volle inklusive.

[b $primary]In deinem Zug wählst du eine Aktion[/]
[b]Legen[/]: Karten einer Farbe ans Ende einer Reihe oder als neue Reihe. Dann darfst du das \
Ende dieser Reihe, oder die ganze, in eine andere [b]verschieben[/]. Ziehe so viele Karten, wie \
du gelegt hast.
[b]Hand vergrößern[/]: Die Auslage wird erneuert, und du ziehst eine Karte.
[b]Blockieren[/]: Lege eine Blockerkarte an eine fremde Reihe, die mit einer ihrer zwei Farben \
endet, und ziehe {draws}. Die Zahlen hinter ⊘ sind dort gesperrt. Jede andere passende Karte \
entfernt die Blockerkarte.

Du ziehst vom Nachziehstapel oder aus der Auslage. In deinem Zug darfst du außerdem Reihen \
[b]abwerfen[/]. Fang niedrig an, und verbinde kurze Reihen durch Verschieben.

[b $primary]Tasten[/]  Oder einfach klicken.
[b]← → ↑ ↓[/] bewegen   [b]Enter[/] wählen   [b]Esc[/] abbrechen   [b]Bild↑ Bild↓[/] Verlauf
[b]a b c d[/] Reihe   [b]0-9[/] zur Karte mit dieser Zahl   [b]p[/] Nachziehstapel
Jeder Zug wird gespeichert, du kannst also jederzeit aufhören.""",
}
