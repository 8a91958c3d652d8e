"""Installs packages into a folder. None of their code is run, since that may happen only in a run's sandbox."""

import json
import os
import shutil
import sys
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.machinery import PathFinder
from pathlib import Path

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.limits import INSTALL_SECONDS
from autoclawd.app.domain.skill_packages import SkillPackage
from autoclawd.app.domain.text import plain
from autoclawd.app.system.bounded import run_bounded
from autoclawd.app.system.bundle import IS_BUNDLED, find_uv

_LEAVE_OUT = "If the skill can do without a package, leave that one out."
_QUOTED_CHARACTERS = 400


def python_in(folder: Path) -> Path:
    return folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python3")


@dataclass(frozen=True)
class PackageInstaller:
    """Calls uv or pip, and npm, with the user's own settings for registries."""

    environment: Mapping[str, str]
    stop: threading.Event

    def python(self, packages: Sequence[SkillPackage], folder: Path) -> None:
        # Ours is new enough for most packages, which the one that comes with macOS is not.
        base = self._program("python3") if IS_BUNDLED else str(Path(sys.executable).resolve())
        python = python_in(folder)
        if uv := find_uv(self.environment.get("PATH")):
            self._run([uv, "venv", "--quiet", "--no-project", "--python", base, folder], folder.parent)
            install: list[str | Path] = [uv, "pip", "install", "--quiet", "--python", python]
        else:
            self._run([base, "-I", "-m", "venv", folder], folder.parent)
            install = [python, "-I", "-m", "pip", "install", "--quiet", "--no-input", "--no-compile"]
        self._run([*install, "--only-binary", ":all:", "--", *(each.requirement for each in packages)], folder)
        places = [
            str(each) for pattern in ("lib/*/site-packages", "Lib/site-packages") for each in folder.glob(pattern)
        ]
        for each in packages:
            if each.module and not PathFinder.find_spec(each.module, places):
                raise UserError(
                    f"The package {each.name} does not have the module {each.module}, so nothing was installed. "
                    "Name the right package in a requirements.txt in the skill's folder."
                )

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
