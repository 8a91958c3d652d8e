"""`make reference`: writes four pages of docs/reference from the declarations of settings, actions and routes."""

import inspect
import json
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from enum import Enum
from itertools import groupby
from pathlib import Path

from aiohttp import web
from typer.main import get_command

from autoclawd.app.assembly.actions import ACTIONS
from autoclawd.app.assembly.builders import BUILDERS
from autoclawd.app.assembly.features import FEATURES
from autoclawd.app.events import Event
from autoclawd.app.feature import Features
from autoclawd.app.registry import as_json, event_type
from autoclawd.app.server.routes import Routes
from autoclawd.app.services import Services
from autoclawd.ui.cli.commands import command_line

FOLDER = Path(__file__).parents[1] / "docs" / "reference"
_MADE = "Written by `make reference`. The [scripting guide](../guides/scripting.md) says how these are used."


def _table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(cells: Iterable[object]) -> str:
        texts = (" ".join(str(each or "").split()).replace("|", r"\|") for each in cells)
        return f"| {' | '.join(texts)} |"

    return "\n".join([line(headings), "|---" * len(headings) + "|", *map(line, rows)])


def _settings() -> Iterator[str]:
    schema = FEATURES.settings_schema
    defaults = schema.model()
    for section, declared in groupby(schema.declarations.values(), lambda each: each.section):
        rows = []
        for each in declared:
            value, field = each.value_in(defaults), each.field
            choices = f" One of: {', '.join(f'`{one}`' for one in type(value))}." if isinstance(value, Enum) else ""
            shown = json.dumps(as_json(value), ensure_ascii=False)
            rows.append((f"`{each.key}`", f"`{shown}`", f"{field.title}. {field.description or ''}{choices}"))
        yield f"## {schema.titles[section]}"
        yield _table(("Setting", "Default", "Meaning"), rows)


def _commands() -> Iterator[str]:
    rights = {" ".join(each.words): each.needs for each in ACTIONS.values()}

    def row(words: str, command) -> tuple[object, ...]:
        given = [each for each in command.params if each.name != "as_json"]
        notes = [f"`{_name(each)}`: {each.help}" for each in given if each.help]
        return f"`{' '.join([words, *map(_usage, given)])}`", " ".join([command.help, *notes]), rights.get(words)

    everything = _shown(get_command(command_line([], desktop=int)))
    groups = {name: each for name, each in everything.items() if hasattr(each, "commands")}
    headings = ("Command", "Does", "Right")
    yield "Each begins with `autoclawd`. All but `run` and `mcp stdio` take `--json`."
    yield _table(headings, (row(name, each) for name, each in everything.items() if name not in groups))
    for name, group in sorted(groups.items()):
        yield f"## {name}\n\n{group.help}"
        yield _table(headings, (row(f"{name} {verb}", each) for verb, each in _shown(group).items()))


def _shown(group) -> dict:
    return {name: each for name, each in sorted(group.commands.items()) if not each.hidden}


def _name(parameter) -> str:
    return parameter.name.upper() if parameter.param_type_name == "argument" else parameter.opts[0]


def _usage(parameter) -> str:
    if parameter.param_type_name == "argument":
        name = _name(parameter) + "..." * (parameter.nargs < 0)
        return name if parameter.required else f"[{name}]"
    return (
        f"[{_name(parameter)}{'' if parameter.is_flag else ' ' + (parameter.metavar or 'X')}]"
        + "..." * parameter.multiple
    )


def _rest() -> Iterator[str]:
    routes = Services({Features: FEATURES}, BUILDERS).call(Routes, pool=ThreadPoolExecutor()).table()
    declared = (each for each in routes if isinstance(each, web.RouteDef))
    yield _table(
        ("Route", "Does"), ((f"`{each.method} {each.path}`", inspect.getdoc(each.handler)) for each in declared)
    )
    for feature in FEATURES:
        feature.events()
    yield "## Events"
    yield _table(
        ("Type", "Fields"),
        (
            (f"`{event_type(kind)}`", ", ".join(f"`{name}`" for name in inspect.signature(kind).parameters))
            for kind in sorted(Event.__subclasses__(), key=event_type)
        ),
    )


def _mcp() -> Iterator[str]:
    def arguments(action) -> Iterator[str]:
        for each in action.parameters:
            default = "" if each.default is each.empty else f" = {json.dumps(as_json(each.default))}"
            yield f"`{action.tool_names.get(each.name, each.name)}{default}`"

    tools = sorted((each for each in ACTIONS.values() if each.tool), key=lambda each: each.tool)
    rows = ((f"`{each.tool}`", ", ".join(arguments(each)), each.description, each.needs) for each in tools)
    yield _table(("Tool", "Arguments", "Does", "Right"), rows)


def pages() -> dict[str, str]:
    made = {"Settings": _settings(), "Commands": _commands(), "REST": _rest(), "MCP": _mcp()}
    return {f"{name.lower()}.md": "\n\n".join([f"# {name}", _MADE, *parts]) + "\n" for name, parts in made.items()}


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name, text in pages().items():
        (FOLDER / name).write_text(text, encoding="utf-8")
