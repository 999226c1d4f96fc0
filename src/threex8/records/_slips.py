"""Warnings for skipped prose that may be a mistyped turn, so that no turn is lost in silence."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from threex8._util.text import quoted
from threex8.notation import _spelling as spelling
from threex8.notation import _typed as typed
from threex8.records import _entries
from threex8.records._lines import Kind, Line

_CARD = re.compile("[xX]?[0-9]+")
_CARD_AND_ROW = re.compile(r"\b[0-9]{1,3} ?(?:[A-H]\b|[a-h]\W*$)")
_PUNCTUATION = re.compile(r"[^\w\s]+")
_LETTER = re.compile(r"[^\W0-9]")
_ALSO_A_NOUN = "spiel"  # "Spiel 2" is German for "Game 2"
_LONGEST_ACTION = 20  # words that are looked at after a verb

# The other verbs come with a card and a row, which give the line away whatever happens to the verb.
_SHORT_VERBS = tuple(
    word for word, verb in typed.VERBS.items() if verb not in ("play", "shift", "block")
)
_LONGEST_VERB = max(map(len, _SHORT_VERBS))


def doubts(skipped: Iterable[Line]) -> Iterator[str]:
    """A warning for each of these lines that is damaged or may be a turn."""
    for line in skipped:
        if line.kind is Kind.DAMAGED:
            yield f"line {line.number}: {quoted(line.source.strip())} is damaged, and is skipped"
        elif line.kind is not Kind.BLANK:
            for number, text in enumerate(line.source.split("\n"), line.number):
                if _may_be_a_turn(text):
                    doubt = "is skipped as prose, but it may be meant as a turn"
                    yield f"line {number}: {quoted(text)} {doubt}"


def _may_be_a_turn(text: str) -> bool:
    if not _LETTER.search(text):
        return False
    text = unicodedata.normalize("NFC", text[: typed.MAX_SIZE]).replace("`", " ")
    if _is_marked_as_a_turn(text):
        return True  # "2. gorw"
    if _CARD_AND_ROW.search(text):
        return True  # "plya 5 A"
    for clause in _PUNCTUATION.split(text.casefold()):
        words = [word for word in spelling.split(clause) if word not in typed.FILLERS]
        if _has_an_action(words):
            return True
    after_the_name = text.rpartition(":")[2]
    return _is_misspelt_verb("".join(_LETTER.findall(after_the_name)).casefold())


def _is_marked_as_a_turn(text: str) -> bool:
    """Whether words follow a turn number or a player. In the time "20.15" they do not."""
    mark = _entries.leading_mark(text)
    if mark is None:
        return False
    entry, rest = mark
    rest = rest.strip()
    return entry.kind != "name" and rest != "" and not rest[0].isdigit()


def _has_an_action(words: list[str]) -> bool:
    """Whether a verb is used as in a turn, and not as in "I had to draw twice"."""
    for index, word in enumerate(words):
        if word not in typed.VERBS:
            continue
        action = words[index : index + _LONGEST_ACTION]
        if action[1:] and _CARD.fullmatch(action[1]) and word != _ALSO_A_NOUN:
            return True  # "play 5"
        if _is_action(action):
            return True  # "gorw draw", "Bo grow draw"
        if index == 0 and (_is_action(action[:1]) or _is_action(action[:2])):
            return True  # "grow drwa", "discard A drwa"
    return False


def _is_action(words: list[str]) -> bool:
    return typed.begins_with_action(" ".join(words))


def _is_misspelt_verb(letters: str) -> bool:
    """Whether all letters of a line are two verbs run together, or one verb with one slip."""
    if letters.startswith(_SHORT_VERBS) and letters.endswith(_SHORT_VERBS):
        return True  # "growdraw"
    if len(letters) > _LONGEST_VERB + 2:
        return False
    # With one letter too many, too few, wrong or misplaced, two words share a shortened form.
    return not _SHORTENED_VERBS.isdisjoint(_shortened(letters))


def _shortened(word: str) -> set[str]:
    """The word, and the word without each of its letters in turn."""
    return {word[:index] + word[index + 1 :] for index in range(len(word) + 1)}


_SHORTENED_VERBS = {form for verb in _SHORT_VERBS for form in _shortened(verb)}
