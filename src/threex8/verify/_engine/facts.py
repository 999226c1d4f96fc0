"""What the proof relies on that needs no solver: the loaded code's source, and its interface."""

import inspect
import sys
import types
from collections.abc import Iterator
from typing import get_args

import attrs

import threex8 as tx
from threex8.verify._deciding import Obligation, Outcome, Verdict
from threex8.verify._interface import FIELDS, SIGNATURES, UNIONS
from threex8.verify._symbolic import loaded, sources

_IF_MEANT = "If that is meant, teach it to the proof, starting with verify/_interface.py."


def faults() -> dict[str, str]:
    """The first fault that speaks against each of the two claims. It is empty if there is none."""
    return {
        "is_the_source": next(_stale_modules(), ""),
        "interface": next((f"{fault} {_IF_MEANT}" for fault in _differences()), ""),
    }


def obligation(claim: str, fault: str, players: int) -> Obligation:
    """An obligation whose goal is a plain ``bool``."""
    return Obligation(
        claim=claim,
        step=None,
        players=players,
        premises=True,
        needed=True,
        goal=not fault,
        judge=lambda _: Verdict(Outcome.FAILED, fault),
        wishes=lambda: [True],
    )


def _stale_modules() -> Iterator[str]:
    """The library's modules for which Python would run something else than their source."""
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] == "threex8" and (refusal := sources.staleness(module)):
            construct, advice = refusal.of(name)
            yield f"The proof cannot vouch for {construct}.\n{module.__file__}\n{advice}"


def _differences() -> Iterator[str]:
    """How the engine's functions, classes and unions differ from those that the proof tries."""
    for name, expected in SIGNATURES.items():
        found = _signature(getattr(tx, name))
        if found is None or _parameters(found) != _parameters(expected):
            actual = "a wrapper" if found is None else f"{name}{found}"
            yield f"The proof tries {name}{expected}, but the engine has {actual}."
    for name in "Rules", "Blocker", "Half", *FIELDS:
        kind = getattr(tx, name)
        if not (loaded.is_frozen(kind) and loaded.is_plain(kind) and loaded.compares_fields(kind)):
            yield f"{name} is no frozen attrs class that compares its fields and hides no code."
        elif name in FIELDS and (fields := tuple(attrs.fields_dict(kind))) != FIELDS[name]:
            yield f"{name} has the fields {fields}, but the proof tries {FIELDS[name]}."
    for name, members in UNIONS.items():
        odd = set(get_args(getattr(tx, name))) ^ {getattr(tx, member) for member in members}
        for kind in odd:
            verb = "lacks" if kind.__name__ in members else "also has"
            yield f"The union {name} {verb} {kind.__name__}."


def _signature(function: object) -> inspect.Signature | None:
    """The signature of a plain function, without its annotations. An attribute could falsify it."""
    if not isinstance(function, types.FunctionType) or vars(function):
        return None
    parameters = inspect.signature(function).parameters.values()
    return inspect.Signature([each.replace(annotation=each.empty) for each in parameters])


def _parameters(signature: inspect.Signature) -> list[tuple[inspect.Parameter, type]]:
    """Each parameter with the class of its default, so that `False` does not pass for 0."""
    return [(each, type(each.default)) for each in signature.parameters.values()]
