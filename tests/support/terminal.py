"""The terminal game under Textual's pilot."""

import argparse
import asyncio
import contextlib
import functools

import threex8 as tx
from threex8._cli import play
from threex8._cli.tui.app import PlayApp
from threex8._cli.tui.canvas import Canvas
from threex8._cli.tui.preferences import Preferences
from threex8._cli.tui.saves import Save
from threex8._cli.tui.session import Session


def seated(state, *kinds, names=(), path=None):
    """A session that starts from a state."""
    tags = {f"Seat{seat + 1}": kind for seat, kind in enumerate(kinds)}
    return Session(tx.Game(state, tags=tags, names=names), Save(path), {})


def app(*argv):
    """The application that a command line gives."""
    parser = argparse.ArgumentParser()
    play.configure(parser)
    return play.make_app(parser.parse_args(list(map(str, argv))))


def in_a_loop(test):
    """Lets pytest run a coroutine."""
    return functools.wraps(test)(lambda *args, **fixtures: asyncio.run(test(*args, **fixtures)))


class Player:
    """Presses, clicks and reads the screen."""

    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def actions(self):
        return self.app.session.game.actions

    @property
    def screen(self):
        """What is visible, as text."""
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
        await self.pilot.pause()

    async def until(self, condition):
        """Wait for work in another thread, however slow the machine is."""
        async with asyncio.timeout(120):
            while not condition():
                await self.pilot.pause(0.02)

    async def sees(self, words):
        await self.until(lambda: words in self.screen)

    def place_of(self, target):
        for canvas in self.app.screen.query(Canvas):
            if region := dict(canvas.tile.spots).get(target):
                return (
                    canvas.region.x + region.x + 1,
                    canvas.region.y + region.y + region.height // 2,
                )
        raise AssertionError(f"{target} is not on the screen:\n{self.screen}")

    async def click(self, *targets, times=1):
        for target in targets:
            await self.pilot.click(offset=self.place_of(target), times=times)
            await self.pilot.pause()


@contextlib.asynccontextmanager
async def playing(start, *, size=(80, 24), language="en"):
    """Run an app, or one made from what it starts with. Bots do not dawdle."""
    game = start if isinstance(start, PlayApp) else PlayApp(start, Preferences(language, 0))
    async with game.run_test(size=size) as pilot:
        await pilot.pause()
        yield Player(pilot)
