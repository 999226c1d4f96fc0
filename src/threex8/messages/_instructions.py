"""The rules in brief, for a frontend's help."""

import threex8 as tx
from threex8.messages._localiser import Localiser


def how_to_play(*, rules: tx.Rules = tx.STANDARD, language: str = "en") -> str:
    """The rules in brief, with the numbers in force. It says nothing of keys or clicks.

    What house rules leave out, such as the blockers or the display, is left out here too.

    >>> import threex8 as tx
    >>> from threex8 import messages
    >>> messages.how_to_play(rules=tx.Rules(row_length=5)).split(". ")[0]
    'Be the first to complete 3 rows of 5 ascending cards'

    :param rules: the game's rules.
    :param language: one of :data:`~threex8.messages.LANGUAGES`.
    :returns: plain text that is not wrapped. A blank line stands between paragraphs, and each item
        of the list of actions is a line that begins with ``"- "``.
    :raises InvalidValueError: if the language is unknown.
    """
    locale = Localiser(language, rules)
    say = locale.say
    goal = [
        say("how_goal", count=rules.rows_to_win, length=rules.row_length),
        say("how_slots", count=rules.row_slots),
    ]
    actions = [say("how_turn"), *[f"- {action}" for action in _actions(locale)]]
    others = [say("how_draw")] if rules.display_size else []
    others += [say("how_discard"), say("how_pass")]
    return "\n\n".join([" ".join(goal), "\n".join(actions), " ".join(others)])


def _actions(locale: Localiser) -> list[str]:
    """A sentence or two for each action that can begin a turn."""
    rules = locale.rules
    say = locale.say
    shift = [say("how_shift")] if rules.row_slots > 1 else []
    actions = [
        " ".join([say("how_play"), *shift, say("how_refill")]),
        say("how_grow" if rules.display_size else "how_grow_only"),
    ]
    if rules.blockers:
        draws = [say("how_block_draws", count=rules.block_draws)] if rules.block_draws else []
        actions.append(" ".join([say("how_block"), *draws, say("how_blocked")]))
    return actions
