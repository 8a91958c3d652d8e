"""The packages that a skill names: in manifests, in scripts' own headers, and in its instructions' commands."""

import json
import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath

from autoclawd.app.capabilities.needs.package_names import node_package, python_package
from autoclawd.app.domain.skill_packages import SkillPackage

_SCRIPT_HEADER = re.compile(r"^# /// script\n((?:#.*\n)+?)# ///$", re.MULTILINE)
_CODE = re.compile(r"```.*?```|`[^`\n]+`", re.DOTALL)
_PIP = re.compile(r"\bpip[3x]? install ([^\n`#&|;)]+)")
_NPM = re.compile(r"\bnpm (?:install|i) ([^\n`#&|;)]+)")
_OPTIONS_WITH_A_VALUE = ("-r", "-e", "-c", "-i", "-f", "-t", "--index-url", "--extra-index-url", "--target", "--prefix")
_INSTALLERS = ("pip", "uv", "npm")


def in_file(name: str, text: str) -> Iterator[SkillPackage | None]:
    file = PurePosixPath(name)
    # A manifest that its own tool could not read names nothing.
    with suppress(ValueError, TypeError, AttributeError, RecursionError):
        if file.name == "requirements.txt":
            lines = (re.split(r"\s#|\s--|\\", line)[0].strip() for line in text.splitlines())
            yield from (python_package(line, name) for line in lines)
        elif file.name == "pyproject.toml":
            listed = tomllib.loads(text).get("project", {}).get("dependencies", ())
            yield from (python_package(each, name) for each in listed)
        elif file.name == "package.json":
            listed = json.loads(text).get("dependencies", {})
            yield from (node_package(f"{each}@{version or '*'}", name) for each, version in listed.items())
        elif file.suffix == ".py" and (header := _SCRIPT_HEADER.search(text)):
            listed = tomllib.loads(re.sub(r"(?m)^# ?", "", header[1])).get("dependencies", ())
            yield from (python_package(each, name) for each in listed)


def in_instructions(name: str, text: str) -> Iterator[SkillPackage | None]:
    """Only in code, since in a sentence the next word would pass for a package."""
    for code in _CODE.findall(text):
        for pattern, package in ((_PIP, python_package), (_NPM, node_package)):
            for command in pattern.findall(code):
                yield from (package(word, name) for word in _operands(command))


def _operands(command: str) -> Iterator[str]:
    words = [word.strip("'\"") for word in command.split()]
    for before, word in zip(["", *words], words, strict=False):
        if before not in _OPTIONS_WITH_A_VALUE and word not in _INSTALLERS:
            yield word
