"""A short notation for actions, which people can type and read."""

import threex8 as tx
from threex8._checks.arguments import require, wrong_type
from threex8._notation import actions

__all__ = ["dumps", "loads"]


def dumps(action: tx.Action, *, rules: tx.Rules = tx.STANDARD) -> str:
    """An action in words. Rows are letters, players count from 1, and blockers are X0, X1...

    >>> dumps(tx.Play([42, 44], row=0)), dumps(tx.Block(115, player=1, row=2))
    ('play 42 44 A', 'block X5 2C')

    :param rules: the game's rules, which say which cards are blockers.
    :raises InvalidValueError: if there are no words for the action, as with a negative card or a
        play of no cards. Every action that can be legal has words.
    :raises WrongTypeError: if an argument has the wrong type.
    """
    if not isinstance(action, tx.Action):
        raise wrong_type("action", "an action such as Play or Draw", action)
    require(rules, tx.Rules, "rules")
    text = actions.write(action, rules)
    try:
        actions.read(text, rules)
    except tx.FormatError:
        kind = type(action).__name__
        raise tx.InvalidValueError(f"no game allows this {kind}, so it has no notation") from None
    return text


def loads(text: str, *, rules: tx.Rules = tx.STANDARD) -> tx.Action:
    """The action that words stand for, in any letter case. Whether it is legal is not checked.

    >>> loads("Play 44, 42 a"), loads("take x5")
    (Play(cards=(42, 44), row=0), Take(card=115))

    :param rules: the game's rules, which say which cards are blockers.
    :raises FormatError: if the text is not one action, or is longer than 200 characters. The
        message shows the right form, and is fit for the person who typed it.
    :raises WrongTypeError: if an argument has the wrong type.
    """
    require(text, str, "text")
    require(rules, tx.Rules, "rules")
    return actions.read(text, rules)
