"""What a run may do. Every tool call is judged here before it happens."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from pydantic import TypeAdapter, ValidationError

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.grants import WEB, Access, AccessRequest, GrantAnswer
from autoclawd.app.domain.runs import RunQuestion
from autoclawd.app.domain.spending import SpendingPurpose
from autoclawd.app.domain.text import plain
from autoclawd.app.domain.verdicts import CallAllowed, CallNeedsOwner, CallRefused, Verdict
from autoclawd.app.providers import claude_sandbox
from autoclawd.app.providers.claude_servers import OURS, tool_prefix
from autoclawd.app.tasks.requests import Grantable

REQUEST_TOOL = "request_access"
WHATSAPP_TOOL = "send_whatsapp"
WHY_CHARACTERS = 500

_FILE_TOOLS = {
    "Read": (Access.READ, "file_path"),
    "Glob": (Access.READ, "path"),
    "Grep": (Access.READ, "path"),
    "Write": (Access.WRITE, "file_path"),
    "Edit": (Access.WRITE, "file_path"),
}
_FIXED_FOLDER = re.compile(r"[^*?\[{]*[/\\]")
_OUTWARD_PATTERN = re.compile(r"(^|[{,])\s*([/\\~]|\w:)|\.\.([/\\,}]|$)")


@dataclass(frozen=True, kw_only=True)
class Bounds:
    """All paths are resolved. `readable` holds attachments, whatever is lent, and tool output too long to show.

    `scratch` holds the run's temporary files.
    """

    copy: Path
    readable: tuple[Path, ...]
    grantable: Grantable
    granted: frozenset[AccessRequest]
    is_sandboxed: bool
    scratch: Path | None = None

    @property
    def registries(self) -> list[str]:
        return sorted({host for hosts in self.targets(Access.REGISTRIES) for host in hosts.split(", ")})

    def targets(self, access: Access) -> list[str]:
        return sorted(each.target for each in self.granted if each.access is access)


def judge(tool: str, arguments: Mapping[str, Any], bounds: Bounds) -> Verdict:
    try:
        return _judge(tool, arguments, bounds)
    except UserError as error:
        return CallRefused(str(error))


def _judge(tool: str, arguments: Mapping[str, Any], bounds: Bounds) -> Verdict:
    if tool in _FILE_TOOLS:
        return _judge_file_tool(tool, arguments, bounds)
    if tool == "Bash":
        if not bounds.is_sandboxed:
            return AccessRequest(Access.SHELL, str(arguments.get("command", "")))
        if arguments.get("dangerouslyDisableSandbox"):
            return CallRefused("Commands cannot leave the sandbox.")
        return CallAllowed(
            tuple((SpendingPurpose.SHELL, host) for host in (*bounds.targets(Access.HOST), *bounds.registries))
        )
    if tool == "AskUserQuestion":
        return _questions(arguments)
    if tool == "WebSearch":
        return _by_grant(
            AccessRequest(Access.SEARCH, WEB), arguments.get("query"), bounds, (SpendingPurpose.SEARCH, WEB)
        )
    if tool == "WebFetch":
        address = str(arguments.get("url"))
        request = bounds.grantable.request(Access.HOST, _host(address))
        return _by_grant(request, address, bounds, (SpendingPurpose.FETCH, request.target))
    if tool == tool_prefix(OURS) + REQUEST_TOOL:
        if (kind := arguments.get("kind")) not in list(Access):
            return CallRefused("That is not a kind of access.")
        if kind == Access.LOCALHOST and not claude_sandbox.IS_SEATBELT:
            return CallRefused("Commands can already listen on ports here, and reach the servers that they start.")
        # A file that was held back is asked for by the path that it would have in the copy.
        target = str(arguments.get("target", "")).removeprefix(f"{bounds.copy}{os.sep}")
        # One question covers all that an installer needs, however the run puts it.
        is_registry = kind == Access.HOST and bounds.grantable.is_registry(target)
        if is_registry and not any(each.covers(AccessRequest(Access.HOST, target)) for each in bounds.granted):
            kind = Access.REGISTRIES
        request = bounds.grantable.request(Access(kind), target)
        return _by_grant(request, arguments.get("why"), bounds)
    if tool == tool_prefix(OURS) + WHATSAPP_TOOL:
        request = bounds.grantable.request(Access.WHATSAPP, str(arguments.get("to", "")))
        return _by_grant(request, arguments.get("text"), bounds)
    for server in bounds.targets(Access.MCP):
        if tool.startswith(tool_prefix(server)):
            return CallAllowed(((SpendingPurpose.MCP, server),))
    return CallAllowed() if tool.startswith(tool_prefix(OURS)) else CallRefused(f"This run has no tool {tool}.")


def _by_grant(request: AccessRequest, why: object, bounds: Bounds, *sends: tuple[SpendingPurpose, str]) -> Verdict:
    if any(each.covers(request) for each in bounds.granted):
        return CallAllowed(sends)
    return replace(request, why=_shown(why)[:WHY_CHARACTERS], is_for_the_run=True)


def _shown(text: object) -> str:
    return plain(str(text or "")).encode(errors="replace").decode()


def _host(address: str) -> str:
    # Parsers disagree about backslashes, spaces and names before "@", so none gets the chance.
    if not re.match(r"https?://[\w.-]+(:\d+)?([/?#]|\Z)", address, re.ASCII | re.IGNORECASE):
        raise UserError("Give a plain http or https address.")
    return urlsplit(address).hostname or ""


def _questions(arguments: Mapping[str, Any]) -> Verdict:
    try:
        given = [
            {"text": each["question"], "options": each["options"], "takes_several": each.get("multiSelect", False)}
            for each in arguments["questions"]
        ]
        return CallNeedsOwner(TypeAdapter(tuple[RunQuestion, ...]).validate_python(given))
    except (ValidationError, KeyError, TypeError):
        return CallRefused("Each question needs its text and its options.")


def _judge_file_tool(tool: str, arguments: Mapping[str, Any], bounds: Bounds) -> Verdict:
    if tool == "Glob":
        pattern = str(arguments.get("pattern", ""))
        if (fixed := _FIXED_FOLDER.match(pattern)) and Path(pattern).is_absolute():
            # Claude Code searches this folder then, whatever `path` says.
            arguments = {"path": fixed[0]}
            pattern = pattern[fixed.end() :]
        if _OUTWARD_PATTERN.search(pattern):
            return CallRefused("Give a relative pattern, and put the folder to search in `path`.")
    access, argument = _FILE_TOOLS[tool]
    given = Path(str(arguments.get(argument) or ".").strip())
    if "\0" in str(given) or (given.parts and given.parts[0].startswith("~") and given.parts[0] != "~"):
        return CallRefused("Give a plain path.")
    # Claude Code may take ".." away before links are followed, or after; both readings have to pass.
    place = bounds.copy / given.expanduser()
    path, tidied = (Path(os.path.realpath(each)) for each in (place, os.path.normpath(place)))
    return _judge_path(access, path, bounds) if path == tidied else CallRefused("Give a path without '..' in it.")


def _judge_path(access: Access, path: Path, bounds: Bounds) -> Verdict:
    if path.is_relative_to(bounds.copy):
        if access is Access.WRITE and ".git" in map(str.lower, path.relative_to(bounds.copy).parts):
            return CallRefused("Only git itself may write in .git.")
        return CallAllowed()
    if bounds.scratch and path.is_relative_to(bounds.scratch):
        return CallAllowed()
    if access is Access.READ and any(map(path.is_relative_to, bounds.readable)):
        return CallAllowed()
    if objection := bounds.grantable.objection(path):
        return CallRefused(f"{objection} Yours is {bounds.copy}.")
    request = AccessRequest(access, str(path))
    return CallAllowed() if any(each.covers(request) for each in bounds.granted) else request


class Policy:
    """The judge for one stretch of a run, which knows what the owner said to whatever ended the last."""

    def __init__(
        self, bounds: Bounds, request: AccessRequest | None, answer: GrantAnswer | None, choices: Mapping[str, str]
    ) -> None:
        self._bounds = bounds
        self._answers = {request: answer} if request and answer else {}
        self._choices = dict(choices)

    def __call__(self, tool: str, arguments: Mapping[str, Any]) -> Verdict:
        verdict = judge(tool, arguments, self._bounds)
        if isinstance(verdict, CallNeedsOwner) and {each.text for each in verdict.questions} == set(self._choices):
            choices = self._choices
            self._choices = {}
            return CallAllowed(arguments={**arguments, "answers": choices})
        if not isinstance(verdict, AccessRequest) or verdict not in self._answers:
            return verdict
        # What was allowed for the whole run is among the bounds, unless it has been revoked since.
        if self._answers[verdict] is GrantAnswer.DENY or verdict.is_for_the_run:
            return CallRefused("The user declined this step. Go on without it.")
        del self._answers[verdict]
        return CallAllowed()
