"""Formal validation of the standard rules, or of house rules. Needs the extra ``verify``.

:func:`prove` proves the invariants of a formal model, and :func:`prove_engine` that the library's
own source does what that model does. :func:`check_conformance` compares the two on samples, and
:func:`search` visits every state of tiny rules with the engine alone. Each returns a report that is
true only if all is well.
"""

from threex8._util.errors import needs_extra

with needs_extra("verify"):
    import z3  # noqa: F401

from threex8.verify._conformance import Conformance, check_conformance
from threex8.verify._deciding import Outcome, Proof, Result
from threex8.verify._proof import prove, prove_engine
from threex8.verify._search import Search, search

__all__ = [
    "Conformance",
    "Outcome",
    "Proof",
    "Result",
    "Search",
    "check_conformance",
    "prove",
    "prove_engine",
    "search",
]
