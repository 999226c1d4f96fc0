"""A catalogue applied to one table: its rules, its players' names, and which seat reads."""

import re
from collections.abc import Iterable, Sequence
from typing import SupportsIndex, assert_never

from threex8._core.rules import MAX_PLAYERS, STANDARD, Rules, card_name, row_label, seat_label
from threex8._core.state import Choosing, Drawing, Over, Phase, Shifting
from threex8._game.turns import Outcome
from threex8._util.arguments import instances, integer_in, require
from threex8._util.errors import InvalidValueError
from threex8._util.text import capitalised
from threex8.messages._catalogues import CATALOGUES

# Control codes, line separators, bidirectional overrides, and characters that XML forbids.
_NOT_TEXT = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069"
    r"\ud800-\udfff\ufeff\ufffe\uffff]"
)


def sanitised(text: str) -> str:
    """Untrusted text as one line without control characters."""
    return " ".join(_NOT_TEXT.sub(" ", text).split())


class Localiser:
    """Checks the options that all public functions share, and formats text by them."""

    def __init__(
        self,
        language: str,
        rules: Rules = STANDARD,
        names: Iterable[str] = (),
        you: SupportsIndex | None = None,
    ) -> None:
        require(language, str, "language")
        require(rules, Rules, "rules")
        if language not in CATALOGUES:
            known = " or ".join(map(repr, CATALOGUES))
            raise InvalidValueError(f"language must be {known}, not {language[:20]!r}")
        self.catalogue = CATALOGUES[language]
        self.language = language
        self.rules = rules
        self.names = tuple(map(sanitised, instances(names, str, "names")))
        self.you = None if you is None else integer_in(you, 0, MAX_PLAYERS - 1, "you")

    def for_players(self, players: int) -> "Localiser":
        """This localiser, after checking that its names and its reader fit so many players."""
        if self.you is not None:
            integer_in(self.you, 0, players - 1, "you")
        if self.names and len(self.names) != players:
            raise InvalidValueError(f"there are {players} players but {len(self.names)} names")
        return self

    def say(self, key: str, /, **blanks: object) -> str:
        """A phrase with its blanks filled, in the plural form that a ``count`` among them needs."""
        phrases: dict[str, str] = self.catalogue.PHRASES
        form = self.catalogue.plural(blanks["count"]) if "count" in blanks else "other"
        return phrases.get(f"{key}_{form}", phrases[key]).format(**blanks)

    def say_of(self, seat: int, key: str, /, **blanks: object) -> str:
        """A phrase about a seat, whose name fills the blank ``player``. The reader is addressed."""
        if seat == self.you:
            return self.say(f"{key}_you", **blanks)
        return self.say(key, player=self.player(seat), **blanks)

    def subject(self, seat: int, *, is_first: bool = True) -> str:
        """A seat's name, or "you", which has a capital letter as a sentence's first word."""
        if seat != self.you:
            return self.player(seat)
        you = self.say("subject_you")
        return capitalised(you) if is_first else you

    def row_of(self, seat: int, slot: int) -> str:
        """As in "Bo's row A" or "your row A"."""
        return self.say_of(seat, "row_of", row=row_label(slot))

    def status(self, seat: int, phase: Phase, ending: Outcome | None = None) -> str:
        """Who decides what next, who has won, or how the game has ended outside the rules."""
        if ending is not None:
            return self.ending(ending)
        match phase:
            case Choosing():
                return self.say_of(seat, "choosing")
            case Shifting(row):
                return self.say_of(seat, "shifting", row=row_label(row))
            case Drawing(owed):
                return self.say_of(seat, "drawing", cards=self.say("cards", count=owed))
            case Over():
                return self.say_of(seat, "over")
            case _:
                assert_never(phase)

    def ending(self, outcome: Outcome) -> str:
        """The cause and the result of an ending outside the rules."""
        kind = outcome.reason if outcome.reason in ("resigned", "timeout", "capped") else "other"
        reason = sanitised(outcome.reason)
        if outcome.player is None or kind == "capped":
            cause = self.say(f"ended_{kind}", reason=reason)
        else:
            cause = self.say_of(outcome.player, f"ended_{kind}_player", reason=reason)
        if outcome.winner is None:
            return self.say("ended_no_winner", cause=cause)
        return self.say_of(outcome.winner, "ended_won", cause=cause)

    def listed(self, words: Sequence[str]) -> str:
        """As in "a, b and c"."""
        if len(words) < 2:
            return "".join(words)
        pattern: str = self.catalogue.PHRASES["and"]
        return pattern.format(", ".join(words[:-1]), words[-1])

    def player(self, seat: int) -> str:
        """A seat's name. Players who share a name are told apart by their numbers."""
        name = self.names[seat] if seat in range(len(self.names)) else ""
        if not name:
            return self.say("player", number=seat_label(seat))
        return f"{name} ({seat_label(seat)})" if self.names.count(name) > 1 else name

    def card(self, card: int) -> str:
        """A card's name. A refused action may name a card that does not exist: that is a number."""
        return card_name(card, self.rules)

    def cards(self, cards: Iterable[int]) -> str:
        """Cards separated by spaces."""
        return " ".join(map(self.card, cards))

    def cards_listed(self, cards: Iterable[int]) -> str:
        """Cards as a sentence lists them."""
        return self.listed([self.card(card) for card in cards])

    def range(self, colours: Iterable[int]) -> str:
        """The numbers that have these colours, with neighbouring colours as one range."""
        size = self.rules.cards_per_colour
        chosen = set(colours)
        firsts = sorted(colour * size for colour in chosen if colour - 1 not in chosen)
        lasts = sorted((colour + 1) * size - 1 for colour in chosen if colour + 1 not in chosen)
        spans = zip(firsts, lasts, strict=True)
        return ", ".join(str(low) if low == high else f"{low}-{high}" for low, high in spans)

    def halves(self, card: int) -> str:
        """What is printed on a blocker."""
        return "; ".join(
            self.say("half", background=self.range([h.background]), range=self.range(h.forbids))
            for h in self.rules.blocker(card).halves
        )
