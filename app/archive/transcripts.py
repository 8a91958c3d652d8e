"""The user's content in a run's transcript or a tool's result, without our own wording or Claude Code's."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any

from autoclawd import resources
from autoclawd.app.domain.runs import ActivityKind
from autoclawd.app.storage.home import Home
from autoclawd.app.storage.traces.sql import IdSetSql
from autoclawd.app.tasks.prompts import redo_in
from autoclawd.app.tasks.workspace import Workspace

# The values of these fields are ids, or come from closed sets.
_NOT_CONTENT = frozenset(
    """id type kind origin status mode needs priority source purpose stage role access media_type subagent_type
    output_mode signature base64 persistedOutputPath returnCodeInterpretation""".split()
)
_TASK = re.compile(r"^```json\n(\{.*?\})\n```", re.DOTALL | re.MULTILINE)
_CLAUDE_CODES = re.compile(
    r"<(system-reminder|tool_use_error)>.*?(?:</\1>|\Z)|</?persisted-output>|Output too large .*?:\n|"
    r"\A(?:Error: )?Exit code \d+|\A(?:File created successfully|The file \S+ has been|\[Request interrupted)[^\n]*",
    re.DOTALL,
)


def values_in(value: Any) -> Iterator[str]:
    """The texts in a JSON value, or in a text that is one, without the names of its fields."""
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    match value:
        case str():
            # JSON that was cut short cannot be parsed, and in it a line's first word is joined to the n of its "\n".
            yield value
            if "\\n" in value:
                yield re.sub(r"\\+[nrt]", " ", value)
        case list():
            for each in value:
                yield from values_in(each)
        case dict():
            for name, each in value.items():
                yield from values_in(each) if name not in _NOT_CONTENT else ()


def known_to_run(sql: IdSetSql, home: Home, id: str) -> set[str]:
    """What it was given, what it said and did, and what its tools showed it."""
    folder = home.runs / id
    columns = "prompt, reply, summary, questions, choices, request, allowed, json_extract(verdict, '$.output')"
    [(prompt, reply, *others)] = sql.rows(f"SELECT {columns} FROM runs WHERE id = ?", id)
    texts = {*_in_message(prompt), *_in_message(reply or ""), *values_in([each for each in others if each != "null"])}
    files = [each for each in Workspace(folder).agent_state.glob("projects/**/*") if each.is_file()]
    for file in files:
        with suppress(FileNotFoundError):
            content = file.read_text("utf-8", "replace")
            texts.update(_in_transcript(content) if file.suffix == ".jsonl" else [content])
    for kind, text in sql.rows("SELECT kind, text FROM activity WHERE run_id = ?", id):
        # The transcript has the same outputs, and tells a tool's own words from what it read.
        if kind != ActivityKind.OUTPUT or not files:
            texts.update(_in_activity(kind, text))
    # The home's path often has its user's name in it.
    ours = re.compile(rf"\S*{re.escape(id)}[/-](?:copy|claude/\S*|skills)?|{re.escape(str(home.attachments))}")
    return {ours.sub(" ", text) if id in text or str(home.attachments) in text else text for text in texts}


def _in_activity(kind: str, text: str) -> Iterator[str]:
    match kind:
        case ActivityKind.SAID:
            yield text
        case ActivityKind.TOOL:
            yield text.partition(" ")[2]
        case ActivityKind.NOTE:
            yield text.partition(": ")[2]
        case ActivityKind.OUTPUT:
            yield from values_in(_CLAUDE_CODES.sub(" ", text))


def _in_transcript(content: str) -> Iterator[str]:
    for line in content.split("\n"):
        try:
            row = json.loads(line)
        except ValueError:
            # The last line of a run that was killed, or that is still writing it.
            continue
        match row:
            case {"isMeta": True}:
                pass
            case {"type": "user", "toolUseResult": dict() | list() as result}:
                yield from values_in(result)
            case {"type": "user", "message": {"content": str(text)}}:
                yield from _in_message(text)
            case {"type": "user" | "assistant", "message": {"content": list(blocks)}}:
                for block in blocks:
                    yield from _in_block(block, is_users=row["type"] == "user")


def _in_block(block: Any, *, is_users: bool) -> Iterator[str]:
    match block:
        case {"text": str(text)} | {"thinking": str(text)}:
            yield from _in_message(text) if is_users else [text]
        case {"input": given}:
            yield from values_in(given)
        # Any other error is a refusal, which repeats at most what the call had.
        case {"is_error": True, "content": str(text)} if not text.startswith("Exit code"):
            pass
        case {"content": str(text)}:
            yield from values_in(_CLAUDE_CODES.sub(" ", text))
        case {"content": list(parts)}:
            yield from values_in([part.get("text") for part in parts])


def _in_message(text: str) -> Iterator[str]:
    """A prompt has the task as JSON, and around it our wording and the skills. Any other message is a reply."""
    if task := _TASK.search(text):
        yield from values_in(task[1])
        yield from values_in(_TASK.findall(redo_in(text)))
        if text.startswith(_wording("run_task")):
            return
    if task and text.startswith(_wording("run_repair")):
        return
    for name in ("run_continue", "run_attached"):
        text = text.replace(_wording(name), " ")
    yield _CLAUDE_CODES.sub(" ", text)


@cache
def _wording(name: str) -> str:
    return re.split(r"\$|\n\n", resources.prompt(name))[0].strip()
