"""Reads a SKILL.md, whether it was written for AutoClawd, OpenClaw or Claude Code."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import accumulate
from typing import Annotated, Any

import yaml
from pydantic import BeforeValidator, Field

from autoclawd.app.capabilities import fields
from autoclawd.app.capabilities.fields import FileRecord, Line, Words, unique
from autoclawd.app.capabilities.needs.package_names import node_package, python_package
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.grants import Access, AccessRequest
from autoclawd.app.domain.limits import FRONT_MATTER_CHARACTERS, SKILL_CHARACTERS
from autoclawd.app.domain.skill_packages import SkillPackage
from autoclawd.app.domain.skills import Skill
from autoclawd.app.domain.text import plain

_STRUCTURED = ("inputs", "outputs", "requires", "metadata", "grants")
_INSTALLERS = {
    "brew": ("formula", "brew install"),
    "apt": ("package", "apt install"),
    "node": ("package", "npm install -g"),
    "uv": ("package", "uv tool install"),
    "go": ("module", "go install"),
}
DESCRIPTION_CHARACTERS = 300
DEEPEST = 20


class _Loader(yaml.BaseLoader):
    """Every scalar stays as it was written: `name: 2024-01-01` is no date, and `no` is a word."""

    def construct_scalar(self, node: Any) -> Any:
        is_null = isinstance(node, yaml.ScalarNode) and not node.style and node.value in ("null", "~")
        return None if is_null else super().construct_scalar(node)


def _as_names(value: object) -> list[Any]:
    return [each.get("name") if isinstance(each, dict) else each for each in fields.as_list(value)]


class _Requirements(FileRecord):
    bins: Annotated[Words, BeforeValidator(_as_names)] = ()
    any_bins: Annotated[Words, BeforeValidator(_as_names)] = ()
    env: Annotated[Words, BeforeValidator(_as_names)] = ()


class _FrontMatter(FileRecord):
    """With the fields of OpenClaw's block of metadata brought up beside the others."""

    name: Line = ""
    description: Words = ()
    emoji: Line = ""
    invocation: fields.OptionalText = None
    inputs: fields.Slots = ()
    outputs: fields.Slots = ()
    workflow_tags: Words = ()
    source: Annotated[Line, BeforeValidator(lambda value: value if isinstance(value, str) else "")] = ""
    grants: fields.Grants = ()
    requires: _Requirements
    openclaw_requires: _Requirements = Field(alias="metadata.openclaw.requires")
    os: Words
    install: fields.Items[Any]


def parse_skill(slug: str, text: str) -> Skill:
    """`slug` is its folder's name. Raises a `UserError` that names the fault."""
    head, body = split(text)
    given = _front_matter(head)
    if not (body or given.get("description") or given.get("invocation")):
        raise UserError("It is empty. Write the skill's instructions in it.")
    front = _FrontMatter.read({**given, **_openclaw_fields(given)})
    keys = unique(front.requires.env + front.openclaw_requires.env)
    programs = unique(front.requires.bins + front.openclaw_requires.bins)
    return Skill(
        slug=slug,
        name=front.name or slug,
        description=" ".join(front.description) or _first_words(body),
        emoji=front.emoji,
        invocation=front.invocation,
        inputs=front.inputs,
        outputs=front.outputs,
        tags=front.workflow_tags,
        source=front.source,
        programs=programs,
        any_programs=unique(front.requires.any_bins + front.openclaw_requires.any_bins),
        keys=keys,
        systems=front.os,
        installs=_installs(front.install),
        packages=tuple(_program_packages(front.install, programs)),
        is_manual=str(given.get("disable-model-invocation")).lower() == "true",
        grants=unique((*front.grants, *(AccessRequest(Access.KEY, key) for key in keys))),
    )


