"""What a run is waiting for, and when to say so. Claude Code's own clocks decide when to give up."""

from collections.abc import Mapping
from dataclasses import dataclass

from autoclawd.app.providers.claude_service import ClaudeService

# A shorter wait is ordinary, and is not shown.
QUIET_SECONDS = 8
# An answer that has begun is often silent while the model thinks.
THINKING_SECONDS = 30
# `npx` and `uvx` download a server at its first start, which Claude Code's 30 s may not cover.
SERVER_START_SECONDS = 120
# A fault of Ollama's seldom passes by itself.
OLLAMA_RETRIES = 2

_ANSWER_CLOCKS = (
    "API_TIMEOUT_MS",
    "CLAUDE_STREAM_FIRST_BYTE_TIMEOUT_MS",
    "CLAUDE_STREAM_IDLE_TIMEOUT_MS",
    "CLAUDE_BYTE_STREAM_IDLE_TIMEOUT_MS",
)
_CLOCKS = (*_ANSWER_CLOCKS, "API_FORCE_IDLE_TIMEOUT", "CLAUDE_CODE_MAX_RETRIES", "MCP_TIMEOUT", "MCP_TOOL_TIMEOUT")


def clock_variables(service: ClaudeService, max_seconds: float, environment: Mapping[str, str]) -> dict[str, str]:
    """Claude Code's clocks. What the user has set for them holds."""
    ours = {"MCP_TIMEOUT": str(SERVER_START_SECONDS * 1000)}
    if service.is_ollama:
        # A local model may read for many minutes before its first word. Only the run's time limit bounds that.
        ours |= dict.fromkeys(_ANSWER_CLOCKS, str(round(max_seconds * 1000) + 60_000))
        ours |= {"API_FORCE_IDLE_TIMEOUT": "0", "CLAUDE_CODE_MAX_RETRIES": str(OLLAMA_RETRIES)}
    return ours | {name: environment[name] for name in _CLOCKS if environment.get(name)}


@dataclass(frozen=True)
class _Wait:
    subject: str
    shown_from: float


class WaitTracker:
    """The one thing that a run is waiting for. Moments are seconds on any steady clock."""

    def __init__(self) -> None:
        self._wait: _Wait | None = None
        self._shown: _Wait | None = None
        self._is_on_show = False

    @property
    def subject(self) -> str | None:
        """Of a wait that has become long."""
        return self._wait.subject if self._wait and self._wait is self._shown else None

    def begin(self, subject: str, shown_from: float) -> None:
        self._wait = _Wait(subject, shown_from)

    def retry(self, subject: str, shown_from: float) -> None:
        """A note about the retry stands in its place until then."""
        self.begin(subject, shown_from)
        self._is_on_show = True

    def news(self, moment: float) -> str | None:
        """Says it once."""
        if self._wait is None or self._wait is self._shown or moment < self._wait.shown_from:
            return None
        self._shown = self._wait
        self._is_on_show = True
        return f"Waiting for {self._wait.subject}."

    def end(self) -> bool:
        """Whether a wait was on show, and so has to be taken down."""
        was_on_show = self._is_on_show
        self._is_on_show = False
        self._wait = None
        return was_on_show
