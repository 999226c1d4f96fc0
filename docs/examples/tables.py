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

from fastapi import FastAPI, Header, HTTPException, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, PlainTextResponse
from pydantic import BaseModel, Field

import threex8 as tx
from threex8 import records
from threex8.bots import HeuristicBot

app = FastAPI(title="3x8 tables")
Token = Annotated[str | None, Header()]


class Table(BaseModel):
    """All that is stored of a table. The record shows every card, so this is never sent."""

    record: str
    seats: dict[str, int]  # by token; the other seats are bots
    revision: int = 0  # rises with every change, a take-back too, so it never repeats
    counts: dict[int, int] = {0: 0}  # the actions so far, at each revision since the last take-back
    take_back: set[int] = set()  # the seats that agree to one

    def game(self) -> tx.Game:
        return records.loads(self.record)

    def seat(self, token: str | None) -> int:
        if token not in self.seats:
            raise HTTPException(403, "You have no seat at this table")
        return self.seats[token]

    def viewer(self, token: str | None) -> int | None:
        """A spectator has no token."""
        return None if token is None else self.seat(token)

    def advance(self, game: tx.Game) -> None:
        """Let the bots move, and make that game the next revision."""
        while not game.outcome and (seat := game.state.current) not in self.seats.values():
            game = game.play_as(seat, HeuristicBot()(tx.view(game.state, seat), random.Random()))
        self.record, self.take_back = records.dumps(game), set()
        self.revision += 1
        self.counts[self.revision] = game.action_count


class NewTable(BaseModel):
    names: list[Annotated[str, Field(max_length=40)]] = Field(min_length=1, max_length=4)
    bots: int = Field(0, ge=0, le=3)
    rules: tx.Rules = tx.STANDARD


class Invitation(BaseModel):
    table: str
    tokens: list[str]  # one for each name


class Revision(BaseModel):
    revision: int  # of the update that the player was looking at


class Decision(Revision):
    action: tx.Action


class Update(BaseModel):
    revision: int
    seed_hash: str
    names: list[str]
    view: tx.View
    moves: list[tx.Move] | None  # to animate; None means "draw the view afresh"
    take_back: list[int]
    outcome: tx.Outcome | None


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
    raise HTTPException(404, "There is no such table")


def save(db: sqlite3.Connection, id: str, table: Table) -> None:
    db.execute("REPLACE INTO tables VALUES (?, ?)", [id, table.model_dump_json()])


def read(id: str) -> Table:
    with database() as db:
        return load(db, id)


@contextmanager
def changing(id: str, token: str | None, revision: int) -> Iterator[tuple[Table, int]]:
    """A table and the caller's seat, if they act on its newest revision."""
    with database() as db:
        table = load(db, id)
        seat = table.seat(token)
        if revision != table.revision:
            raise HTTPException(409, "The table has changed: look again")
        yield table, seat
        save(db, id, table)


def update(table: Table, seat: int | None, since: int | None) -> Update:
    """It is made from the seat's view and redacted events, so no secret can slip in."""
    game, moves = table.game(), None
    if since in table.counts:
        events = game.events_since(table.counts[since])
        moves = [move for event in events for move in tx.moves(tx.redact(event, seat))]
    return Update(
        revision=table.revision,
        seed_hash=hashlib.sha256(str(game.start.seed).encode()).hexdigest(),
        names=list(game.names),
        view=tx.view(game.state, seat),
        moves=moves,
        take_back=sorted(table.take_back),
        outcome=game.outcome,
    )


@app.post("/tables")
def open_table(new: NewTable) -> Invitation:
    names = new.names + [f"Bot {number + 1}" for number in range(new.bots)]
    game = tx.Game(tx.new_game(len(names), rules=new.rules), names=names)  # with a secret seed
    id, seats = secrets.token_hex(8), {secrets.token_hex(16): n for n in range(len(new.names))}
    with database() as db:
        save(db, id, Table(record=records.dumps(game), seats=seats))
    return Invitation(table=id, tokens=list(seats))


@app.get("/tables/{id}")
def look(id: str, token: Token = None, since: int | None = None) -> Update:
    """To poll or to reconnect, pass the last revision that you saw as `since`."""
    table = read(id)
    return update(table, table.viewer(token), since)


@app.get("/tables/{id}/hints")
def hints(
    id: str, picked: Annotated[tuple[int, ...], Query()] = (), token: Token = None
) -> tx.Hints:
    table = read(id)
    return tx.hints(tx.view(table.game().state, table.seat(token)), picked)


@app.post("/tables/{id}/actions")
def act(id: str, sent: Decision, token: Token = None) -> Update:
    with changing(id, token, sent.revision) as (table, seat):
        table.advance(table.game().play_as(seat, sent.action))
    return update(table, seat, sent.revision)


@app.post("/tables/{id}/take-back")
def take_back(id: str, sent: Revision, token: Token = None) -> Update:
    """Once every person has asked, the last turn of a person is taken back."""
    with changing(id, token, sent.revision) as (table, seat):
        game = table.game()
        if game.outcome:  # by now its record, with the seed, is public
            raise HTTPException(409, "The game is over")
        game = game.undo_turn()
        while game.state.current not in table.seats.values():
            game = game.undo_turn()
        table.take_back.add(seat)
        if len(table.take_back) == len(table.seats):
            table.counts.clear()
            table.advance(game)
    return update(table, seat, sent.revision)


@app.post("/tables/{id}/resignation")
def resign(id: str, sent: Revision, token: Token = None) -> Update:
    with changing(id, token, sent.revision) as (table, seat):
        game = table.game()
        winner = 1 - seat if len(game.names) == 2 else None
        table.advance(game.end(reason="resigned", player=seat, winner=winner))
    return update(table, seat, sent.revision)


@app.get("/tables/{id}/record", response_class=PlainTextResponse)
def record(id: str, token: Token = None) -> str:
    """During the game, what the caller has seen. Afterwards all, to check against `seed_hash`."""
    table = read(id)
    game = table.game()
    return records.dumps(game if game.outcome else game.transcript(table.viewer(token)))


@app.exception_handler(tx.Threex8Error)
def refuse(_: Request, error: Exception) -> JSONResponse:
    return JSONResponse({"detail": str(error)}, 409)


@app.exception_handler(RequestValidationError)
def reject(_: Request, error: RequestValidationError) -> JSONResponse:
    """FastAPI's own handler echoes the input, and fails on a NaN in a field such as `revision`."""
    faults = [{key: fault[key] for key in ("type", "loc", "msg")} for fault in error.errors()]
    return JSONResponse({"detail": faults}, 422)
