"""The mover's choices, judged and put into words."""

from collections.abc import Iterable, Sequence
from itertools import islice
from operator import attrgetter
from typing import Literal, TypeAlias, final

import attrs

import threex8 as tx
from threex8._game.hidden import validate_view, with_placeholders
from threex8._hooks import JsonValue
from threex8.analysis._wording import rounded, sentence
from threex8.bots._bitboards import pack, pack_rows
from threex8.bots._lookahead import Lookahead
from threex8.bots._network import knows
from threex8.bots._options import (
    Option,
    best_with_a_draw,
    taking,
    with_takes,
)
from threex8.bots._planning import Position, judged
from threex8.messages._localiser import Localiser

EvaluatorName: TypeAlias = Literal["network", "formula"]


_MOST_PLANS = 2000


class Decision:
    """The choices of the viewer, who is to move."""

    def __init__(self, view: tx.View) -> None:
        self.view, self._lookahead = view, Lookahead.of(view)
        self._state = with_placeholders(view)

    def ranked(self) -> list[Option]:
        """The legal plans, or draws, and any others that the bots think promising, best first."""
        found = [self.judge(plan) for plan in islice(tx.legal_plans(self.view), _MOST_PLANS)]
        is_whole, known = 0 < len(found) < _MOST_PLANS, {option.position for option in found}
        for option in self._lookahead.options():
            if isinstance(option.actions[0], tx.DiscardRow) or not is_whole:
                extra = self.judge(option.actions)
                found += [] if extra.position in known else [extra]
        return sorted(found, key=attrgetter("cost"))

    def judge(self, actions: Sequence[tx.Action]) -> Option:
        """Legal actions, of which only the last may bring a card to light."""
        lookahead, state, last = self._lookahead, self._state, actions[-1]
        is_blind = isinstance(last, tx.GrowHand | tx.Draw | tx.Take)
        for action in actions[:-1] if is_blind else actions:
            state = tx.apply(state, action)
        if isinstance(last, tx.Block):
            lookahead = lookahead.after_block(last)
        mover = state.players[self.view.current]
        rows, hand = pack_rows(mover.rows), pack(mover.hand)
        owed = state.phase.owed if isinstance(state.phase, tx.Drawing) else 0
        match last:
            case tx.GrowHand():
                position = Position(lookahead.cost_of_growing(rows, hand), rows, hand, 1)
            case tx.Draw():
                position = best_with_a_draw(lookahead, judged(lookahead, rows, hand, owed))
            case tx.Take(card):
                position = taking(lookahead, judged(lookahead, rows, hand, owed), 1 << card)
                position = with_takes(lookahead, position)
            case _:
                position = with_takes(lookahead, judged(lookahead, rows, hand, owed))
        return Option(position.cost, tuple(actions), position)

    def chance(self, option: Option) -> float:
        """The mover's chance of winning with an option."""
        return rounded(self._lookahead.chance(option.cost), 3)

    def advice(self, locale: Localiser, option: Option, best: Option, decimals: int) -> "Advice":
        """An option with its sentence, which gives the percentage with so many decimals."""
        chance, rows = self.chance(option), self._lookahead.context.rows[self.view.current]
        completed = len(rows) - len(option.position.rows)
        text = sentence(
            locale, self.view, option.actions, completed=completed, chance=chance, decimals=decimals
        )
        loss, evaluator = self.chance(best) - chance, evaluator_name(self.view)
        return Advice(option.actions, chance, loss, text, evaluator=evaluator)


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
    return tuple(decision.advice(locale, option, ranked[0], 0) for option in ranked)
