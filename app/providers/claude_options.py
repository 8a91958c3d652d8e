"""How Claude Code is started for a run. Its defaults suit a person at a terminal; none of these do."""

import json
import os
import secrets
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from string import Template
from typing import TYPE_CHECKING, Any

from autoclawd import resources
from autoclawd.app.domain.runs import RunTool
from autoclawd.app.domain.verdicts import Verdict
from autoclawd.app.providers.claude_sandbox import SandboxAccess, harmless, preamble_for, sandbox_for
from autoclawd.app.providers.claude_servers import UserMcpServer, configuration
from autoclawd.app.providers.claude_service import ClaudeService
from autoclawd.app.providers.claude_waiting import clock_variables
from autoclawd.app.storage.home import write_atomically

if TYPE_CHECKING:
    from claude_agent_sdk import ClaudeAgentOptions

TOOLS = ("Read", "Write", "Edit", "Bash", "Glob", "Grep", "AskUserQuestion", "WebFetch", "WebSearch")


@dataclass(frozen=True, kw_only=True)
class ClaudeJob:
    """One stretch of a run. With a `session` and no `message`, the call that waited is taken up again.

    `news` is asked before each tool call for anything that the model has yet to be told. `scratch` is made
    when the job begins, and removed when it ends.
    """

    folder: Path
    state_folder: Path
    scratch: Path
    reach: SandboxAccess
    is_sandboxed: bool
    instructions: str
    message: str | None
    session: str | None
    service: ClaudeService
    max_turns: int
    max_seconds: float
    budget_usd: float | None
    tools: tuple[RunTool, ...]
    servers: tuple[UserMcpServer, ...]
    judge: Callable[[str, Mapping[str, Any]], Verdict]
    news: Callable[[], str]
    built_in_tools: tuple[str, ...] = TOOLS

    @property
    def servers_file(self) -> Path:
        """It holds their secrets, which a command line would show to everyone."""
        return self.state_folder / "servers.json"

    @property
    def instructions_file(self) -> Path:
        """It holds the project's CLAUDE.md, for the same reason."""
        return self.state_folder / "instructions.md"


def unused_scratch() -> Path:
    """Its path is short. With one too long for a socket, as on macOS, Claude Code takes a folder that runs share."""
    parent = "/tmp" if os.name == "posix" and os.access("/tmp", os.W_OK) else tempfile.gettempdir()
    return Path(parent).resolve() / f"ac-{secrets.token_hex(5)}"


def options_for(job: ClaudeJob, environment: Mapping[str, str]) -> "ClaudeAgentOptions":
    from claude_agent_sdk import ClaudeAgentOptions

    # The SDK adds our whole environment to the child's, so what it must not see has to be blanked.
    basics = harmless(environment)
    passed = {**basics, **job.reach.variables, **job.reach.keys, **_direct_route(job.service, basics)}
    blanked = {name: "" for name in (*os.environ, *environment) if name not in passed}
    private = {
        **job.service.variables,
        **clock_variables(job.service, job.max_seconds, environment),
        # Claude Code itself runs git outside the sandbox, and git obeys any .git/config that a run makes.
        "GIT_DIR": str(job.state_folder / "no-repository"),
    }
    # Read before each command. With no sandbox, nothing else would keep these from the shell.
    preamble = job.state_folder / "before-each-command.sh"
    preamble.parent.mkdir(exist_ok=True)
    preamble.write_text(f"unset {' '.join(private)}\n{preamble_for(job.reach)}", "utf-8", newline="\n")
    # Claude Code names the folder in a second system message, which some of Ollama's models are never shown.
    folder = Template(resources.prompt("run_folder")).substitute(folder=job.folder)
    write_atomically(job.instructions_file, (job.instructions + folder).encode(errors="replace"))
    files = {"append-system-prompt-file": job.instructions_file}
    if job.servers:
        files["mcp-config"] = job.servers_file
        write_atomically(job.servers_file, configuration(job.servers, environment, basics).encode())
    return ClaudeAgentOptions(
        cwd=job.folder,
        resume=job.session,
        model=job.service.model,
        max_turns=job.max_turns,
        max_budget_usd=job.budget_usd,
        system_prompt={"type": "preset", "preset": "claude_code"},
        # Searching is a service of Anthropic's API.
        tools=[name for name in job.built_in_tools if not (name == "WebSearch" and job.service.is_ollama)],
        permission_mode="default",
        # Otherwise a project's own hooks and MCP commands would run unprompted.
        setting_sources=[],
        strict_mcp_config=True,
        extra_args={flag: str(file) for flag, file in files.items()},
        # Otherwise each host that is fetched would first be reported to Anthropic, even with Ollama.
        settings=json.dumps({"skipWebFetchPreflight": True}),
        # Otherwise "@/some/path" in heard text would upload that file, unseen by the policy.
        verbatim_prompts=True,
        include_partial_messages=True,
        max_buffer_size=32 << 20,
        sandbox=sandbox_for(job.reach, job.folder, job.scratch, [*blanked, *private]) if job.is_sandboxed else None,
        stderr=lambda line: None,
        env=passed
        | blanked
        | private
        | {
            "CLAUDE_CONFIG_DIR": str(job.state_folder),
            "CLAUDE_ENV_FILE": str(preamble),
            "CLAUDE_CODE_TMPDIR": str(job.scratch),
            "CLAUDE_CODE_ENTRYPOINT": "sdk-py",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS": "1",
            "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1",
        },
    )


def _direct_route(service: ClaudeService, basics: Mapping[str, str]) -> dict[str, str]:
    """A proxy named in the environment must not see what was meant to stay local."""
    direct = ",".join(filter(None, [basics.get("no_proxy") or basics.get("NO_PROXY"), service.host]))
    return {"NO_PROXY": direct, "no_proxy": direct} if service.is_ollama else {}
