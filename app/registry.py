"""Every verb is declared once, as an action. Windows, commands, REST and MCP are thin doors onto these."""

import inspect
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, Concatenate, Generic, ParamSpec, Protocol, TypeVar, overload

from pydantic import BaseModel, ConfigDict, ValidationError, create_model
from pydantic_core import to_jsonable_python

from autoclawd.app.annotations import evaluated
from autoclawd.app.domain.cards import AwaitsOwner
from autoclawd.app.domain.errors import Forbidden, NotFound, UserError
from autoclawd.app.domain.limits import YEARS
from autoclawd.app.domain.rights import AGENT_ACTIONS, Origin, Right
from autoclawd.app.domain.text import is_unicode
from autoclawd.app.events import Event
from autoclawd.app.feature import Features
from autoclawd.app.services import Services

P = ParamSpec("P")
R = TypeVar("R")


@dataclass(frozen=True)
class Action(Generic[P, R]):
    """A function of services and, after a `*`, arguments. Its signature is its schema and its docstring its help."""

    function: Callable[..., R]
    needs: Right
    tool: str | None
    tool_names: Mapping[str, str]
    granted: Callable[..., bool] | None

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def is_open_to_agents(self) -> bool:
        return bool(self.tool) or self.name in AGENT_ACTIONS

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


class Declares(Protocol):
    """Tells mypy that an action is called without its services, however many it has."""

    @overload
    def __call__(self, function: Callable[Concatenate[Any, Any, Any, Any, Any, Any, Any, P], R]) -> Action[P, R]: ...
    @overload
    def __call__(self, function: Callable[Concatenate[Any, Any, Any, Any, Any, Any, P], R]) -> Action[P, R]: ...
    @overload
    def __call__(self, function: Callable[Concatenate[Any, Any, Any, Any, Any, P], R]) -> Action[P, R]: ...
    @overload
    def __call__(self, function: Callable[Concatenate[Any, Any, Any, Any, P], R]) -> Action[P, R]: ...
    @overload
    def __call__(self, function: Callable[Concatenate[Any, Any, Any, P], R]) -> Action[P, R]: ...
    @overload
    def __call__(self, function: Callable[Concatenate[Any, Any, P], R]) -> Action[P, R]: ...
    @overload
    def __call__(self, function: Callable[Concatenate[Any, P], R]) -> Action[P, R]: ...
    @overload
    def __call__(self, function: Callable[P, R]) -> Action[P, R]: ...


def action(
    *,
    needs: Right,
    tool: str | None = None,
    tool_names: Mapping[str, str] | None = None,
    granted: Callable[..., bool] | None = None,
) -> Declares:
    """Declare a verb. `tool` is its name over MCP, if it is offered there, and `tool_names` renames its arguments.

    `granted` says, given its services and the argument `id`, whether the owner has opened that one thing to all who
    may read.
    """
    return lambda function: Action(function, needs, tool, tool_names or {}, granted)


class Registry:
    """The one place where rights are checked, and where a result is cut down to what an agent may see.

    An agent may call only a short list of actions. `is_offered` marks a call by one of our own models, Dot or a run,
    to a tool that our code chose for it. No door from outside sets it.
    """

    def __init__(self, actions: Mapping[str, Action[..., Any]], services: Services, features: Features) -> None:
        self.actions = actions
        self._services = services
        self._features = features

    def perform(self, origin: Origin, action: Action[P, R], /, *_: P.args, **arguments: P.kwargs) -> R:
        """`call`, for our own code, which holds the action itself."""
        result: R = self.call(origin, action.name, arguments)
        return result

    def call(self, origin: Origin, name: str, arguments: Mapping[str, Any], *, is_offered: bool = False) -> Any:
        """If an agent or a voice is forbidden an MCP tool, by its right or by the action, the owner gets a card."""
        try:
            return self.call_within_rights(origin, name, arguments, is_offered=is_offered)
        except Forbidden:
            if origin in (Origin.AGENT, Origin.ADDRESSED) and self.actions[name].tool:
                for feature in self._features:
                    if card := feature.ask_owner(self._services, origin, name, arguments):
                        raise AwaitsOwner(card) from None
            raise

    def call_within_rights(
        self, origin: Origin, name: str, arguments: Mapping[str, Any], *, is_offered: bool = False
    ) -> Any:
        found = self.actions.get(name)
        if found is None:
            raise NotFound(f"There is no action called {name!r}. GET /api/actions lists them.")
        if not origin.may(found.needs) and not self._is_granted(origin, found, arguments):
            self.require(origin, found.needs)
        if origin is Origin.AGENT and not (found.is_open_to_agents or is_offered):
            raise Forbidden(f"An agent may not call {name}. GET /api/actions lists what it may. The owner can do it.")
        caller = {"origin": origin} if "origin" in found.function.__annotations__ else {}
        result = self._services.call(found.function, **caller, **found.validated(arguments))
        return self._shown_to_agent(result) if origin is Origin.AGENT or is_offered else result

    def _shown_to_agent(self, result: Any) -> Any:
        if isinstance(result, list):
            return list(map(self._shown_to_agent, result))
        for feature in self._features:
            result = feature.shown_to_agent(self._services, result)
        return result

    def _is_granted(self, origin: Origin, found: Action[..., Any], arguments: Mapping[str, Any]) -> bool:
        if not (found.granted and origin.may(Right.READ) and isinstance(arguments, Mapping) and "id" in arguments):
            return False
        return self._services.call(found.granted, id=found.validated(arguments)["id"])

    @staticmethod
    def require(origin: Origin, right: Right) -> None:
        if not origin.may(right):
            raise Forbidden(f"That needs the right to {right}, which {origin} lacks. The owner can do it.")


def as_json(value: object) -> Any:
    """What every door prints or sends for an action's result."""
    return to_jsonable_python(value)


def event_type(kind: type[Event]) -> str:
    """`TaskChanged` has the type `task_changed`, and `WebAppChanged` `webapp_changed`."""
    return re.sub(r"\B(?!App)([A-Z])", r"_\1", kind.__name__).lower()


def event_as_json(event: Event) -> dict[str, Any]:
    return {"type": event_type(type(event)), **as_json(event)}
