"""The header lines that say how a game ended. They also show when a record has been cut short."""

import threex8 as tx
from threex8._core.rules import seat_label
from threex8.notation import _spelling as spelling
from threex8.records._header import Header
from threex8.records._settings import one_number
from threex8.records._turns import History, position


def was_ended(history: History) -> bool:
    """Whether the game ended outside the rules."""
    return history.outcome is not None and not position(history).is_over


def write(history: History) -> list[tuple[str, str]]:
    """None for a game that goes on, and only the winner for a win by the rules."""
    if (outcome := history.outcome) is None:
        return []
    lines = [] if outcome.winner is None else [("Winner", seat_label(outcome.winner))]
    if was_ended(history):
        lines.append(("Outcome", outcome.reason))
        if outcome.player is not None:
            lines.append(("OutcomePlayer", seat_label(outcome.player)))
        lines.append(("Actions", str(history.action_count)))
    return lines


def read(header: Header, history: History) -> History:
    """The history with the header's outcome, which must fit the actions."""
    end, players = position(history), len(history.start.players)
    if "Actions" in header:
        with header.words("Actions") as words:
            if one_number(words) != history.action_count:
                raise _cut_short(f"the record has {history.action_count}")
    if "Outcome" in header and not end.is_over:
        winner, player = header.seat("Winner", players), header.seat("OutcomePlayer", players)
        with header.words("Outcome"):
            return history.end(reason=header.value("Outcome"), winner=winner, player=player)
    header.reject(["OutcomePlayer"], 'it needs an ending outside the rules: [Outcome "resigned"]')
    truth = "nobody" if end.winner is None else f"player {seat_label(end.winner)}"
    if (
        "Outcome" in header
        and history.outcome
        and header.value("Outcome") != history.outcome.reason
    ):
        header.reject(["Outcome"], f"by the actions {truth} wins, so this line must go")
    if "Winner" in header:
        with header.words("Winner") as words:
            if spelling.seat(" ".join(words)) != end.winner:
                raise _cut_short(f"by the actions {truth} wins")
    return history


def _cut_short(truth: str) -> tx.FormatError:
    return tx.FormatError(f"{truth}. Either the record is cut short, or this line must go")
