"""The codec's values as pydantic fields. Only pydantic's calls of the hooks import this."""

import functools
from typing import Any

from pydantic import GetJsonSchemaHandler, TypeAdapter
from pydantic_core import (
    PydanticCustomError,
    PydanticSerializationUnexpectedValue,
    SchemaSerializer,
    ValidationError,
    core_schema,
)

from threex8 import codec
from threex8._hooks import JsonPart, JsonValue
from threex8._util.errors import InvalidValueError
from threex8.codec import _documents

_DEFINITIONS = codec.schema()["$defs"]


def core_schema_of(cls: type) -> core_schema.CoreSchema:
    """Read and write a class with the codec. pydantic tries each class of a union in turn."""

    def read(data: object, _: object) -> object:
        if isinstance(data, cls):
            return data
        try:
            return _documents.read_field(data, cls)
        except InvalidValueError as error:
            fault = PydanticCustomError("threex8", "{message}", {"message": str(error)})
        # The input is left out: FastAPI would send it back, and fail if it holds a NaN.
        raise ValidationError.from_exception_data(cls.__name__, [{"type": fault, "input": None}])

    def write(value: object, select: core_schema.SerializerFunctionWrapHandler) -> Any:
        if type(value) is not cls:
            raise PydanticSerializationUnexpectedValue(f"expected {cls.__name__}")
        return select(_documents.write_field(value))  # this applies `include` and `exclude`

    read.__name__ = cls.__name__  # the place of an error in a union shows it
    plain = core_schema.any_schema()
    return core_schema.no_info_wrap_validator_function(
        read,
        _tag_schema(cls) if issubclass(cls, JsonValue) else plain,
        ref=f"threex8.{cls.__name__}",
        serialization=core_schema.wrap_serializer_function_ser_schema(write, schema=plain),
    )


def _tag_schema(cls: type) -> core_schema.CoreSchema:
    """It validates nothing. `Field(discriminator="type")` looks here for the class's tag."""
    tag = core_schema.typed_dict_field(core_schema.literal_schema([cls.__name__]))
    return core_schema.typed_dict_schema({"type": tag})


@functools.cache
def serializer_of(cls: type) -> SchemaSerializer:
    """What writes a class where no annotation names it."""

    def write(
        value: object,
        select: core_schema.SerializerFunctionWrapHandler,
        call: core_schema.SerializationInfo,
    ) -> Any:
        # A plain `model_dump()` hands such a value back as it is, and it may be the key of a dict.
        needs_data = call.mode_is_json() or call.serialize_as_any or call.include or call.exclude
        return select(_documents.write_field(value)) if needs_data else value

    plain = core_schema.any_schema()
    writer = core_schema.wrap_serializer_function_ser_schema(write, schema=plain, info_arg=True)
    return SchemaSerializer(core_schema.any_schema(serialization=writer))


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
    cls = type(name, (JsonPart,), {})
    return TypeAdapter(list[cls])  # type: ignore[valid-type]
