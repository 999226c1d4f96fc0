"""Prepare the public classes for autodoc.

It looks for a class in the file of its `__module__` and lists the fields by itself, so this undoes
what `threex8._text.help.publish` does for `help()`.
"""

import importlib
import inspect
import pkgutil
import sys
from typing import Protocol

import threex8
from threex8._text.help import ClassDoc, own_fields, own_methods, with_errors


def public_classes():
    """Each by its public name."""
    found = (module.name for module in pkgutil.walk_packages(threex8.__path__, "threex8."))
    for module in [threex8, *(importlib.import_module(name) for name in found if "._" not in name)]:
        for name in module.__all__:
            if inspect.isclass(value := getattr(module, name)):
                yield f"{module.__name__}.{name}", value


def show_as_property(cls, field):
    """A cached property is a bare slot in an attrs class, and autodoc would leave it out."""
    slot = vars(cls)[field.name]

    def get(self):
        return slot.__get__(self)

    if inspect.ismemberdescriptor(slot):
        get.__annotations__["return"] = eval(field.annotation, vars(sys.modules[cls.__module__]))
        setattr(cls, field.name, property(get, slot.__set__, doc=field.docstring))
        cls.__slots__ = tuple(name for name in cls.__slots__ if name != field.name)


def hide_protocol_arguments(app, what, name, cls, *_):
    return ("", None) if what == "class" and Protocol in cls.__bases__ else None


def setup(app):
    for _, cls in list(public_classes()):
        if isinstance(doc := vars(cls).get("__doc__"), ClassDoc):
            cls.__module__, cls.__doc__ = doc.defined_in, with_errors(str(doc), cls)
            for method in own_methods(cls):
                method.__module__ = doc.defined_in
        for base in cls.__mro__:
            for field in own_fields(base):
                if field.is_cached:
                    show_as_property(base, field)
    app.connect("autodoc-process-signature", hide_protocol_arguments)
    return {"parallel_read_safe": True}
