"""A formal model of the rules, as formulas.

It shares no logic with the engine, which it exists to check. All that
it takes from the engine is the data in ``Rules``.
"""