def split(text: str) -> tuple[str, str]:
    """The front matter, and the instructions."""
    if len(text) > SKILL_CHARACTERS:
        raise UserError(f"It is over the limit of {SKILL_CHARACTERS:,} characters. Move some into files beside it.")
    if "\0" in text:
        raise UserError("It is not UTF-8 text. Save it again as UTF-8.")
    text = re.sub(r"\r\n?", "\n", text).lstrip("\ufeff \t\n")
    opening, _, rest = text.partition("\n")
    if opening.rstrip() != "---":
        return "", text.strip()
    if not (closing := re.search(r"^(---|\.\.\.)[ \t]*$", rest, re.MULTILINE)):
        raise UserError("Its front matter never ends. Close it with a line of three dashes.")
    if closing.start() > FRONT_MATTER_CHARACTERS:
        raise UserError(f"Its front matter is over the limit of {FRONT_MATTER_CHARACTERS:,} characters. Shorten it.")
    return rest[: closing.start()], rest[closing.end() :].strip()


def _front_matter(head: str) -> Mapping[str, Any]:
    # The YAML scanner's time grows with the square of the depth.
    if max(accumulate((each in "[{") - (each in "]}") for each in head), default=0) > DEEPEST:
        raise UserError(f"Its front matter is over the limit of {DEEPEST} open brackets. Close them.")
    try:
        if not isinstance(front := yaml.load(head, _Loader) or {}, dict):
            raise yaml.YAMLError
        return front
    except (yaml.YAMLError, RecursionError):
        # Claude Code takes `description: Use it when: ...` and `argument-hint: [a] [b]`, which are not YAML.
        entries = re.split(r"^([\w-]+):", head, flags=re.MULTILINE)[1:]
        if not entries:
            raise UserError("Its front matter is not YAML. Write each field as `name: value`.") from None
        return {name: _entry(name, value) for name, value in zip(entries[::2], entries[1::2], strict=True)}


def _entry(name: str, value: str) -> Any:
    try:
        return yaml.load(f"{name}: {value}", _Loader)[name]
    except (yaml.YAMLError, RecursionError) as error:
        if name not in _STRUCTURED:
            return value.strip()
        fault = getattr(error, "problem", None) or "it cannot be read"
        raise UserError(f"`{name}` is not valid YAML: {fault}. Check its brackets, quotes and indents.") from None


def _openclaw_fields(front: Mapping[str, Any]) -> Mapping[str, Any]:
    metadata = front.get("metadata")
    if isinstance(metadata, str):
        metadata = _entry("metadata", metadata)
    # Many skills have the same block under one of OpenClaw's earlier names, or under a fork's.
    found = (metadata.get("openclaw"), *metadata.values()) if isinstance(metadata, dict) else ()
    block = next((each for each in found if isinstance(each, dict) and {"emoji", "requires", "os"} & set(each)), {})
    return {
        "emoji": block.get("emoji") or front.get("emoji"),
        "requires": _if_object(front.get("requires")),
        "metadata.openclaw.requires": _if_object(block.get("requires")),
        "os": block.get("os"),
        "install": block.get("install"),
    }


def _if_object(value: object) -> object:
    return value if isinstance(value, dict) else {}


def _installs(ways: Iterable[Any]) -> tuple[str, ...]:
    """Shown as a cure, and never run."""
    commands = []
    for way in ways:
        if isinstance(way, dict) and isinstance(kind := way.get("kind"), str) and kind in _INSTALLERS:
            field, command = _INSTALLERS[kind]
            parts = (way.get("tap"), way.get(field) or way.get("cask"))
            package = "/".join(part for part in parts if isinstance(part, str))
            if re.fullmatch(r"[\w@][\w@/.+-]{0,200}", package):
                commands.append(f"{command} {package}")
    return tuple(commands)


def _program_packages(ways: Iterable[Any], programs: tuple[str, ...]) -> Iterator[SkillPackage]:
    """Programs that come as a Python or Node package can go into the skill's own environment."""
    for way in ways:
        if isinstance(way, dict) and way.get("kind") in ("uv", "node") and isinstance(way.get("package"), str):
            read = python_package if way["kind"] == "uv" else node_package
            if package := read(way["package"], "SKILL.md"):
                given = way["bins"] if isinstance(way.get("bins"), list) else [package.name.rpartition("/")[2]]
                if needed := tuple(name for name in programs if name in given):
                    yield replace(package, programs=needed)


def _first_words(body: str) -> str:
    prose = (each for each in body.splitlines() if each.strip() and not each.startswith(("#", "```", "<", "---")))
    return plain(next(prose, "")[:DESCRIPTION_CHARACTERS])
