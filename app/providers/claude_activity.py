"""Claude Code's messages, as the steps that the user is shown."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import claude_agent_sdk as sdk

from autoclawd.app.domain.runs import ActivityKind, RunActivity
from autoclawd.app.domain.stamps import now
from autoclawd.app.providers.claude_options import ClaudeJob

ACTIVITY_CHARACTERS = 2000
_SUBJECTS = ("command", "file_path", "pattern", "url", "query", "target")
_RETRY_CAUSES = {429: "is limiting this account", 529: "is overloaded"}


def steps(blocks: Iterable[sdk.ContentBlock]) -> Iterator[tuple[ActivityKind, str]]:
    for block in blocks:
        match block:
            case sdk.TextBlock(text=text):
                yield ActivityKind.SAID, text
            case sdk.ToolUseBlock(name=name, input=given):
                subject = next(filter(None, map(given.get, _SUBJECTS)), "")
                yield ActivityKind.TOOL, f"{name.removeprefix('mcp__').replace('__', ':')} {subject}"
            case sdk.ToolResultBlock(content=str(text)):
                yield ActivityKind.OUTPUT, text
            case sdk.ToolResultBlock(content=list(parts)):
                yield ActivityKind.OUTPUT, "\n".join(part.get("text", "") for part in parts)


def retry_note(data: Mapping[str, Any]) -> str:
    seconds = max(1, round(data.get("retry_delay_ms", 0) / 1000))
    status = data.get("error_status")
    cause = _RETRY_CAUSES.get(status or 0, "failed") if status else "did not answer"
    count = f" ({data['attempt']} of {data['max_retries']})" if {"attempt", "max_retries"} <= data.keys() else ""
    return f"The API {cause}{f' ({status})' if status else ''}. Trying again in {seconds} s{count}."


def server_faults(start: Mapping[str, Any]) -> Iterator[str]:
    for server in start.get("mcp_servers", ()):
        if server["status"] in ("failed", "needs-auth", "pending"):
            yield f"The MCP server {server['name']} did not start ({server['status']}). The run goes on without it."


def without_keys(text: str, job: ClaudeJob) -> str:
    """A command may print a granted key, and a gateway may quote the run's own. Neither may reach our database."""
    for name, key in (*job.reach.keys.items(), *job.service.secrets):
        text = text.replace(key, f"${name}")
    return text.encode(errors="replace").decode()


def activity(kind: ActivityKind, text: str, job: ClaudeJob) -> RunActivity | None:
    text = without_keys(text, job).replace(f"{job.folder}/", "").strip()
    if len(text) > ACTIVITY_CHARACTERS:
        text = text[:ACTIVITY_CHARACTERS] + "…"
    return RunActivity(kind, text, now()) if text else None
