"""A command or a job is a function. Its name is its name, and its docstring its description."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Concatenate

from autoclawd.app.features.whatsapp.bot.calls import Call, Tick
from autoclawd.app.features.whatsapp.values import Role
from autoclawd.app.scheduler.times import parse


@dataclass(frozen=True, kw_only=True)
class DeclaredFunction:
    """What a chat command and a job have in common."""

    name: str
    description: str
    packages: tuple[str, ...]
    run: Callable[..., object]

    @property
    def file(self) -> Path:
        return Path(inspect.getfile(inspect.unwrap(self.run)))


@dataclass(frozen=True, kw_only=True)
class BotCommand(DeclaredFunction):
    """A function that answers a chat command, with who may use it and how often."""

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
    """A function that runs at set times."""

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
) -> Callable[[Callable[Concatenate[Call, ...], object]], BotCommand]:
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


def job(*, when: str, packages: Sequence[str] = ()) -> Callable[[Callable[Concatenate[Tick, ...], object]], BotJob]:
    """`when` is written as for a schedule, as in "weekdays at 9:00"."""
    parse(when)
    return lambda run: BotJob(
        name=run.__name__, description=inspect.getdoc(run) or "", packages=_names(packages), run=run, when=when
    )


def _names(packages: Sequence[str]) -> tuple[str, ...]:
    return (packages,) if isinstance(packages, str) else tuple(packages)
