"""Many games at once, in compiled code, for training agents. Needs the extra ``batch``."""

from threex8._util.errors import needs_extra

with needs_extra("batch"):
    # This comes first, because the encoding would blame a missing NumPy on another extra.
    import numba  # noqa: F401

from threex8.batch._batch import Batch

__all__ = ["Batch"]
