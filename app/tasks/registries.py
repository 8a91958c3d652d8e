"""The hosts that a project's package managers download from, read from the project's own files."""

import os
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from autoclawd.app.tasks.enclosing import EnclosingRepository
from autoclawd.app.tasks.monorepo import levels_above

PYPI = ("https://pypi.org", "https://files.pythonhosted.org")
NPM = "https://registry.npmjs.org"
YARN = "https://registry.yarnpkg.com"
CRATES = ("https://index.crates.io", "https://static.crates.io")
GO = ("https://proxy.golang.org", "https://sum.golang.org")
MAVEN = "https://repo.maven.apache.org"
_GRADLE = {
    "mavenCentral": (MAVEN,),
    "google": ("https://dl.google.com",),
    "gradlePluginPortal|plugins": ("https://plugins.gradle.org", "https://plugins-artifacts.gradle.org"),
}

_DEPTH = 2
_MOST_FOLDERS = 2_000
_LARGEST_BYTES = 30_000_000
# Manifests in these are not the project's own.
_PASSED_OVER = re.compile(r"\..*|node_modules|vendor|v?env|target|build|dist|(test)?data|.*fixtures.*|examples?|tests?")
_ADDRESS = r"""(https?://[^\s"'<>,()\\]+)"""
_HOST = re.compile(r"[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?")
_NPM_REGISTRY = re.compile(rf"""^[ \t]*"?((?:@[\w.-]+:)?registry)"?[ \t=]+["']?{_ADDRESS}""", re.MULTILINE)


def registry_hosts(project: Path, cargo_settings: Mapping[str, Any]) -> list[str]:
    """Each with its port, if it has one of its own. `cargo_settings` are the user's, which a run's Cargo is given."""
    folders = _folders(project)
    addresses = set[str]()
    names = set[str]()
    for folder in folders:
        for file in (*folder.iterdir(), *(folder / name for name in _NESTED)):
            name = file.relative_to(folder).as_posix()
            for pattern, read in _READERS:
                if re.fullmatch(pattern, name) and (text := _text(file)) is not None:
                    names.add(name)
                    # A file that its own tool could not read names no host.
                    with suppress(ValueError, TypeError, AttributeError, KeyError):
                        addresses.update(read(text))
        for file in folder.glob("requirements/*.txt"):
            addresses.update(_requirements(_text(file) or ""))
    if "package.json" in names and _REPLACES_NPM not in addresses:
        addresses.update((NPM, YARN) if "yarn.lock" in names else (NPM,))
    if "Cargo.toml" in names:
        addresses.update(_cargo_settings(cargo_settings))
        addresses.update(() if _REPLACES_CRATES in addresses else CRATES)
    if _MAY_USE_PYPI in addresses and _REPLACES_PYPI not in addresses:
        addresses.update(PYPI)
    hosts = set(filter(None, map(_host, addresses)))
    return sorted(hosts | {"files.pythonhosted.org"} if "pypi.org" in hosts else hosts)


def npm_registries(project: Path) -> dict[str, str]:
    """The settings that name one, without credentials. A run needs them when its .npmrc is held back."""
    files = (folder / name for folder in (*_above(project), project) for name in (".yarnrc", ".npmrc"))
    found = (setting for file in files for setting in _NPM_REGISTRY.findall(_text(file) or ""))
    return {name: re.sub(r"(?<=://)[^/]*@", "", address) for name, address in found if _host(address)}


def _above(project: Path) -> list[Path]:
    enclosing = EnclosingRepository.of(project)
    return [enclosing.root / level for level in levels_above(enclosing)] if enclosing else []


def _folders(project: Path) -> list[Path]:
    found = level = [project]
    for _ in range(_DEPTH):
        inner = (each for folder in level for each in os.scandir(folder) if not _PASSED_OVER.fullmatch(each.name))
        level = [Path(each) for each in inner if each.is_dir(follow_symlinks=False) and os.access(each, os.R_OK)]
        found = [*found, *level]
    return [*_above(project), *found[:_MOST_FOLDERS]]


def _text(file: Path) -> str | None:
    with suppress(OSError):
        if file.is_file() and file.stat().st_size <= _LARGEST_BYTES:
            return file.read_text("utf-8-sig", errors="replace")
    return None


def _host(address: object) -> str | None:
    with suppress(ValueError):
        parts = urlsplit(str(address).removeprefix("sparse+"))
        if parts.scheme in ("http", "https") and _HOST.fullmatch(host := parts.hostname or ""):
            return host if parts.port in (None, 80, 443) else f"{host}:{parts.port}"
    return None


