"""The mover's choices, judged and put into words."""

from collections.abc import Iterable
from typing import Literal, TypeAlias, final

import attrs

import threex8 as tx
from threex8._game.hidden import validate_view
from threex8._hooks import JsonValue
from threex8.analysis._decision import Decision
from threex8.analysis._wording import sentence
from threex8.bots._lookahead import chance_at
from threex8.bots._network import knows
from threex8.bots._options import Option
from threex8.messages._localiser import Localiser

EvaluatorName: TypeAlias = Literal["network", "formula"]


def evaluator_name(view: tx.View) -> EvaluatorName:
    """Which evaluator judges a view."""
    return "network" if knows(view) else "formula"


@final
@attrs.frozen
class Advice(JsonValue):
    """One choice of the mover, from :func:`advise`.

    Attributes:
        actions: A plan, or one draw. Each action is legal after the one before.
        chance: The mover's chance of winning with it, in steps of 0.001. It is 1 only if the choice
            wins the game.
        loss: How much lower that is than with the best choice.
        text: The choice and its chance, as a sentence.
        evaluator: What estimated the chances: ``"network"``, or the rough ``"formula"`` under
            rules that the network does not know.
    """

    actions: tuple[tx.Action, ...]
    chance: float
    loss: float
    text: str
    evaluator: EvaluatorName = attrs.field(default="network", kw_only=True)


def stated_chance(option: Option) -> float:
    """The mover's chance with an option, in steps of 0.001. Only a certainty becomes 0 or 1."""
    chance = chance_at(option.cost)
    return round(min(max(chance, 0.001), 0.999), 3) if 0 < chance < 1 else chance


def stated_loss(option: Option, best: Option) -> float:
    """How much lower the stated chance is than with the best option."""
    return stated_chance(best) - stated_chance(option)


def advice(locale: Localiser, view: tx.View, option: Option, best: Option, decimals: int) -> Advice:
    """An option with its sentence, which gives the percentage with so many decimals."""
    chance = stated_chance(option)
    unfinished = view.rules.row_slots - view.players[view.current].completed_rows
    completed = unfinished - len(option.position.rows)
    text = sentence(
        locale, view, option.actions, completed=completed, chance=chance, decimals=decimals
    )
    loss = stated_loss(option, best)
    return Advice(option.actions, chance, loss, text, evaluator=evaluator_name(view))


def advise(view: tx.View, *, language: str = "en", names: Iterable[str] = ()) -> tuple[Advice, ...]:
    """The mover's choices, best first, each with the chance of winning that it leaves.

    While ``Drawing`` they are the draws. Else they are the plans of :func:`~threex8.legal_plans`,
    and the promising ones that discard a row. A huge hand gets its first 2,000 plans and the most
    promising of the rest. The chance of ``Draw`` is the mean, by :func:`draw_odds`, of the best
    chance one card later. Hopeless choices are ranked by how near they bring the rows to a win.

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
    ranked = Decision(view).ranked
    return tuple(advice(locale, view, option, ranked[0], 0) for option in ranked)
