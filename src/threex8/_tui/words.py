"""The terminal game's phrases, which are in the catalogues."""

from threex8._language import CATALOGUES, Localiser


def say(language: str, key: str, /, **blanks: object) -> str:
    """A phrase with its blanks filled. ``next_language`` is that language's own name."""
    following = CATALOGUES[next_language(language)].NAME
    return Localiser(language).say(key, next_language=following, **blanks)


def next_language(language: str) -> str:
    """The language that the language key switches to."""
    codes = list(CATALOGUES)
    return codes[(codes.index(language) + 1) % len(codes)]
