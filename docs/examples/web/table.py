"""One table: its game, its bots, its saves, and what each seat may know. No networking is here."""

import asyncio
import json
import logging
import random
import secrets
from pathlib import Path
from typing import Any

import threex8 as tx
from threex8 import analysis, codec, messages, records, render
from threex8.bots import Bot, HeuristicBot, RandomBot, SearchBot

BOTS: dict[str, Bot] = {"random": RandomBot(), "heuristic": HeuristicBot(), "search": SearchBot()}
MAX_MESSAGE = 500  # characters; a real one has about 80
LOGGED_TURNS = 12
BY_PICKING = tx.Play | tx.Block | tx.Shift  # the page learns of these through hints
BY_BUTTON = tx.GrowHand | tx.SkipShift | tx.Pass
STALE = {
    "en": "The table changed before your move arrived. Please look again",
    "de": "Der Tisch hat sich inzwischen verändert. Bitte schau noch einmal hin",
}

Message = dict[str, Any]


class Table:
    """Opens the table that is saved in a folder, or else a new one."""

    def __init__(self, folder: Path, players: list[str], *, pause: float = 0.6) -> None:
        self.folder, self.pause = folder, pause
        self.bots = {seat: BOTS[name] for seat, name in enumerate(players) if name in BOTS}
        names = [f"Bot {seat + 1}" if name in BOTS else name for seat, name in enumerate(players)]
        game = tx.Game(tx.new_game(len(players)), names=names)  # with a secret seed
        self.names = [messages.player_name(seat, names=names) for seat in range(len(names))]

        folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # it holds the links and the seed
        self.seats = {self.token(seat): seat for seat in range(len(names)) if seat not in self.bots}
        saved = [path.stem.removeprefix("game-") for path in folder.glob("game-*.3x8")]
        self.number = max(map(int, filter(str.isdecimal, saved)), default=1)
        self.changed = asyncio.Event()
        self.begin(records.load(self.record) if self.record.exists() else game)

    def token(self, seat: int) -> str:
        """The secret part of a seat's link. It has its own file, so that records can be shared."""
        path = self.folder / f"seat-{seat + 1}.token"
        if not path.exists() or not path.read_text().strip():
            path.write_text(secrets.token_urlsafe(16))
        return path.read_text().strip()

    @property
    def record(self) -> Path:
        return self.folder / f"game-{self.number}.3x8"

    @property
    def revision(self) -> str:
        """Changes with every action and every new game. A page sends back the one that it shows."""
        return f"{self.number}/{self.game.state.ply}"

    def begin(self, game: tx.Game) -> None:
        self.game = game
        self.ready: set[int] = set()  # who has asked for the next game
        self.publish()

    def play(self, action: tx.Action, seat: int) -> None:
        self.game = self.game.play_as(seat, action)  # refuses every seat but the mover's
        self.publish()

    def ask_for_next_game(self, seat: int) -> None:
        """It starts once every person has asked, so that nobody misses the end of this one."""
        self.ready.add(seat)
        if len(self.ready) < len(self.seats):
            self.publish()
        else:
            self.number += 1
            last, players = self.game.start, len(self.names)
            start = tx.new_game(players, rules=last.rules, first=(last.current + 1) % players)
            self.begin(tx.Game(start, names=self.game.names))

    def publish(self) -> None:
        """Save the game, and wake whoever waits for a change."""
        try:
            records.dump(self.game, self.record)
        except (OSError, tx.Threex8Error) as error:
            logging.warning("The game goes on, but is not saved: %s", error)
        self.changed.set()
        self.changed = asyncio.Event()

    async def receive(self, text: str, seat: int, language: str) -> Message | None:
        """Act on a page's message. The result, if any, is an answer for that page alone."""
        view = tx.view(self.game.state, seat)
        try:
            match json.loads(text) if len(text) <= MAX_MESSAGE else None:
                case {"revision": str(), "request": "hints", "picked": list(picked)}:
                    return {"hints": codec.to_data(tx.hints(view, picked)), "asked": picked}
                case {"revision": str(shown)} if shown != self.revision and seat == view.current:
                    return {"error": STALE[language]}
                case {"revision": str(), "action": action}:
                    self.play(codec.from_data(action, tx.Action), seat)
                case {"revision": str(), "picked": list(picked), "player": player, "row": row}:
                    action = tx.hints(view, picked).action(tx.Place("row", player, row))
                    self.play(action or tx.Play((), row), seat)  # which is refused, with a reason
                case {"revision": str(shown), "request": "tip"}:
                    found = await asyncio.to_thread(tip, view, language, self.names)
                    return {"tip": found, "revision": shown}
                case {"revision": str(), "request": "next"} if view.is_over:
                    self.ask_for_next_game(seat)
                case _:
                    raise ValueError("it is too long, or no action or request for this moment")
        except tx.IllegalActionError as error:
            return {"error": messages.explain(error.violation, language=language, rules=view.rules)}
        except (ValueError, tx.WrongTypeError) as error:  # the page never causes these
            return {"error": f"The message is malformed: {error}"}
        return None

    def welcome(self, language: str) -> Message:
        rules = self.game.start.rules
        return {
            "names": self.names,
            "faces": [face(rules, card) for card in rules.cards],
            "rules": messages.how_to_play(rules=rules, language=language),
        }

    def update(self, seat: int, language: str) -> Message:
        """All of it is made from the seat's transcript, so no secret can slip in."""
        seen = self.game.transcript(seat)
        view = seen.view
        words = {"language": language, "names": self.names, "you": seat}
        recent = [event for turn in seen.turns[-LOGGED_TURNS:] for event in turn.events]
        actions = [each for each in tx.legal_actions(view) if not isinstance(each, BY_PICKING)]
        buttons = [each for each in actions if isinstance(each, BY_BUTTON)]
        return {
            "revision": self.revision,
            "view": codec.to_data(view),
            "last": [codec.to_data(action) for action in seen.actions_since(-1)],
            "moves": [codec.to_data(move) for event in seen.events for move in tx.moves(event)],
            "actions": [codec.to_data(action) for action in actions],
            "buttons": {type(each).__name__: messages.describe(each, **words) for each in buttons},
            "forbidden": [[forbidden(view.rules, row) for row in p.rows] for p in view.players],
            "status": messages.status(view, **words),
            "log": messages.summarise(recent, rules=view.rules, **words).splitlines(),
            "ready": seat in self.ready,
        }

    async def run_bots(self) -> None:
        rng = random.Random()
        while True:
            state = self.game.state
            seat = state.current
            if seat in self.bots and not state.is_over:
                await asyncio.sleep(self.pause)
                self.play(await asyncio.to_thread(self.bots[seat], tx.view(state, seat), rng), seat)
            else:
                await self.changed.wait()


def tip(view: tx.View, language: str, names: list[str]) -> Message:
    """The best choice in words, and each of its actions with the cards that it drags."""
    best, *_ = analysis.advise(view, language=language, names=names)
    views = [view]
    for action in best.actions[:-1]:
        views.append(tx.follow(views[-1], action)[0])
    steps = [
        {"action": codec.to_data(action), "drag": drag and codec.to_data(drag)}
        for action, drag in zip(best.actions, map(tx.drag, views, best.actions), strict=True)
    ]
    return {"text": best.text, "steps": steps}


def forbidden(rules: tx.Rules, row: tx.Row) -> str:
    return messages.colour_range(rules.forbidden_colours(row), rules=rules)


def face(rules: tx.Rules, card: int) -> Message:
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
