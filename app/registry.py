"""Calls actions, with the rights of the caller. Windows, commands, REST and MCP are thin doors onto this."""

import re
from collections.abc import Mapping
from typing import Any, ParamSpec, TypeVar

from pydantic_core import to_jsonable_python

from autoclawd.app.declaring import Action
from autoclawd.app.domain.cards import AwaitsOwner
from autoclawd.app.domain.errors import Forbidden, NotFound
from autoclawd.app.domain.rights import Origin, Right
from autoclawd.app.events import Event
from autoclawd.app.feature import Features
from autoclawd.app.services import Services

P = ParamSpec("P")
R = TypeVar("R")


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

    def described(self, action: Action[..., Any], name: str, value: object) -> list[str]:
        """The thing that an argument names, for the owner to read."""
        return list(self._services.call(action.about[name], value=value))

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
