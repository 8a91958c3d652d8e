"""The Python and Node packages that a skill needs, and the environment that they are installed in."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path


class Ecosystem(StrEnum):
    """Which registry a package comes from."""

    PYTHON = "python"
    NODE = "node"


@dataclass(frozen=True, kw_only=True)
class SkillPackage:
    """`version` follows the name in a requirement, as "[pptx]>=1" and "^2.1" do. `source` says where it was found.

    One that has `programs` is needed only while one of those is not on the PATH.
    """

    ecosystem: Ecosystem
    name: str
    version: str = ""
    source: str
    programs: tuple[str, ...] = ()

    @property
    def requirement(self) -> str:
        separator = "@" if self.ecosystem is Ecosystem.NODE and self.version else ""
        return f"{self.name}{separator}{self.version}"


@dataclass(frozen=True, kw_only=True)
class Installation:
    """What is or would be installed for one version of a skill, and the names that the owner has `left_out`."""

    slug: str
    digest: str
    packages: tuple[SkillPackage, ...]
    left_out: tuple[str, ...]
    folder: Path
    is_installed: bool


@dataclass(frozen=True, kw_only=True)
class SkillEnvironment:
    """A skill's installed packages. `programs` are the folders of their commands."""

    python: Path | None
    node_modules: Path | None
    programs: tuple[Path, ...]
