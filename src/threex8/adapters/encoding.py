"""Actions as numbers and views as arrays, the same in every adapter."""

from threex8._encoding.encoding import Encoding
from threex8._text.help import publish

__all__ = ["Encoding"]

publish(globals())
