"""Builds each service once, on first use, from the services that its signature names."""

import inspect
import threading
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, Generic, TypeVar, get_args, get_origin

from autoclawd.app.annotations import evaluated
from autoclawd.app.domain.errors import UserError

T = TypeVar("T")

Environment = Mapping[str, str]


@dataclass(frozen=True)
class Process:
    """What this process is: the app, or a command, which starts no microphone, schedule or earlier task."""

    is_app: bool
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

    A service is a class, and the type of each parameter of its constructor names another. One that takes anything else
    has a builder: a function that is annotated to return it. What cannot be built, such as the home, is given.
    So is the `threading.Event` that is set when the process is to stop.
    """

    def __init__(self, given: Mapping[Any, object], builders: Iterable[Callable[..., object]] = ()) -> None:
        self._built: dict[Any, Any] = {**given, Services: self}
        self._builders = {each.__annotations__["return"]: each for each in builders}
        self._locks: dict[Any, threading.RLock] = {}

    def get(self, kind: type[T]) -> T:
        if kind not in self._built:
            # A lock for each, so that a slow build holds up only those who need it.
            with self._locks.setdefault(kind, threading.RLock()):
                if kind not in self._built:
                    self._built[kind] = self.call(self._builders.get(kind.__name__, kind))
        built: T = self._built[kind]
        return built

    def call(self, function: Callable[..., T], /, **given: object) -> T:
        """Call it with what is given, and with a service for each other parameter that has no default."""
        wanted = {
            name: self.named(kind, function.__module__) for name, kind in _required(function) if name not in given
        }
        return function(**wanted, **given)

    def named(self, annotation: Any, module: str) -> object:
        """The service that an annotation in that module names."""
        if isinstance(annotation, str) and annotation.startswith("Lazy["):
            return Lazy(partial(self.named, annotation.removeprefix("Lazy[").removesuffix("]"), module))
        kind = evaluated(annotation, module)
        return Lazy(partial(self.get, *get_args(kind))) if get_origin(kind) is Lazy else self.get(kind)


@lru_cache(2048)
def _required(function: Callable[..., Any]) -> list[tuple[str, Any]]:
    parameters = inspect.signature(function).parameters.values()
    return [(each.name, each.annotation) for each in parameters if each.default is each.empty]
