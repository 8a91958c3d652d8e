"""One connection to Claude Code, on the asyncio thread."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import claude_agent_sdk as sdk
import psutil

from autoclawd.app.domain.grants import AccessRequest
from autoclawd.app.domain.runs import StopCause
from autoclawd.app.domain.verdicts import CallAllowed, CallNeedsOwner, CallRefused, Verdict
from autoclawd.app.providers.claude_activity import without_keys
from autoclawd.app.providers.claude_faults import declined
from autoclawd.app.providers.claude_options import ClaudeJob, options_for
from autoclawd.app.providers.claude_outcome import ClaudeEnding, ClaudeOutcome, Report
from autoclawd.app.providers.claude_progress import ClaudeProgress
from autoclawd.app.providers.claude_servers import OURS
from autoclawd.app.providers.claude_tools import server_of
from autoclawd.app.providers.ollama import ModelUnavailable
from autoclawd.app.providers.ollama_context import context_for_run
from autoclawd.app.storage.home import remove_locked
from autoclawd.app.system.children import child

log = logging.getLogger(__name__)

STOP_PATIENCE_SECONDS = 4


def _children_in(folder: Path) -> Iterator[str]:
    """The SDK does not say which process it started, but only that one works in the run's copy."""
    for process in psutil.Process().children():
        with suppress(psutil.Error):
            if Path(process.cwd()) == folder:
                yield str(process.pid)


