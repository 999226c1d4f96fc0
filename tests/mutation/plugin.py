"""A pytest plugin for mutmut, which finds a method's mutants by the method's `__module__`.

`publish` sets that to the public package, so this sets it back.
"""

import threex8 as tx
from threex8._text.help import own_methods


def pytest_configure():
    for value in [getattr(tx, name) for name in tx.__all__]:
        for method in own_methods(value) if isinstance(value, type) else ():
            if method.__name__.endswith("__mutmut_orig"):
                method.__module__ = method.__globals__["__name__"]
