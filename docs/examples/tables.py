"""A server for many tables of 3x8. Run it with ``uvicorn tables:app --workers 2``.

Every request loads its table from SQLite and saves it again, so a worker keeps nothing.
"""

import hashlib
import os
import random
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Annotated

from fastapi import FastAPI, Header, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, PlainTextResponse
from pydantic import BaseModel, Field

import threex8 as tx
from threex8 import messages, records
from threex8.bots import HeuristicBot

MAX_TURNS = 500  # the rules set no limit, and players who never complete a row go on for ever
BUTTONS = (tx.SkipShift(), tx.Pass())  # every other action is a drag, and comes from the hints

app = FastAPI(title="3x8 tables")
Token = Annotated[str | None, Header()]


class RefusedError(Exception):
    """Its arguments are an HTTP status, a reason for programs, and a sentence for people."""


class Table(BaseModel):
    """All that is stored of a table. The record shows every card, so this is never sent."""

    record: str
    people: int  # they have the first seats, and bots have the others
    seats: dict[str, int] = {}  # of the people who have joined, by token
    revision: int = 0  # rises whenever the game changes, in a take-back too, so it never repeats
    counts: dict[int, int] = {0: 0}  # each revision's number of actions; a take-back clears it
    votes: dict[int, int] = {}  # for each seat that asks for a take-back, the player that it names

    def game(self) -> tx.Game:
        return records.loads(self.record)

    def seat(self, token: str | None) -> int:
        if token not in self.seats:
            raise RefusedError(403, "no_seat", "You have no seat at this table")
        return self.seats[token]

    def seen_by(self, token: str | None) -> tx.Transcript:
        """What a reply is made from, so that no secret can slip in. A spectator has no token."""
        return self.game().transcript(None if token is None else self.seat(token))

    def advance(self, game: tx.Game) -> None:
        """Let the bots move, and make that game the next revision."""
        while not game.outcome:
            seat = game.state.current
            if game.state.turn >= MAX_TURNS:
                game = game.end(reason="capped")
            elif seat < self.people:
                break
            else:
                action = HeuristicBot()(tx.view(game.state, seat), random.Random())
                game = game.play_as(seat, action)
        self.record = records.dumps(game)
        self.votes = {}
        self.revision += 1
        self.counts[self.revision] = game.action_count


class Sent(BaseModel, extra="forbid"):
    """The body of a request. A misspelt field is refused."""


class NewTable(Sent):
    people: int = Field(ge=1, le=4)
    bots: int = Field(0, ge=0, le=3)
    rules: tx.Rules = tx.STANDARD


class Guest(Sent):
    name: str = Field(min_length=1, max_length=40)


class Pick(Sent):
    source: tx.Place
    picked: list[Annotated[int, Field(ge=0, le=999)] | None] = Field(max_length=100)


class Change(Sent):
    revision: int  # of the update that the player was looking at


class Decision(Change):
    action: tx.Action = Field(discriminator="type")


class TakeBack(Change):
    player: int  # whose latest turn starts again


class Opened(BaseModel):
    table: str


class Joined(BaseModel):
    seat: int
    token: str


class Update(BaseModel):
    revision: int
    names: list[str]  # "" for a seat that is still free
    status: str
    view: tx.View
    moves: list[tx.Move] | None  # to animate; None means "draw the view afresh"
    buttons: list[tx.Action]
    votes: dict[int, int]
    outcome: tx.Outcome | None


class Deal(BaseModel):
    seed_hash: str
    record: str | None  # with the seed, once the game is over


@contextmanager
def database() -> Iterator[sqlite3.Connection]:
    """One transaction. Requests that race take turns, and one that fails changes nothing."""
    with closing(sqlite3.connect(os.environ.get("TABLES", "tables.db"), timeout=30)) as db, db:
        db.execute("BEGIN IMMEDIATE")
        db.execute("CREATE TABLE IF NOT EXISTS tables (id TEXT PRIMARY KEY, json TEXT)")
        yield db


def load(db: sqlite3.Connection, id: str) -> Table:
    if row := db.execute("SELECT json FROM tables WHERE id = ?", [id]).fetchone():
        return Table.model_validate_json(row[0])
    raise RefusedError(404, "no_table", "There is no such table")


def save(db: sqlite3.Connection, id: str, table: Table) -> None:
    db.execute("REPLACE INTO tables VALUES (?, ?)", [id, table.model_dump_json()])


def read(id: str) -> Table:
    with database() as db:
        return load(db, id)


@contextmanager
def changing(id: str, token: str | None, revision: int) -> Iterator[tuple[Table, tx.Game, int]]:
    """A table, its game and the caller's seat, if they act on the newest revision."""
    with database() as db:
        table = load(db, id)
        seat = table.seat(token)
        if revision != table.revision:
            raise RefusedError(409, "stale", "The table has changed: look again")
        game = table.game()
        refuse_if_over(game)
        yield table, game, seat
        save(db, id, table)


def refuse_if_over(game: tx.Game | tx.Transcript) -> None:
    """Ask the history, since a view knows of no resignation or cap."""
    if game.outcome:
        raise tx.IllegalActionError(tx.Violation(tx.Reason.GAME_OVER))


