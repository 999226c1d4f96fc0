import contextlib
import logging
import os
import runpy
import shutil
import socket
import threading
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

EXAMPLE = Path(__file__).parents[2] / "docs" / "examples" / "web"


@pytest.fixture(scope="session")
def example():
    """The folder of the example."""
    return EXAMPLE


@pytest.fixture
def serve(capsys, monkeypatch):
    """Start the example on a free loopback port. Gives its table, host and tokens by seat."""
    # Uvicorn closes all log handlers as it starts. OpenSpiel's would close pytest's stderr.
    monkeypatch.setattr(logging, "shutdown", lambda handlers: None)
    module = runpy.run_path(str(EXAMPLE / "server.py"))
    with contextlib.ExitStack() as running:

        def start(state, players):
            table = module["Table"](state, players, pause=0)
            listener = running.enter_context(socket.create_server(("127.0.0.1", 0)))
            server = module["make_server"](table)
            thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
            host = f"127.0.0.1:{listener.getsockname()[1]}"
            thread.start()
            running.callback(thread.join, 30)
            running.callback(setattr, server, "should_exit", True)
            return table, host, {seat: token for token, seat in table.seats.items()}

        yield start
    assert "Traceback" not in capsys.readouterr().err


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no chromium on PATH")
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])
        yield launched
        launched.close()
