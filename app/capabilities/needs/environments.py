"""Each skill's own environment. It is built whole before it is used, and is in no backup."""

import json
import shutil
import threading
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from autoclawd.app.capabilities.needs.installers import PackageInstaller, python_in
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.skill_packages import Ecosystem, SkillEnvironment, SkillPackage
from autoclawd.app.domain.skills import Skill
from autoclawd.app.domain.stamps import new_id
from autoclawd.app.storage.home import remove, write_atomically

_RECORD = "installed.json"


@dataclass(frozen=True)
class InstalledRecord:
    """`build` names the folder that is in use. `requirements` were installed in it, and the names `left_out` not."""

    build: str
    requirements: Sequence[str]
    left_out: Sequence[str]
    failing_imports: Sequence[str]

    def has(self, package: SkillPackage) -> bool:
        return _key(package) in self.requirements


class SkillEnvironments:
    """Installs, finds and removes the environments, each in a folder named after its skill."""

    def __init__(self, root: Path, installer: PackageInstaller) -> None:
        self.root = root
        self._installer = installer
        self._installing = threading.Lock()

    def record(self, slug: str) -> InstalledRecord | None:
        """None too if the environment no longer works, as when its Python has been removed."""
        try:
            record = InstalledRecord(**json.loads((self.root / slug / _RECORD).read_bytes()))
            build = self.root / slug / record.build
        except (OSError, ValueError, TypeError):
            return None
        is_broken = not build.is_dir() or ((build / "python").exists() and not python_in(build / "python").exists())
        return None if is_broken else record

    def get(self, slug: str) -> SkillEnvironment | None:
        if not (record := self.record(slug)):
            return None
        build = self.root / slug / record.build
        python = python_in(build / "python")
        node_modules = build / "node/node_modules"
        return SkillEnvironment(
            python=python if python.exists() else None,
            node_modules=node_modules if node_modules.is_dir() else None,
            programs=tuple(each for each in (python.parent, node_modules / ".bin") if each.is_dir()),
        )

    def install(self, skill: Skill, packages: Sequence[SkillPackage], left_out: Collection[str]) -> None:
        """If it fails, the earlier environment stays."""
        if not self._installing.acquire(blocking=False):
            raise UserError("A skill's packages are being installed. Try again when that has ended.")
        folder = self.root / skill.slug
        # A virtual environment cannot be moved, so each is built where it will stay.
        build = folder / new_id()
        try:
            build.mkdir(parents=True)
            python = [each for each in packages if each.ecosystem is Ecosystem.PYTHON]
            failing = self._installer.python(python, skill.python_imports, build / "python") if python else []
            if node := [each for each in packages if each.ecosystem is Ecosystem.NODE]:
                self._installer.node(node, build / "node")
            record = InstalledRecord(build.name, list(map(_key, packages)), sorted(left_out), failing)
            write_atomically(folder / _RECORD, json.dumps(asdict(record)).encode())
        finally:
            in_use = self.record(skill.slug)
            for each in folder.glob("*/"):
                if not (in_use and each.name == in_use.build):
                    shutil.rmtree(each, ignore_errors=True)
            self._installing.release()

    def remove(self, slug: str) -> None:
        remove(self.root / slug)

    def readable(self) -> list[Path]:
        """What a sandbox has to show: the environments, and the Pythons under the user's folder that they use."""
        prefixes = {python.resolve().parents[1] for python in self.root.glob("*/*/python/bin/python3")}
        hidden = sorted(prefix for prefix in prefixes if prefix.is_relative_to(Path.home().resolve()))
        places = (self.root, *(prefix / part for prefix in hidden for part in ("bin", "lib")))
        return [place for place in places if place.is_dir()]


def _key(package: SkillPackage) -> str:
    return f"{package.ecosystem} {package.requirement}"
