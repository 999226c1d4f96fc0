"""The rules of 3x8. Start with ``legality`` (what may be done) and ``transitions`` (what follows).

Ids such as R2 or B4 name the rules as the manual lists them. ``threex8 verify`` evaluates this
source symbolically, so it keeps to the part of Python that the manual's page on verification lists.
"""
