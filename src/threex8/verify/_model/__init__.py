"""A formal model of the rules, as Z3 formulas.

It is written from the rules and shares no logic with the engine, which it exists to check. All that
it takes from the engine is the data in ``Rules``.
"""
