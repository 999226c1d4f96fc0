"""A record's header: the version, the players, how the game starts, and free tags."""

import contextlib
import re
from collections.abc import Iterator

import threex8 as tx
from threex8._checks.arguments import integer_in
from threex8._core.rules import MAX_PLAYERS, MIN_PLAYERS
from threex8._core.shuffle import MAX_SEED, SEED_BITS
from threex8._formats.versions import RECORDS
from threex8._notation import spelling
from threex8._text.labels import seat_label
from threex8._text.quoting import quoted
from threex8.records import _house_rules, _position, _syntax
from threex8.records._settings import one_number
from threex8.records._syntax import Token, error_at, errors_at

MAX_SETUP = 50_000  # characters on the reserved lines, other than the names

_FORMAT_LINE = '[Format "3x8 1"]'
_RESERVED = re.compile("format|players|player[0-9]+|seed|rules|deck|position|winner", re.I | re.A)
_PLAIN_NAME = re.compile("[A-Za-z][A-Za-z0-9_]*")
_REPEATABLE = ("Rules", "Position")


def write(game: tx.Game) -> Iterator[str]:
    """The header's lines."""
    start = game.start
    lines = [("Format", f"3x8 {RECORDS.needed_for(start.rules)}")]
    lines += [("Players", str(len(start.players)))]
    lines += [(f"Player{seat_label(seat)}", name) for seat, name in enumerate(game.names)]
    if game.state.winner is not None:
        lines.append(("Winner", seat_label(game.state.winner)))
    lines.append(("Seed", str(start.seed)))
    lines += [("Rules", value) for value in _house_rules.write(start.rules)]
    lines += _start_lines(start)
    for name, value in game.tags.items():
        is_plain = _PLAIN_NAME.fullmatch(name) and not _RESERVED.fullmatch(name)
        lines.append((name if is_plain else _syntax.string(name), value))
    for name, value in lines:
        yield f"[{name} {_syntax.string(value)}]"


def _start_lines(start: tx.State) -> list[tuple[str, str]]:
    """The shortest description of this start: the seed alone, a deck, or the whole position."""
    players, rules = len(start.players), start.rules
    hands = [card for player in start.players for card in player.hand]
    deck = [*start.display, *hands, *start.draw_pile]
    with contextlib.suppress(tx.InvalidValueError):  # there is no such deal
        if start == tx.new_game(players, seed=start.seed, rules=rules):
            return []
        if start == tx.new_game(players, seed=start.seed, rules=rules, deck=deck):
            return [("Deck", _position.write_cards(deck, rules))]
    return [("Position", value) for value in _position.write(start)]


class Header:
    """A header's lines by name. The constructor checks the version, and no other value."""

    def __init__(self, lines: list[Token]) -> None:
        self._lines: dict[str, list[Token]] = {}
        self._tags: dict[str, str] = {}
        self._setup = 0
        for line in lines:
            self._add(line)

    def _add(self, line: Token) -> None:
        if not _RESERVED.fullmatch(line["name"]):
            name = _syntax.text_of_string(line["name"])
            if name in self._tags:
                raise error_at(line, f"the tag {quoted(name)} appears twice")
            self._tags[name] = _value(line)
            return
        name = line["name"].capitalize()
        if name in self._lines and name not in _REPEATABLE:
            raise error_at(line, f"{quoted(name)} appears twice")
        self._lines.setdefault(name, []).append(line)
        self._setup += 0 if name[-1].isdigit() else len(line["tag"])
        if self._setup > MAX_SETUP:
            raise error_at(line, f"the set-up is past the limit of {MAX_SETUP:,} characters")
        if name == "Format":
            _check_version(line)  # at once, since a newer version may go on differently

    def game(self, following: Token) -> tx.Game:
        """The game before its first action. A missing line is reported at ``following``."""
        if "Format" not in self._lines:
            raise error_at(following, f"expected a 3x8 record's header, with {_FORMAT_LINE}")
        named = {self._seat_named(name): name for name in self._lines if name[-1].isdigit()}
        players = self._players(named, following)
        if "Seed" not in self._lines:
            raise error_at(following, 'the header has no seed, such as [Seed "7"]')
        names = [
            _value(self._lines[named[seat]][0]) if seat in named else "" for seat in range(players)
        ]
        return tx.Game(self._start(players), names=names if named else (), tags=self._tags)

    def check_winner(self, end: tx.State) -> None:
        """A winner in the header shows when a finished game's record has been cut short."""
        if "Winner" in self._lines:
            with self._words("Winner") as words:
                if spelling.seat(" ".join(words)) != end.winner:
                    truth = "nobody" if end.winner is None else f"player {seat_label(end.winner)}"
                    raise tx.FormatError(
                        f"by the actions {truth} wins. Either the record is cut short, or this "
                        "line must go"
                    )

    @contextlib.contextmanager
    def _words(self, name: str) -> Iterator[list[str]]:
        line = self._lines[name][0]
        with errors_at(line, name):
            yield spelling.split(_value(line))

    def _seat_named(self, name: str) -> int:
        with errors_at(self._lines[name][0], quoted(name)):
            if name.startswith("Player0"):
                raise tx.FormatError("the players are Player1, Player2 and so on")
            return spelling.seat(name.removeprefix("Player"))

    def _players(self, named: dict[int, str], following: Token) -> int:
        last = max(named, default=0)
        if "Players" not in self._lines:
            if last + 1 < MIN_PLAYERS:
                raise error_at(following, 'the header has no players, such as [Players "2"]')
            return last + 1
        with self._words("Players") as words:
            players = integer_in(one_number(words), MIN_PLAYERS, MAX_PLAYERS, "their number")
            if last >= players:
                raise tx.FormatError(f"there are {players}, but {named[last]} has a name")
        return players

    def _start(self, players: int) -> tx.State:
        with self._words("Seed") as words:
            seed = one_number(words)
            if seed > MAX_SEED:
                raise tx.FormatError(f"it must be below 2**{SEED_BITS}")
        rules = _house_rules.read(self._lines.get("Rules", []))
        if "Deck" in self._lines:
            with self._words("Deck") as words:
                if "Position" in self._lines:
                    raise tx.FormatError("a game starts from a Deck or a Position, not both")
                deck = _position.read_cards(rules, words)
                return tx.new_game(players, seed=seed, rules=rules, deck=deck)
        if "Position" in self._lines:
            return _position.read(self._lines["Position"], players, seed, rules)
        with self._words("Rules" if "Rules" in self._lines else "Seed"):
            return tx.new_game(players, seed=seed, rules=rules)


def _value(line: Token) -> str:
    return _syntax.text_of_string(line["value"])


def _check_version(line: Token) -> None:
    match spelling.split(_value(line).lower()):
        case ["3", "x8", digits] if re.fullmatch("[1-9][0-9]{0,8}", digits):
            try:
                RECORDS.check(int(digits))
            except tx.FormatError as error:
                raise error_at(line, str(error)) from None
        case _:
            raise error_at(line, f"expected {_FORMAT_LINE}, found {quoted(_value(line))}")
