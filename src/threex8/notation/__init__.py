"""A short notation for actions and turns, which people can type and read."""

from collections.abc import Iterable
from typing import SupportsIndex, TypeVar

import threex8 as tx
from threex8._game.following import preview
from threex8._game.hidden import validate_view
from threex8._util.arguments import integer, items, require, wrong_type
from threex8._util.text import quoted
from threex8.notation import _actions, _seen, _spelling, _typed

__all__ = ["dumps", "dumps_turn", "loads", "loads_cards", "loads_turn", "play_turn"]

_History = TypeVar("_History", tx.Game, tx.Transcript)


def dumps(action: tx.Action, *, rules: tx.Rules = tx.STANDARD) -> str:
    """An action in words. Rows are letters, players count from 1, and blockers are X0, X1...

    >>> import threex8 as tx
    >>> from threex8 import notation
    >>> notation.dumps(tx.Play([42, 44], row=0)), notation.dumps(tx.Block(115, player=1, row=2))
    ('play 42 44 A', 'block X5 2C')

    :param action: the action.
    :param rules: the game's rules, which say which cards are blockers.
    :returns: the words.
    :raises InvalidValueError: if there are no words for the action, as with a negative card or a
        play of no cards. Every action that can be legal has words.
    """
    if not isinstance(action, tx.Action):
        raise wrong_type("action", "an action such as Play or Draw", action)
    require(rules, tx.Rules, "rules")
    text = _actions.write(action, rules)
    try:
        _actions.read(text, rules)
    except tx.FormatError:
        kind = type(action).__name__
        raise tx.InvalidValueError(f"no game allows this {kind}, so it has no notation") from None
    return text


def loads(text: str, *, rules: tx.Rules = tx.STANDARD, view: tx.View | None = None) -> tx.Action:
    """The action that words stand for, in any letter case. Whether it is legal is not checked.

    >>> from threex8 import notation
    >>> notation.loads("Play 44, 42 a"), notation.loads("take x5")
    (Play(cards=(42, 44), row=0), Take(card=115))

    :param text: one action.
    :param rules: the game's rules, which say which cards are blockers.
    :param view: the table that the action is for. Its rules apply, the verb may be German, and a
        shift may name its cards.
    :returns: the action.
    :raises FormatError: if the text is not one action, or is longer than 200 characters. The
        message shows the right form, and is fit for the person who typed it.
    :raises InvalidValueError: if the view is not valid, or has other rules than ``rules``.
    """
    rules = _check(text, rules, view)
    if view is None:
        return _actions.read(text, rules)
    _actions.check_size(text)
    first, *others = _typed.split(text)
    action = _actions.read(_typed.strict(first, view), rules)
    if others:
        raise tx.FormatError(f"the action should end before {quoted(_typed.joined(others[0]))}")
    return action


def loads_cards(text: str, *, rules: tx.Rules = tx.STANDARD) -> tuple[int, ...]:
    """The cards that words stand for, such as a hand for :func:`~threex8.new_view`.

    >>> from threex8 import notation
    >>> notation.loads_cards("57, 3 x5")
    (57, 3, 115)

    :param text: numbers and names of blockers, separated by blanks or commas.
    :param rules: the game's rules, which say which cards there are.
    :returns: the cards, in the order given.
    :raises FormatError: if a word is no card of these rules.
    """
    _check(text, rules, None)
    cards = tuple([_spelling.card(word, rules) for word in _spelling.split(text)])
    if unknown := [card for card in cards if card not in rules.cards]:
        raise tx.FormatError(f"these rules have no card {unknown[0]}")
    return cards


def dumps_turn(actions: Iterable[tx.Action], *, rules: tx.Rules = tx.STANDARD) -> str:
    """A turn, a plan or any other run of actions in words, separated by commas.

    >>> import threex8 as tx
    >>> from threex8 import notation
    >>> notation.dumps_turn([tx.Play([34], row=0), tx.SkipShift(), tx.Take(39)])
    'play 34 A, skip, take 39'

    :param actions: the actions, such as :attr:`Turn.actions <threex8.Turn.actions>`.
    :param rules: the game's rules, which say which cards are blockers.
    :returns: the words.
    :raises InvalidValueError: if there is no action, or one has no words.
    """
    words = [dumps(action, rules=rules) for action in items(actions, "actions")]
    if not words:
        raise tx.InvalidValueError("actions is empty, but every turn has at least one")
    return ", ".join(words)


