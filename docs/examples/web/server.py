"""3x8 in the browser: one table for people and bots. It prints a link for each person."""

import argparse
import asyncio
import contextlib
import json
import random
import secrets
import socket
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

import uvicorn
from starlette.applications import Starlette
from starlette.routing import Mount, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.websockets import WebSocket, WebSocketDisconnect

import threex8 as tx
from threex8 import codec, messages, render
from threex8.bots import Bot, HeuristicBot, RandomBot, SearchBot

BOTS: dict[str, Bot] = {"random": RandomBot(), "heuristic": HeuristicBot(), "search": SearchBot()}
MAX_MESSAGE = 500  # characters; a real one has about 70
LOGGED_EVENTS = 80


class Table:
    """One game. It alone holds the state, and gives each seat what that seat may know."""

    def __init__(self, state: tx.State, players: list[str], *, pause: float = 0.6) -> None:
        self.state, self.pause = state, pause
        self.events: list[tx.Event] = []
        self.names = [f"{name.title()} bot" if name in BOTS else name for name in players]
        self.bots = {seat: BOTS[name] for seat, name in enumerate(players) if name in BOTS}
        people = [seat for seat in range(len(players)) if seat not in self.bots]
        self.seats = {secrets.token_urlsafe(16): seat for seat in people}
        self.changed = asyncio.Event()

    def play(self, action: tx.Action, seat: int) -> None:
        self.state, events = tx.step(self.state, action, seat=seat)  # refuses every other seat
        self.events += events
        self.changed.set()
        self.changed = asyncio.Event()

    def receive(self, text: str, seat: int) -> str | None:
        """Play a message {"ply": ..., "action": ...}, or say what is wrong with it."""
        if len(text) > MAX_MESSAGE:
            return "The message is too long"
        try:
            message = json.loads(text)
            if not isinstance(message, dict) or type(message.get("ply")) is not int:
                return 'The message is malformed: it needs "ply" and "action"'
            if message["ply"] != self.state.ply:
                return "The message is stale: the game has moved on"
            self.play(codec.from_data(message.get("action"), tx.Action), seat)
        except tx.IllegalActionError as error:
            return messages.explain(error.violation, rules=self.state.rules)
        except ValueError as error:  # from json or from the codec
            return f"The message is malformed: {error}"
        return None

    def update(self, seat: int, events_sent: int) -> dict[str, Any]:
        """All of it is made from the seat's view and redacted events, so no secret can slip in."""
        view = tx.view(self.state, seat)
        new = [tx.redact(event, seat) for event in self.events[events_sent:]]
        recent = [tx.redact(event, seat) for event in self.events[-LOGGED_EVENTS:]]
        log = messages.summarise(recent, rules=view.rules, names=self.names).splitlines()
        return {
            "view": codec.to_data(view),
            "events": [codec.to_data(event) for event in new],
            "actions": [codec.to_data(action) for action in tx.legal_actions(view)],
            "forbidden": [[forbidden(view.rules, row) for row in p.rows] for p in view.players],
            "status": messages.status(view, names=self.names),
            "log": log[1:] if len(self.events) > LOGGED_EVENTS else log,  # only whole turns
        }

    async def run_bots(self) -> None:
        rng = random.Random()
        while not self.state.is_over:
            seat = self.state.current
            if seat in self.bots:
                await asyncio.sleep(self.pause)
                view = tx.view(self.state, seat)
                self.play(await asyncio.to_thread(self.bots[seat], view, rng), seat)
            else:
                await self.changed.wait()


def forbidden(rules: tx.Rules, row: tx.Row) -> str:
    return messages.colour_range(rules.forbidden_colours(row), rules=rules)


def face(rules: tx.Rules, card: int) -> dict[str, Any]:
    """What is printed on a card."""
    name = messages.card_name(card, rules=rules)
    if not rules.is_blocker(card):
        return {"name": name, "paint": render.paint(rules.colour(card))}
    halves = [
        {
            "paint": render.paint(half.background),
            "on": messages.colour_range([half.background], rules=rules),
            "forbids": messages.colour_range(half.forbids, rules=rules),
        }
        for half in rules.blocker(card).halves
    ]
    return {"name": name, "halves": halves}


def make_server(table: Table) -> uvicorn.Server:
    faces = [face(table.state.rules, card) for card in table.state.rules.cards]

    async def send_updates(client: WebSocket, seat: int) -> None:
        """Each page has its own sender, so a slow one holds up nobody."""
        sent = len(table.events)
        await client.send_json({"names": table.names, "faces": faces})
        while True:
            changed, update, sent = table.changed, table.update(seat, sent), len(table.events)
            await client.send_json(update)
            await changed.wait()

    async def sit_down(client: WebSocket) -> None:
        await client.accept()
        seat = table.seats.get(client.path_params["token"])
        if seat is None:
            await client.close(4404, "This link is no seat. Open one that the server printed.")
            return
        sender = asyncio.create_task(send_updates(client, seat))
        try:
            with contextlib.suppress(WebSocketDisconnect):
                while (message := await client.receive())["type"] == "websocket.receive":
                    if error := table.receive(message.get("text") or "", seat):
                        await client.send_json({"error": error})
        finally:
            sender.cancel()
            with contextlib.suppress(asyncio.CancelledError, WebSocketDisconnect):
                await sender

    @contextlib.asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        async with asyncio.TaskGroup() as tasks:
            bots = tasks.create_task(table.run_bots())
            yield
            bots.cancel()

    page = StaticFiles(directory=Path(__file__).with_name("page"), html=True)
    routes = [WebSocketRoute("/{token:path}", sit_down), Mount("/", page)]
    app = Starlette(routes=routes, lifespan=lifespan)
    return uvicorn.Server(uvicorn.Config(app, log_level="warning", ws_max_size=2**20))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    who = f"2 to 4 of them, each a person's name or a bot: {', '.join(BOTS)}"
    parser.add_argument("players", nargs="*", default=["Ada", "heuristic"], help=who)
    parser.add_argument("--port", type=int, default=8038, help="0 takes any free one")
    arguments = parser.parse_args()
    try:
        table = Table(tx.new_game(len(arguments.players)), arguments.players)  # a secret seed
        if not table.seats:
            parser.error("at least one player must be a person")
        listener = socket.create_server(("127.0.0.1", arguments.port))
    except (tx.Threex8Error, OSError, OverflowError) as error:
        parser.error(str(error))
    port = listener.getsockname()[1]
    for token, seat in table.seats.items():
        print(f"{table.names[seat]}: http://127.0.0.1:{port}/#{token}", flush=True)
    with contextlib.suppress(KeyboardInterrupt):
        make_server(table).run([listener])


if __name__ == "__main__":
    main()
