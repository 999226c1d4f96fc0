"""A record's body: one line a turn, with comments between the actions."""

import contextlib
import functools
import unicodedata
from collections.abc import Callable, Iterator
from typing import TypeAlias

import threex8 as tx
from threex8 import notation
from threex8._core.rules import seat_label
from threex8._util.text import quoted
from threex8.notation import _actions as actions
from threex8.notation import _seen as seen
from threex8.notation import _spelling as spelling
from threex8.records import _escapes
from threex8.records._syntax import Token, error_at

History: TypeAlias = tx.Game | tx.Transcript
_Parse: TypeAlias = Callable[[str], tuple[tx.Action, list[int], list[int]]]


def position(history: History) -> tx.State | tx.View:
    """The state or the view after the last action."""
    return history.state if isinstance(history, tx.Game) else history.view


def write(history: History) -> Iterator[str]:
    """The body's lines."""
    comments = {place: _escapes.comment(text) for place, text in history.comments.items()}
    if 0 in comments:
        yield comments[0]
    positions = history.states if isinstance(history, tx.Game) else history.views
    parts = []
    for done, words in enumerate(_words(history), 1):
        before = positions[done - 1]
        parts.append(f"{words} {comments[done]}" if done in comments else words)
        if done == history.action_count or positions[done].turn != before.turn:
            yield f"{before.turn + 1}. P{seat_label(before.current)}: {', '.join(parts)}"
            parts = []


def _words(history: History) -> list[str]:
    """Each action, in a transcript with the cards that it showed."""
    rules = history.start.rules
    if isinstance(history, tx.Game):
        return [actions.write(action, rules) for action in history.actions]
    words = []
    if history.outcome and not history.view.is_over:
        history = history.undo()  # the ending alone
    for action in reversed(history.actions):
        words.append(seen.write(action, history.events, rules))
        history = history.undo()
    return words[::-1]


def read(history: History, tokens: list[Token]) -> History:
    """The history after the tokens. Comments with no action between them become one."""
    comments: list[str] = []
    parse = functools.cache(functools.partial(seen.read, rules=history.start.rules))
    begun = False  # whether the turn has had an action
    ended = False  # whether a turn has ended on this line
    for token in tokens:
        now, kind = position(history), token.lastgroup
        ended = ended and "\n" not in token["gap"]
        if kind in ("comment", "line_comment"):
            text = token[kind]
            comments.append(_escapes.unescaped(text) if kind == "comment" else text.strip())
            ended = ended and "\n" not in token[0]
            continue
        if comments and kind in ("action", "end"):
            history, comments = history.with_comment("\n".join(comments)), []
        if kind == "action":
            history = _played(history, token, parse, is_surplus=ended)
            ended = position(history).turn != now.turn
            begun = not ended
        elif kind == "turn":
            _check_turn(token, now, begun)
            ended = False
        elif kind in ("player", "known_name", "label"):
            _check_player(token, now, history.names)
            ended = False
        elif kind == "tag":
            raise error_at(token, "a header line follows the turns: it belongs above them")
    return history


def _played(history: History, token: Token, parse: _Parse, is_surplus: bool) -> History:
    """The history after an action token. One that follows a turn's end on its line is surplus."""
    words, now = token["action"].removesuffix("."), position(history)
    if "\n" in words:
        words = " ".join(words.split())
    action = None
    try:
        try:
            action, drawn, refills = parse(words)
        except tx.FormatError:
            if not is_surplus:  # what people type, such as German verbs or "shift 42 44 B"
                with contextlib.suppress(tx.FormatError):
                    return notation.play_turn(history, words)  # type: ignore[type-var]
            raise
        if is_surplus:
            over = f"turn {now.turn} is over before {quoted(words)}"
            raise tx.FormatError(f"{over}, and the next turn needs its own line or its number")
        if isinstance(now.phase, tx.Shifting) and isinstance(action, tx.Draw | tx.Take):
            history = history.play(tx.SkipShift())
        if isinstance(history, tx.Transcript):
            return seen.play(history, words)
        history = history.play(action)
        if drawn or refills:
            _check_cards(history, words, drawn, refills)
        return history
    except tx.IllegalActionError as error:
        what = quoted(words if action is None else actions.write(action, now.rules))
        reason = f"player {seat_label(now.current)} cannot {what}. {error} (rule {error.rule})"
        raise error_at(token, reason, error.violation) from None
    except tx.InvalidValueError as error:
        raise error_at(token, str(error)) from None


def _check_cards(game: tx.Game, words: str, drawn: list[int], refills: list[int]) -> None:
    """A game's record need not name the cards that an action showed, but if so, rightly."""
    truth = seen.write(game.actions_since(-1)[0], game.events, game.start.rules)
    _, truly_drawn, true_refills = seen.read(truth, game.start.rules)
    if drawn not in ([], truly_drawn) or refills not in ([], true_refills):
        raise tx.FormatError(f'{quoted(words)} does not fit the deal, by which it is "{truth}"')


def _check_turn(token: Token, now: tx.State | tx.View, begun: bool) -> None:
    who = seat_label(now.current)
    if now.is_over:
        raise error_at(token, f"the game is over: player {who} won")
    if token["turn"].lstrip("0") == str(now.turn + 1):
        return
    if not begun:
        raise error_at(token, f"expected turn {now.turn + 1}, not {quoted(token['turn'])}")
    to_do = {tx.Shifting: "shift or skip", tx.Drawing: "draw"}.get(type(now.phase), "act")
    raise error_at(token, f"turn {now.turn + 1} is not over: player {who} must {to_do}")


def _check_player(token: Token, now: tx.State | tx.View, names: tuple[str, ...]) -> None:
    who = seat_label(now.current)
    if token["player"] is not None:
        if token["player"] != who:
            raise error_at(token, f"it is P{who}'s turn, not {quoted('P' + token['player'])}")
        return
    label = (token["known_name"] or token["label"]).strip()
    seats = [seat for seat, name in enumerate(names) if _is_called(name, label)]
    if not seats:
        line = f"[Player{who} {quoted(label)}]"
        raise error_at(token, f"no player is named {quoted(label)}: write P{who}, or add {line}")
    if now.current not in seats:
        mover = f"P{who}'s turn ({quoted(names[now.current])})"
        raise error_at(token, f"it is {mover}, not that of {quoted(label)}")


def _is_called(name: str, label: str) -> bool:
    """Whether a label is the name, or one word of it."""
    words, given = (
        spelling.split(unicodedata.normalize("NFC", text[:200]).casefold())
        for text in (name, label)
    )
    return given == words or (len(given) == 1 and given[0] in words)
