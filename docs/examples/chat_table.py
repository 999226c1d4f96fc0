"""A play-by-chat table that keeps its games in SQLite.

Run ``python chat_table.py games.db``, and type lines such as ``Ada: new Bo`` and
``Ada: play 34 A, draw``. In a chat service, pass each message to `reply`, and send the answer to
its author alone.
"""

import sqlite3
import sys
from contextlib import closing

import threex8 as tx
from threex8 import messages, notation, records, render

HELP = "Type a turn such as 'play 34 A, draw', or: table, history, undo, allow, resign, rematch"


class RefusedError(Exception):
    """The table's own customs refuse a message."""


def connect(path):
    db = sqlite3.connect(path)
    db.execute("CREATE TABLE IF NOT EXISTS games (id INTEGER PRIMARY KEY, room, record, undo_by)")
    return db


def reply(db, room, user, text):
    """Carry out one message, wholly or not at all."""
    try:
        with db:
            db.execute("BEGIN IMMEDIATE")  # two messages at once take turns
            return handle(db, room, user, text)
    except (tx.Threex8Error, RefusedError) as error:
        return str(error)


def handle(db, room, user, text):
    latest = "SELECT id, record, undo_by FROM games WHERE room = ? ORDER BY id DESC"
    number, record, undo_by = db.execute(latest, [room]).fetchone() or (None, None, None)
    game = record and records.loads(record)
    command, *others = text.split() or ["help"]
    command = command.lower()

    if command in ("new", "rematch") and game and not game.outcome:
        raise RefusedError("A game is still going on here")
    if command == "new":
        return start(db, room, user, [user, *others], first=0)
    if not game or user not in game.names:
        raise RefusedError("You are in no game here: type 'new' and the other players' names")
    seat, players = game.names.index(user), len(game.names)

    match command:
        case "help":
            return HELP
        case "table":
            return render.text(game, seat=seat)
        case "history":  # safe to send: it has no seed, and no card that this player did not see
            return records.dumps(game.transcript(seat))
        case "rematch":
            return start(db, room, user, game.names, first=(game.start.current + 1) % players)
        case "undo":
            if game.outcome or not game.last_turn or game.last_turn.player != seat:
                raise RefusedError("You can ask only for your own last turn of a running game")
            db.execute("UPDATE games SET undo_by = ? WHERE id = ?", [user, number])
            return "Another player must type 'allow'"
        case "allow":
            if undo_by in (None, user):
                raise RefusedError("Nobody else has asked to take a turn back")
            game = game.undo_turn()
        case "resign":
            winner = 1 - seat if players == 2 else None
            game = game.end(reason="resigned", player=seat, winner=winner)
        case _:
            game = notation.play_turn(game, text, seat=seat)
    save = "UPDATE games SET record = ?, undo_by = NULL WHERE id = ?"
    db.execute(save, [records.dumps(game), number])
    if game.state.current == seat and not game.outcome:  # more to decide, perhaps on new cards
        return render.text(game, seat=seat)
    return "\n".join(messages.narrate(game, seat=seat).splitlines()[-2:])


def start(db, room, user, names, first):
    if len(set(names)) < len(names):
        raise RefusedError("Each player needs a name of their own")
    game = tx.Game(tx.new_game(len(names), first=first), names=names)
    db.execute("INSERT INTO games (room, record) VALUES (?, ?)", [room, records.dumps(game)])
    return render.text(game, seat=names.index(user))


if __name__ == "__main__":
    with closing(connect(sys.argv[1] if sys.argv[1:] else "games.db")) as db:
        for line in sys.stdin:
            user, _, text = line.partition(":")
            print(reply(db, "console", user.strip(), text), end="\n\n", flush=True)
