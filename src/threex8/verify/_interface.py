"""The engine's functions and classes, as the proof and the comparison expect them.

They are written out here, and not read from the engine. An argument, a default, a field or a
class that the engine gains or loses would otherwise go untried.
"""

import inspect

import threex8 as tx

SIGNATURES = {
    "apply": inspect.signature(lambda state, action, *, seat=None: ...),
    "step": inspect.signature(lambda state, action, *, seat=None: ...),
    "why_illegal": inspect.signature(lambda state, action, *, seat=None: ...),
    "legal_actions": inspect.signature(lambda state: ...),
    "view": inspect.signature(lambda state, seat: ...),
    "redact": inspect.signature(lambda event, seat: ...),
    "validate": inspect.signature(lambda state: ...),
    "new_game": inspect.signature(
        lambda players=2, *, seed=None, rules=tx.STANDARD, deck=None, first=0: ...
    ),
}

ACTIONS = {
    "Play": ("cards", "row"),
    "Shift": ("count", "to"),
    "SkipShift": (),
    "GrowHand": (),
    "Block": ("card", "player", "row"),
    "Draw": (),
    "Take": ("card",),
    "DiscardRow": ("row",),
    "Pass": (),
}
EVENTS = {
    "CardsPlayed": ("player", "cards", "row"),
    "CardsShifted": ("player", "cards", "row", "to"),
    "BlockerPlaced": ("player", "card", "target", "row"),
    "BlockerLifted": ("player", "card", "row"),
    "RowCompleted": ("player", "cards", "row"),
    "RowDiscarded": ("player", "cards", "row", "blocker"),
    "DisplayDiscarded": ("player", "cards"),
    "DisplayRefilled": ("card",),
    "CardDrawn": ("player", "card"),
    "CardTaken": ("player", "card"),
    "Reshuffled": ("count",),
    "DrawsLapsed": ("player", "count"),
    "Passed": ("player",),
    "TurnEnded": ("player", "next_player"),
    "PhaseChanged": ("player", "phase"),
    "GameWon": ("player",),
}
PHASES = {"Choosing": (), "Shifting": ("row", "owed"), "Drawing": ("owed",), "Over": ("winner",)}
UNIONS = {"Action": ACTIONS, "Event": EVENTS, "Phase": PHASES}

_PILES = ("display", "discard", "removed")
_PROGRESS = ("current", "phase", "turn", "ply")

# The fields of every class that a function takes or gives.
FIELDS: dict[str, tuple[str, ...]] = {
    **ACTIONS,
    **EVENTS,
    **PHASES,
    "State": ("rules", "players", "draw_pile", *_PILES, *_PROGRESS, "seed", "shuffles"),
    "View": ("seat", "rules", "players", "draw_pile_size", *_PILES, *_PROGRESS, "shuffles"),
    "Player": ("hand", "rows", "known"),
    "PlayerView": ("hand", "hand_size", "rows", "known"),
    "Row": ("cards", "blocker", "completed"),
    "Violation": ("reason", "cards", "player", "row"),
}
