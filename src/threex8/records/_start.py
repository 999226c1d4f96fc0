"""The header lines that say how a game or a transcript starts, and how it ended."""

import contextlib

import threex8 as tx
from threex8._core.deal import MAX_SEED, SEED_BITS
from threex8._core.rules import seat_label
from threex8.notation import _spelling as spelling
from threex8.records import _position
from threex8.records._header import Header
from threex8.records._settings import one_number, read_rules, write_rules
from threex8.records._turns import History, position

_SPECTATOR = "spectator"


def write(start: tx.State | tx.View, *, may_name_first: bool) -> list[tuple[str, str]]:
    """The header lines for a start: a deal if one gives it, and otherwise a whole position.

    A deal in which another player than the first begins needs the line First, which version 1
    lacks. Unless ``may_name_first`` allows that line, such a start is written as a position too.
    """
    if isinstance(start, tx.State):
        lines = [("Seed", str(start.seed))]
        deal = _deal_of_state(start)
    else:
        seat = _SPECTATOR if start.seat is None else seat_label(start.seat)
        lines = [("Seat", seat)]
        deal = _deal_of_view(start)
    lines += [("Rules", value) for value in write_rules(start.rules)]
    needs_first = start.current != 0
    if deal is None or (needs_first and not may_name_first):
        return lines + [("Position", value) for value in _position.write(start)]
    if needs_first:
        lines.append(("First", seat_label(start.current)))
    return lines + deal


def _deal_of_state(start: tx.State) -> list[tuple[str, str]] | None:
    """The lines that a deal needs beside its seed. None if no deal gives this state."""
    players = len(start.players)
    rules = start.rules
    first = start.current
    hands = [card for player in start.players for card in player.hand]
    deck = [*start.display, *hands, *start.draw_pile]
    with contextlib.suppress(tx.InvalidValueError):  # there is no such deal
        if start == tx.new_game(players, seed=start.seed, rules=rules, first=first):
            return []
        if start == tx.new_game(players, seed=start.seed, rules=rules, first=first, deck=deck):
            return [("Deck", _position.write_cards(deck, rules))]
    return None


def _deal_of_view(start: tx.View) -> list[tuple[str, str]] | None:
    """The lines for the cards that the seat saw dealt. None if no deal gives this view."""
    with contextlib.suppress(tx.InvalidValueError):  # there is no such deal
        dealt = tx.new_view(
            len(start.players),
            seat=start.seat,
            hand=start.hand,
            display=start.display,
            first=start.current,
            rules=start.rules,
        )
        if start == dealt:
            seen = [("Hand", start.hand), ("Display", start.display)]
            return [
                (name, _position.write_cards(cards, start.rules)) for name, cards in seen if cards
            ]
    return None


def read(header: Header, players: int) -> tx.State | tx.View:
    """A view if the header names a seat, and otherwise a state."""
    if "Position" in header:
        for name in ("Deck", "First", "Hand", "Display"):
            header.reject([name], f"a game starts from a {name} line or a Position, not both")
    return _view(header, players) if "Seat" in header else _state(header, players)


def _state(header: Header, players: int) -> tx.State:
    if "Seed" not in header:
        raise header.missing(
            'the header has no seed, such as [Seed "7"]. A transcript has [Format "3x8 2"] and '
            'its seat instead, such as [Seat "1"]'
        )
    header.reject(["Hand", "Display"], "only a transcript has this line: here the seed deals")
    with header.words("Seed") as words:
        seed = one_number(words)
        if seed > MAX_SEED:
            raise tx.FormatError(f"it must be below 2**{SEED_BITS}")
    rules = read_rules(header.lines("Rules"))
    first = header.seat("First", players) or 0
    if "Position" in header:
        return _position.read_state(header.lines("Position"), players, seed, rules)
    line_to_blame = next(name for name in ("Deck", "Rules", "Seed") if name in header)
    with header.words(line_to_blame) as words:
        deck = _position.read_cards(rules, words) if "Deck" in header else None
        return tx.new_game(players, seed=seed, rules=rules, deck=deck, first=first)


def _view(header: Header, players: int) -> tx.View:
    header.reject(["Seed", "Deck"], "a record with a Seat is a transcript, which hides the deal")
    is_spectator = spelling.split(header.value("Seat").lower()) == [_SPECTATOR]
    seat = None if is_spectator else header.seat("Seat", players)
    rules = read_rules(header.lines("Rules"))
    first = header.seat("First", players) or 0
    if "Position" in header:
        return _position.read_view(header.lines("Position"), players, seat, rules)
    hand = _dealt(header, "Hand", 0 if is_spectator else rules.hand_size, rules)
    display = _dealt(header, "Display", rules.display_size, rules)
    line_to_blame = next(name for name in ("Hand", "Display", "Seat") if name in header)
    with header.words(line_to_blame):
        return tx.new_view(players, seat=seat, hand=hand, display=display, first=first, rules=rules)


def _dealt(header: Header, name: str, count: int, rules: tx.Rules) -> tuple[int, ...]:
    if name not in header:
        if count:
            raise header.missing(f'the header lacks [{name} "..."], with the {count} cards dealt')
        return ()
    with header.words(name) as words:
        if len(words) != count:
            raise tx.FormatError(f"expected {count} cards, found {len(words)}")
        return _position.read_cards(rules, words)


def was_ended(history: History) -> bool:
    """Whether the game ended outside the rules."""
    return history.outcome is not None and not position(history).is_over


def write_outcome(history: History) -> list[tuple[str, str]]:
    """The header lines for the outcome, if there is one. A win by the rules needs only Winner."""
    if (outcome := history.outcome) is None:
        return []
    lines = [] if outcome.winner is None else [("Winner", seat_label(outcome.winner))]
    if was_ended(history):
        lines.append(("Outcome", outcome.reason))
        if outcome.player is not None:
            lines.append(("OutcomePlayer", seat_label(outcome.player)))
        lines.append(("Actions", str(history.action_count)))
    return lines


def with_outcome(header: Header, history: History) -> History:
    """The history with the header's outcome, which must fit the actions."""
    end = position(history)
    players = len(history.start.players)
    if "Actions" in header:
        with header.words("Actions") as words:
            if one_number(words) != history.action_count:
                raise _cut_short(f"the record has {history.action_count}")
    if "Outcome" in header and not end.is_over:
        winner = header.seat("Winner", players)
        player = header.seat("OutcomePlayer", players)
        with header.words("Outcome"):
            return history.end(reason=header.value("Outcome"), winner=winner, player=player)
    header.reject(["OutcomePlayer"], 'it needs an ending outside the rules: [Outcome "resigned"]')
    true_winner = "nobody" if end.winner is None else f"player {seat_label(end.winner)}"
    if (
        "Outcome" in header
        and history.outcome
        and header.value("Outcome") != history.outcome.reason
    ):
        header.reject(["Outcome"], f"by the actions {true_winner} wins, so this line must go")
    if "Winner" in header:
        with header.words("Winner") as words:
            if spelling.seat(" ".join(words)) != end.winner:
                raise _cut_short(f"by the actions {true_winner} wins")
    return history


def _cut_short(truth: str) -> tx.FormatError:
    return tx.FormatError(f"{truth}. Either the record is cut short, or this line must go")
