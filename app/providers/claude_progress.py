"""Follows Claude Code's messages: what it does, what it waits for, and how the API treats it."""

import time
from collections.abc import Callable, Mapping
from typing import Any

import claude_agent_sdk as sdk

from autoclawd.app.domain.runs import ActivityKind, RunActivity
from autoclawd.app.providers.claude_activity import activity, retry_note, server_faults, steps, without_keys
from autoclawd.app.providers.claude_faults import ApiFault, declined
from autoclawd.app.providers.claude_options import ClaudeJob
from autoclawd.app.providers.claude_waiting import QUIET_SECONDS, THINKING_SECONDS, WaitTracker


class ClaudeProgress:
    """What is known of one stretch of a run so far. `hopeless` is a fault that trying again cannot mend."""

    def __init__(
        self, job: ClaudeJob, report: Callable[[RunActivity], None], clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._job = job
        self._report = report
        self._clock = clock
        self._answer = f"an answer from {job.service.name}"
        self._is_compacting = False
        self._fault_kind: str | None = None
        self.waiting = WaitTracker()
        self.session: str | None = None
        self.has_been_answered = False
        self.was_declined = False
        self.hopeless: ApiFault | None = None

    def expect(self, subject: str, quiet_seconds: float = QUIET_SECONDS) -> None:
        self.waiting.begin(subject, self._clock() + quiet_seconds)

    def show_waiting(self) -> None:
        if news := self.waiting.news(self._clock()):
            self._tell((ActivityKind.WAIT, news))

    def end_waiting(self, note: str) -> None:
        if self.waiting.end():
            self._tell((ActivityKind.NOTE, note))

    def note_start(self) -> None:
        self.end_waiting("Claude Code has started.")

    def fault_in(self, result: sdk.ResultMessage) -> ApiFault:
        said = without_keys(result.result or " ".join(result.errors or [result.subtype]), self._job)
        return ApiFault(status=result.api_error_status, kind=self._fault_kind, said=said)

    def follow(self, message: sdk.Message) -> None:
        match message:
            case sdk.StreamEvent(event=event):
                self._follow_stream(event)
            case sdk.SystemMessage(subtype="init"):
                self.session = message.data.get("session_id")
                self.note_start()
                self._tell(*((ActivityKind.NOTE, note) for note in server_faults(message.data)))
            case sdk.SystemMessage(subtype="status", data={"status": "requesting"}):
                self.expect(self._answer)
            case sdk.SystemMessage(subtype="status", data={"status": "compacting"}) if not self._is_compacting:
                self._is_compacting = True
                self.expect("a summary of the work so far, as the model's context is full", quiet_seconds=0)
                self.show_waiting()
            case sdk.SystemMessage(subtype="status", data={"compact_result": result}):
                self._is_compacting = False
                self.end_waiting("The summary is written." if result == "success" else "The summary failed.")
                self.expect(self._answer)
            case sdk.SystemMessage(subtype="api_retry"):
                self._follow_retry(message.data)
            case sdk.AssistantMessage(error=None):
                self._note_answer()
                self._tell(*steps(message.content))
            case sdk.AssistantMessage(error=kind):
                self._fault_kind = kind
            case sdk.UserMessage(content=list(blocks)):
                self._tell(*steps(block for block in blocks if isinstance(block, sdk.ToolResultBlock)))

    def _follow_stream(self, event: Mapping[str, Any]) -> None:
        self._note_answer()
        if event.get("type") != "message_stop":
            self.expect("the rest of the model's answer", THINKING_SECONDS)
        # Claude Code asks once more, and may then end as if all were well.
        if event.get("type") == "message_delta" and event.get("delta", {}).get("stop_reason") == "refusal":
            self.was_declined = True
            self._tell((ActivityKind.NOTE, declined(self._job.service)))

    def _follow_retry(self, retry: Mapping[str, Any]) -> None:
        fault = ApiFault(status=retry.get("error_status"), kind=retry.get("error"))
        if fault.is_hopeless(self._job.service, retry.get("attempt", 1)):
            self.hopeless = fault
            return
        self._tell((ActivityKind.RETRY, retry_note(retry)))
        self.waiting.retry(self._answer, self._clock() + retry.get("retry_delay_ms", 0) / 1000 + QUIET_SECONDS)

    def _note_answer(self) -> None:
        self.has_been_answered = True
        self.end_waiting("The model is answering.")

    def _tell(self, *steps: tuple[ActivityKind, str]) -> None:
        for step in steps:
            if shown := activity(*step, self._job):
                self._report(shown)
