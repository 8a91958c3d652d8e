"""A function as a caller from outside sees it: its signature is its schema, and its docstring its help."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, create_model

from autoclawd.app.annotations import evaluated
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.limits import YEARS
from autoclawd.app.domain.text import is_unicode

R = TypeVar("R")
T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Signature(Generic[R]):
    """Describes a function, and checks arguments against it. Its arguments are the parameters after a `*`."""

    function: Callable[..., R]

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def description(self) -> str:
        return inspect.getdoc(self.function) or ""

    @cached_property
    def parameters(self) -> list[inspect.Parameter]:
        """Its arguments, without its services."""
        return [
            each.replace(annotation=evaluated(each.annotation, self.function.__module__))
            for each in inspect.signature(self.function).parameters.values()
            if each.kind is each.KEYWORD_ONLY
        ]

    @property
    def returns(self) -> Any:
        return evaluated(self.function.__annotations__["return"], self.function.__module__)

    @cached_property
    def _model(self) -> type[BaseModel]:
        fields: dict[str, Any] = {
            each.name: (each.annotation, ... if each.default is each.empty else each.default)
            for each in self.parameters
        }
        return create_model(self.name, __config__=ConfigDict(extra="forbid"), **fields)

    @property
    def schema(self) -> dict[str, Any]:
        return self._model.model_json_schema()

    def validated(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        try:
            values = dict(self._model.model_validate(arguments))
        except ValidationError as error:
            fault = error.errors()[0]
            place = ".".join(map(str, fault["loc"])) or "the arguments"
            raise UserError(f"{self.name} cannot take {place}: {fault['msg']}.") from None
        for name, value in values.items():
            if isinstance(value, datetime) and value.year not in YEARS:
                raise UserError(f"{self.name} cannot take {name}: give a year from {YEARS[0]} to {YEARS[-1]}.")
            # An object of no declared shape has a parser of its own, which names the place of a fault.
            is_shapeless = self._model.model_fields[name].annotation in (Any, dict[str, Any])
            if not (is_shapeless and isinstance(value, dict)) and not is_unicode(value):
                raise UserError(f"{self.name} cannot take {name}: it is not valid Unicode. Send it as UTF-8.")
        return values


def as_tool(
    kind: Callable[[str, str, dict[str, Any], Callable[[Mapping[str, Any]], object]], T],
    function: Callable[..., object],
) -> T:
    """A function as a model's tool. Small models add arguments of their own, and those are dropped."""
    signature = Signature(function)
    names = {each.name for each in signature.parameters}

    def call(arguments: Mapping[str, Any]) -> object:
        given = {name: value for name, value in arguments.items() if name in names and value is not None}
        return function(**signature.validated(given))

    return kind(signature.name.lstrip("_"), " ".join(signature.description.split()), lean(signature.schema), call)


def lean(schema: dict[str, Any], definitions: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """With no references, titles or nulls. Ollama drops the first, and the others only cost tokens."""
    definitions = definitions or schema.get("$defs", {})
    rest = {key: value for key, value in schema.items() if key not in ("$defs", "$ref", "title") and value is not None}
    if reference := schema.get("$ref"):
        named = {key: value for key, value in definitions[reference.rpartition("/")[2]].items() if key != "description"}
        return lean(named | rest, definitions)
    if len(kinds := [each for each in rest.get("anyOf", ()) if each != {"type": "null"}]) == 1:
        del rest["anyOf"]
        return lean(kinds[0] | rest, definitions)
    if "properties" in rest:
        rest["properties"] = {name: lean(each, definitions) for name, each in rest["properties"].items()}
    if "items" in rest:
        rest["items"] = lean(rest["items"], definitions)
    return rest