def _after(label: str) -> Callable[[str], list[str]]:
    """A reader of the addresses that follow this pattern."""
    return lambda text: re.findall(label + _ADDRESS, text, re.MULTILINE)


def _requirements(text: str) -> Iterator[str]:
    yield _MAY_USE_PYPI
    yield from _after(r"^[ \t]*(?:-i|-f|--index-url|--extra-index-url|--find-links)[ \t=]*[\"']?")(text)
    if re.search(r"^[ \t]*(-i|--index-url|--no-index)", text, re.MULTILINE):
        yield _REPLACES_PYPI


def _pyproject(text: str) -> Iterator[str]:
    yield _MAY_USE_PYPI
    tools = tomllib.loads(text).get("tool", {})
    yield from _uv(tools.get("uv", {}))
    for source in tools.get("poetry", {}).get("source", []):
        yield source.get("url", PYPI[0])
        if source.get("priority", "primary") in ("primary", "default"):
            yield _REPLACES_PYPI
    yield from (source["url"] for source in tools.get("pdm", {}).get("source", []))


def _uv(settings: Mapping[str, Any]) -> Iterator[str]:
    yield from (*settings.get("extra-index-url", []), *settings.get("find-links", []))
    if "index-url" in settings:
        yield from (settings["index-url"], _REPLACES_PYPI)
    for index in settings.get("index", []):
        yield index["url"]
        if index.get("default"):
            yield _REPLACES_PYPI


def _npmrc(text: str) -> Iterator[str]:
    for name, address in _NPM_REGISTRY.findall(text):
        yield from (address, _REPLACES_NPM) if name == "registry" else (address,)


def _yarnrc(text: str) -> Iterator[str]:
    yield from _after(r"""^ *npmRegistryServer: *["']?""")(text)
    if re.search(r"^npmRegistryServer:", text, re.MULTILINE):
        yield _REPLACES_NPM


def _cargo_settings(settings: Mapping[str, Any]) -> Iterator[str]:
    places = (*settings.get("source", {}).values(), *settings.get("registries", {}).values())
    yield from (place.get("registry") or place.get("index", "") for place in places)
    if "replace-with" in settings.get("source", {}).get("crates-io", {}):
        yield _REPLACES_CRATES


def _pom(text: str) -> Iterator[str]:
    yield MAVEN
    # What is under distributionManagement is for publishing.
    text = re.sub(r"<!--.*?-->|<distributionManagement>.*?</distributionManagement>", "", text, flags=re.DOTALL)
    for block in re.findall(r"<(?:pluginR|r)epository>(.*?)</(?:pluginR|r)epository>", text, re.DOTALL):
        yield from _after(r"<url>\s*")(block)


def _gradle(text: str) -> Iterator[str]:
    for name, addresses in _GRADLE.items():
        if re.search(rf"\b({name})\s*[({{]", text):
            yield from addresses
    yield from _after(r"""\bmaven\s*(?:\{[^{}]*?\b(?:url|setUrl)|\((?:\s*url)?)[\s=(]*(?:uri\()?["']""")(text)


# Readers give these among the addresses, since one file's default may be replaced in another.
_MAY_USE_PYPI = "may use PyPI"
_REPLACES_PYPI = "replaces PyPI"
_REPLACES_NPM = "replaces npm"
_REPLACES_CRATES = "replaces crates.io"
_NESTED = (".cargo/config.toml", ".mvn/wrapper/maven-wrapper.properties")
_READERS: tuple[tuple[str, Callable[[str], Iterable[str]]], ...] = (
    (r"[\w.-]*requirements[\w.-]*\.(txt|in)|setup\.(py|cfg)", _requirements),
    (r"pyproject\.toml", _pyproject),
    (r"uv\.toml", lambda text: _uv(tomllib.loads(text))),
    (r"uv\.lock|poetry\.lock|Pipfile", _after(r'\b(?:url|registry) = "')),
    (r"package\.json|Cargo\.toml", lambda _: ()),
    (r"\.npmrc|\.yarnrc", _npmrc),
    (r"\.yarnrc\.yml", _yarnrc),
    (r"package-lock\.json|npm-shrinkwrap\.json|yarn\.lock", _after(r'\bresolved"?:? "')),
    (r"pnpm-lock\.yaml", _after(r"\btarball: ")),
    (r"go\.mod", lambda _: GO),
    (r"\.cargo/config\.toml", lambda text: _cargo_settings(tomllib.loads(text))),
    (r"pom\.xml", _pom),
    (r"\.mvn/wrapper/maven-wrapper\.properties", _after(r"^(?:distribution|wrapper)Url=")),
    (r"(build|settings)\.gradle(\.kts)?", _gradle),
)
