"""Skills and capabilities for people to read."""

from collections.abc import Callable
from typing import Any

from autoclawd.app.actions.capabilities import capabilities_problems
from autoclawd.app.domain.capabilities import Capability
from autoclawd.app.domain.grants import Access, AccessRequest
from autoclawd.app.domain.skill_packages import Installation
from autoclawd.app.domain.skills import FoundSkill, Readiness, Skill
from autoclawd.ui.cli.printing import Json, line, records, table


def _state(one: Json) -> str:
    return Readiness(one["readiness"]).label.lower()


def _wants(one: Json) -> list[tuple[str, str]]:
    label = "may" if one["is_approved"] else "wants to"
    return [(label, AccessRequest(Access(each["access"]), each["target"]).phrase) for each in one["grants"]]


def _many(found: list[Json]) -> None:
    rows = [each | {"state": _state(each), "about": each["description"]} for each in found]
    records(rows, "slug", "state", "name", "about")
    if lacks := [(each["slug"], lack) for each in found for lack in each["missing"]]:
        line("")
        table(lacks, "slug", "lacks")


def _one(one: Json) -> None:
    line(f"{one['emoji']} {one['name']}".strip(), "bold")
    rows = [("slug", one["slug"]), ("state", _state(one)), ("about", one["description"])]
    rows += [("missing", each) for each in one["missing"]]
    rows += [("input", f"{each['name']}: {each['description']}".removesuffix(": ")) for each in one["inputs"]]
    rows += [(kind.replace("_", " "), ", ".join(words)) for kind, words in one.get("triggers", {}).items()]
    rows += [("offered", "" if one.get("is_offered", True) else "never")]
    for number, step in enumerate(one.get("steps", ()), 1):
        rows += [(f"step {number}", step["name"]), ("", step["description"]), ("", step["invocation"])]
    rows += [("command", one.get("invocation")), ("folder", one.get("folder")), *_wants(one)]
    table(row for row in rows if row[1])


def _found(found: list[Json]) -> None:
    for one in found:
        line(one["slug"], "bold")
        rows = [("about", one["skill"]["description"]), *_wants(one["skill"])] if one["skill"] else []
        rows += [("files", str(len(one["files"]))), ("scripts", ", ".join(one["scripts"]))]
        packages = one["skill"]["packages"] if one["skill"] else ()
        rows += [("packages", ", ".join(each["name"] for each in packages)), ("note", one["note"])]
        table(row for row in (*rows, ("passed over", one["problem"])) if row[1])
        line("")
    sound = [one for one in found if not one["problem"]]
    if sound and not sound[0]["is_imported"]:
        line(f"Nothing is imported yet. Add --yes to import {len(sound)}.", "bold")
    else:
        line(f"Imported {len(sound)} of {len(found)}.", "bold")


def _installation(installation: Json) -> None:
    records(installation["packages"], "name", "version", "ecosystem", "source")
    if installation["left_out"]:
        line(f"Left out: {', '.join(installation['left_out'])}")
    if installation["is_installed"]:
        line(f"Installed in {installation['folder']}.", "bold")
    else:
        line("Nothing is installed yet. Add --yes to install these, with the packages that they depend on.", "bold")


VIEWS: dict[object, Callable[[Any], None]] = {
    Skill: _one,
    Capability: _one,
    list[Skill]: _many,
    list[Capability]: _many,
    Installation: _installation,
    list[FoundSkill]: _found,
    capabilities_problems: lambda problems: line("\n".join(problems) or "None."),
}