def update(table: Table, token: str | None, since: int | None) -> Update:
    seen = table.seen_by(token)
    moves = None
    if since in table.counts:
        events = seen.events_since(table.counts[since])
        moves = [move for event in events for move in tx.moves(event)]
    buttons = [action for action in BUTTONS if not tx.why_illegal(seen.view, action)]
    return Update(
        revision=table.revision,
        names=list(seen.names),
        status=messages.status(seen, you=seen.seat),
        view=seen.view,
        moves=moves,
        buttons=[] if seen.outcome else buttons,
        votes=table.votes,
        outcome=seen.outcome,
    )


@app.post("/tables")
def open_table(new: NewTable) -> Opened:
    """Pass the table's id on to the players. Whoever opens a table joins it like the others."""
    names = [""] * new.people + [f"Bot {number + 1}" for number in range(new.bots)]
    game = tx.Game(tx.new_game(len(names), rules=new.rules), names=names)  # with a secret seed
    id = secrets.token_hex(8)
    with database() as db:
        save(db, id, Table(record=records.dumps(game), people=new.people))
    return Opened(table=id)


@app.post("/tables/{id}/seats")
def join(id: str, guest: Guest) -> Joined:
    """Take the next free seat. Its token is sent this once, and to nobody else."""
    with database() as db:
        table = load(db, id)
        seat = len(table.seats)
        if seat == table.people:
            raise RefusedError(409, "full", "Every seat is taken")
        token = secrets.token_hex(16)
        table.seats[token] = seat
        game = table.game()
        names = list(game.names)
        names[seat] = guest.name
        table.advance(game.with_names(names))
        save(db, id, table)
    return Joined(seat=seat, token=token)


@app.get("/tables/{id}")
def look(id: str, token: Token = None, since: int | None = None) -> Update:
    """To poll or to reconnect, pass the last revision that you saw as `since`."""
    return update(read(id), token, since)


@app.post("/tables/{id}/hints")
def hints(id: str, pick: Pick, token: Token = None) -> tx.Hints:
    seen = read(id).seen_by(token)
    refuse_if_over(seen)
    return tx.hints(seen.view, pick.picked, source=pick.source)


@app.post("/tables/{id}/actions")
def act(id: str, sent: Decision, token: Token = None) -> Update:
    with changing(id, token, sent.revision) as (table, game, seat):
        table.advance(game.play_as(seat, sent.action))
    return update(table, token, sent.revision)


@app.post("/tables/{id}/take-back")
def take_back(id: str, sent: TakeBack, token: Token = None) -> Update:
    """Every person must ask for the same one, unless a player only starts their own turn again."""
    with changing(id, token, sent.revision) as (table, game, seat):
        if sent.player not in table.seats.values():
            raise RefusedError(422, "invalid", "Only a person's turn can be taken back")
        earlier = game.undo_turn(player=sent.player)
        table.votes[seat] = sent.player
        is_agreed = list(table.votes.values()).count(sent.player) == table.people
        is_own_turn = seat == sent.player and earlier.state.turn == game.state.turn
        if is_agreed or (is_own_turn and not game.would_cheat(earlier)):
            table.counts.clear()
            table.advance(earlier)
    return update(table, token, sent.revision)


@app.post("/tables/{id}/resignation")
def resign(id: str, sent: Change, token: Token = None) -> Update:
    """It ends the game for everybody. Of two players the other wins, and of more nobody does."""
    with changing(id, token, sent.revision) as (table, game, seat):
        winner = 1 - seat if len(game.names) == 2 else None
        table.advance(game.end(reason="resigned", player=seat, winner=winner))
    return update(table, token, sent.revision)


@app.get("/tables/{id}/record", response_class=PlainTextResponse)
def record(id: str, token: Token = None) -> str:
    """The game as the caller has seen it."""
    return records.dumps(read(id).seen_by(token))


@app.get("/tables/{id}/deal")
def deal(id: str) -> Deal:
    """To check that the deal was fair: keep the hash, and compare it with the record's seed."""
    table = read(id)
    game = table.game()
    seed_hash = hashlib.sha256(str(game.start.seed).encode()).hexdigest()
    return Deal(seed_hash=seed_hash, record=table.record if game.outcome else None)


def refusal(status: int, reason: str, detail: object) -> JSONResponse:
    return JSONResponse({"reason": reason, "detail": detail}, status)


@app.exception_handler(RefusedError)
def refused(_: Request, error: RefusedError) -> JSONResponse:
    return refusal(*error.args)


@app.exception_handler(tx.IllegalActionError)
def illegal(_: Request, error: tx.IllegalActionError) -> JSONResponse:
    return refusal(409, error.violation.reason.value, str(error))


@app.exception_handler(tx.InvalidValueError)
def invalid(_: Request, error: tx.InvalidValueError) -> JSONResponse:
    return refusal(422, "invalid", str(error))


@app.exception_handler(RequestValidationError)
def malformed(_: Request, error: RequestValidationError) -> JSONResponse:
    """FastAPI's own handler echoes the input, and fails on a NaN in a field such as `revision`."""
    faults = [{key: fault[key] for key in ("type", "loc", "msg")} for fault in error.errors()]
    return refusal(422, "malformed", faults)
