"""A record's body: one line a turn, with comments between the actions."""

import functools
import unicodedata
from collections.abc import Callable, Iterator
from typing import TypeAlias

import threex8 as tx
from threex8._core.rules import seat_label
from threex8._util.text import quoted
from threex8.notation import _actions as actions
from threex8.notation import _seen as seen
from threex8.notation import _spelling as spelling
from threex8.notation import _typed as typed
from threex8.records import _escapes
from threex8.records._syntax import RecordError, Token, error_at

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
    steps = history._steps_since(0)
    return [seen.write(action, after.events(), rules) for _, action, after in steps]


def read(history: History, tokens: list[Token]) -> History:
    """The history after the tokens. Comments with no action between them become one."""
    comments: list[str] = []
    parse = functools.cache(functools.partial(seen.read, rules=history.start.rules))
    in_header = True
    turn_has_begun = False
    ended_in = None  # the line where the last turn ended, until a number or a player follows
    for token in tokens:
        now = position(history)
        in_header = in_header and token.kind in ("header", "comment", "line_comment")
        match token.kind:
            case "comment":
                comments.append(_escapes.unescaped(token.text))
            case "line_comment":
                comments.append(token.text.strip())
            case "turn_number":
                _check_turn(token, now, turn_has_begun)
                ended_in = None
            case "player" | "name":
                _check_player(token, now, history.names)
                ended_in = None
            case "action":
                if token.line == ended_in:
                    over = f"turn {now.turn} is over before {quoted(token.text)}"
                    hint = "and the next turn needs its own line or its number"
                    raise error_at(token, f"{over}, {hint}")
                history = _commented(history, comments)
                comments = []
                history = _played(history, token, parse)
                turn_has_begun = position(history).turn == now.turn
                last_line = token.line + token.text.count("\n")
                ended_in = None if turn_has_begun else last_line
            case "header" if not in_header:
                raise error_at(token, "a header line follows the turns: it belongs above them")
    return _commented(history, comments)


def _commented(history: History, comments: list[str]) -> History:
    return history.with_comment("\n".join(comments)) if comments else history


def _played(history: History, token: Token, parse: _Parse) -> History:
    """The history after an entry: one action in the strict notation, or else a typed turn."""
    words = " ".join(token.text.split()).removesuffix(".")
    try:
        try:
            action, *_ = parse(words)
        except tx.FormatError:  # such as German verbs, no commas, or "shift 42 44 B"
            return _after_typed_turn(history, words, token, parse)
        draws = isinstance(action, tx.Draw | tx.Take)
        if draws and isinstance(position(history).phase, tx.Shifting):
            history = history.play(tx.SkipShift())
        return _after(history, words, token, parse)
    except RecordError:
        raise
    except tx.InvalidValueError as error:
        raise error_at(token, str(error)) from None


def _after_typed_turn(history: History, words: str, token: Token, parse: _Parse) -> History:
    def carry_out(one_action: str) -> tx.View:
        nonlocal history
        history = _after(history, one_action, token, parse)
        return _movers_view(history)

    typed.read_turn(words, _movers_view(history), carry_out)
    return history


def _movers_view(history: History) -> tx.View:
    now = position(history)
    return tx.view(now, now.current) if isinstance(now, tx.State) else now


def _after(history: History, words: str, token: Token, parse: _Parse) -> History:
    """The history after one action in the strict notation."""
    action, drawn, refills = parse(words)
    try:
        if isinstance(history, tx.Transcript):
            return seen.play(history, words)
        game = history.play(action)
    except tx.IllegalActionError as error:
        now = position(history)
        who = seat_label(now.current)
        what = actions.write(action, now.rules)
        reason = f"player {who} cannot {quoted(what)}. {error} (rule {error.rule})"
        raise error_at(token, reason, error.violation) from None
    if drawn or refills:
        _check_cards(game, words, drawn, refills)
    return game


def _check_cards(game: tx.Game, words: str, drawn: list[int], refills: list[int]) -> None:
    """If a game's record names the cards that an action showed, they must fit the deal."""
    truth = seen.write(game.actions_since(-1)[0], game.events, game.start.rules)
    _, truly_drawn, true_refills = seen.read(truth, game.start.rules)
    if drawn not in ([], truly_drawn) or refills not in ([], true_refills):
        raise tx.FormatError(f'{quoted(words)} does not fit the deal, by which it is "{truth}"')


def _check_turn(token: Token, now: tx.State | tx.View, turn_has_begun: bool) -> None:
    who = seat_label(now.current)
    if now.is_over:
        raise error_at(token, f"the game is over: player {who} won")
    if token.text.lstrip("0") == str(now.turn + 1):
        return
    if not turn_has_begun:
        raise error_at(token, f"expected turn {now.turn + 1}, not {quoted(token.text)}")
    to_do = {tx.Shifting: "shift or skip", tx.Drawing: "draw"}.get(type(now.phase), "act")
    raise error_at(token, f"turn {now.turn + 1} is not over: player {who} must {to_do}")


def _check_player(token: Token, now: tx.State | tx.View, names: tuple[str, ...]) -> None:
    who = seat_label(now.current)
    if token.kind == "player":
        if token.text != who:
            raise error_at(token, f"it is P{who}'s turn, not {quoted('P' + token.text)}")
        return
    label = token.text.strip()
    seats = [seat for seat, name in enumerate(names) if _is_called(name, label)]
    if not seats:
        line = f"[Player{who} {quoted(label)}]"
        raise error_at(token, f"no player is named {quoted(label)}: write P{who}, or add {line}")
    if now.current not in seats:
        mover = f"P{who}'s turn ({quoted(names[now.current])})"
        raise error_at(token, f"it is {mover}, not that of {quoted(label)}")


def _is_called(name: str, label: str) -> bool:
    """Whether a label is the name, or one word of it."""
    words = _folded_words(name)
    given = _folded_words(label)
    return given == words or (len(given) == 1 and given[0] in words)


def _folded_words(name: str) -> list[str]:
    return spelling.split(unicodedata.normalize("NFC", name[:200]).casefold())
