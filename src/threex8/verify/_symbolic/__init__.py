"""A symbolic evaluator for the part of Python that the core is written in.

It runs a function's source on values that stand for many inputs at once. It takes both sides of
each branch and merges the results, after Torlak and Bodik's symbolic virtual machine (PLDI 2014).
It knows no rule of the game.

The proof of the engine trusts it to keep one promise. An evaluation gives a value, the condition
under which the call returns, and the condition for each obstacle. For every input, either

- the input meets a refusal, and nothing is claimed about it; or
- it meets one ``raise``, and Python raises that very error; or
- it meets no obstacle, and Python returns that very value.

The proof must then show that no valid input meets a refusal. So an operation either has exactly
Python's meaning or is refused. In a few places the result has a new unknown. Then some value of
that unknown gives Python's result, and a proof holds for all its values.

Read the modules in this order:

- ``values``, ``integers`` and ``sequences``: what it computes with;
- ``refusals``: all that it does not follow;
- ``merging`` and ``machine``: paths, the store and branches;
- ``elements``: what is in a collection;
- ``operations`` and ``library``: Python's operators and built-in functions;
- ``loaded`` and ``sources``: what it checks of real objects and of their source;
- ``loops``, ``calls`` and ``evaluator``: running code.
"""
