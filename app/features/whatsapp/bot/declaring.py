"""A command or a job is a function. Its name is its name, and its docstring its description."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from autoclawd.app.features.whatsapp.bot.calls import Call, Tick
from autoclawd.app.features.whatsapp.values import Role
from autoclawd.app.scheduler.times import parse


@dataclass(frozen=True, kw_only=True)
class DeclaredFunction:
    name: str
    description: str
    packages: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class BotCommand(DeclaredFunction):
    run: Callable[[Call], object]
    usage: str
    example: str
    role: Role
    cooldown_seconds: float
    for_assistant: bool
    is_private: bool

    def is_open_to(self, role: Role, *, is_owner: bool) -> bool:
        return is_owner or (role.reaches(self.role) and not self.is_private)


@dataclass(frozen=True, kw_only=True)
class BotJob(DeclaredFunction):
    run: Callable[[Tick], object]
    when: str


def command(
    *,
    name: str | None = None,
    usage: str = "",
    example: str = "",
    role: Role | str = Role.USER,
    cooldown_seconds: float = 0,
    for_assistant: bool = False,
    is_private: bool = False,
    packages: Sequence[str] = (),
) -> Callable[[Callable[[Call], object]], BotCommand]:
    """What the function returns is the reply. One that `is_private` works only in the owner's self-chat."""
    return lambda run: BotCommand(
        name=name or run.__name__,
        description=inspect.getdoc(run) or "",
        packages=_names(packages),
        run=run,
        usage=usage,
        example=example,
        role=Role(role),
        cooldown_seconds=float(cooldown_seconds),
        for_assistant=for_assistant,
        is_private=is_private,
    )


def job(*, when: str, packages: Sequence[str] = ()) -> Callable[[Callable[[Tick], object]], BotJob]:
    """`when` is written as for a schedule, as in "weekdays at 9:00"."""
    parse(when)
    return lambda run: BotJob(
        name=run.__name__, description=inspect.getdoc(run) or "", packages=_names(packages), run=run, when=when
    )


def _names(packages: Sequence[str]) -> tuple[str, ...]:
    return (packages,) if isinstance(packages, str) else tuple(packages)
