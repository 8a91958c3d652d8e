"""A skill is a folder with a SKILL.md: instructions for Claude Code, and what they need."""

import re
import unicodedata
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from autoclawd.app.domain.grants import AccessRequest
from autoclawd.app.domain.skill_packages import SkillPackage


@dataclass(frozen=True)
class SkillSlot:
    """A named input or output."""

    name: str
    description: str = ""
    is_required: bool = False
    default: str | None = None


class Readiness(StrEnum):
    """Whether a skill or a capability runs here. One that is partly ready lacks only what some of its scripts use."""

    READY = "ready"
    PARTLY_READY = "partly-ready"
    NEEDS_APPROVAL = "needs-approval"
    NEEDS_PACKAGES = "needs-packages"
    UNAVAILABLE = "unavailable"

    @property
    def label(self) -> str:
        return self.replace("-", " ").capitalize()


@dataclass(frozen=True, kw_only=True)
class Runnable:
    """What a skill and a capability share: whether it can run here, and with what.

    `missing` gives each lack with its cure, and it `is_available` if it has none. `grants` are what its files ask for,
    and what the owner has allowed it always. They hold only while it `is_approved`, which ends when its `digest`
    changes.
    """

    slug: str
    name: str
    description: str = ""
    emoji: str = ""
    inputs: tuple[SkillSlot, ...] = ()
    is_available: bool = True
    missing: tuple[str, ...] = ()
    grants: tuple[AccessRequest, ...] = ()
    is_approved: bool = False
    digest: str = ""
    readiness: Readiness = Readiness.READY

    @property
    def may_run(self) -> bool:
        """Once it is approved."""
        return self.readiness not in (Readiness.NEEDS_PACKAGES, Readiness.UNAVAILABLE)


@dataclass(frozen=True, kw_only=True)
class Skill(Runnable):
    """It needs all of `programs` and `keys`, one of `any_programs`, and one of `systems` if it names any.

    Its `packages`, `python_imports`, `called_programs` and `read_keys` are gathered from its files. One that
    `is_manual` is given to a run only by name.
    """

    invocation: str | None = None
    outputs: tuple[SkillSlot, ...] = ()
    tags: tuple[str, ...] = ()
    source: str = ""
    programs: tuple[str, ...] = ()
    any_programs: tuple[str, ...] = ()
    keys: tuple[str, ...] = ()
    systems: tuple[str, ...] = ()
    installs: tuple[str, ...] = ()
    packages: tuple[SkillPackage, ...] = ()
    python_imports: tuple[str, ...] = ()
    called_programs: tuple[str, ...] = ()
    read_keys: tuple[str, ...] = ()
    is_manual: bool = False
    folder: Path | None = None
    is_built_in: bool = False


@dataclass(frozen=True, kw_only=True)
class FoundSkill:
    """A skill in a folder that may be imported. With a `problem` it is passed over. `scripts` are among its `files`."""

    slug: str
    skill: Skill | None
    files: tuple[str, ...]
    scripts: tuple[str, ...]
    problem: str | None
    is_imported: bool = False
    note: str = ""


def is_git_address(text: str) -> bool:
    """As in https://host/path and git@host:path."""
    return bool(re.match(r"[a-z][a-z+]+://|\w[\w.-]*@\w[\w.-]*:", text.strip()))


def as_slug(name: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", name).casefold()))[:64].strip("-")


def is_slug(text: str) -> bool:
    """Safe as one folder's name, and as a word on a command line."""
    return bool(re.fullmatch(r"\w([\w.-]{0,98}\w)?", text))