def loads_turn(
    text: str,
    *,
    rules: tx.Rules = tx.STANDARD,
    view: tx.View | None = None,
    seat: SupportsIndex | None = None,
) -> tuple[tx.Action, ...]:
    """The actions of a turn, or of a part of one.

    With a view they are those of whoever is to move, and are judged by what the view shows. A
    ``skip`` may be left out before a draw, and a shift may name its cards.

    >>> import threex8 as tx
    >>> from threex8 import notation
    >>> seen = tx.view(tx.new_game(2, seed=7), 0)
    >>> notation.loads_turn("play 34 A, draw", view=seen)
    (Play(cards=(34,), row=0), SkipShift(), Draw())

    :param text: the actions in English or German, up to 2,000 characters.
    :param rules: the game's rules, which say which cards are blockers.
    :param view: the table before the first action. Its rules apply.
    :param seat: who typed the text, as for :func:`~threex8.apply`. It needs a view.
    :returns: the actions.
    :raises FormatError: if the text cannot be read, or goes on after the view's turn is over. The
        message is fit for the person who typed it.
    :raises IllegalActionError: if there is a view, and an action cannot be legal there. A card that
        is yet to be turned up cannot be taken.
    :raises InvalidValueError: if the view is not valid or has other rules than ``rules``, or there
        is a seat but no view.
    """
    rules = _check(text, rules, view)
    if view is None:
        if seat is not None:
            raise tx.InvalidValueError("seat needs a view, which tells whose turn it is")
        return tuple([_actions.read(_typed.joined(words), rules) for words in _typed.split(text)])
    _check_mover(view, view.is_over, seat)
    actions = []
    latest = view

    def carry_out(words: str) -> tx.View:
        nonlocal latest
        action = _actions.read(words, rules)
        actions.append(action)
        latest, _ = preview(latest, action)
        return latest

    _typed.read_turn(text, view, carry_out)
    return tuple(actions)


def play_turn(history: _History, text: str, *, seat: SupportsIndex | None = None) -> _History:
    """Play a typed turn, or a part of one, as :func:`loads_turn` reads it with a view.

    For a transcript the text also names the cards that come into sight: the seat's own draw after
    the verb, and the display's refills in brackets.

    >>> import threex8 as tx
    >>> from threex8 import notation
    >>> log = tx.Transcript(tx.new_view(2, seat=0, hand=[5, 17, 18, 60], display=[2, 44, 91]))
    >>> log = notation.play_turn(log, "play 17 18 A, take 44, draw 57 (30)")
    >>> log.view.hand, log.view.display
    ((5, 44, 57, 60), (2, 91, 30))

    :param history: a game or a transcript.
    :param text: what the player typed.
    :param seat: who typed it, as for :func:`~threex8.apply`.
    :returns: the history with all those actions. After an error none of them is played.
    :raises FormatError: if the text cannot be read, goes on after the turn is over, or names too
        many or too few cards for a transcript.
    :raises IllegalActionError: if an action is not legal, or the game has ended.
    :raises InvalidValueError: if a card that is named cannot come from the draw pile.
    """
    require(history, tx.Game | tx.Transcript, "history")
    require(text, str, "text")
    if isinstance(history, tx.Game):
        view = tx.view(history.state, history.state.current)
        _check_mover(view, history.outcome is not None, seat)
        for action in loads_turn(text, view=view):
            history = history.play(action)
        return history
    _check_mover(history.view, history.outcome is not None, seat)
    transcript = history

    def carry_out(words: str) -> tx.View:
        nonlocal transcript
        transcript = _seen.play(transcript, words)
        return transcript.view

    _typed.read_turn(text, history.view, carry_out)
    return transcript


def _check(text: str, rules: tx.Rules, view: tx.View | None) -> tx.Rules:
    """Check a reader's arguments, and return the rules that apply."""
    require(text, str, "text")
    require(rules, tx.Rules, "rules")
    if view is None:
        return rules
    validate_view(view)
    if rules not in (tx.STANDARD, view.rules):
        raise tx.InvalidValueError("rules are not those of the view: leave them out")
    return view.rules


def _check_mover(view: tx.View, ended: bool, seat: SupportsIndex | None) -> None:
    """Refuse a seat that may not act.

    This comes first, since an error about the text could tell of the mover's hand.
    """
    out_of_turn = seat is not None and integer(seat, "seat") != view.current
    if ended or out_of_turn:
        reason = tx.Reason.GAME_OVER if ended else tx.Reason.NOT_YOUR_TURN
        raise tx.IllegalActionError(tx.Violation(reason))
