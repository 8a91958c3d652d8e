"""The run of a question. It may read its copy and what is remembered of its project, and do nothing else."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from autoclawd import resources
from autoclawd.app.domain.grants import AccessRequest
from autoclawd.app.domain.verdicts import CallRefused, Verdict
from autoclawd.app.providers.claude_options import ClaudeJob
from autoclawd.app.providers.claude_servers import OURS, tool_prefix

# A shell is left out, since nothing can tell what a command will write or send.
_BUILT_IN = ("Read", "Glob", "Grep")
_OUR_TOOLS = ("get_evidence", "list_todos", "read_world_model")
_ALLOWED = (*_BUILT_IN, *(tool_prefix(OURS) + name for name in _OUR_TOOLS))
_ONLY_READS = CallRefused("This run answers a question. It can only read and search its copy.")


def read_only(job: ClaudeJob) -> ClaudeJob:
    """Other tools are not offered, and are refused if called all the same, whatever the project was granted."""

    def judge(tool: str, arguments: Mapping[str, Any]) -> Verdict:
        verdict = job.judge(tool, arguments) if tool in _ALLOWED else _ONLY_READS
        return _ONLY_READS if isinstance(verdict, AccessRequest) else verdict

    return replace(
        job,
        instructions=f"{job.instructions}\n{resources.prompt('run_question')}",
        built_in_tools=_BUILT_IN,
        tools=tuple(tool for tool in job.tools if tool.name in _OUR_TOOLS),
        servers=(),
        judge=judge,
    )
