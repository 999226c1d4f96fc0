"""What the codec needs of `threex8.analysis`. That is imported when one of these is first used.

It loads the bots and the pictures, which a server that only sends views does not need.
"""

from typing import TYPE_CHECKING

__all__ = ["Advice", "Review", "validate_review"]

if TYPE_CHECKING:
    from threex8.analysis import Advice, Review
    from threex8.analysis._review import validate_review


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(name)
    from threex8.analysis import Advice, Review
    from threex8.analysis._review import validate_review

    return {"Advice": Advice, "Review": Review, "validate_review": validate_review}[name]
