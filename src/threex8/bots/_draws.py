"""The fair value of a draw: the mean, over the cards that could come, of the best chance then.

`Lookahead` treats each owed card as an average card. That misses what the mover gains by seeing the
card before choosing the next.
"""

import functools
import math
from operator import attrgetter

import threex8 as tx
from threex8.bots._bitboards import Cards, middle, singles, split, unpack
from threex8.bots._evaluator import WON
from threex8.bots._lookahead import HOPELESS, Lookahead, chance_at
from threex8.bots._options import LOOK_FIRST, Option, taking, with_takes
from threex8.bots._planning import Position, judged

_MOST_COUNTED = 2  # with more cards owed, only the next draw is averaged over the possible cards
_FEW = 20  # with so few cards to draw from, each one that goes changes the rivals' odds


class Draws:
    """Judges how the viewer, who is to move, can get the cards that a position owes.

    Two shortcuts save time. One card stands for all of its kind. One judge serves for all cards, so
    it still believes that a rival could get the drawn card. `_with_card_gone` has no such error.
    """

    def __init__(self, judge: Lookahead, start: Position) -> None:
        self._judge = judge
        self._start = start
        self._counts_every_draw = start.owed <= _MOST_COUNTED
        self._kinds = self._list_kinds()
        self._judges_each_card = self._drawable(start).bit_count() <= _FEW
        self._with_card_gone = functools.cache(self._make_with_card_gone)

    @classmethod
    def of(cls, judge: Lookahead) -> "Draws":
        """For a viewer who is drawing now."""
        context = judge.context
        view = context.view
        assert isinstance(view.phase, tx.Drawing)
        rows = context.rows[view.current]
        return cls(judge, judged(judge, rows, context.hands[view.current], view.phase.owed))

    def cost(self) -> float:
        """The cost of the best way."""
        options = self.options() if self._start.owed else []
        return options[0].cost if options else self._start.cost

    def options(self) -> list[Option]:
        """Drawing from the pile, and taking each card of the display, best first."""
        judge = self._judge
        start = self._start
        found = []
        if self._drawable(start):
            cost = self._cost_of_drawing(start)
            found.append(Option(cost - LOOK_FIRST, (tx.Draw(),), start))
        for card in judge.context.display_order:
            taken = taking(judge, start, 1 << card)
            found.append(Option(self._best_cost(taken), (tx.Take(card),), with_takes(judge, taken)))
        return sorted(found, key=attrgetter("cost"))

    def chance_by_card(self) -> dict[int, float]:
        """For each card that could come off the pile, the best chance once it has come."""
        costs = self._cost_by_kind(self._start)
        chances = {card: chance_at(cost) for kind, cost in costs.items() for card in unpack(kind)}
        # Drawing a card that a rival needs also denies it to them, so such cards get their own
        # judge. The mean needs no such correction: every other draw raises the rival's odds a
        # little, and the two effects cancel.
        wanted = self._judge.rivals_outs()
        for kind in costs:
            if cards := kind & wanted:
                card = middle(cards)
                cost = self._with_card_gone(card)._cost_after(self._start, card)
                chances |= dict.fromkeys(unpack(cards), chance_at(cost))
        return chances

    def _make_with_card_gone(self, card: Cards) -> "Draws":
        """The same draws, with a judge who knows that the rivals cannot get this card."""
        draws = Draws(self._judge.without_hidden(card), self._start)
        draws._judges_each_card = False  # or the judges would multiply with each further draw
        return draws

    def _cost_of_drawing(self, position: Position) -> float:
        """The mean cost after one more card from the pile."""
        costs = self._cost_by_kind(position)
        if min(costs.values()) < 1:  # a cost above 1 only serves to rank certain losses
            costs = {kind: min(cost, 1.0) for kind, cost in costs.items()}
        total = math.fsum([kind.bit_count() * cost for kind, cost in costs.items()])
        return total / self._drawable(position).bit_count()

    def _cost_by_kind(self, position: Position) -> dict[Cards, float]:
        """For each kind of card that could come, the cost of the best way to go on with it."""
        drawable = self._drawable(position)
        if self._judges_each_card:
            cards = singles(drawable)
            return {card: self._with_card_gone(card)._cost_after(position, card) for card in cards}
        kinds = [kind & drawable for kind in self._kinds if kind & drawable]
        return {kind: self._cost_after(position, middle(kind)) for kind in kinds}

    def _cost_after(self, position: Position, card: Cards) -> float:
        """The cost of the best way to go on, once this card has been drawn."""
        drawn = taking(self._judge, position, card)
        return self._best_cost(drawn) if self._counts_every_draw else self._quick_cost(drawn)

    def _best_cost(self, position: Position) -> float:
        """The cost of the better way to get the cards still owed: with a draw, or without.

        A player who draws at all should draw first, since the display's cards can be taken later.
        """
        if not position.owed:
            return position.cost
        without_a_draw = self._after_only_takes(position)
        if not self._drawable(position):
            return without_a_draw.cost
        if without_a_draw.owed:
            return self._cost_of_drawing(position)
        return min(self._cost_of_drawing(position), without_a_draw.cost)

    def _quick_cost(self, position: Position) -> float:
        """The cost after the best takes, with an average card for each draw that is left.

        Each first take is tried, since two cards of a colour can be good where one is not.
        """
        if not position.owed:
            return position.cost
        cards = singles(self._judge.context.display & ~position.hand)
        taken = [taking(self._judge, position, card) for card in cards]
        return min([position, *(with_takes(self._judge, each) for each in taken)]).cost

    def _after_only_takes(self, position: Position) -> Position:
        """The position after taking the best cards, for as long as the display has any."""
        while position.owed and (cards := self._judge.context.display & ~position.hand):
            position = min([taking(self._judge, position, card) for card in singles(cards)])
        return position

    def _drawable(self, position: Position) -> Cards:
        """The cards that could be next off the draw pile, or off the reshuffled one (D3)."""
        context = self._judge.context
        drawn = position.hand & ~context.hands[context.view.current] & ~context.display
        source = context.hidden if drawn.bit_count() < context.draw_pile_size else context.discard
        return source & ~position.hand

    def _list_kinds(self) -> list[Cards]:
        """The deck, in sets of cards that are so alike that one can stand for all.

        Number cards are alike if they have one colour and fit the same rows of the mover. Blockers
        are alike if they fit the same rows on the table.
        """
        context = self._judge.context
        numbers = list(context.colours)
        for row in self._start.rows:
            numbers = split(numbers, context.takes(row))
        blockers = [context.deck & ~context.numbers]
        for rows in context.rows:
            for row in rows:
                blockers = split(blockers, context.blockers_for(row))
        return numbers + blockers


