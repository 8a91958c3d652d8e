"""Caches of a run's own, so that its tools can write without any effect on the user's.

A cache that a build cannot do without begins as links to the user's packages, which the sandbox keeps read-only.
"""

import os
import re
import shutil
import tomllib
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import platformdirs
import tomlkit

# Each variable names a folder within the run's caches.
_FOLDERS = {
    "XDG_CACHE_HOME": "cache",
    "XDG_CONFIG_HOME": "config",
    "XDG_STATE_HOME": "state",
    "UV_CACHE_DIR": "uv",
    "PIP_CACHE_DIR": "pip",
    "POETRY_CACHE_DIR": "poetry",
    "POETRY_CONFIG_DIR": "poetry-config",
    "POETRY_DATA_DIR": "poetry-data",
    "PDM_CACHE_DIR": "pdm",
    "npm_config_cache": "npm",
    "npm_package_config_node_gyp_devdir": "node-gyp",
    "pnpm_config_store_dir": "pnpm",
    "YARN_GLOBAL_FOLDER": "yarn",
    "BUN_INSTALL_CACHE_DIR": "bun",
    "COREPACK_HOME": "corepack",
    "PLAYWRIGHT_BROWSERS_PATH": "playwright",
    "GOCACHE": "go-build",
    "CARGO_HOME": "cargo",
    "MAVEN_USER_HOME": "maven/.m2",
    "GRADLE_USER_HOME": "gradle",
}
# Locks and records of use, which a tool must be able to write.
_BOOKKEEPING = re.compile(r".*\.(lck|lock|lastUpdated)|\.links|__dirlock|_remote\.repositories|resolver-status\..*")
_REWRITTEN = re.compile(r"maven-metadata.*|lastKnownGood\.json|config\.json|.*\.ok")
_EVERY_FILE = 20
_CARGO_SECTIONS = ("source", "registries", "net")


@dataclass(frozen=True)
class _Seed:
    """The user's `original` appears at `place`, with `depth` levels of folders rebuilt above the links.

    It is made only for a project that has one of the files in `wanted_by`, if there are any.
    """

    place: str
    original: Path
    depth: int
    wanted_by: tuple[str, ...] = ()


class Caches:
    """The caches of one run, in `folder`. `environment` is the user's, and says where theirs are."""

    def __init__(self, folder: Path, environment: Mapping[str, str]) -> None:
        self.folder = folder
        self.pnpm_store = folder / _FOLDERS["pnpm_config_store_dir"]
        self._environment = environment
        self._cargo = _users(self._environment, "CARGO_HOME", Path.home() / ".cargo")
        self._gradle = _users(self._environment, "GRADLE_USER_HOME", Path.home() / ".gradle")
        go_path = Path(environment.get("GOPATH", "").partition(os.pathsep)[0] or Path.home() / "go")
        self._go_modules = _users(self._environment, "GOMODCACHE", go_path / "pkg/mod")

    def exist(self) -> bool:
        return self.folder.is_dir() and not self.folder.is_symlink()

    def create(self, file_names: Collection[str], settings: Mapping[str, str]) -> None:
        """`settings` are files to begin with. Nothing is written later, when the run may have put links there."""
        self.folder.unlink(missing_ok=True)
        draft = self.folder.with_name("tmp-caches")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        for seed in self._seeds():
            if not seed.wanted_by or any(name in file_names for name in seed.wanted_by):
                _link(seed.original, draft / seed.place, seed.depth)
        cargo = tomlkit.dumps(cargo_settings(self._environment))
        for name, text in {"cargo/config.toml": cargo, **settings}.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_text(text, "utf-8")
        draft.rename(self.folder)

    def originals(self) -> list[Path]:
        """What the shell has to read of the user's caches. Their parents may hold credentials."""
        places = (*(seed.original for seed in self._seeds()), self._gradle / "caches/modules-2", self._go_modules)
        return [place for place in places if place.is_dir()]

    def variables(self, *, may_download: bool) -> dict[str, str]:
        variables = {name: str(self.folder / place) for name, place in _FOLDERS.items()}
        variables["MAVEN_OPTS"] = f"-Duser.home={self.folder / 'maven'}"
        # A daemon would end with the command that started it.
        variables["GRADLE_OPTS"] = "-Dorg.gradle.daemon=false"
        if (self._gradle / "caches/modules-2").is_dir():
            variables["GRADLE_RO_DEP_CACHE"] = str(self._gradle / "caches")
        if self._go_modules.is_dir() and not may_download:
            return variables | {"GOMODCACHE": str(self._go_modules)}
        downloaded = (self._go_modules / "cache/download").as_uri()
        return variables | {
            "GOPATH": str(self.folder / "go"),
            "GOPROXY": f"{downloaded},https://proxy.golang.org",
        }

    def _seeds(self) -> list[_Seed]:
        cache = _users(self._environment, "XDG_CACHE_HOME", Path.home() / ".cache")
        maven = Path.home() / ".m2"
        browsers = _users(
            self._environment, "PLAYWRIGHT_BROWSERS_PATH", platformdirs.user_cache_path() / "ms-playwright"
        )
        rust = ("Cargo.toml",)
        java = ("pom.xml",)
        return [
            _Seed("corepack", _users(self._environment, "COREPACK_HOME", cache / "node/corepack"), 3),
            _Seed("playwright", browsers, 1),
            _Seed("cargo/registry", self._cargo / "registry", 3, rust),
            _Seed("cargo/git", self._cargo / "git", 3, rust),
            _Seed("maven/.m2/repository", maven / "repository", _EVERY_FILE, java),
            _Seed("maven/.m2/wrapper", maven / "wrapper", 3, java),
            _Seed("gradle/wrapper", self._gradle / "wrapper", 4),
            _Seed("gradle/jdks", self._gradle / "jdks", 1),
        ]


def cargo_settings(environment: Mapping[str, str]) -> dict[str, Any]:
    """Cargo files its packages under the user's mirror, and finds them only if it is told of it."""
    file = _users(environment, "CARGO_HOME", Path.home() / ".cargo") / "config.toml"
    with suppress(OSError, ValueError):
        settings = tomllib.loads(file.read_text("utf-8"))
        return {name: _without_credentials(settings[name]) for name in _CARGO_SECTIONS if name in settings}
    return {}


def _users(environment: Mapping[str, str], variable: str, default: Path) -> Path:
    given = Path(environment.get(variable, ""))
    return given if given.is_absolute() else default


def _link(original: Path, place: Path, depth: int) -> None:
    try:
        entries = list(os.scandir(original))
    except OSError:
        return
    place.mkdir(parents=True)
    for entry in entries:
        if _BOOKKEEPING.fullmatch(entry.name):
            continue
        if depth > 1 and entry.is_dir(follow_symlinks=False):
            _link(Path(entry.path), place / entry.name, depth - 1)
        elif _REWRITTEN.fullmatch(entry.name) and entry.is_file(follow_symlinks=False):
            shutil.copyfile(entry.path, place / entry.name)
        else:
            (place / entry.name).symlink_to(entry.path)


def _without_credentials(value: Any) -> Any:
    if isinstance(value, dict):
        kept = (name for name in value if name not in ("token", "secret-key", "credential-provider"))
        return {name: _without_credentials(value[name]) for name in kept}
    return re.sub(r"(?<=://)[^/]*@", "", value) if isinstance(value, str) else value
