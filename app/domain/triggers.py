"""A trigger starts something when a file arrives in a folder, or when its webhook is called."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from autoclawd.app.domain.schedules import Firing, Schedulable, StartArguments


class StandingGrant(StrEnum):
    """The owner's leave for a trigger to start one version of its target unasked. An edit to that outdates it."""

    NONE = "none"
    GRANTED = "granted"
    OUTDATED = "outdated"


@dataclass(frozen=True, kw_only=True)
class Trigger:
    """With no `folder` it is a webhook, whose `url` is only a path until the app runs. A `token` is given once."""

    id: str
    kind: Schedulable
    target: str
    name: str
    given: StartArguments
    folder: Path | None
    pattern: str
    grant: StandingGrant
    last: Firing | None
    problem: str | None
    url: str | None = None
    token: str | None = None