def with_fair_draws(judge: Lookahead, plan: Option) -> Option:
    """A plan, judged again with the fair value of the draws that follow it."""
    action = plan.actions[-1]
    if plan.cost == WON or isinstance(action, tx.GrowHand):
        return plan
    if isinstance(action, tx.Block):
        judge = judge.after_block(action)
    _, rows, hand, owed = plan.position
    # Put back the cards that the plan would take, so that all its draws are open.
    taken = hand & judge.context.display
    start = judged(judge, rows, hand ^ taken, owed + taken.bit_count())
    return plan._replace(cost=Draws(judge, start).cost())


def fair_chances(judge: Lookahead) -> tuple[float, ...]:
    """The chances by seat. A viewer who is drawing has the chance of their best draw."""
    view = judge.context.view
    if view.seat != view.current or not isinstance(view.phase, tx.Drawing):
        return judge.chances()
    best = Draws.of(judge).options()[0]
    own = chance_at(best.cost)
    estimates = judge.chances_with(best)
    if own < HOPELESS:  # such a cost ranks the choices by progress, and is no chance
        return estimates
    others = list(estimates)
    del others[view.current]
    total = math.fsum(others)
    chances = [(1 - own) * (other / total if total else 1 / len(others)) for other in others]
    chances.insert(view.current, own)
    return tuple(chances)
