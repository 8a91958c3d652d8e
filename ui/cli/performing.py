"""Carries one command out: calls its action, waits for what that started, and prints the result."""

import json
import sys
import time
from contextlib import nullcontext
from typing import Any

import typer

from autoclawd.app.actions.talk import ImportedTalk
from autoclawd.app.declaring import Action, Follow
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.projects import APPLY_WARNING, Autonomy
from autoclawd.app.domain.text import plain
from autoclawd.ui.cli.connection import Json, RegistryConnection

FOLLOW_SECONDS = 0.1


def perform(action: Action[..., Any], arguments: dict[str, Any], as_json: bool) -> None:
    waits = action.starts_run or bool(arguments.get("run"))
    progress = None
    if waits or action.shows_progress:
        from autoclawd.ui.cli.progress import ProgressPrinter

        progress = ProgressPrinter()
    with progress or nullcontext(), RegistryConnection(listener=progress) as connection:
        if action.preview:
            arguments["yes"] = _agrees(connection, action.preview, arguments)
        result = connection.call(action.name, arguments)
        warnings = connection.call(action.warnings.name, {}) if action.warnings else ()
        for warning in result["warnings"] if action.returns is ImportedTalk else warnings:
            print(plain(warning), file=sys.stderr)
        failure = None
        if action.follow:
            result = _ended(connection, action.follow, result)
            failure = action.follow.failure(result)
        elif action.starts_run and isinstance(result, list):
            result = list(map(connection.follow, result))
            failure = _failure_among(result)
        elif action.starts_run:
            result = connection.follow(result)
            failure = _failure_among([result])
        elif waits:
            result["tasks"] = [connection.follow(task) for task in result["tasks"]]
            failure = _failure_among(result["tasks"])
    if arguments.get("autonomy") is Autonomy.APPLY:
        print(APPLY_WARNING, file=sys.stderr)
    if as_json:
        print(json.dumps(result), flush=True)
    else:
        from autoclawd.ui.cli.output import show

        show(action, result)
    if failure is not None:
        raise UserError(failure)


def _ended(connection: RegistryConnection, follow: Follow, work: Json) -> Json:
    while work["status"] == "running":
        time.sleep(FOLLOW_SECONDS)
        work = connection.call(follow.show.name, {"id": work["id"]})
    return work


def _failure_among(tasks: list[Json]) -> str | None:
    failed = (TaskStatus.FAILED, TaskStatus.INTERRUPTED)
    return next((task["reason"] for task in tasks if task["status"] in failed), None)


def _agrees(connection: RegistryConnection, previewer: Action[..., Any], arguments: dict[str, Any]) -> bool:
    from autoclawd.ui.cli.memory_output import show_preview

    preview = connection.call(previewer.name, {name: value for name, value in arguments.items() if name != "yes"})
    # With --yes, the words themselves are kept out of the terminal's history.
    show_preview(preview | ({"samples": []} if arguments["yes"] else {}), as_warning=True)
    return bool(arguments["yes"]) or (sys.stdin.isatty() and typer.confirm("Forget it for good?", err=True))
