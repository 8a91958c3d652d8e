"""Results for people to read."""

import json
import sys
from collections.abc import Callable, Iterator, Mapping
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from rich.console import Console
from rich.text import Text

from autoclawd.app.actions.app import mcp_config
from autoclawd.app.actions.doctor import Diagnosis
from autoclawd.app.actions.talk import HeardTalk, ImportedTalk, SpokenReplies
from autoclawd.app.actions.todos import todos_export
from autoclawd.app.assembly.features import NAMES
from autoclawd.app.declaring import Action
from autoclawd.app.domain.answers import Answer
from autoclawd.app.domain.diffs import FileDiff
from autoclawd.app.domain.grants import McpServer
from autoclawd.app.domain.results import Handover, Result
from autoclawd.app.domain.runs import TaskLog
from autoclawd.app.domain.search import Hit
from autoclawd.app.domain.spending import OutboundRequest, SpendingReport
from autoclawd.app.domain.status import AppStatus
from autoclawd.app.domain.tasks import Task
from autoclawd.app.domain.text import inert
from autoclawd.app.domain.voices import VoiceStatus
from autoclawd.ui.cli.printing import Json, line, records, table, text

_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}


def _tasks(tasks: list[Json]) -> None:
    records(tasks, "id", "status", "mode", "project", "title")


def _task(task: Json) -> None:
    line(task["title"], "bold")
    rows = [(field, task[field]) for field in ("id", "status", "reason", "mode", "origin", "project", "details")]
    if check := task["check"]:
        changed = ", ".join((*check["changed_check"], *check["changed_tests"]))
        verdict = f"{check['status'].replace('_', ' ')}: {check['command']}"
        rows[2:2] = [("check", verdict), ("", check["reason"]), ("changes tests", changed)]
    rows += [("words", f"“{quote['text']}”") for quote in task["quotes"]]
    rows += [("attached", each["name"]) for each in task["attachments"]]
    for question in task["runs"][-1]["questions"] if task["needs"] == "answer" else ():
        rows += [("options", " | ".join(option["label"] for option in question["options"]))]
    rows += [("result", run["summary"]) for run in task["runs"][-1:]]
    rows += [("file", f"{each['path']} +{each['added']} -{each['removed']}") for each in task["changes"]]
    rows += [("held back", ", ".join(run["held_back"])) for run in task["runs"][-1:]]
    if commit := task["runs"] and task["runs"][-1]["commit"]:
        rows += [("branch", commit["branch"]), ("pull request", commit["pull_request"])]
    rows += [("cost", f"${task['cost_usd']:.2f}" if task["runs"] else "")]
    table(row for row in rows if row[1])


def _heard(heard: Json) -> None:
    for utterance in heard["utterances"]:
        line(f"{utterance['speaker']}: {utterance['text']}" if utterance["speaker"] else utterance["text"])
    line("" if heard["utterances"] else "No words were heard.")
    if heard["tasks"]:
        records(heard["tasks"], "id", "status", "mode", "project", "title", "reason")
    else:
        line("No tasks.", "dim")


def _replies(said: Json) -> None:
    answered = [task for task in said["tasks"] if task["is_question"] and task["status"] == "done" and task["runs"]]
    for answer in said["answers"]:
        if not (answered and answer["intent"] == "code_question"):
            _answer(answer)
    for task in answered:
        line(task["runs"][-1]["summary"])
    if said["tasks"]:
        records(said["tasks"], "id", "status", "mode", "project", "title", "reason")


def _hits(hits: list[Json]) -> None:
    if not hits:
        return line("Nothing was found.", "dim")
    for hit in hits:
        words = " ".join(hit["text"].split())
        hit |= {
            "at": hit["at"][:16].replace("T", " "),
            "text": f"{hit['speaker']}: {words}" if hit["speaker"] else words,
        }
    records(hits, "at", "id", "kind", "text")


def _answer(answer: Json) -> None:
    if answer["note"]:
        Console(stderr=True).print(text(answer["note"], "yellow"), soft_wrap=True)
    line(answer["answer"])
    rows = []
    for hit in answer["passages"]:
        number, at = answer["sources"].index(hit["id"]) + 1, hit["at"][:16].replace("T", " ")
        # With no model, the answer is already their words.
        words = " ".join(hit["text"][:300].split()) if answer["model"] else ""
        rows.append((f"[{number}]", at, hit["speaker"] or hit["kind"], hit["id"], words))
    if rows:
        line("")
        table(rows)


def _answers(answers: list[Json]) -> None:
    rows = [each | {"at": each["at"][:16].replace("T", " ")} for each in answers]
    records(rows, "at", "id", "question", "answer")


def _diff(files: list[Json]) -> None:
    if not files:
        return line("No changes.", "dim")
    if stale := [file["change"]["path"] for file in files if file["is_stale"]]:
        Console(stderr=True).print(text(f"You have changed {', '.join(stale)} since. Apply tries to merge.", "yellow"))
    lines = "".join(file["patch"] for file in files).replace("\r\n", "\n").removesuffix("\n").split("\n")
    if Console().is_terminal:
        Console().print(Text("\n").join(text(each, _DIFF_STYLES.get(each[:1], "")) for each in lines), soft_wrap=True)
    else:
        print("".join(file["patch"] for file in files), end="", flush=True)


