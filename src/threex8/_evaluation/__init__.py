"""Planning turns and judging positions, for the bots and the analysis.

``moves`` generates promising turns on ``bitboards``, ``planning`` and ``options`` rank them, and an
``evaluator`` judges their results: either the ``formula`` or the ``network``.
"""
