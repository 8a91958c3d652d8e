"""Judges a run's diff by running its project's check. The model's word is not a verdict."""

import json
import re
import threading
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from string import Template

from autoclawd import resources
from autoclawd.app.domain.checks import Check, CheckStatus
from autoclawd.app.domain.errors import UserError, explain
from autoclawd.app.domain.runs import ActivityKind, RunActivity
from autoclawd.app.domain.stamps import now
from autoclawd.app.providers.claude_code import ClaudeCode
from autoclawd.app.providers.claude_options import ClaudeJob
from autoclawd.app.providers.claude_outcome import Report
from autoclawd.app.providers.claude_shell import ShellExit, run_in_sandbox
from autoclawd.app.tasks.trial_copy import trial_copy
from autoclawd.app.tasks.workspace import Workspace

PASSED_OUTPUT_CHARACTERS = 2000

_NO_SUCH_COMMAND = 127
_NO_PYTEST = re.compile(r"\S*python\S*: No module named pytest")


def repair_message(check: Check) -> str:
    """What a project's tests print is data."""
    failure = {"command": check.command, "end_of_output": check.output, "status": check.reason}
    given = json.dumps(failure, indent=2, ensure_ascii=False)
    return Template(resources.prompt("run_repair")).substitute(failure=given)


@dataclass(frozen=True, kw_only=True)
class Checker:
    """For one stretch of a run, whose `job` has the sandbox. `ignored` are the files that the diff leaves out."""

    claude: ClaudeCode
    job: ClaudeJob
    workspace: Workspace
    ignored: Collection[str]
    minutes: float
    report: Callable[[Report], None]
    halt: threading.Event

    def judge(self, check: Check, *, is_chosen: bool) -> Check:
        """A command that `is_chosen` by the owner was meant to work, and one that was found is only a guess."""
        if not self.job.is_sandboxed:
            reason = "This machine has no sandbox, and a check never runs outside one. See `autoclawd doctor`."
            return replace(check, reason=reason, is_unavailable=True)
        try:
            started = time.monotonic()
            changed = self._run(check.command, is_untouched=False)
            check = replace(check, output=changed.output, seconds=round(time.monotonic() - started, 1))
            if changed.status == 0:
                output = changed.output[-PASSED_OUTPUT_CHARACTERS:]
                return replace(check, status=CheckStatus.PASSED, reason="", output=output)
            try:
                untouched = self._run(check.command, is_untouched=True)
            except (UserError, OSError):
                if self.halt.is_set():
                    raise
                reason = "The untouched project could not be tried, so it may have failed before."
                return replace(check, status=CheckStatus.FAILED, reason=reason)
            return self._compared(check, changed, untouched, is_chosen)
        except (UserError, OSError) as error:
            return check if self.halt.is_set() else replace(check, reason=f"It could not be run. {explain(error)}")

    def _compared(self, check: Check, changed: ShellExit, untouched: ShellExit, is_chosen: bool) -> Check:
        late = f"did not end within {self.minutes:g} min"
        if untouched.status == 0:
            how = late if changed.status is None else "fails"
            return replace(check, status=CheckStatus.FAILED, reason=f"It passes without this diff, and {how} with it.")
        if changed.status is None:
            return replace(check, reason=f"It {late}. Set a quicker one in Projects, or raise runs.check_minutes.")
        if untouched.status is None:
            reason = f"Without this diff it {late}, so it may have failed before."
            return replace(check, status=CheckStatus.FAILED, reason=reason)
        if _lacks_a_program(changed) and _lacks_a_program(untouched):
            reason = "A program that it needs is not installed. Install it, or set another check in Projects."
            return replace(check, reason=reason, is_unavailable=not is_chosen)
        reason = "It fails without this diff too, so it cannot tell whether the diff is sound."
        return replace(check, status=CheckStatus.FAILED_BEFORE, reason=reason)

    def _run(self, command: str, *, is_untouched: bool) -> ShellExit:
        step = f"Checking the untouched project: {command}" if is_untouched else f"Checking the diff: {command}"
        self.report(RunActivity(ActivityKind.TOOL, step, now()))
        with trial_copy(self.workspace, self.ignored, is_untouched=is_untouched):
            return run_in_sandbox(self.claude, self.job, command, self.minutes * 60, self.report, self.halt)


def _lacks_a_program(ended: ShellExit) -> bool:
    return ended.status == _NO_SUCH_COMMAND or bool(_NO_PYTEST.fullmatch(ended.output))
