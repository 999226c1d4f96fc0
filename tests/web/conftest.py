import contextlib
import importlib
import logging
import os
import shutil
import socket
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest

import threex8 as tx
from threex8 import records

EXAMPLE = Path(__file__).parents[2] / "docs" / "examples" / "web"
PATIENCE = 60_000  # milliseconds, for a loaded machine


@pytest.fixture
def example(monkeypatch):
    """The example's `server` module."""
    monkeypatch.syspath_prepend(EXAMPLE)
    return importlib.import_module("server")


@pytest.fixture
def serve(example, capsys, monkeypatch, tmp_path):
    """Start the example on a loopback port, from a state, or with None from what it has saved."""
    # Uvicorn closes all log handlers as it starts. OpenSpiel's would close pytest's stderr.
    monkeypatch.setattr(logging, "shutdown", lambda handlers: None)
    with contextlib.ExitStack() as running:

        def start(state, players=("Ada", "Bo"), *, port=0, pause=0, folder=tmp_path):
            if state is not None:
                folder.mkdir(exist_ok=True)
                records.dump(tx.Game(state), folder / "game-1.3x8")
            table = example.Table(folder, list(players), pause=pause)
            listener = running.enter_context(socket.create_server(("127.0.0.1", port)))
            port, server = listener.getsockname()[1], example.make_server(table)
            thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
            thread.start()

            def stop():
                server.should_exit = True
                thread.join(30)

            running.callback(stop)
            tokens = {seat: token for token, seat in table.seats.items()}
            return SimpleNamespace(table=table, port=port, tokens=tokens, stop=stop)

        yield start
    assert "Traceback" not in capsys.readouterr().err


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no chromium on PATH")
    api.expect.set_options(timeout=PATIENCE)
    with api.sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])
        yield launched
        launched.close()


@pytest.fixture
def open_page(browser):
    """Open a seat's link. The page keeps what it receives in `heard`, and must have no faults."""
    pages, faults = [], []

    def opened(site, seat=0, *, size=(360, 640), locale="en-GB"):
        page = browser.new_page(
            viewport={"width": size[0], "height": size[1]},
            has_touch=True,
            locale=locale,
            reduced_motion="reduce",
        )
        pages.append(page)
        page.set_default_timeout(PATIENCE)
        page.heard, origin = [], f"http://127.0.0.1:{site.port}/"
        note = page.heard.append
        page.on("websocket", lambda socket: socket.on("framereceived", lambda text: note(text)))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda r: r.url.startswith(origin) or faults.append(r.url))
        page.on("dialog", lambda box: box.accept() if box.type == "confirm" else faults.append(box))
        page.goto(f"{origin}#{site.tokens.get(seat, '')}")
        if seat in site.tokens:
            page.wait_for_selector("[data-revision]")
        return page

    yield opened
    for page in pages:
        page.close()
    assert faults == []
