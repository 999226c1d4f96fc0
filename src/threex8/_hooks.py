"""The hooks that IPython and pydantic call. Only they import upwards, and only when called."""

import sys
from typing import Any


def table_bundle(self: Any, /, include: object = None, exclude: object = None) -> dict[str, str]:
    """A ``_repr_mimebundle_`` method: the table as a picture and as text.

    The text takes the place of the ``repr``, which a notebook would otherwise store beside the
    picture, with all of a state's hidden cards.
    """
    from threex8 import State, render, view

    try:
        seen = view(self, None) if isinstance(self, State) else self
        return {"image/svg+xml": str(render.svg(seen)), "text/plain": str(render.text(seen))}
    except Exception:  # a state that was made by hand can be any nonsense
        return {"text/plain": f"<{type(self).__name__} that is not valid, and cannot be drawn>"}


class JsonPart:
    """The base of every class that occurs in JSON. It makes each a type for pydantic's fields."""

    __slots__ = ()

    @classmethod
    def __get_pydantic_core_schema__(cls, source: object, handler: object) -> Any:
        from threex8.codec._pydantic import core_schema_of

        return core_schema_of(cls)

    @classmethod
    def __get_pydantic_json_schema__(cls, schema: object, handler: Any) -> Any:
        from threex8.codec._pydantic import json_schema_of

        return json_schema_of(cls.__name__, handler)

    @property
    def __pydantic_serializer__(self) -> Any:
        """How pydantic writes a value whose class no annotation names, as in `dict[str, Any]`."""
        if "pydantic" not in sys.modules:  # a debugger reads every attribute, with or without it
            raise AttributeError("__pydantic_serializer__")
        from threex8.codec._pydantic import serializer_of

        cls: type = type(self)
        return serializer_of(cls)


class JsonValue(JsonPart):
    """The base of the classes whose JSON has a "type" field."""

    __slots__ = ()

    @property
    def type(self) -> str:
        """The class's name. pydantic's `Field(discriminator="type")` reads it from an instance."""
        return type(self).__name__
