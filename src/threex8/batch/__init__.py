"""Many games at once, in compiled code, for training agents. Needs the extra ``batch``."""

from threex8._util.errors import needs_extra

with needs_extra("batch"):
    import numba  # noqa: F401  (before the encoding would name another extra for NumPy)

from threex8.batch._batch import Batch

__all__ = ["Batch"]
