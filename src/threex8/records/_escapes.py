"""The escapes that let any text stand in a string or a comment."""

import re

_ESCAPES = {"\n": "n", "\r": "r", "\t": "t", "\\": "\\", '"': '"', "{": "{", "}": "}"}
_UNESCAPES = {letter: character for character, letter in _ESCAPES.items()}
_ESCAPE = re.compile(r'\\(u[0-9a-fA-F]{4}|[nrt\\"{}])')
_ESCAPE_IN_A_PATH = re.compile(r'(?!\A\\\\)\\([\\"{}])')
_WINDOWS_PATH = re.compile(r"\b[A-Za-z]:\\|(?<!\S)\\\\(?=\w)")
# Escaped on writing: control characters, line separators, bidi controls and surrogates.
_UNSAFE = r"\\\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff"
_IN_STRINGS = re.compile(f'[{_UNSAFE}"]')
_IN_COMMENTS = re.compile(f"[{_UNSAFE}{{}}]")


def string(text: str) -> str:
    """Any text in quotes, on one line."""
    return f'"{_IN_STRINGS.sub(_escaped, text)}"'


def comment(text: str) -> str:
    """Any text in braces, on one line."""
    return f"{{{_IN_COMMENTS.sub(_escaped, text)}}}"


def text_of_string(written: str) -> str:
    """The text of a header's name or value, in quotes or bare. Wrapped lines are joined."""
    if "\n" in written:
        written = " ".join(line.strip(" \t") for line in written.split("\n"))
    return unescaped(written[1:-1]) if written[0] in '"“”„' else written.strip()


def unescaped(text: str) -> str:
    """The text with its escapes resolved. A backslash that begins no escape stands for itself.

    The writer leaves no such backslash. So a Windows path that has one was typed by a person, who
    did not mean the ``\\n`` in ``C:\\Games\\new`` as an escape either.
    """
    if "\\" not in text:
        return text
    path = _WINDOWS_PATH.search(text)
    if path and "\\" in _ESCAPE.sub("", text[path.start() :]):
        before = text[: path.start()]
        rest = text[path.start() :]
        return _ESCAPE.sub(_character, before) + _ESCAPE_IN_A_PATH.sub(_character, rest)
    return _ESCAPE.sub(_character, text)


def _escaped(match: re.Match[str]) -> str:
    return "\\" + _ESCAPES.get(match[0], f"u{ord(match[0]):04x}")


def _character(match: re.Match[str]) -> str:
    return _UNESCAPES.get(match[1]) or chr(int(match[1][1:], 16))
