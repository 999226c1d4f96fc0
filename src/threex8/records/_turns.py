"""A record's body: one line a turn, with comments between the actions."""

from collections.abc import Iterator

import threex8 as tx
from threex8._notation import actions
from threex8._text.labels import seat_label
from threex8._text.quoting import quoted
from threex8.records import _syntax
from threex8.records._syntax import Entry


def write(game: tx.Game) -> Iterator[str]:
    """The body's lines."""
    comments = {place: _syntax.comment(text) for place, text in game.comments.items()}
    if 0 in comments:
        yield comments[0]
    states, parts = game.states, []
    for done, action in enumerate(game.actions, 1):
        before = states[done - 1]
        words = actions.write(action, before.rules)
        parts.append(f"{words} {comments[done]}" if done in comments else words)
        if done == len(game.actions) or states[done].turn != before.turn:
            yield f"{before.turn + 1}. P{seat_label(before.current)}: {', '.join(parts)}"
            parts = []


def read(game: tx.Game, entries: list[Entry]) -> tx.Game:
    """The game after the entries. Comments with no action between them become one."""
    comments: list[str] = []
    known: dict[str, tx.Action] = {}
    begun = False  # whether the turn has had an action
    ended = False  # whether a turn has ended on this line
    for entry in entries:
        state, kind = game.state, entry.lastgroup
        ended = ended and "\n" not in entry["gap"]
        if (text := _syntax.text_of_comment(entry)) is not None:
            comments.append(text)
            ended = ended and "\n" not in entry[0]
            continue
        if comments and kind in ("action", "end"):
            game, comments = game.with_comment("\n".join(comments)), []
        if kind == "action":
            words = entry["action"].rstrip()
            if words not in known:
                known[words] = _parsed(entry, words, state.rules)
            if ended:
                over = f"turn {state.turn} is over before {quoted(words)}"
                raise _syntax.refusal(entry, f"{over}, and the next turn needs its own line")
            game = _played(game, entry, known[words])
            ended = game.state.turn != state.turn
            begun = not ended
        elif kind == "turn":
            _check_turn(entry, state, begun)
            ended = False
        elif kind == "player":
            _check_player(entry, state)
        elif kind == "tag":
            raise _syntax.refusal(entry, "a header line follows the turns: a record holds one game")
    return game


def _parsed(entry: Entry, words: str, rules: tx.Rules) -> tx.Action:
    try:
        return actions.read(words, rules)
    except tx.FormatError as error:
        raise _syntax.refusal(entry, str(error)) from None


def _played(game: tx.Game, entry: Entry, action: tx.Action) -> tx.Game:
    try:
        return game.play(action)
    except tx.IllegalActionError as error:
        words, who = actions.write(action, game.start.rules), seat_label(game.state.current)
        reason = f'player {who} cannot "{words}". {error} (rule {error.rule})'
        raise _syntax.refusal(entry, reason, error.violation) from None


def _check_turn(entry: Entry, state: tx.State, begun: bool) -> None:
    if state.is_over:
        raise _syntax.refusal(entry, f"the game is over: player {seat_label(state.current)} won")
    if entry["turn"].lstrip("0") == str(state.turn + 1):
        return
    if not begun:
        raise _syntax.refusal(entry, f"expected turn {state.turn + 1}, not {quoted(entry['turn'])}")
    to_do = {tx.Shifting: "shift or skip", tx.Drawing: "draw"}.get(type(state.phase), "act")
    who = seat_label(state.current)
    raise _syntax.refusal(entry, f"turn {state.turn + 1} is not over: player {who} must {to_do}")


def _check_player(entry: Entry, state: tx.State) -> None:
    if entry["player"] != seat_label(state.current):
        found = quoted(f"P{entry['player']}")
        raise _syntax.refusal(entry, f"it is P{seat_label(state.current)}'s turn, not {found}")
