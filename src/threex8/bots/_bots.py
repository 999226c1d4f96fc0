"""What a bot is, and the three that are built in."""

import random
from typing import Protocol, SupportsIndex, final

import attrs

import threex8 as tx
from threex8._util.arguments import integer_in, require
from threex8.bots._evaluator import WON, SearchContext
from threex8.bots._formula import Formula
from threex8.bots._lookahead import Lookahead
from threex8.bots._network import best_evaluator
from threex8.bots._options import Option, options


class Bot(Protocol):
    """The type of a bot, for annotations. A plain function fits it."""

    def __call__(self, view: tx.View, rng: random.Random, /) -> tx.Action:
        """One decision for the view's seat.

        :param view: that of the seat to move.
        :param rng: the source of all the bot's chance.
        :returns: a legal action.
        :raises Threex8Error: in the library's own bots, if there is nothing to decide.
        """


def check_call(view: tx.View, rng: random.Random) -> None:
    """Refuse to decide where there is nothing to decide."""
    require(view, tx.View, "view")
    require(rng, random.Random, "rng")
    if view.is_over:
        raise tx.InvalidValueError("the game is over, so a bot has nothing to decide")
    if view.seat != view.current:
        raise tx.InvalidValueError("a bot needs the view of the seat to move")


_SELDOM = 0.002  # RandomBot's weight for a bad action. An ordinary one has 1.
_STIRRING = 0.25  # the share of a stalled game's decisions that are left to chance


@final
@attrs.frozen
class RandomBot:
    """The easy level: any legal action, by chance.

    With equal chances, rows would be discarded long before they are full. So it leans towards
    small gaps and long rows, and seldom discards a row that could still be completed.
    """

    def __call__(self, view: tx.View, rng: random.Random) -> tx.Action:
        """One decision.

        :param view: that of the seat to move.
        :param rng: the source of all the bot's chance.
        :returns: a legal action.
        :raises InvalidValueError: if the view's seat is not to move.
        """
        check_call(view, rng)
        actions = tx.legal_actions(view)
        return rng.choices(actions, [_weight(view, action) for action in actions])[0]


def breaks_stall(view: tx.View, rng: random.Random) -> bool:
    """Whether a better bot should leave this decision to chance.

    With few cards in the game, each player may wait for ever for one that another holds. So once a
    game is several times as long as it should be, the bots stir it up.
    """
    rules = view.rules
    patience = len(view.players) * (3 * rules.rows_to_win * rules.row_length + 10)
    return view.turn > patience and rng.random() < _STIRRING


def _weight(view: tx.View, action: tx.Action) -> float:
    """How much RandomBot leans towards an action."""
    rules = view.rules
    rows = view.players[view.current].rows
    match action, view.phase:
        case tx.Play(cards, slot), _:
            return _weight_of_joining(rules, rows[slot].cards, cards)
        case tx.Shift(count, to), tx.Shifting(slot):
            return _weight_of_shifting(rules, rows[slot].cards, rows[to].cards, count)
        case tx.DiscardRow(slot), tx.Choosing():
            if not view.draw_pile_size and not view.discard:
                return 0.05  # or else nobody might ever draw again
            is_dead = _room(rules, rows[slot].cards) < 1
            return 1.0 if is_dead else _SELDOM / len(rows[slot].cards)
        case tx.DiscardRow(), _:
            return _SELDOM * _SELDOM
        case tx.GrowHand(), _:
            return 3.0 if len(view.hand) < rules.hand_size + 2 else 0.1
        case _:
            return 1.0


def _weight_of_shifting(
    rules: tx.Rules, source: tuple[int, ...], target: tuple[int, ...], count: int
) -> float:
    """Low, unless the shift makes a longer row or takes only what a full row can spare."""
    makes_a_longer_row = len(target) + count > len(source)
    leaves_a_full_row = len(source) - count >= rules.row_length
    if makes_a_longer_row or leaves_a_full_row:
        return _weight_of_joining(rules, target, source[-count:])
    return _SELDOM


def _weight_of_joining(rules: tx.Rules, row: tuple[int, ...], cards: tuple[int, ...]) -> float:
    """High if a row keeps as much room for each missing card as it had, and is long."""
    joined = row + cards
    if len(joined) >= rules.row_length:
        return 100.0
    kept = min(_room(rules, joined) / max(_room(rules, row), 1), 1.0)
    return _SELDOM + kept * kept * kept * len(joined) * len(cards)


def _room(rules: tx.Rules, row: tuple[int, ...]) -> float:
    """The cards above an unfinished row, for each that it lacks."""
    above = rules.number_cards - (row[-1] + 1 if row else 0)
    return above / (rules.row_length - len(row))


@final
@attrs.frozen
class HeuristicBot:
    """The middle level: a good and quick player, who judges each turn by rules of thumb.

    It grows its hand early, collects colours, keeps gaps small, plans a play together with its
    shift, blocks the row that this sets back most, and gives up a row when its slot is worth more.

    >>> import random
    >>> import threex8 as tx
    >>> from threex8.bots import HeuristicBot
    >>> state = tx.new_game(2, seed=7)
    >>> HeuristicBot()(tx.view(state, 0), random.Random(0))
    GrowHand()
    """

    def __call__(self, view: tx.View, rng: random.Random) -> tx.Action:
        """One decision.

        :param view: that of the seat to move.
        :param rng: the source of all the bot's chance.
        :returns: a legal action.
        :raises InvalidValueError: if the view's seat is not to move.
        """
        check_call(view, rng)
        ranked = options(Formula(SearchContext(view)))
        return _first_step(ranked[0], view, rng)


_MOST_SAMPLES = 100_000


def _samples(samples: SupportsIndex) -> int:
    return integer_in(samples, 0, _MOST_SAMPLES, "samples")


@final
@attrs.frozen(kw_only=True)
class SearchBot:
    """The strong level: it judges positions as :mod:`threex8.analysis` does.

    A small network, fitted by self-play, ranks the promising turns. Near a win, the bot also works
    out the race over the others' replies: it blocks a win, and takes a card that a rival needs.

    The network knows the standard cards, rows of 8, and up to 4 slots of which at least one is
    spare. Under other rules, and with more than 20 cards in the hand, the rules of thumb of
    :class:`HeuristicBot` take its place.

    >>> from threex8.bots import SearchBot
    >>> SearchBot(samples=4)
    SearchBot(samples=4)

    :raises InvalidValueError: if ``samples`` is out of range.

    Attributes:
        samples: 0 to 100,000. With 0, the bot trusts the network alone and does not look ahead.
            All other values play alike, since the look-ahead counts odds and draws no samples.
    """

    samples: int = attrs.field(default=16, converter=_samples)

    def __call__(self, view: tx.View, rng: random.Random) -> tx.Action:
        """One decision.

        :param view: that of the seat to move.
        :param rng: the source of all the bot's chance.
        :returns: a legal action.
        :raises InvalidValueError: if the view's seat is not to move.
        """
        check_call(view, rng)
        ranked = Lookahead.of(view).options() if self.samples else options(best_evaluator(view))
        return _first_step(ranked[0], view, rng)


def _first_step(best: Option, view: tx.View, rng: random.Random) -> tx.Action:
    """The first action of the best option, unless the game has stalled."""
    if best.cost != WON and breaks_stall(view, rng):
        return RandomBot()(view, rng)
    return best.actions[0]
