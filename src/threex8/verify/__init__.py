"""Formal validation of the standard rules, or of house rules. Needs the extra ``verify``.

:func:`prove` proves the invariants of a formal model, :func:`check_conformance` compares the engine
with that model, and :func:`search` visits every state of tiny rules with the engine alone. Each
returns a report that is true only if all is well. Use them from one thread at a time, as Z3 asks.
"""

from threex8._checks.extras import needs_extra

with needs_extra("verify"):
    import z3  # noqa: F401

from threex8.verify._conformance import Conformance, check_conformance
from threex8.verify._proof import Outcome, Proof, Result, prove
from threex8.verify._search import Search, search

__all__ = [
    "Conformance",
    "Outcome",
    "Proof",
    "Result",
    "Search",
    "check_conformance",
    "prove",
    "search",
]
