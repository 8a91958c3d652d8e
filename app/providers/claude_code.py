"""Runs the Claude Code program on one job, with every tool call through the job's policy."""

import queue
import threading
from collections.abc import Callable, Mapping

from autoclawd.app.loops import AsyncThread
from autoclawd.app.providers.claude_options import ClaudeJob
from autoclawd.app.providers.claude_outcome import ClaudeOutcome, Report


class ClaudeCode:
    """Runs a job in Claude Code for a caller on an ordinary thread."""

    def __init__(self, host: AsyncThread, environment: Mapping[str, str]) -> None:
        self._host = host
        self._environment = environment

    def work(self, job: ClaudeJob, report: Callable[[Report], None], halt: threading.Event) -> ClaudeOutcome:
        """Block until the job ends. `report` is called on this thread."""
        # Loaded here, because the SDK takes over a second to import and would stall the asyncio thread.
        from autoclawd.app.providers.claude_session import ClaudeSession

        activities: queue.SimpleQueue[Report | None] = queue.SimpleQueue()
        future = self._host.submit(ClaudeSession(job, self._environment, activities.put, halt).run())
        future.add_done_callback(lambda _: activities.put(None))
        try:
            for activity in iter(activities.get, None):
                report(activity)
        except BaseException:
            halt.set()
            future.exception()
            raise
        return future.result()
