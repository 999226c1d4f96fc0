"""Undo what `threex8._text.help.publish` does for `help()`, before autodoc reads a class.

Autodoc and the source links look for a class in the file of its `__module__`, and autodoc lists
the fields by itself.
"""

import importlib
import inspect
import pkgutil

import threex8
from threex8._text.help import ClassDoc, with_errors


def public_modules():
    found = (module.name for module in pkgutil.walk_packages(threex8.__path__, "threex8."))
    return [threex8, *(importlib.import_module(name) for name in found if "._" not in name)]


def setup(app):
    values = [getattr(module, name) for module in public_modules() for name in module.__all__]
    for cls in filter(inspect.isclass, values):
        if isinstance(doc := vars(cls).get("__doc__"), ClassDoc):
            cls.__module__ = doc.defined_in
            cls.__doc__ = with_errors(inspect.cleandoc(doc.docstring or ""), cls)
    return {"parallel_read_safe": True}
