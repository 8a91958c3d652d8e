"""Installs packages into a folder. None of their code is run, since that may happen only in a run's sandbox."""

import json
import os
import re
import shutil
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from autoclawd.app.capabilities.needs.import_check import failing_imports
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.limits import INSTALL_SECONDS
from autoclawd.app.domain.skill_packages import SkillPackage
from autoclawd.app.domain.text import plain
from autoclawd.app.system.bounded import run_bounded
from autoclawd.app.system.bundle import IS_BUNDLED, find_uv
from autoclawd.app.system.platform import Platform

_LEAVE_OUT = "If the skill can do without a package, leave that one out."
_QUOTED_CHARACTERS = 400


def python_in(folder: Path) -> Path:
    return folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python3")


@dataclass(frozen=True)
class PackageInstaller:
    """Calls uv or pip, and npm, with the user's own settings for registries."""

    environment: Mapping[str, str]
    platform: Platform
    stop: threading.Event

    def python(self, packages: Sequence[SkillPackage], imports: Sequence[str], folder: Path) -> list[str]:
        """Returns those of the `imports` that still fail."""
        # Ours is new enough for most packages, which the one that comes with macOS is not.
        base = self._program("python3") if IS_BUNDLED else str(Path(sys.executable).resolve())
        python = python_in(folder)
        if uv := find_uv(self.environment.get("PATH")):
            self._run([uv, "venv", "--quiet", "--no-project", "--python", base, folder], folder.parent)
            install: list[str | Path] = [uv, "pip", "install", "--quiet", "--python", python]
        else:
            self._run([base, "-I", "-m", "venv", folder], folder.parent)
            install = [python, "-I", "-m", "pip", "install", "--quiet", "--no-input", "--no-compile"]
        install += ["--only-binary", ":all:", "--"]
        self._run([*install, *(each.requirement for each in packages)], folder)
        failing = failing_imports(imports, python, self.platform)
        if failing and (held := list(filter(None, map(_held_to_its_major, packages)))):
            # The skill may be older than a release that took away what it imports.
            with suppress(UserError):
                self._run([*install, *(each.requirement for each in packages), *held], folder)
                failing = failing_imports(imports, python, self.platform)
        return failing

    def node(self, packages: Sequence[SkillPackage], folder: Path) -> None:
        folder.mkdir()
        manifest = {"private": True, "dependencies": {each.name: each.version or "*" for each in packages}}
        (folder / "package.json").write_text(json.dumps(manifest))
        # npm would run the build scripts of a dependency that comes from git, in spite of --ignore-scripts.
        options = ("--ignore-scripts", f"--git={os.devnull}", "--no-audit", "--no-fund", "--loglevel=error")
        self._run([self._program("npm"), "install", "--prefix", folder, *options], folder)

    def _program(self, name: str) -> str:
        if not (found := shutil.which(name, path=self.environment.get("PATH"))):
            raise UserError(f"Installing these packages needs {name}. Install that first.")
        return found

    def _run(self, command: Sequence[str | Path], cwd: Path) -> None:
        output = run_bounded(command, cwd=cwd, environment=self.environment, seconds=INSTALL_SECONDS, stop=self.stop)
        if output is not None:
            cause = plain(output)[:_QUOTED_CHARACTERS]
            raise UserError(f"Nothing was installed. {Path(command[0]).stem} says: {cause} {_LEAVE_OUT}")


def _held_to_its_major(package: SkillPackage) -> str | None:
    lowest = re.search(r">=?(\d+)", package.version)
    return f"{package.name}<{int(lowest[1]) + 1}" if lowest else None
