"""The words of one language for one table: its rules and its players' names."""

import re
from collections.abc import Iterable, Sequence

from threex8._checks.arguments import instances, require
from threex8._checks.errors import InvalidValueError
from threex8._core.rules import STANDARD, Rules
from threex8._notation.spelling import card_name
from threex8._text.labels import seat_label
from threex8.messages import _english, _german

VOCABULARIES = {"en": _english, "de": _german}

# What would steer a terminal, break a line, reverse the text around it, or cannot stand in XML.
_NOT_TEXT = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069"
    r"\ud800-\udfff\ufeff\ufffe\uffff]"
)


def plain(text: str) -> str:
    """Text from outside as one harmless line."""
    return " ".join(_NOT_TEXT.sub(" ", text).split())


class Voice:
    """Checks the options that all public functions share, and words things by them."""

    def __init__(self, language: str, rules: Rules = STANDARD, names: Iterable[str] = ()) -> None:
        require(language, str, "language")
        require(rules, Rules, "rules")
        if language not in VOCABULARIES:
            known = " or ".join(map(repr, VOCABULARIES))
            raise InvalidValueError(f"language must be {known}, not {language[:20]!r}")
        self.vocabulary = VOCABULARIES[language]
        self.language = language
        self.rules = rules
        self.names = tuple(map(plain, instances(names, str, "names")))

    def seated(self, players: int) -> "Voice":
        """This voice, once it is clear that the names fit a table of that size."""
        if self.names and len(self.names) != players:
            raise InvalidValueError(f"there are {players} players but {len(self.names)} names")
        return self

    def say(self, key: str, /, **blanks: object) -> str:
        """A phrase with its blanks filled, in the singular if ``count`` is 1."""
        phrases: dict[str, str] = self.vocabulary.PHRASES
        singular = phrases.get(f"{key}_1") if blanks.get("count") == 1 else None
        return (singular or phrases[key]).format(**blanks)

    def listed(self, words: Sequence[str]) -> str:
        """As in "a, b and c"."""
        if len(words) < 2:
            return "".join(words)
        pattern: str = self.vocabulary.PHRASES["and"]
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
        """Cards side by side, as they lie."""
        return " ".join(map(self.card, cards))

    def cards_listed(self, cards: Iterable[int]) -> str:
        """Cards as a sentence lists them."""
        return self.listed([self.card(card) for card in cards])

    def ranges(self, colours: Iterable[int]) -> list[str]:
        """The numbers that have these colours, with neighbouring colours as one range."""
        size, chosen = self.rules.cards_per_colour, set(colours)
        firsts = sorted(colour * size for colour in chosen if colour - 1 not in chosen)
        lasts = sorted((colour + 1) * size - 1 for colour in chosen if colour + 1 not in chosen)
        return [
            str(first) if first == last else f"{first}-{last}"
            for first, last in zip(firsts, lasts, strict=True)
        ]

    def range(self, colours: Iterable[int]) -> str:
        """Like `ranges`, as one text."""
        return ", ".join(self.ranges(colours))

    def halves(self, card: int) -> str:
        """What is printed on a blocker."""
        return "; ".join(
            self.say("half", background=self.range([h.background]), range=self.range(h.forbids))
            for h in self.rules.blocker(card).halves
        )
