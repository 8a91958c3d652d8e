"""Adds to a skill all that its files show it to need. Few skills say so in their front matter."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import PurePosixPath

from autoclawd.app.capabilities.fields import unique
from autoclawd.app.capabilities.needs import declared
from autoclawd.app.capabilities.needs.package_names import PACKAGE_OF_MODULE, node_package, python_package
from autoclawd.app.capabilities.needs.scripts import uses_of
from autoclawd.app.domain.limits import SKILL_CHARACTERS
from autoclawd.app.domain.skill_packages import Ecosystem, SkillPackage
from autoclawd.app.domain.skills import Skill
from autoclawd.app.system.package_managers import KNOWN_PROGRAMS

# What lies here is copied or read by a run, or is for the skill's own developers.
_NOT_RUN = re.compile(r"(^|/)((assets|templates?|references?|tests?|evals?|docs)/|test_|setup\.py$)|[._]test\.\w+$")
_SHOWN_IMPORT = re.compile(r"^(?:import|from) (\w+)", re.MULTILINE)
_SHOWN_COMMAND = re.compile(r"^(?:\$ )?([a-z][\w.-]*) (?:-|\S+\.\w)", re.MULTILINE)
_FENCED = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)
# Each of these belongs to one system, or has a stand-in, so a script that calls it has another way too.
_NEVER_NEEDED = "open xdg-open osascript pbcopy xclip cmd powershell python pip brew timeout gtimeout".split()


def with_needs(skill: Skill, contents: Mapping[str, bytes]) -> Skill:
    texts = {
        name: content.decode("utf-8-sig", "replace").replace("\r\n", "\n")
        for name, content in contents.items()
        if name != "SKILL.md" and len(content) <= SKILL_CHARACTERS and not _NOT_RUN.search(name)
    }
    instructions = contents["SKILL.md"].decode("utf-8-sig", "replace")
    examples = "\n".join(_FENCED.findall(instructions))
    scripts = {name: uses for name, text in texts.items() if (uses := uses_of(name, text))}
    own_modules = {PurePosixPath(part).stem for name in contents for part in PurePosixPath(name).parts}

    packages = _first_of_each(
        [
            *(package for name, text in texts.items() for package in declared.in_file(name, text)),
            *declared.in_instructions("SKILL.md", instructions),
        ]
    )
    imported = [(module, name) for name, uses in scripts.items() for module in uses.python]
    # An example may import a module of the reader's own, so there only well-known ones count.
    imported += [(module, "SKILL.md") for module in _SHOWN_IMPORT.findall(examples) if module in PACKAGE_OF_MODULE]
    imported = [(module, name) for module, name in imported if module.partition(".")[0] not in own_modules]
    packages = _first_of_each(
        [
            *packages,
            *_of_imports(imported, packages),
            *(node_package(each, f"imported by {name}") for name, uses in scripts.items() for each in uses.node),
            *skill.packages,
        ]
    )
    called = [program for uses in scripts.values() for program in uses.programs]
    called += [program for program in _SHOWN_COMMAND.findall(examples) if program in KNOWN_PROGRAMS - {"npm"}]
    keys = (key for uses in scripts.values() for key in uses.keys if key in instructions)
    return replace(
        skill,
        packages=tuple(packages),
        python_imports=unique(module.removesuffix(".*") for module, _ in imported),
        called_programs=unique(each for each in called if each not in (*skill.programs, *_NEVER_NEEDED)),
        read_keys=unique(key for key in keys if key not in skill.keys),
    )


def _of_imports(imported: Iterable[tuple[str, str]], named: list[SkillPackage]) -> Iterator[SkillPackage | None]:
    names = [each.name for each in named if each.ecosystem is Ecosystem.PYTHON]
    for dotted, file in imported:
        module, *inner = dotted.split(".")
        known = PACKAGE_OF_MODULE.get(".".join([module, *inner[:1]])) or PACKAGE_OF_MODULE.get(module)
        name = known or module.lower().replace("_", "-")
        # A module's name is usually a part of its package's, and opencv-python-headless stands in for opencv-python.
        if any(name in each or name.removesuffix("-headless").removesuffix("-binary") == each for each in names):
            continue
        source = f"imported by {file}" if known else f"guessed from an import in {file}"
        yield python_package(name, source)


def _first_of_each(packages: Iterable[SkillPackage | None]) -> list[SkillPackage]:
    found: dict[tuple[Ecosystem, str], SkillPackage] = {}
    for each in filter(None, packages):
        found.setdefault((each.ecosystem, each.name), each)
    return list(found.values())
