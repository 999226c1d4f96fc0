"""The mover's choices, best first."""

from collections.abc import Iterable
from typing import final

import attrs

import threex8 as tx
from threex8._evaluation.options import Option
from threex8._frontend.determinizing import validate_view
from threex8._language import Localiser
from threex8.analysis._choices import Decision
from threex8.analysis._words import sentence


@final
@attrs.frozen
class Advice:
    """One choice of the mover, from :func:`advise`."""

    actions: tuple[tx.Action, ...]
    """A plan, or one draw. Each action is legal after the one before."""
    chance: float
    """The mover's chance of winning with it, from 0 to 1."""
    loss: float
    """How much lower that is than with the best choice."""
    text: str
    """The choice and its chance, as a sentence."""


def advise(view: tx.View, *, language: str = "en", names: Iterable[str] = ()) -> tuple[Advice, ...]:
    """The mover's choices, best first, each with the chance of winning that it leaves.

    While ``Drawing`` they are the draws. Else they are the plans of :func:`~threex8.legal_plans`,
    and the promising ones that discard a row. A huge hand gets its first 2,000 plans and the most
    promising of the rest.

    >>> import threex8 as tx
    >>> from threex8 import analysis
    >>> hands, display = {0: [21, 24, 27, 70]}, [55, 22, 98]
    >>> state = tx.new_position(hands=hands, display=display, phase=tx.Drawing(1), seed=1)
    >>> analysis.advise(tx.view(state, 0))[0].actions
    (Take(card=22),)

    :param view: the view of the seat to move.
    :param language: one of :data:`~threex8.messages.LANGUAGES`, for the sentences.
    :param names: the players' names by seat. A seat without one is called by its number.
    :returns: at least one choice.
    :raises InvalidValueError: if the game is over, the view's seat is not to move, the language is
        unknown, or the names are not one for each seat.
    :raises InvalidStateError: if no valid state gives the view.
    :raises WrongTypeError: if an argument has the wrong type, such as a state for the view.
    """
    validate_view(view)
    locale = Localiser(language, view.rules, names).for_players(len(view.players))
    if view.is_over:
        raise tx.InvalidValueError("the game is over, so there is nothing to advise")
    if view.seat != view.current:
        raise tx.InvalidValueError("advice needs the view of the seat to move")
    decision = Decision(view)
    ranked = decision.ranked()
    return tuple(as_advice(locale, decision, option, ranked[0]) for option in ranked)


def as_advice(locale: Localiser, decision: Decision, option: Option, best: Option) -> Advice:
    """An option of a decision, with its sentence."""
    chance, before = decision.chance(option), decision.evaluator.context.rows[decision.view.current]
    text = sentence(locale, option.actions, len(before) - len(option.position.rows), chance)
    return Advice(option.actions, chance, decision.chance(best) - chance, text)
