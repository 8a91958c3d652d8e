"""Finds the command that tests a project, from the project's own files. It runs nothing."""

import json
import os
import re
import shutil
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from autoclawd.app.domain.projects import Project

_READ_CHARACTERS = 200_000
_TEST_FILES_READ = 20
_LOCK_FILES = {"pnpm-lock.yaml": "pnpm", "pnpm-workspace.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun"}
_LOCK_FILES |= {"bun.lockb": "bun", "package-lock.json": "npm"}
_EVERY_PACKAGE = {"pnpm": "pnpm -r test", "npm": "npm test --workspaces --if-present"}
_PYTHON_MANIFESTS = ("pyproject.toml", "setup.cfg", "setup.py", "tox.ini", "Pipfile", "requirements*.txt")
_PYTHON_TESTS = ("test_*.py", "*_test.py", "tests.py")
_PYTHON_TEST_FOLDERS = ("", "tests/", "test/", "testing/", "tests/*/", "test/*/", "*/tests/", "*/", "*/*/tests/")


def with_check(project: Project) -> Project:
    """With the command that the owner chose, or else the one that its files call for now."""
    command = find_check(project.path) if project.chosen_check is None else project.chosen_check
    return replace(project, check=command or None)


def find_check(folder: Path) -> str | None:
    """A project in several languages gets all their commands, since one's tests say nothing of another's files.

    A Makefile comes last: its `test` often installs something first, which needs the network.
    """
    try:
        found = [_python(folder), _javascript(folder), *_others(folder)]
        return " && ".join(filter(None, found)) or _recipe(folder)
    except OSError:
        return None


def _python(folder: Path) -> str | None:
    places = (place + name for place in _PYTHON_TEST_FOLDERS for name in _PYTHON_TESTS)
    found = (file for place in places for file in folder.glob(place) if _is_own(file.relative_to(folder)))
    tests = list(islice(found, _TEST_FILES_READ))
    manifests = [file for name in (*_PYTHON_MANIFESTS, "requirements/*.txt") for file in folder.glob(name)]
    is_configured = _has(folder, "pytest.ini", ".pytest.ini", "pytest.toml", "conftest.py")
    if is_configured or any(re.search(r"\[(tool[.:])?pytest", _text(file)) for file in manifests):
        return "python3 -m pytest"
    if _has(folder, "runtests.py"):
        return "python3 runtests.py"
    if not tests:
        return None
    if any(re.search(r"\bpytest\b", _text(file)) for file in (*manifests, *tests)):
        return "python3 -m pytest"
    if _has(folder, "manage.py"):
        return "python3 manage.py test"
    if cases := [file for file in tests if re.search(r"\b(unittest|TestCase)\b", _text(file))]:
        # Discovery enters only packages, and before Python 3.12 it passes when it finds nothing.
        place = cases[0].parent.relative_to(folder)
        is_reached = all(_has(folder / each, "__init__.py") for each in (place, *place.parents) if each.parts)
        if is_reached or place.as_posix() in ("tests", "test"):
            return "python3 -m unittest" + ("" if is_reached else f" discover -s {place}")
    has_tests = any(re.search(r"^\s*(async )?def test", _text(file), re.MULTILINE) for file in tests)
    return "python3 -m pytest" if has_tests else None


def _is_own(path: Path) -> bool:
    return not any(part.startswith(".") or part in ("node_modules", "venv", "vendor") for part in path.parts)


def _javascript(folder: Path) -> str | None:
    package = _json(folder / "package.json")
    script = _script(package)
    if script and "no test specified" not in script:
        runner = _package_runner(folder)
        return "bun run test" if runner == "bun" else f"{runner} test"
    if package.get("workspaces") or _has(folder, "pnpm-workspace.yaml"):
        members = (file for file in folder.glob("*/*/package.json") if "node_modules" not in file.parts[-3:])
        if any(_script(_json(file)) for file in (*members, *folder.glob("*/package.json"))):
            return _EVERY_PACKAGE.get(_package_runner(folder))
    return "deno test" if _has(folder, "deno.json", "deno.jsonc") else None


def _package_runner(folder: Path) -> str:
    """A package of a monorepo has its lock file further up."""
    for place in (folder, *folder.parents):
        named = str(_json(place / "package.json").get("packageManager")).partition("@")[0]
        if named in _LOCK_FILES.values():
            return named
        for name, runner in _LOCK_FILES.items():
            if _has(place, name):
                return runner
        if _has(place, ".git"):
            break
    return "npm"


def _others(folder: Path) -> Iterator[str]:
    """Those that would look for newer packages are told not to, since a check has no network unless granted."""
    if _has(folder, "Cargo.toml"):
        is_workspace = re.search(r"^\[workspace\]", _text(folder / "Cargo.toml"), re.MULTILINE)
        yield "cargo test --offline" + (" --workspace" if is_workspace else "")
    if _has(folder, "go.mod"):
        yield "go test ./..."
    if _has(folder, "pom.xml"):
        # A wrapper that was never used would have to download Maven first.
        is_wrapped = _has(folder, "mvnw") and (_has(Path.home(), ".m2/wrapper") or not shutil.which("mvn"))
        yield f"{'./mvnw' if is_wrapped else 'mvn'} --offline --batch-mode test"
    elif _has(folder, "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"):
        yield f"{'./gradlew' if _has(folder, 'gradlew') else 'gradle'} --offline test"
    if _has(folder, "Gemfile") and _has(folder, "spec"):
        yield "bundle exec rspec"
    elif _has(folder, "Gemfile") and _has(folder, "test"):
        yield "bin/rails test" if _has(folder, "bin/rails") else "bundle exec rake test"
    if _script(_json(folder / "composer.json")):
        yield "composer test"
    elif _has(folder, "phpunit.xml", "phpunit.xml.dist"):
        yield "vendor/bin/phpunit"
    if _has(folder, "mix.exs"):
        yield "mix test"
    if _has(folder, "Package.swift") and _has(folder, "Tests"):
        # Its own sandbox cannot start inside ours.
        yield "swift test --disable-sandbox"


def _recipe(folder: Path) -> str | None:
    for program, names in (("make", ("GNUmakefile", "Makefile", "makefile")), ("just", ("justfile", "Justfile"))):
        recipes = "\n".join(_text(folder / name) for name in names)
        for target in ("test", "tests", "check"):
            if re.search(rf"^{target} *:(?!:?=)", recipes, re.MULTILINE):
                return f"{program} {target}"
    return None


def _script(manifest: dict[str, Any]) -> str:
    scripts = manifest.get("scripts")
    return str(scripts.get("test") or "").strip() if isinstance(scripts, dict) else ""


def _has(folder: Path, *names: str) -> bool:
    return any(os.path.lexists(folder / name) for name in names)


def _text(file: Path) -> str:
    try:
        if not file.is_file():
            return ""
        with file.open(encoding="utf-8-sig", errors="replace") as opened:
            return opened.read(_READ_CHARACTERS)
    except OSError:
        return ""


def _json(file: Path) -> dict[str, Any]:
    try:
        value = json.loads(_text(file))
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}
