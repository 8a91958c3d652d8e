"""What a skill lacks on this machine, each with its cure."""

import json
import os
import shutil
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import distributions

from packaging.requirements import Requirement

from autoclawd.app.capabilities.needs.environments import SkillEnvironments
from autoclawd.app.domain.skill_packages import Ecosystem, SkillPackage
from autoclawd.app.domain.skills import Skill
from autoclawd.app.system.keys import Keys
from autoclawd.app.system.package_managers import install_command, system_package_manager
from autoclawd.app.system.platform import SYSTEM

_SYSTEMS = {"darwin": "macOS", "linux": "Linux", "win32": "Windows"}
_BROWSER_DRIVERS = ("playwright", "playwright-core", "puppeteer", "puppeteer-core", "selenium")
_DOWNLOADERS = ("npm", "npx", "pnpm", "yarn", "uvx")
_NAMED = 4


@dataclass(frozen=True)
class SkillNeeds:
    """Compares what a skill needs with what this machine and the skill's own environment have."""

    environments: SkillEnvironments
    keys: Keys
    environment: Mapping[str, str]

    def wanted(self, skill: Skill) -> list[SkillPackage]:
        """What its environment should hold."""
        path = self.environment.get("PATH")
        return [
            each
            for each in skill.packages
            if not each.programs or not all(shutil.which(name, path=path) for name in each.programs)
        ]

    def uninstalled(self, skill: Skill) -> list[SkillPackage]:
        """Until it has a Python of its own, the user's will do if that has every package."""
        wanted = self.wanted(skill)
        record = self.environments.record(skill.slug) if wanted else None
        if record:
            return [each for each in wanted if not record.has(each) and each.name not in record.left_out]
        return [] if all(map(self._is_in_users_python, wanted)) else wanted

    def blocking(self, skill: Skill) -> list[str]:
        """Without these it is not run."""
        if skill.systems and SYSTEM not in skill.systems:
            systems = " or ".join(_SYSTEMS.get(each, each) for each in skill.systems)
            return [f"It works only on {systems}. Run it there."]
        coming = _programs_of(self.uninstalled(skill))
        choices = [*((name,) for name in skill.programs), skill.any_programs]
        absent = [each for each in choices if each and not any(n in coming or self._has(skill, n) for n in each)]
        return [f"The program {' or '.join(each)} is missing. {self._cure(each, skill)}" for each in absent]

    def lack_of_packages(self, skill: Skill) -> str | None:
        if not (names := [each.name for each in self.uninstalled(skill)]):
            return None
        listed = ", ".join(names[:_NAMED]) + (f" and {len(names) - _NAMED} more" if names[_NAMED:] else "")
        return f"It needs {listed}. Run: autoclawd skills install {skill.slug}"

    def partial(self, skill: Skill) -> Iterator[str]:
        """These were read from its scripts, and a run may never come to the script that has one."""
        coming = _programs_of(self.uninstalled(skill))
        for name in skill.called_programs:
            if name not in coming and not self._has(skill, name):
                yield f"Part of it uses the program {name}, which is missing. {self._cure([name], skill)}"
        for key in skill.read_keys:
            if not self.keys.secret(key):
                yield f"Part of it uses the key {key}, which is missing. Run: autoclawd secrets set {key}"
        if any(name in _DOWNLOADERS for name in skill.called_programs):
            yield "Part of it downloads packages as it runs. Allow their registry when the run asks."
        if any(each.name in _BROWSER_DRIVERS for each in skill.packages):
            yield "Part of it drives a browser, which a run does not have. Teach a routine in Web apps for that part."
        record = self.environments.record(skill.slug) if skill.packages else None
        if left_out := [each.name for each in skill.packages if record and each.name in record.left_out]:
            yield f"You left out {', '.join(left_out)}. To add that, run: autoclawd skills install {skill.slug}"
        elif failing := [name for name in skill.python_imports if record and name in record.failing_imports]:
            yield (
                f"Part of it imports {failing[0]}, which fails with its packages. Name the right package and version "
                "in a requirements.txt in its folder, and install again."
            )

    def _has(self, skill: Skill, program: str) -> bool:
        if shutil.which(program, path=self.environment.get("PATH")):
            return True
        own = self.environments.get(skill.slug)
        return bool(own and shutil.which(program, path=os.pathsep.join(map(str, own.programs))))

    def _cure(self, programs: Sequence[str], skill: Skill) -> str:
        """The skill's own advice comes last, and only if this system has the installer that it names."""
        path = self.environment.get("PATH")
        manager = system_package_manager(path)
        if manager and (known := next(filter(None, (install_command(each, manager) for each in programs)), None)):
            return f"Run: {known}"
        usable = []
        for command in skill.installs:
            installer, *_, package = command.split()
            if manager and installer == manager.name:
                usable.append(f"{manager.command} {package}")
            elif shutil.which(installer, path=path):
                usable.append(command)
        fitting = [each for each in usable if each.split()[-1] in programs] or usable
        return f"Run: {' or '.join(fitting)}" if fitting else "Install it, so that it is on the PATH."

    def _is_in_users_python(self, package: SkillPackage) -> bool:
        if package.ecosystem is not Ecosystem.PYTHON or package.programs:
            return False
        required = Requirement(package.requirement)
        found = next(iter(distributions(name=package.name, path=self._users_python_path)), None)
        return bool(found and not required.extras and required.specifier.contains(found.version, prereleases=True))

    @cached_property
    def _users_python_path(self) -> list[str]:
        if not (python := shutil.which("python3", path=self.environment.get("PATH"))):
            return []
        # A run has no PYTHONPATH, and the working folder may be anybody's project.
        command = [python, "-E", "-c", "import sys; del sys.path[0]; import json; print(json.dumps(sys.path))"]
        try:
            done = subprocess.run(
                command, cwd=os.sep, env=self.environment, capture_output=True, timeout=30, check=True
            )
            return list(json.loads(done.stdout))
        except (OSError, ValueError, subprocess.SubprocessError):
            return []


def _programs_of(packages: Sequence[SkillPackage]) -> set[str]:
    return {name for each in packages for name in (each.name, *each.programs)}
