"""3x8 in the browser: one table for people and bots. It prints a link for each person."""

import argparse
import asyncio
import contextlib
import ipaddress
import mimetypes
import re
import socket
import sys
from collections.abc import AsyncIterator
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.routing import Mount, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.websockets import WebSocket, WebSocketDisconnect
from table import BOTS, Table

import threex8 as tx

HEARTBEAT = 2  # seconds; a page that hears nothing for much longer connects again
WARNING = """\
Warning: other machines can reach this table, and nothing is encrypted. Whoever sees a link
has that seat. Use it only on a network that you trust."""


def make_server(table: Table) -> uvicorn.Server:
    async def send_updates(client: WebSocket, seat: int, language: str) -> None:
        """Each page has its own sender, so a slow one holds up nobody."""
        await client.send_json(table.welcome(language))
        while True:
            changed = table.changed
            await client.send_json(table.update(seat, language))
            while not changed.is_set():
                try:
                    async with asyncio.timeout(HEARTBEAT):
                        await changed.wait()
                except TimeoutError:
                    await client.send_json({})

    async def sit_down(client: WebSocket) -> None:
        await client.accept()
        seat = table.seats.get(client.path_params["token"])
        language = "de" if client.query_params.get("lang") == "de" else "en"
        if seat is None:
            await client.close(4404, "This link is no seat")
            return
        sender = asyncio.create_task(send_updates(client, seat, language))
        try:
            with contextlib.suppress(WebSocketDisconnect):
                while (message := await client.receive())["type"] == "websocket.receive":
                    if answer := await table.receive(message.get("text") or "", seat, language):
                        await client.send_json(answer)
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

    # The Windows registry may call these text/plain, and browsers then refuse to use them.
    for suffix, kind in {
        ".html": "text/html",
        ".css": "text/css",
        ".js": "text/javascript",
    }.items():
        mimetypes.add_type(kind, suffix)
    page = StaticFiles(directory=Path(__file__).with_name("page"), html=True)
    routes = [WebSocketRoute("/{token:path}", sit_down), Mount("/", page)]
    app = Starlette(routes=routes, lifespan=lifespan)
    return uvicorn.Server(uvicorn.Config(app, log_level="warning", ws_max_size=2**20))


def print_links(table: Table, host: str, port: int) -> None:
    address = ipaddress.ip_address(host)
    if not address.is_loopback:
        print(WARNING, file=sys.stderr)
    if address.is_unspecified:  # 0.0.0.0 means every address, and no browser can open that
        host = socket.gethostname()
    elif address.version == 6:
        host = f"[{host}]"
    for token, seat in table.seats.items():
        print(f"{table.names[seat]}: http://{host}:{port}/#{token}")
    print(
        f"Saved in {table.folder}. To go on later with these links, use --port {port}.", flush=True
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    who = f"2 to 4 of them, each a person's name or a bot: {', '.join(BOTS)}"
    parser.add_argument("players", nargs="*", default=["Ada", "heuristic"], help=who)
    parser.add_argument("--host", default="127.0.0.1", help="for phones, this machine's address")
    parser.add_argument("--port", type=int, default=8038, help="0 takes any free one")
    parser.add_argument("--saves", type=Path, default="3x8-tables", help="the folder for saves")
    arguments = parser.parse_args()
    players, host, port = arguments.players, arguments.host, arguments.port
    if all(name in BOTS for name in players):
        parser.error("at least one player must be a person")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
        folder = "+".join(re.sub(r"\W", "_", name) for name in players)
        table = Table(arguments.saves / folder, players)
    except (tx.Threex8Error, OSError, OverflowError) as error:
        parser.error(str(error))
    print_links(table, *listener.getsockname()[:2])
    with contextlib.suppress(KeyboardInterrupt):
        make_server(table).run([listener])


if __name__ == "__main__":
    main()