def _result(result: Json) -> None:
    line(result["text"])
    for file in result["files"]:
        line(f"\n{file['path']}", "bold")
        line(f"{file['bytes']:,} bytes" if file["text"] is None else file["text"])


def _servers(servers: list[Json]) -> None:
    def granted_to(server: Json) -> str:
        return ", ".join(grant["project"] or "(no project)" for grant in server["grants"])

    rows = [each | {"only for": each["project"], "granted": granted_to(each)} for each in servers]
    records(rows, "name", "source", "only for", "starts", "granted")


def _log(log: Json) -> None:
    if log["prompt"]:
        line(log["prompt"], "dim")
    rows = [(each["at"], each["status"], each["reason"]) for each in log["history"]]
    rows += [(each["at"], each["kind"], each["text"]) for each in log["activity"]]
    table((at[11:19], kind, words) for at, kind, words in sorted(rows, key=lambda row: row[0]))


def _status(status: Json) -> None:
    hearing, money = status["hearing"], status["spending"]
    table(
        [
            ("app", f"running at {status['url']}" if status["is_running"] else "not running"),
            ("home", status["home"]),
            ("hearing", f"{hearing['summary']}. {hearing['detail']}".strip(" .")),
            ("screen", f"{status['screen']['summary']}. {status['screen']['detail']}".strip(" .")),
            ("search", status["search"]),
            ("tasks", ", ".join(f"{count} {name}" for name, count in status["tasks"].items()) or "none"),
            ("today", f"${money['spent_usd']:.2f} of ${money['cap_usd']:.2f}"),
            *status["problems"].items(),
        ]
    )


def _spending(report: Json) -> None:
    today = report["today"]
    line(f"${report['total_usd']:.2f} in all. Today ${today['spent_usd']:.2f} of ${today['cap_usd']:.2f}.", "bold")
    for heading, field in (("day", "day"), ("project", "name"), ("task", "name")):
        if rows := [(f"${each['cost_usd']:.2f}", each[field]) for each in report[f"{heading}s"]]:
            line("")
            table(rows, "COST", heading.upper())


def _departures(sent: list[Json]) -> None:
    rows = [each | {"at": each["at"][:16].replace("T", " "), "cost": f"${each['cost_usd']:.2f}"} for each in sent]
    records(rows, "at", "destination", "count", "cost", "task", "what")


def _mcp(config: Json) -> None:
    line("For Claude Code, run:", "bold")
    line(config["claude_code"])
    line("\nFor Claude Desktop, add this to claude_desktop_config.json:", "bold")
    line(json.dumps(config["claude_desktop"], indent=2))


def _exported(content: str) -> None:
    if not content.startswith("BEGIN:VCALENDAR"):
        return line(content)
    # As bytes: the format demands UTF-8 and CRLF, whatever the terminal and the system prefer.
    sys.stdout.buffer.write(inert(content).replace("\n", "\r\n").encode())


def _anything(value: Any) -> None:
    match value:
        case None:
            pass
        case [] | [dict(), *_]:
            records(value)
        case dict():
            table(value.items())
        case _:
            line(value)


def _voices(status: Json) -> None:
    enrolled = status["enrolled_at"]
    rows = [("your voice", f"enrolled on {enrolled[:10]}; other voices only propose" if enrolled else "not enrolled")]
    rows += [("improved for", name) for name in status["microphones"]]
    table([*rows, *(("kept voice", name) for name in status["others"])])


_VIEWS: dict[object, Callable[[Any], None]] = {
    Task: _task,
    list[Task]: _tasks,
    HeardTalk: _heard,
    ImportedTalk: _heard,
    SpokenReplies: _replies,
    list[Hit]: _hits,
    Answer: _answer,
    list[Answer]: _answers,
    list[FileDiff]: _diff,
    TaskLog: _log,
    Result: _result,
    Handover: lambda handover: line("It is open in a terminal." if handover["is_opened"] else handover["command"]),
    list[McpServer]: _servers,
    AppStatus: _status,
    VoiceStatus: _voices,
    SpendingReport: _spending,
    list[OutboundRequest]: _departures,
    list[Diagnosis]: lambda found: table(
        ("ok" if each["ok"] else "!!", each["name"], each["detail"]) for each in found
    ),
    mcp_config: _mcp,
    todos_export: _exported,
}


def _all_views() -> Iterator[Mapping[object, Callable[[Any], None]]]:
    """Each module is loaded only if those before it have no view for the result."""
    yield _VIEWS
    for subject in ("memory", "screen", "library", "schedule", "trigger"):
        yield import_module(f"{__package__}.{subject}_output").VIEWS
    for feature in NAMES:
        if find_spec(package := f"autoclawd.ui.features.{feature}") and find_spec(f"{package}.cli"):
            yield import_module(f"{package}.cli").VIEWS


def show(action: Action[..., Any], result: Any) -> None:
    returns = action.returns
    found = (views.get(action) or views.get(returns) for views in _all_views())
    next(filter(None, found), _anything)(result)
