"""JSON text: parsing it within limits, and laying it out for people."""

import json
import re
from typing import Any

from threex8._util.errors import FormatError
from threex8._util.text import quoted
from threex8.codec._fields import MAX_INTEGER

MAX_SIZE = 250_000
MAX_REVIEW_SIZE = 4_000_000  # only a review grows with the game
MAX_DEPTH = 32
_WIDTH = 120

# A string need not be closed, so that this never backtracks.
_STRING_OR_BRACKET = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"?|[\[\]{}]', re.DOTALL)
_DEPTH_CHANGE = {"[": 1, "{": 1, "]": -1, "}": -1}
# What people write that JSON does not allow, as it appears where the parser stops.
_HINTS = {
    r",\s*[\]}]": "JSON allows no comma before a closing bracket",
    r",?\s*(//|/\*|#)": "JSON allows no comments",
    r",?\s*['‘’“”„]": 'JSON allows only straight double quotes (")',
    r",?\s*[\u00a0\u202f]": "JSON allows no no-break spaces",
    "```": "the backticks of a Markdown code block are no part of JSON",
    r",?\Z": "the text ends too early",
}


def size_limit(tag: str) -> int:
    """How many characters the text of such a value may have."""
    return MAX_REVIEW_SIZE if tag == "Review" else MAX_SIZE


def parse(text: str) -> object:
    """Dicts and lists. NaN and the infinities come out as floats, which no field accepts."""
    _check_depth(text)
    try:
        return json.loads(text, object_pairs_hook=_object, parse_int=_integer)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise FormatError(f"not JSON at {place}: {_explanation(error)}") from None


def pretty(data: Any, indent: str = "", lead: int = 0) -> str:
    """Indented JSON. Inside it, a list of cards and whatever fits the width stay on one line.

    ``indent`` is that of the line on which the data starts, and ``lead`` is its column.
    """
    flat = json.dumps(data)
    fits = lead + len(flat) < _WIDTH
    holds_an_object = "{" in flat
    if indent and (fits or not holds_an_object):
        return flat
    inner = indent + "  "
    if isinstance(data, list):
        lines = [inner + pretty(item, inner, len(inner)) for item in data]
    else:
        heads = [f"{inner}{json.dumps(name)}: " for name in data]
        pairs = zip(heads, data.values(), strict=True)
        lines = [head + pretty(item, inner, len(head)) for head, item in pairs]
    opening, closing = flat[0], flat[-1]
    return "\n".join([opening, ",\n".join(lines), indent + closing])


def _check_depth(text: str) -> None:
    """Refuse deep nesting, on which Python's parser would hit the recursion limit."""
    depth = 0
    for token in _STRING_OR_BRACKET.findall(text):
        depth += _DEPTH_CHANGE.get(token, 0)
        if depth > MAX_DEPTH:
            raise FormatError(f"the JSON is past the nesting limit of {MAX_DEPTH} levels")


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Refuse duplicate keys, since parsers disagree on which one counts."""
    fields: dict[str, Any] = {}
    for name, value in pairs:
        if name in fields:
            raise FormatError(f"field {quoted(name)} appears twice")
        fields[name] = value
    return fields


def _integer(digits: str) -> int:
    """Converting many digits is slow. Any number past the limit makes the field refuse it."""
    return int(digits) if len(digits) <= len(str(-MAX_INTEGER)) else MAX_INTEGER + 1


def _explanation(error: json.JSONDecodeError) -> str:
    # Python versions differ on whether they stop at a comma or after it.
    before = error.doc[: error.pos].rstrip(" \t\r\n")
    rest = error.doc[error.pos :]
    if before.endswith(","):
        rest = "," + rest
    for pattern, hint in _HINTS.items():
        if re.match(pattern, rest):
            return hint
    return error.msg[0].lower() + re.sub(r"( starting)? at$", "", error.msg[1:])
