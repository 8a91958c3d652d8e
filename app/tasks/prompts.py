"""What Claude Code is told. Heard and received text goes in only as JSON strings."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from string import Template

from autoclawd import resources
from autoclawd.app.domain.memory import Fact
from autoclawd.app.domain.observations import Observation
from autoclawd.app.domain.tasks import Task

TALK_CHARACTERS = 600
EARLIER_DIFF_CHARACTERS = 60_000
HELD_BACK_NAMED = 50


def described(task: Task, talk: Iterable[Observation]) -> dict[str, object]:
    lines = [
        {
            "origin": each.origin,
            **({"speaker": each.speaker} if each.speaker else {}),
            "text": each.text[:TALK_CHARACTERS],
        }
        for each in talk
        if each.text
    ]
    words = [{"origin": quote.origin, "text": quote.text} for quote in task.quotes]
    parts = {"project": task.project, "title": task.title, "details": task.details, "words": words}
    parts |= {"talk_around_it": lines if [line["text"] for line in lines] != [word["text"] for word in words] else []}
    return {name: value for name, value in parts.items() if value}


def task_prompt(task: Task, talk: Iterable[Observation], facts: Iterable[Fact], screen: Observation | None) -> str:
    known = [{"kind": fact.kind, "origin": fact.origin, "text": fact.text} for fact in facts]
    shown = screen and {"origin": screen.origin, "window": screen.source_name, "text": screen.text}
    more = {name: value for name, value in {"remembered": known, "screen": shown}.items() if value}
    given = json.dumps(described(task, talk) | more, indent=2, ensure_ascii=False)
    return Template(resources.prompt("run_task")).substitute(task=given)


def redo(asked: Sequence[str], patch: str) -> str:
    earlier = {"earlier_diff": patch[:EARLIER_DIFF_CHARACTERS], "asked_since": asked}
    given = json.dumps(earlier, indent=2, ensure_ascii=False)
    return "\n" + Template(resources.prompt("run_redo")).substitute(earlier=given)


def redo_in(prompt: str) -> str:
    """The end of a prompt that `redo` wrote, if there is one."""
    opening = resources.prompt("run_redo").splitlines()[0]
    return "".join(prompt.partition(f"\n{opening}\n")[1:])


def attached(files: Iterable[Path]) -> str:
    paths = json.dumps(list(map(str, files)), ensure_ascii=False)
    return Template(resources.prompt("run_attached")).substitute(paths=paths)


def instructions(notes: str, held_back: Sequence[str], *, is_standalone: bool) -> str:
    """Ours, then the project's own `notes`."""
    text = resources.prompt("run_system") + resources.prompt("run_alone" if is_standalone else "run_in_project")
    if held_back:
        paths = json.dumps(held_back[:HELD_BACK_NAMED], ensure_ascii=False)
        text += Template(resources.prompt("run_held_back")).substitute(paths=paths)
    return text + notes
