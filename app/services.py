"""Builds each service once, on first use, from the services that its signature names."""

import inspect
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, Generic, TypeVar, get_args, get_origin

from autoclawd.app.domain.errors import UserError

T = TypeVar("T")

Environment = Mapping[str, str]


@dataclass(frozen=True)
class Process:
    """What this process is: the app, or a command, which starts no microphone, schedule or earlier task."""

    is_app: bool
    stop: threading.Event
    at_close: Callable[[Callable[[], None]], object]

    def require_app(self) -> None:
        if not self.is_app:
            raise UserError("AutoClawd is not running. Start it with: autoclawd")


@dataclass(frozen=True)
class Lazy(Generic[T]):
    """Asked for as `Lazy[Service]`, it puts off building that service until it is called."""

    build: Callable[[], T]

    def __call__(self) -> T:
        return self.build()


class Services:
    """The services of one open home.

    A service is a class. It is built by its class method `create` if it has one, and else by its constructor, and the
    type of each parameter names another service. What cannot be built, such as the home, is given at the start.
    """

    def __init__(self, given: Mapping[Any, object]) -> None:
        self._built: dict[Any, Any] = {**given, Services: self}
        self._locks: dict[Any, threading.RLock] = {}

    def get(self, kind: type[T]) -> T:
        if get_origin(kind) is Lazy:
            return Lazy(partial(self.get, *get_args(kind)))  # type: ignore[return-value]
        if kind not in self._built:
            # A lock for each, so that a slow build holds up only those who need it.
            with self._locks.setdefault(kind, threading.RLock()):
                if kind not in self._built:
                    self._built[kind] = self.call(getattr(kind, "create", kind))
        built: T = self._built[kind]
        return built

    def call(self, function: Callable[..., T]) -> T:
        """Call it with the services that it asks for."""
        return function(**{name: self.get(kind) for name, kind in wanted_by(function).items()})


@cache
def wanted_by(function: Callable[..., Any]) -> dict[str, Any]:
    """A parameter with a default is no service."""
    parameters = inspect.signature(function, eval_str=True).parameters.values()
    return {each.name: each.annotation for each in parameters if each.default is each.empty}
