"""A formal model of the rules, as formulas.

It exists to check the engine, so it imports nothing of the engine and runs none of its code. An
import contract enforces that. The numbers of the game reach it as plain data, in its own `Rules`.
"""
