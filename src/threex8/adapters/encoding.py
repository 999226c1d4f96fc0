"""Actions as numbers and views as arrays, the same in every adapter."""

from threex8._encoding.encoding import Encoding

__all__ = ["Encoding"]
