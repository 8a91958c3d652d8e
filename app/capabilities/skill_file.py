"""Reads a SKILL.md, whether it was written for AutoClawd, OpenClaw or Claude Code."""

import re
from collections.abc import Mapping
from itertools import accumulate
from typing import Any

import yaml

from autoclawd.app.capabilities import fields
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.grants import Access, AccessRequest
from autoclawd.app.domain.limits import FRONT_MATTER_CHARACTERS, SKILL_CHARACTERS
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
DESCRIPTION_CHARACTERS, DEEPEST = 300, 20


class _Loader(yaml.BaseLoader):
    """Every scalar stays as it was written: `name: 2024-01-01` is no date, and `no` is a word."""

    def construct_scalar(self, node: Any) -> Any:
        is_null = isinstance(node, yaml.ScalarNode) and not node.style and node.value in ("null", "~")
        return None if is_null else super().construct_scalar(node)


def parse_skill(slug: str, text: str) -> Skill:
    """`slug` is its folder's name. Raises a `UserError` that names the fault."""
    head, body = split(text)
    front = _front_matter(head)
    if not (body or front.get("description") or front.get("invocation")):
        raise UserError("It is empty. Write the skill's instructions in it.")
    claw = _openclaw(front)
    needs = [each for each in (front.get("requires"), claw.get("requires")) if isinstance(each, dict)]

    def needed(kind: str) -> tuple[str, ...]:
        named = (each for need in needs for each in fields.items(need.get(kind), f"requires.{kind}"))
        return fields.lines([each.get("name") if isinstance(each, dict) else each for each in named], kind)

    keys = needed("env")
    description = " ".join(fields.lines(front.get("description"), "description"))
    return Skill(
        slug=slug,
        name=fields.line(front.get("name"), "name") or slug,
        description=description or _first_words(body),
        emoji=fields.line(claw.get("emoji") or front.get("emoji"), "emoji"),
        invocation=fields.text(front.get("invocation"), "invocation") or None,
        inputs=fields.slots(front.get("inputs"), "inputs"),
        outputs=fields.slots(front.get("outputs"), "outputs"),
        tags=fields.lines(front.get("workflowTags"), "workflowTags"),
        source=fields.line(source, "source") if isinstance(source := front.get("source"), str) else "",
        programs=needed("bins"),
        any_programs=needed("anyBins"),
        keys=keys,
        systems=fields.lines(claw.get("os"), "os"),
        installs=_installs(claw),
        grants=tuple(
            dict.fromkeys((*fields.requests(front.get("grants")), *(AccessRequest(Access.KEY, k) for k in keys)))
        ),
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


def _openclaw(front: Mapping[str, Any]) -> Mapping[str, Any]:
    metadata = front.get("metadata")
    if isinstance(metadata, str):
        metadata = _entry("metadata", metadata)
    # Many skills have the same block under one of OpenClaw's earlier names, or under a fork's.
    found = (metadata.get("openclaw"), *metadata.values()) if isinstance(metadata, dict) else ()
    return next((each for each in found if isinstance(each, dict) and {"emoji", "requires", "os"} & set(each)), {})


def _installs(claw: Mapping[str, Any]) -> tuple[str, ...]:
    """Shown as a cure, and never run."""
    commands = []
    for way in fields.items(claw.get("install"), "install"):
        if isinstance(way, dict) and isinstance(kind := way.get("kind"), str) and kind in _INSTALLERS:
            field, command = _INSTALLERS[kind]
            parts = (way.get("tap"), way.get(field) or way.get("cask"))
            package = "/".join(part for part in parts if isinstance(part, str))
            if re.fullmatch(r"[\w@][\w@/.+-]{0,200}", package):
                commands.append(f"{command} {package}")
    return tuple(commands)


def _first_words(body: str) -> str:
    prose = (each for each in body.splitlines() if each.strip() and not each.startswith(("#", "```", "<", "---")))
    return plain(next(prose, "")[:DESCRIPTION_CHARACTERS])
