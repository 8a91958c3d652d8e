"""All that the assistant can do in a chat. Each tool goes through a command, so the caller's role and limits hold."""

from pathlib import Path
from typing import Any

from autoclawd.app.domain.chat import ChatTool
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.limits import ATTACHMENT_BYTES
from autoclawd.app.domain.rights import Origin
from autoclawd.app.features.whatsapp.bot.calls import Call
from autoclawd.app.features.whatsapp.bot.matching import folded
from autoclawd.app.features.whatsapp.folders import WHATSAPP

MOST_FILES = 3


def _schema(**required: str) -> dict[str, Any]:
    properties = {name: {"type": "string", "description": text} for name, text in required.items()}
    return {"type": "object", "properties": properties, "required": list(required)}


def tools_for(call: Call) -> list[ChatTool]:
    commands = {
        name: each
        for name, each in call.parts.shelf.stock().commands.items()
        if each.for_assistant and each.is_open_to(call.role, is_owner=call.is_owner)
    }

    def run(name: object, text: object = "") -> str:
        if (name := folded(str(name)).removeprefix(folded(call.prefix))) not in commands:
            raise UserError("You may not run that for this person. list_commands gives those that you may.")
        return call.parts.dispatcher.on_behalf(call, name, str(text or ""))

    def listed(_: object) -> list[dict[str, str]]:
        return [{"name": name, "usage": each.usage, "does": each.description} for name, each in commands.items()]

    def search(given: dict[str, Any]) -> list[dict[str, object]]:
        hits = call.parts.call(Origin.AGENT, "search", {"query": given.get("query"), "limit": 10})
        return [{"at": hit.at, "speaker": hit.speaker, "text": hit.text} for hit in hits]

    tools = [
        ChatTool("list_commands", "List the commands that you may run.", _schema(), listed),
        ChatTool(
            "run_command",
            "Run a command.",
            _schema(name="Without its prefix.", text="What follows the name. It may be empty."),
            lambda given: run(given.get("name"), given.get("text")),
        ),
        ChatTool(
            "look_up_user",
            "Look up someone who has written in this chat.",
            _schema(number="With its country code. Empty for the person who is writing."),
            lambda given: run("user", given.get("number")),
        ),
        ChatTool("look_up_group", "Look up this group.", _schema(), lambda _: run("group")),
        ChatTool("get_stats", "Count this chat's messages and commands.", _schema(), lambda _: run("stats")),
        ChatTool(
            "send_file",
            "Send a text file that you write or, with no content, one of the files that the owner shares.",
            _schema(name="Empty to list the shared files.", content="It may be empty."),
            lambda given: _send_file(call, str(given.get("name") or ""), str(given.get("content") or "")),
        ),
    ]
    memory = ChatTool(
        "search_memory", "Search what the owner has said and heard.", _schema(query="A few words."), search
    )
    return [*tools, memory] if call.is_owner else tools


def _send_file(call: Call, name: str, content: str) -> str:
    if sum(bool(reply.file) for reply in call.replies) >= MOST_FILES:
        raise UserError(f"One answer has {MOST_FILES} files at most.")
    if content:
        call.send_file(name or "note.txt", content.encode(errors="replace"))
        return "Sent."
    shared = _shared(WHATSAPP.within(call.parts.home) / "shared")
    if name not in shared:
        raise UserError(f"The shared files are: {', '.join(shared) or 'none'}.")
    call.send_file(name, shared[name].read_bytes())
    return "Sent."


def _shared(folder: Path) -> dict[str, Path]:
    """A name is only ever looked up here, and never made into a path."""
    files = (file for file in sorted(folder.glob("[!.]*")) if file.is_file() and not file.is_symlink())
    return {file.name: file for file in files if file.stat().st_size <= ATTACHMENT_BYTES}
