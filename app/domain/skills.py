"""A skill is a folder with a SKILL.md: instructions for Claude Code, and what they need."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from autoclawd.app.domain.grants import AccessRequest


@dataclass(frozen=True)
class SkillSlot:
    """A named input or output."""

    name: str
    description: str = ""
    is_required: bool = False
    default: str | None = None


@dataclass(frozen=True, kw_only=True)
class Runnable:
    """What a skill and a capability share: whether it can run here, and with what.

    `missing` gives each lack with its cure. `grants` are what its files ask for, and what the owner has allowed it
    always. They hold only while it `is_approved`, which ends when its `digest` changes.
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


@dataclass(frozen=True, kw_only=True)
class Skill(Runnable):
    """It needs all of `programs` and `keys`, one of `any_programs`, and one of `systems` if it names any."""

    invocation: str | None = None
    outputs: tuple[SkillSlot, ...] = ()
    tags: tuple[str, ...] = ()
    source: str = ""
    programs: tuple[str, ...] = ()
    any_programs: tuple[str, ...] = ()
    keys: tuple[str, ...] = ()
    systems: tuple[str, ...] = ()
    installs: tuple[str, ...] = ()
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


def as_slug(name: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", name).casefold()))[:64].strip("-")


def is_slug(text: str) -> bool:
    """Safe as one folder's name, and as a word on a command line."""
    return bool(re.fullmatch(r"\w([\w.-]{0,98}\w)?", text))
