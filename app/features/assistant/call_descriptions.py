"""What a call would do, in our own words: ids become the things that they name, and every argument is shown whole."""

import json
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

from pydantic import TypeAdapter

from autoclawd.app.domain.errors import NotFound, UserError
from autoclawd.app.domain.limits import checked_text
from autoclawd.app.domain.rights import Origin
from autoclawd.app.features.webapps.values.routines import RoutineStep
from autoclawd.app.features.webapps.values.webapps import PageUse
from autoclawd.app.registry import Registry, as_json

Look = Callable[..., Any]


def account_of(registry: Registry, name: str, arguments: Mapping[str, Any]) -> tuple[str, tuple[str, ...]]:
    """A title and its details. An id that names nothing is refused here, before the owner is troubled."""
    checked_text(json.dumps(arguments, ensure_ascii=False), "The request")
    look, details = partial(_look, registry), list[str]()
    for key, value in arguments.items():
        if subject := _SUBJECTS.get((name.partition("_")[0], key)):
            details += subject(look, value)
        elif isinstance(value, dict):
            details += (f"{{{each}}}: {text}" for each, text in value.items())
        elif value is not None and key != "wait":
            shown = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            details.append(f"{key.replace('_', ' ').capitalize()}: {shown}")
    title = " ".join(registry.actions[name].description.split()).partition(". ")[0].removesuffix(".")
    return title, tuple(map(_visible, details))


def _look(registry: Registry, action: str, /, **arguments: object) -> Any:
    return as_json(registry.call(Origin.OWNER, action, arguments))


def _visible(text: str) -> str:
    """One line, in which no character can hide, reorder the rest, or pass for another detail."""
    return "".join(
        "↵" if each == "\n" else ascii(each)[1:-1] if unicodedata.category(each) in _UNSEEN else each for each in text
    )


def _task(look: Look, id: str) -> Iterator[str]:
    task = look("tasks_show", id=id)
    yield f"Task: {task['title']}"
    shown = {"Details": task["details"], "Project": task["project"], "Changes": ", ".join(task["files"])}
    shown["Check"] = task["check"] and task["check"]["status"].replace("_", " ")
    yield from (f"{label}: {text}" for label, text in shown.items() if text)


def _web_app(look: Look, id: str) -> Any:
    apps = [each for each in look("webapps_list") if id.casefold() in (each["id"], each["name"].casefold())]
    if len(apps) != 1:
        raise NotFound(f"{id[:80]!r} does not name one web app. List them, and give its id.")
    return apps[0]


def _address(look: Look, id: str) -> Iterator[str]:
    app = _web_app(look, id)
    yield f"Web app: {app['name']} ({app['url']})"


def _steps(url: str, steps: list[Any]) -> Iterator[str]:
    yield f"Starts at: {url}"
    yield from (f"{number}. {step}" for number, step in enumerate(_STEPS.validate_python(steps), 1))


def _routine(look: Look, id: str) -> Iterator[str]:
    routine = look("routines_show", id=id)
    yield f"Routine: {routine['name']}, in {len(routine['steps'])} steps"
    yield from _address(look, routine["webapp_id"])
    yield from _steps(routine["url"], routine["steps"])
    yield from (f"{{{name}}}, unless given: {taught}" for name, taught in routine["inputs"].items())


def _draft(look: Look, id: str) -> Iterator[str]:
    # Looking at a draft ends its recording.
    if _web_app(look, id)["use"] == PageUse.TEACHING:
        raise UserError("The owner is teaching in that web app. Leave it to them.")
    draft = look("webapps_draft", id=id)
    yield from (*_address(look, id), *_steps(draft["url"], draft["steps"]))


def _runnable(noun: str, look: Look, slug: str) -> Iterator[str]:
    found = look(f"{noun}_show", slug=slug)
    yield f"Name: {found['name']}"
    steps = found.get("steps", ())
    yield from (f"{number}. {step['name'] or step.get('target')}" for number, step in enumerate(steps, 1))


_STEPS = TypeAdapter(list[RoutineStep])
_UNSEEN = {"Cc", "Cf", "Zl", "Zp"}
# By an action's noun and the name of its argument.
_SUBJECTS: dict[tuple[str, str], Callable[[Look, Any], Iterator[str]]] = {
    ("tasks", "id"): _task,
    ("webapps", "id"): _address,
    ("routines", "id"): _routine,
    ("routines", "webapp"): _draft,
    ("capabilities", "slug"): partial(_runnable, "capabilities"),
    ("skills", "slug"): partial(_runnable, "skills"),
    ("workflows", "slug"): partial(_runnable, "workflows"),
}
