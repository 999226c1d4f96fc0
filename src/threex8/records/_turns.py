"""A record's body: one line a turn, with comments between the actions."""

from collections.abc import Iterator

import threex8 as tx
from threex8._notation import actions
from threex8._text.labels import seat_label
from threex8._text.quoting import quoted
from threex8.records import _syntax
from threex8.records._syntax import Token, error_at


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


def read(game: tx.Game, tokens: list[Token]) -> tx.Game:
    """The game after the tokens. Comments with no action between them become one."""
    comments: list[str] = []
    known: dict[str, tx.Action] = {}
    begun = False  # whether the turn has had an action
    ended = False  # whether a turn has ended on this line
    for token in tokens:
        state, kind = game.state, token.lastgroup
        ended = ended and "\n" not in token["gap"]
        if (text := _syntax.text_of_comment(token)) is not None:
            comments.append(text)
            ended = ended and "\n" not in token[0]
            continue
        if comments and kind in ("action", "end"):
            game, comments = game.with_comment("\n".join(comments)), []
        if kind == "action":
            words = token["action"].rstrip()
            if words not in known:
                known[words] = _parsed(token, words, state.rules)
            if ended:
                over = f"turn {state.turn} is over before {quoted(words)}"
                raise error_at(token, f"{over}, and the next turn needs its own line")
            game = _played(game, token, known[words])
            ended = game.state.turn != state.turn
            begun = not ended
        elif kind == "turn":
            _check_turn(token, state, begun)
            ended = False
        elif kind == "player":
            _check_player(token, state)
        elif kind == "tag":
            raise error_at(token, "a header line follows the turns: a record holds one game")
    return game


def _parsed(token: Token, words: str, rules: tx.Rules) -> tx.Action:
    try:
        return actions.read(words, rules)
    except tx.FormatError as error:
        raise error_at(token, str(error)) from None


def _played(game: tx.Game, token: Token, action: tx.Action) -> tx.Game:
    try:
        return game.play(action)
    except tx.IllegalActionError as error:
        words, who = actions.write(action, game.start.rules), seat_label(game.state.current)
        reason = f'player {who} cannot "{words}". {error} (rule {error.rule})'
        raise error_at(token, reason, error.violation) from None


def _check_turn(token: Token, state: tx.State, begun: bool) -> None:
    if state.is_over:
        raise error_at(token, f"the game is over: player {seat_label(state.current)} won")
    if token["turn"].lstrip("0") == str(state.turn + 1):
        return
    if not begun:
        raise error_at(token, f"expected turn {state.turn + 1}, not {quoted(token['turn'])}")
    to_do = {tx.Shifting: "shift or skip", tx.Drawing: "draw"}.get(type(state.phase), "act")
    who = seat_label(state.current)
    raise error_at(token, f"turn {state.turn + 1} is not over: player {who} must {to_do}")


def _check_player(token: Token, state: tx.State) -> None:
    if token["player"] != seat_label(state.current):
        found = quoted(f"P{token['player']}")
        raise error_at(token, f"it is P{seat_label(state.current)}'s turn, not {found}")
