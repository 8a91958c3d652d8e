"""Runs one command in the very sandbox that a run's shell has, with no model and at no cost.

Claude Code starts its sandbox only for a model's tool call. So a loopback server takes the model's place, asks for
the one command, and is sent its output.
"""

import json
import math
import re
import secrets
import tempfile
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer
from typing import Any

from autoclawd import resources
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.runs import RunActivity
from autoclawd.app.domain.spending import SpendingPurpose
from autoclawd.app.domain.verdicts import CallAllowed
from autoclawd.app.providers.claude_code import ClaudeCode
from autoclawd.app.providers.claude_options import ClaudeJob
from autoclawd.app.providers.claude_outcome import Report
from autoclawd.app.providers.claude_service import ClaudeService
from autoclawd.app.settings.runs import RunProvider

OUTPUT_BYTES = 12_000
# For Claude Code to start, and for the command's last words.
_GRACE_SECONDS = 60
_MODEL = "claude-sonnet-5-6"
_ESCAPES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|[\x00-\x08\x0b-\x1f\x7f]")


@dataclass(frozen=True)
class ShellExit:
    """`status` is None if the command was stopped at its time limit. `output` is the end of what it printed."""

    status: int | None
    output: str


class ShellFault(UserError):
    """The command was cancelled, or the sandbox did not run it."""


def run_in_sandbox(
    claude: ClaudeCode,
    job: ClaudeJob,
    command: str,
    seconds: float,
    report: Callable[[Report], None],
    halt: threading.Event,
) -> ShellExit:
    """`report` is told of the granted hosts that the command may reach."""
    from autoclawd.app.providers.claude_activity import without_keys

    assert job.is_sandboxed
    mark = secrets.token_hex(8)
    patience = seconds + _GRACE_SECONDS
    call = {"command": f'bash -c "$CHECK_SCRIPT" 2>/dev/null | tail -c {OUTPUT_BYTES}', "timeout": int(patience * 1000)}
    variables = {
        "CHECK_SCRIPT": resources.CHECK_SCRIPT.read_text("utf-8"),
        "CHECK_COMMAND": command,
        "CHECK_SECONDS": str(math.ceil(seconds)),
        "CHECK_MARK": mark,
        "BASH_MAX_TIMEOUT_MS": str(call["timeout"]),
        # Test runners then neither watch for changes nor ask anything.
        "CI": "true",
        "NO_PROXY": "127.0.0.1",
        "no_proxy": "127.0.0.1",
    }
    sends = tuple((SpendingPurpose.SHELL, host) for host in job.reach.hosts)
    with (
        _OneCall(call) as model,
        tempfile.TemporaryDirectory(prefix="tmp-check-", dir=job.state_folder.parent) as state,
    ):
        one_command = replace(
            job,
            state_folder=Path(state),
            reach=replace(job.reach, variables={**job.reach.variables, **variables}),
            instructions="",
            message="Run the check.",
            session=None,
            service=model.as_service(),
            max_turns=3,
            max_seconds=patience + _GRACE_SECONDS,
            budget_usd=None,
            tools=(),
            servers=(),
            built_in_tools=("Bash",),
            judge=lambda *_: CallAllowed(sends),
            news=lambda: "",
        )
        outcome = claude.work(one_command, lambda each: None if isinstance(each, RunActivity) else report(each), halt)
    said = _ESCAPES.sub("", without_keys(model.result, job)).replace(f"{job.folder}/", "")
    if not (end := re.search(rf"^{mark} (\d+|late)$", said, re.MULTILINE)):
        raise ShellFault(" ".join((said or outcome.text or "It gave no answer.").split())[:300])
    return ShellExit(None if end[1] == "late" else int(end[1]), said[: end.start()].strip("\n"))


class _OneCall(ThreadingTCPServer):
    """Speaks just enough of the Messages API to ask for one Bash call. `result` is what that gave."""

    daemon_threads = True

    def __init__(self, call: dict[str, Any]) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.key = secrets.token_hex(16)
        self.result = ""
        self._call = call
        self._thread = threading.Thread(target=self.serve_forever, args=(0.05,), name="check-model", daemon=True)
        self._thread.start()

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self._thread.join()
        self.server_close()

    def as_service(self) -> ClaudeService:
        variables = {"ANTHROPIC_BASE_URL": self.url, "ANTHROPIC_API_KEY": self.key}
        return ClaudeService(provider=RunProvider.ANTHROPIC, url=self.url, model=_MODEL, variables=variables)

    def handle_error(self, request: object, client_address: object) -> None:
        """Claude Code hangs up when the check is cancelled."""

    def events(self, request: dict[str, Any]) -> Iterator[dict[str, Any]]:
        contents = [message["content"] for message in request["messages"] if isinstance(message["content"], list)]
        results = [block["content"] for content in contents for block in content if block["type"] == "tool_result"]
        for result in results:
            self.result = result if isinstance(result, str) else "\n".join(part.get("text", "") for part in result)
        block: dict[str, Any]
        if results or not request.get("tools"):
            block = {"type": "text", "text": ""}
            stop = "end_turn"
            delta = {"type": "text_delta", "text": "Done."}
        else:
            block = {"type": "tool_use", "id": "toolu_check", "name": "Bash", "input": {}}
            stop = "tool_use"
            delta = {"type": "input_json_delta", "partial_json": json.dumps(self._call)}
        usage = {"input_tokens": 0, "output_tokens": 0}
        message = {"id": f"msg_{secrets.token_hex(8)}", "type": "message", "role": "assistant", "model": _MODEL}
        yield {"type": "message_start", "message": message | {"content": [], "stop_reason": None, "usage": usage}}
        yield {"type": "content_block_start", "index": 0, "content_block": block}
        yield {"type": "content_block_delta", "index": 0, "delta": delta}
        yield {"type": "content_block_stop", "index": 0}
        yield {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage}
        yield {"type": "message_stop"}


class _Handler(BaseHTTPRequestHandler):
    server: _OneCall

    def do_POST(self) -> None:
        is_ours = secrets.compare_digest(self.headers.get("x-api-key", "").encode(), self.server.key.encode())
        if not (is_ours and self.path.partition("?")[0] == "/v1/messages"):
            return self.send_error(404)
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        frames = [f"event: {each['type']}\ndata: {json.dumps(each)}\n\n" for each in self.server.events(request)]
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.wfile.write("".join(frames).encode())

    def log_message(self, format: str, *arguments: object) -> None:
        """Its requests are of no interest."""
