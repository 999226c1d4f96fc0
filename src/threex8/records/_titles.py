"""Which of the lines above a header belong to its game, and not to the game before.

They are the header lines directly above it, and above those the titles, up to the first break
below the game before.
"""

from collections.abc import Sequence

from threex8.records._lines import Kind, Line, is_setup


def start_of_game(above: Sequence[Line]) -> int:
    """The index at which a game begins, given all the lines above its Format line."""
    return start_of_titles(above[: start_of_header(above)])


def start_of_header(above: Sequence[Line]) -> int:
    """The index of the first of the header lines that stand directly above a Format line."""
    start = len(above)
    while start > 0 and _has_only_headers(above[start - 1]):
        start -= 1
    if start > 0 and _is_title_with_brackets(above[start - 1]):
        return start - 1
    if _is_within_a_header(above[:start]):
        return len(above)  # those lines are the end of a game that has no turns
    return start


def start_of_titles(above: Sequence[Line]) -> int:
    """The index of the first title, given all the lines above a header."""
    has_turns = any(line.kind is Kind.TURN for line in above)
    end_of_game = len(above)
    while end_of_game > 0 and _may_be_a_title(above[end_of_game - 1], has_turns):
        end_of_game -= 1
    for index in range(end_of_game, len(above)):
        shares_the_headers_line = index == len(above) - 1 and not above[index].source.endswith("\n")
        if above[index].is_break or shares_the_headers_line:
            return index
    return len(above)


def _may_be_a_title(line: Line, is_below_turns: bool) -> bool:
    """Prose and # comments may. A comment in braces or a tag stays with the game above it."""
    if line.kind in (Kind.FORMAT, Kind.TURN, Kind.DAMAGED):
        return False
    for token in line.tokens:
        is_for_the_next_game = is_below_turns and is_setup(token)
        if token.kind in ("comment", "header") and not is_for_the_next_game:
            return False
    return True


def _has_only_headers(line: Line) -> bool:
    if line.kind is Kind.FORMAT or line.is_break:
        return False
    return all(token.kind == "header" for token in line.tokens)


def _is_title_with_brackets(line: Line) -> bool:
    """Such as "Game 2 [club night]", whose end has the shape of a header."""
    kinds = [token.kind for token in line.tokens]
    if line.kind not in (Kind.PROSE, Kind.FENCE) or "comment" in kinds:
        return False
    return kinds[0] != "header" and kinds[-1] == "header"


def _is_within_a_header(lines: Sequence[Line]) -> bool:
    """Whether the last lines are the beginning of a game's header, whole or damaged."""
    for line in reversed(lines):
        if not line.looks_like_a_header or line.tokens[-1].kind == "fence":
            return False
        if line.kind is Kind.DAMAGED:
            return True
        if line.kind is Kind.FORMAT:
            return line.tokens[-1].kind in ("header", "broken_header")  # and no turn follows
    return False
