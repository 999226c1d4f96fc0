"""The rules of 3x8. Start with ``legality`` (what may be done) and ``transitions`` (what follows).

Ids such as R2 or B4 name the rules as the manual lists them.
"""
