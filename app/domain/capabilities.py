"""A capability is skills with triggers and grants."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from autoclawd.app.domain.skills import Runnable

BACK_OFF = 4
LONGEST_QUIET = timedelta(days=7)


@dataclass(frozen=True, kw_only=True)
class Triggers:
    """What on the screen makes a capability worth offering."""

    apps: tuple[str, ...] = ()
    url_patterns: tuple[str, ...] = ()
    ocr_patterns: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class CapabilityStep:
    """One of a record's `subWorkflows`. It may name a `skill` by its slug, or a web app's `routine` by id or name."""

    id: str
    name: str
    description: str = ""
    invocation: str | None = None
    skill: str | None = None
    routine: str | None = None


@dataclass(frozen=True, kw_only=True)
class Capability(Runnable):
    """It needs all of its `skills`, and is given its `own_skill` too, if that is in the library."""

    id: str
    category: str = ""
    triggers: Triggers
    steps: tuple[CapabilityStep, ...] = ()
    skills: tuple[str, ...] = ()
    own_skill: str | None = None
    is_offered: bool = True

    @property
    def all_skills(self) -> list[str]:
        return list(dict.fromkeys(filter(None, (self.own_skill, *self.skills))))


@dataclass(frozen=True, kw_only=True)
class OfferHistory:
    """How a capability's offers have been taken. `ignored` counts those since the last that was accepted."""

    is_wanted: bool = True
    ignored: int = 0
    quiet_until: datetime | None = None

    def allows_offer(self, at: datetime) -> bool:
        return self.is_wanted and (self.quiet_until is None or at >= self.quiet_until)

    def offered(self, at: datetime, cool_down: timedelta) -> "OfferHistory":
        return replace(self, quiet_until=at + cool_down)

    def passed_over(self, at: datetime, cool_down: timedelta) -> "OfferHistory":
        quiet = min(cool_down * BACK_OFF ** min(self.ignored + 1, 10), LONGEST_QUIET)
        return replace(self, ignored=self.ignored + 1, quiet_until=at + quiet)
