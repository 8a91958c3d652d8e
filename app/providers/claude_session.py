"""One connection to Claude Code, on the asyncio thread."""

import asyncio
import logging
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import claude_agent_sdk as sdk
import psutil

from autoclawd.app.domain.grants import Request
from autoclawd.app.domain.runs import ActivityKind, Cap
from autoclawd.app.domain.verdicts import Allowed, Asked, Refused, Verdict
from autoclawd.app.providers.claude_activity import activity, retry_note, server_faults, steps, without_keys
from autoclawd.app.providers.claude_code import Ending, Outcome, Report
from autoclawd.app.providers.claude_options import Job, options_for
from autoclawd.app.providers.claude_servers import OURS
from autoclawd.app.providers.claude_tools import server_of
from autoclawd.app.system.children import child

log = logging.getLogger(__name__)

API_PATIENCE_SECONDS = 22
# An answer that has begun may be silent for minutes while the model thinks.
STREAM_PATIENCE_SECONDS = 300
STOP_PATIENCE_SECONDS = 4
# Trying these again cannot help.
_HOPELESS = (401, 403)


def _children_in(folder: Path) -> Iterator[str]:
    """The SDK does not say which process it started, but only that one works in the run's copy."""
    for process in psutil.Process().children():
        with suppress(psutil.Error):
            if Path(process.cwd()) == folder:
                yield str(process.pid)


