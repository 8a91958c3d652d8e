"""Every verb is declared once, as an action. Windows, commands, REST and MCP are thin doors onto these."""

import inspect
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, create_model
from pydantic_core import to_jsonable_python

from autoclawd.app.domain.cards import AwaitsOwner, Card
from autoclawd.app.domain.errors import Forbidden, NotFound, UserError
from autoclawd.app.domain.limits import YEARS
from autoclawd.app.domain.rights import AGENT_ACTIONS, Origin, Right
from autoclawd.app.domain.text import is_unicode
from autoclawd.app.events import Event

P = ParamSpec("P")
R = TypeVar("R")


@dataclass(frozen=True)
class Action(Generic[P, R]):
    """A function of a context and arguments. Its signature is its schema and its docstring its help."""

    function: Callable[Concatenate[Any, P], R]
    needs: Right
    tool: str | None
    tool_names: Mapping[str, str]
    granted: Callable[[Any, str], bool] | None

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def is_open_to_agents(self) -> bool:
        return bool(self.tool) or self.name in AGENT_ACTIONS

    @property
    def description(self) -> str:
        return inspect.getdoc(self.function) or ""

    @property
    def parameters(self) -> list[inspect.Parameter]:
        return list(inspect.signature(self.function).parameters.values())[1:]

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


def action(
    *,
    needs: Right,
    tool: str | None = None,
    tool_names: Mapping[str, str] | None = None,
    granted: Callable[[Any, str], bool] | None = None,
) -> Callable[[Callable[Concatenate[Any, P], R]], Action[P, R]]:
    """Declare a verb. `tool` is its name over MCP, if it is offered there, and `tool_names` renames its arguments.

    `granted` says, given a context and the argument `id`, whether the owner has opened that one thing to all who
    may read.
    """
    return lambda function: Action(function, needs, tool, tool_names or {}, granted)


class Registry:
    """The one place where rights are checked, and where a result is cut down to what an agent may see.

    An agent may call only a short list of actions. `is_offered` marks a call by one of our own models, Dot or a run,
    to a tool that our code chose for it. No door from outside sets it.
    """

    def __init__(
        self,
        actions: Mapping[str, Action[..., Any]],
        context_for: Callable[[Origin], object],
        shown_to_agent: Callable[[Any, Any], Any],
    ) -> None:
        self.actions = actions
        self._context_for = context_for
        self._shown_to_agent = shown_to_agent
        self.ask_owner: Callable[[Origin, str, Mapping[str, Any]], Card] | None = None

    def call(self, origin: Origin, name: str, arguments: Mapping[str, Any], *, is_offered: bool = False) -> Any:
        """If an agent or a voice is forbidden an MCP tool, by its right or by the action, the owner gets a card."""
        try:
            return self.call_within_rights(origin, name, arguments, is_offered=is_offered)
        except Forbidden:
            if origin in (Origin.AGENT, Origin.ADDRESSED) and self.actions[name].tool and self.ask_owner:
                raise AwaitsOwner(self.ask_owner(origin, name, arguments)) from None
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
        context = self._context_for(origin)
        result = found.function(context, **found.validated(arguments))
        return self._shown_to_agent(context, result) if origin is Origin.AGENT or is_offered else result

    def _is_granted(self, origin: Origin, found: Action[..., Any], arguments: Mapping[str, Any]) -> bool:
        if not (found.granted and origin.may(Right.READ) and isinstance(arguments, Mapping) and "id" in arguments):
            return False
        return found.granted(self._context_for(origin), found.validated(arguments)["id"])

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
