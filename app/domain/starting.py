"""What skills, capabilities, workflows and routines have in common, for whatever starts one of any kind."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from autoclawd.app.domain.forgetting import letters
from autoclawd.app.domain.schedules import Schedulable

_FILLERS = re.compile(r"(?i)\b(?:the|my|an?|please|again|now)\b")


@dataclass(frozen=True, kw_only=True)
class Automation:
    """Something that can be started. `id` is its slug, or a routine's id, and `inputs` are names."""

    kind: Schedulable
    id: str
    name: str
    description: str = ""
    inputs: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Arrival:
    """What set a trigger off: a `file`, or a webhook's `body` with its `fields`. All of it is data."""

    file: Path | None = None
    body: bytes = b""
    fields: Mapping[str, str] = field(default_factory=dict)

    def inputs(self, names: Iterable[str], fixed: Mapping[str, str] | None) -> dict[str, str]:
        """A field can fill one of these inputs, but never one that the owner has `fixed`."""
        return {name: self.fields[name] for name in names if name in self.fields} | dict(fixed or {})


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """How a started thing stands, in its own word for that. `result` is what it gave, and `reason` why it did not."""

    status: str
    reason: str = ""
    result: str = ""

    @property
    def is_working(self) -> bool:
        return self.status in ("queued", "running")

    @property
    def has_failed(self) -> bool:
        return self.status in ("failed", "unconfirmed", "interrupted")


def called(words: str, automations: Iterable[Automation]) -> list[Automation]:
    """Those whose whole name or id these words are, with or without their kind. A near name will not do."""
    said = _gist(words)

    def is_called(one: Automation) -> bool:
        names = filter(None, (_gist(one.name), _gist(one.id)))
        return any(said in (name, f"{one.kind}{name}", f"{name}{one.kind}") for name in names)

    return list(filter(is_called, automations))


def _gist(words: str) -> str:
    return letters(_FILLERS.sub(" ", words.replace("&", " and ")))
