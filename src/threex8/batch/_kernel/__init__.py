"""The rules once more, on NumPy records and for Numba. tests/batch holds them to the core.

Nothing here checks an argument or an index: `Batch` does that first.
"""
