"""The names by which commands and saved games refer to bots."""

import importlib
import operator
import re

import threex8 as tx
from threex8._util.arguments import require, wrong_type
from threex8._util.text import error_text, quoted, suggestion
from threex8.bots._bots import Bot, HeuristicBot, RandomBot, SearchBot

_BUILT_IN: dict[str, type[Bot]] = {
    "random": RandomBot,
    "easy": RandomBot,
    "heuristic": HeuristicBot,
    "medium": HeuristicBot,
    "search": SearchBot,
    "hard": SearchBot,
}


def named(name: str, *, allow_import: bool = False) -> Bot:
    """The bot that a name stands for, as on the command line.

    >>> from threex8 import bots
    >>> bots.named("medium"), bots.named("search:0")
    (HeuristicBot(), SearchBot(samples=0))

    :param name: ``random`` or ``easy``, ``heuristic`` or ``medium``, ``search`` or ``hard``, in
        any case. The last two take a value for ``samples``: ``search:0`` does not look ahead.
        ``module:name`` is a bot in that module, or a class that makes one without arguments.
    :param allow_import: whether to accept ``module:name``. Importing runs the module's code, so
        leave it off for a name that comes from a file or from the network.
    :returns: the bot.
    :raises InvalidValueError: if there is no such bot, it cannot be loaded, or it would need an
        import that is not allowed.
    :raises WrongTypeError: if an argument has the wrong type, or ``module:name`` is not callable.
    """
    require(name, str, "name")
    require(allow_import, bool, "allow_import")
    head, colon, tail = name.partition(":")
    kind = _BUILT_IN.get(head.lower())
    if kind and not colon:
        return kind()
    if kind and not tail[:1].isidentifier():
        if kind is not SearchBot or not re.fullmatch("[0-9]{1,9}", tail):
            raise tx.InvalidValueError(
                f"there is no bot {quoted(name)}: only search and hard take a whole number, "
                "and search:0 plays without looking ahead"
            )
        return SearchBot(samples=int(tail))
    if not head or not tail:
        raise tx.InvalidValueError(
            f"there is no bot {quoted(name)}: give {', '.join(_BUILT_IN)}, search:0"
            f"{' or module:name' * allow_import}{suggestion(head, _BUILT_IN)}"
        )
    if not allow_import:
        raise tx.InvalidValueError(f"the bot {quoted(name)} is not built in, and is not imported")
    return _imported(name)


def _is_path(name: str) -> bool:
    return bool(re.search(r"[/\\]|\.py(:|$)", name))


def _imported(name: str) -> Bot:
    module, _, attribute = name.partition(":")
    try:
        found = operator.attrgetter(attribute)(importlib.import_module(module))
        bot: Bot = found() if isinstance(found, type) else found
    except (Exception, SystemExit) as error:
        why = "name a module, not a file, as in mybot:play" if _is_path(name) else error_text(error)
        raise tx.InvalidValueError(f"cannot load the bot {quoted(name)}: {why}") from error
    if not callable(bot):
        raise wrong_type(quoted(name), "a callable (view, rng) -> action", bot)
    return bot
