"""A symbolic evaluator for the part of Python that the core is written in.

It runs a function's source on values that stand for many at once, takes both sides of each branch
and merges the results, after Torlak and Bodik's symbolic virtual machine (PLDI 2014). It knows no
rule of the game. The proof of the engine trusts it, so whatever it cannot follow exactly becomes
an obstacle, which the proof must show to be out of reach.

Read ``values``, ``machine``, ``operations``, ``calls`` and ``evaluator``, in this order.
"""
