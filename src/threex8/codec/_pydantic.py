"""The codec's values as pydantic fields. Only pydantic's calls of the hooks import this."""

import functools
from typing import Any

from pydantic import GetJsonSchemaHandler, TypeAdapter
from pydantic_core import (
    PydanticCustomError,
    PydanticSerializationUnexpectedValue,
    ValidationError,
    core_schema,
)

from threex8 import codec
from threex8._hooks import JsonValue
from threex8._util.errors import InvalidValueError
from threex8.codec import _documents

_DEFINITIONS = codec.schema()["$defs"]


def core_schema_of(cls: type) -> core_schema.CoreSchema:
    """Read and write a class with the codec. pydantic tries each class of a union in turn."""

    def read(data: object) -> object:
        if isinstance(data, cls):
            return data
        try:
            return _documents.read(data, {cls.__name__: cls}, needs_version=False)
        except InvalidValueError as error:
            fault = PydanticCustomError("threex8", "{message}", {"message": str(error)})
        # The input is left out: FastAPI would send it back, and fail if it holds a NaN.
        raise ValidationError.from_exception_data(cls.__name__, [{"type": fault, "input": None}])

    def write(value: object) -> dict[str, Any]:
        if type(value) is not cls:
            raise PydanticSerializationUnexpectedValue(f"expected {cls.__name__}")
        return _documents.write(value)

    read.__name__ = cls.__name__  # the place of an error in a union shows it
    return core_schema.no_info_plain_validator_function(
        read,
        ref=f"threex8.{cls.__name__}",
        serialization=core_schema.plain_serializer_function_ser_schema(write),
    )


def json_schema_of(name: str, handler: GetJsonSchemaHandler) -> Any:
    """A definition of the shipped schema, with references that pydantic manages."""

    def linked(part: Any) -> Any:
        match part:
            case {"$ref": "#/$defs/Integer", **rest}:
                return {"type": "integer", **rest}
            case {"$ref": target, **rest}:
                holder = _list_of(target.rpartition("/")[2])
                return handler(holder.core_schema)["items"] | rest
            case dict():
                return {key: linked(value) for key, value in part.items() if key != "$schema"}
            case list():
                return [linked(each) for each in part if each != "version"]  # it is not required
        return part

    return linked(_DEFINITIONS[name]) | {"title": name}


@functools.cache
def _list_of(name: str) -> TypeAdapter[Any]:
    """pydantic names a definition, and gives a reference to it, only inside another type."""
    cls = _documents.CLASSES.get(name) or type(name, (JsonValue,), {})
    return TypeAdapter(list[cls])  # type: ignore[valid-type]