class ClaudeSession:
    """Drives the Agent SDK through one job, and turns its messages into reports and an outcome."""

    def __init__(
        self,
        job: ClaudeJob,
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
        self._progress = ClaudeProgress(job, report)
        self._deadline = time.monotonic() + job.max_seconds
        self._early_end: ClaudeOutcome | None = None

    async def run(self) -> ClaudeOutcome:
        if self._job.service.is_ollama and (unready := await self._load_local_model()):
            return replace(unready, cost_usd=0)
        result = None
        progress = self._progress
        self._job.scratch.mkdir(mode=0o700)
        try:
            result = await self._converse()
        except sdk.ClaudeSDKError as error:
            said = without_keys(str(error), self._job)
            log.error("Claude Code broke off: %s", said)
            cause = said.partition("\n")[0]
            self._early_end = self._early_end or ClaudeOutcome(
                ending=ClaudeEnding.FAILED,
                text=f"Claude Code broke off: {cause}. Run `autoclawd doctor`, then try again.",
            )
        finally:
            with suppress(OSError):
                await asyncio.to_thread(remove_locked, self._job.scratch)
            self._job.servers_file.unlink(missing_ok=True)
            self._job.instructions_file.unlink(missing_ok=True)
        if result is None:
            ended = self._early_end or ClaudeOutcome(
                ending=ClaudeEnding.FAILED, text="Claude Code ended early. Try again."
            )
            ended = replace(ended, session=progress.session, cost_usd=None if progress.has_been_answered else 0)
        else:
            ended = replace(
                self._early_end or self._outcome(result),
                session=result.session_id,
                cost_usd=result.total_cost_usd,
                refusals=self._refusals,
            )
        has_work = ended.session and (progress.has_been_answered or self._job.session)
        is_broken_off = ended.ending in (ClaudeEnding.FAILED, ClaudeEnding.STOPPED)
        return replace(ended, cap=StopCause.FAILURE) if is_broken_off and has_work else ended

    async def _load_local_model(self) -> ClaudeOutcome | None:
        """Returns how the run ends, if it cannot begin."""
        service = self._job.service
        self._progress.expect(f"Ollama to load {service.model}")
        loading = asyncio.create_task(context_for_run(service.url, service.model))
        await self._watch(loading)
        if not loading.done():
            loading.cancel()
            # With no session there is nothing to continue, so this is no cap.
            too_slow = f"Ollama did not load {service.model} within the time limit. Raise runs.minutes, then try again."
            return self._early_end if self._halt.is_set() else ClaudeOutcome(ending=ClaudeEnding.FAILED, text=too_slow)
        try:
            tokens = loading.result()
        except ModelUnavailable as error:
            return ClaudeOutcome(ending=ClaudeEnding.FAILED, text=str(error))
        self._progress.end_waiting(f"{service.model} is loaded.")
        if tokens:
            # Claude Code would assume a larger context, and summarise only after Ollama had cut the start off.
            variables = {**service.variables, "CLAUDE_CODE_MAX_CONTEXT_TOKENS": str(tokens)}
            self._job = replace(self._job, service=replace(service, variables=variables))
        return None

    async def _converse(self) -> sdk.ResultMessage | None:
        options = replace(
            options_for(self._job, self._environment),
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
            self._early_end = ClaudeOutcome(ending=ClaudeEnding.STOPPED)
            return None
        if self._job.message is not None:
            await client.query(self._job.message)
        # Claude Code says nothing until its servers have started.
        names = ", ".join(server.name for server in self._job.servers)
        self._progress.expect(f"the MCP server {names} to start" if names else "Claude Code to start")
        reading = asyncio.create_task(self._read(client))
        await self._watch(reading)
        with suppress(TimeoutError):
            async with asyncio.timeout(STOP_PATIENCE_SECONDS):
                if not reading.done():
                    await client.interrupt()
                return await reading
        reading.cancel()
        return None

    async def _watch(self, work: asyncio.Task[Any]) -> None:
        """Until it is done, or the run has to end."""
        while not work.done() and self._early_end is None:
            await asyncio.wait([work], timeout=0.1)
            if not work.done():
                self._progress.show_waiting()
                self._early_end = self._reason_to_stop()

    def _reason_to_stop(self) -> ClaudeOutcome | None:
        if self._halt.is_set():
            return ClaudeOutcome(ending=ClaudeEnding.STOPPED)
        if fault := self._progress.hopeless:
            return ClaudeOutcome(ending=ClaudeEnding.FAILED, text=fault.explained(self._job.service))
        if time.monotonic() > self._deadline:
            awaited = self._progress.waiting.subject
            return ClaudeOutcome(
                ending=ClaudeEnding.CAPPED, cap=StopCause.TIME, text=f"It was waiting for {awaited}." if awaited else ""
            )
        return None

    async def _read(self, client: sdk.ClaudeSDKClient) -> sdk.ResultMessage | None:
        async for message in client.receive_response():
            if isinstance(message, sdk.ResultMessage):
                return message
            self._progress.follow(message)
        return None

    async def _before_tool(self, call: Any, call_id: str | None, _: sdk.HookContext) -> Any:
        """Answering "ask" sends even reads to `_permit`. "defer" ends the process and keeps the call.

        Of several calls that were made together, the first is kept, and the model is told to repeat the others.
        """
        verdict = self._verdicts[call_id] = self._job.judge(call["tool_name"], call["tool_input"])
        output = {"hookEventName": "PreToolUse", "permissionDecision": "ask"}
        if isinstance(verdict, AccessRequest | CallNeedsOwner):
            output["permissionDecision"] = "defer"
        elif news := self._job.news():
            output["additionalContext"] = news
        return {"hookSpecificOutput": output}

    async def _permit(
        self, _tool: str, _arguments: dict[str, Any], context: sdk.ToolPermissionContext
    ) -> sdk.PermissionResult:
        if self._progress.session is None:
            # A call that waited for the owner is carried out before Claude Code says that it has started.
            self._progress.note_start()
        match self._verdicts.pop(context.tool_use_id, None):
            case CallAllowed(sends, arguments) if not self._halt.is_set():
                for departure in sends:
                    self._report(departure)
                return sdk.PermissionResultAllow(updated_input=dict(arguments) if arguments else None)
            case CallRefused(reason):
                message = reason
            case _:
                message = "This run may not do that."
        self._refusals += 1
        return sdk.PermissionResultDeny(message=message)

    def _outcome(self, result: sdk.ResultMessage) -> ClaudeOutcome:
        if result.deferred_tool_use:
            verdict = self._verdicts[result.deferred_tool_use.id]
            if isinstance(verdict, CallNeedsOwner):
                return ClaudeOutcome(ending=ClaudeEnding.ASKED, questions=verdict.questions)
            assert isinstance(verdict, AccessRequest)
            return ClaudeOutcome(ending=ClaudeEnding.ASKED, request=verdict)
        if result.subtype == "error_max_budget_usd":
            return ClaudeOutcome(ending=ClaudeEnding.CAPPED, cap=StopCause.MONEY)
        if result.subtype == "error_max_turns":
            return ClaudeOutcome(ending=ClaudeEnding.CAPPED, cap=StopCause.TURNS)
        service = self._job.service
        if result.stop_reason == "refusal":
            return ClaudeOutcome(ending=ClaudeEnding.FAILED, text=declined(service))
        if result.is_error:
            return ClaudeOutcome(ending=ClaudeEnding.FAILED, text=self._progress.fault_in(result).explained(service))
        summary = without_keys(result.result or "", self._job).strip()
        warning = declined(service) if self._progress.was_declined else ""
        return ClaudeOutcome(ending=ClaudeEnding.FINISHED, text=summary, warning=warning)