class Session:
    def __init__(
        self,
        job: Job,
        environment: Mapping[str, str],
        report: Callable[[Report], None],
        halt: threading.Event,
    ) -> None:
        self._job = job
        self._environment = environment
        self._report = report
        self._halt = halt
        self._verdicts: dict[str | None, Verdict] = {}
        self._refusals = 0
        self._session: str | None = None
        self._deadline = time.monotonic() + job.max_seconds
        self._has_been_answered = False
        self._awaiting_api_since: float | None = None
        self._mid_answer_since: float | None = None
        self._last_api_status: int | None = None
        self._early_end: Outcome | None = None

    async def run(self) -> Outcome:
        result = None
        try:
            with tempfile.TemporaryDirectory(prefix="ac-", ignore_cleanup_errors=True) as scratch:
                result = await self._converse(Path(scratch).resolve())
        except sdk.ClaudeSDKError as error:
            log.exception("Claude Code broke off")
            cause = str(error).partition("\n")[0]
            self._early_end = self._early_end or Outcome(
                ending=Ending.FAILED,
                text=f"Claude Code broke off: {cause}. Run `autoclawd doctor`, then retry.",
            )
        finally:
            self._job.servers_file.unlink(missing_ok=True)
            self._job.instructions_file.unlink(missing_ok=True)
        if result is None:
            ended = self._early_end or Outcome(ending=Ending.FAILED, text="Claude Code ended early. Retry.")
            return replace(ended, session=self._session, cost_usd=None if self._has_been_answered else 0)
        return replace(
            self._early_end or self._outcome(result),
            session=result.session_id,
            cost_usd=result.total_cost_usd,
            refusals=self._refusals,
        )

    async def _converse(self, scratch: Path) -> sdk.ResultMessage | None:
        options = replace(
            options_for(self._job, self._environment, scratch),
            hooks={"PreToolUse": [sdk.HookMatcher(hooks=[self._before_tool], on_failure="block")]},
            can_use_tool=self._permit,
            mcp_servers={OURS: server_of(self._job.tools)},
        )
        async with sdk.ClaudeSDKClient(options) as client:
            with child("autoclawd.app.providers.claude_keeper", *_children_in(self._job.folder)):
                result = await self._see_through(client)
        return result

    async def _see_through(self, client: sdk.ClaudeSDKClient) -> sdk.ResultMessage | None:
        if self._halt.is_set():
            self._early_end = Outcome(ending=Ending.STOPPED)
            return None
        if self._job.message is not None:
            await client.query(self._job.message)
            self._awaiting_api_since = time.monotonic()
        reading = asyncio.create_task(self._read(client))
        while not reading.done() and self._early_end is None:
            await asyncio.wait([reading], timeout=0.1)
            self._early_end = None if reading.done() else self._reason_to_stop()
        with suppress(TimeoutError):
            async with asyncio.timeout(STOP_PATIENCE_SECONDS):
                if not reading.done():
                    await client.interrupt()
                return await reading
        reading.cancel()
        return None

    def _reason_to_stop(self) -> Outcome | None:
        if self._halt.is_set():
            return Outcome(ending=Ending.STOPPED)
        moment, service, status = time.monotonic(), self._job.service, self._last_api_status
        if moment > self._deadline:
            return Outcome(ending=Ending.CAPPED, cap=Cap.TIME)
        is_late = moment - (self._awaiting_api_since or moment) > API_PATIENCE_SECONDS
        is_stalled = moment - (self._mid_answer_since or moment) > STREAM_PATIENCE_SECONDS
        # A local model may take minutes over its first word. The time limit bounds that.
        if status in _HOPELESS or ((is_late or is_stalled) and not service.is_ollama):
            return Outcome(ending=Ending.FAILED, text=service.fault(status) or service.silence)
        return None

    async def _read(self, client: sdk.ClaudeSDKClient) -> sdk.ResultMessage | None:
        async for message in client.receive_response():
            match message:
                case sdk.ResultMessage():
                    return message
                case sdk.StreamEvent(event=event):
                    self._note_answer()
                    self._mid_answer_since = None if event.get("type") == "message_stop" else time.monotonic()
                case sdk.SystemMessage(subtype="status", data={"status": "requesting"}):
                    self._awaiting_api_since = self._awaiting_api_since or time.monotonic()
                case sdk.SystemMessage(subtype="api_retry"):
                    self._last_api_status, self._mid_answer_since = message.data.get("error_status"), None
                    self._awaiting_api_since = self._awaiting_api_since or time.monotonic()
                    if self._last_api_status not in _HOPELESS:
                        self._tell((ActivityKind.RETRY, retry_note(message.data)))
                case sdk.SystemMessage(subtype="init"):
                    self._session = message.data.get("session_id")
                    self._tell(*((ActivityKind.NOTE, note) for note in server_faults(message.data)))
                case sdk.AssistantMessage(error=None):
                    self._note_answer()
                    self._tell(*steps(message.content))
                case sdk.UserMessage(content=list(blocks)):
                    self._tell(*steps(block for block in blocks if isinstance(block, sdk.ToolResultBlock)))
        return None

    def _note_answer(self) -> None:
        self._has_been_answered, self._awaiting_api_since, self._last_api_status = True, None, None

    def _tell(self, *steps: tuple[ActivityKind, str]) -> None:
        for step in steps:
            if shown := activity(*step, self._job):
                self._report(shown)

    async def _before_tool(self, call: Any, call_id: str | None, _: sdk.HookContext) -> Any:
        """Answering "ask" sends even reads to `_permit`. "defer" ends the process and keeps the call.

        Of several calls that were made together, the first is kept, and the model is told to repeat the others.
        """
        verdict = self._verdicts[call_id] = self._job.judge(call["tool_name"], call["tool_input"])
        output = {"hookEventName": "PreToolUse", "permissionDecision": "ask"}
        if isinstance(verdict, Request | Asked):
            output["permissionDecision"] = "defer"
        elif news := self._job.news():
            output["additionalContext"] = news
        return {"hookSpecificOutput": output}

    async def _permit(
        self, _tool: str, _arguments: dict[str, Any], context: sdk.ToolPermissionContext
    ) -> sdk.PermissionResult:
        match self._verdicts.pop(context.tool_use_id, None):
            case Allowed(sends, arguments) if not self._halt.is_set():
                for departure in sends:
                    self._report(departure)
                return sdk.PermissionResultAllow(updated_input=dict(arguments) if arguments else None)
            case Refused(reason):
                message = reason
            case _:
                message = "This run may not do that."
        self._refusals += 1
        return sdk.PermissionResultDeny(message=message)

    def _outcome(self, result: sdk.ResultMessage) -> Outcome:
        if result.deferred_tool_use:
            verdict = self._verdicts[result.deferred_tool_use.id]
            if isinstance(verdict, Asked):
                return Outcome(ending=Ending.ASKED, questions=verdict.questions)
            assert isinstance(verdict, Request)
            return Outcome(ending=Ending.ASKED, request=verdict)
        if result.subtype == "error_max_budget_usd":
            return Outcome(ending=Ending.CAPPED, cap=Cap.MONEY)
        if result.subtype == "error_max_turns":
            return Outcome(ending=Ending.CAPPED, cap=Cap.TURNS)
        if result.is_error:
            said = " ".join((result.result or " ".join(result.errors or [result.subtype])).split())[:300]
            is_unreached = said.startswith("API Error") and not result.api_error_status
            cure = "Check the network, then retry." if is_unreached else "Retry."
            cause = self._job.service.fault(result.api_error_status or self._last_api_status)
            return Outcome(ending=Ending.FAILED, text=cause or f"Claude Code failed: {said.rstrip('.')}. {cure}")
        return Outcome(ending=Ending.FINISHED, text=without_keys(result.result or "", self._job).strip())
