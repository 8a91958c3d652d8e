"""`@action`: all that is known of a verb, declared once, beside its function."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar, overload

from autoclawd.app.domain.action_hints import ChatOffer, CommandGroup, HelpSection
from autoclawd.app.domain.rights import Right
from autoclawd.app.signatures import Signature

P = ParamSpec("P")
R = TypeVar("R")


@dataclass(frozen=True)
class Follow:
    """How to follow work that outlasts the call which started it, for as long as its `status` is `running`.

    `show` and `stop` take its id. `failure` says, of its JSON, why it did not succeed. Work with a `stop` takes only
    seconds, so Dot waits for it.
    """

    show: Action[..., Any]
    failure: Callable[[dict[str, Any]], str | None]
    stop: Action[..., Any] | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class ActionOptions:
    """What is declared of an action besides its signature."""

    needs: Right
    # Plumbing of the windows. It can be called, but is in neither `--help` nor the reference.
    internal: bool = False
    # Whether the owner has opened one thing to all who may read: a function of services and `id`.
    granted: Callable[..., bool] | None = None

    # Its name over MCP, if it is offered there, and other names for its arguments.
    tool: str | None = None
    tool_names: Mapping[str, str] = field(default_factory=dict)
    # An agent's token may call it although it is no MCP tool. docs/reference/privacy.md lists these.
    for_agents: bool = False
    chat: ChatOffer | None = None
    # A card asks for this lasting consent instead, and the agent then calls again.
    consent: Action[..., Any] | None = None

    # Its result is a task, whose run a command waits for.
    starts_run: bool = False
    follow: Follow | None = None
    shows_progress: bool = False
    # Gives lines that a command prints on standard error afterwards.
    warnings: Action[..., list[str]] | None = None
    # A command first shows what this gives for the same arguments, and asks for `yes`.
    preview: Action[..., Any] | None = None
    # Clicks on it are carried out one at a time, in their order.
    in_order: bool = False


@dataclass(frozen=True, eq=False)
class Action(Signature[R], ActionOptions, Generic[P, R]):
    """A verb: a function of services and, after a `*`, arguments."""

    place: CommandGroup | HelpSection

    @property
    def is_open_to_agents(self) -> bool:
        return bool(self.tool) or self.for_agents

    @property
    def about(self) -> Mapping[str, Callable[..., Iterable[str]]]:
        return self.place.about if isinstance(self.place, CommandGroup) else {}

    @property
    def words(self) -> list[str]:
        """Its command. That of `tasks_dismiss_all` is `tasks dismiss-all`."""
        words = self.name.split("_", 1) if isinstance(self.place, CommandGroup) else [self.name]
        return [word.replace("_", "-") for word in words]


@dataclass(frozen=True, eq=False)
class action(ActionOptions):
    """Declares a verb, as a command of a group or as one by itself in a section of the help."""

    place: CommandGroup | HelpSection

    # These tell mypy that an action is called without its services, however many it has.
    @overload
    def __call__(
        self, function: Callable[Concatenate[Any, Any, Any, Any, Any, Any, Any, Any, P], R]
    ) -> Action[P, R]: ...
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
    def __call__(self, function: Callable[..., R]) -> Action[..., R]:
        return Action(function, **vars(self))
