"""All that the assistant can do in a chat. Each tool goes through a command, so the caller's role and limits hold."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from autoclawd.app.actions.search import search
from autoclawd.app.domain.chat import ChatTool
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.limits import ATTACHMENT_BYTES
from autoclawd.app.domain.rights import Origin
from autoclawd.app.features.whatsapp.bot.calls import Call
from autoclawd.app.features.whatsapp.bot.command_loader import CommandLoader
from autoclawd.app.features.whatsapp.bot.declaring import BotCommand
from autoclawd.app.features.whatsapp.bot.dispatcher import MessageDispatcher
from autoclawd.app.features.whatsapp.folders import WHATSAPP
from autoclawd.app.features.whatsapp.matching import folded
from autoclawd.app.signatures import as_tool
from autoclawd.app.storage.home import Home

MOST_FILES = 3


def _text(description: str) -> Any:
    # A model may well write a phone number, or a quiz's answer, as a number.
    return Field(description=description, coerce_numbers_to_str=True)


@dataclass(frozen=True)
class BotTools:
    """The tools with which the assistant answers one call. A method's docstring is what the model reads."""

    call: Call
    home: Home
    loader: CommandLoader
    dispatcher: MessageDispatcher

    def offered(self) -> list[ChatTool]:
        functions: list[Callable[..., object]] = [
            self._list_commands,
            self._run_command,
            self._look_up_user,
            self._look_up_group,
            self._get_stats,
            self._send_file,
        ]
        if self.call.is_owner:
            functions.append(self._search_memory)
        return [as_tool(ChatTool, each) for each in functions]

    def _commands(self) -> dict[str, BotCommand]:
        return {
            name: each
            for name, each in self.loader.current().commands.items()
            if each.for_assistant and each.is_open_to(self.call.role, is_owner=self.call.is_owner)
        }

    def _list_commands(self) -> list[dict[str, str]]:
        """List the commands that you may run."""
        return [
            {"name": name, "usage": each.usage, "does": each.description} for name, each in self._commands().items()
        ]

    def _run_command(
        self,
        *,
        name: Annotated[str, _text("Without its prefix.")],
        text: Annotated[str, _text("What follows the name. It may be empty.")] = "",
    ) -> str:
        """Run a command."""
        name = folded(name).removeprefix(folded(self.call.prefix))
        if name not in self._commands():
            raise UserError("You may not run that for this person. list_commands gives those that you may.")
        return self.dispatcher.on_behalf(self.call, name, text)

    def _look_up_user(
        self, *, number: Annotated[str, _text("With its country code. Empty for the person who is writing.")] = ""
    ) -> str:
        """Look up someone who has written in this chat."""
        return self._run_command(name="user", text=number)

    def _look_up_group(self) -> str:
        """Look up this group."""
        return self._run_command(name="group")

    def _get_stats(self) -> str:
        """Count this chat's messages and commands."""
        return self._run_command(name="stats")

    def _send_file(
        self,
        *,
        name: Annotated[str, _text("Empty to list the shared files.")] = "",
        content: Annotated[str, _text("It may be empty.")] = "",
    ) -> str:
        """Send a text file that you write or, with no content, one of the files that the owner shares."""
        if sum(bool(reply.file) for reply in self.call.replies) >= MOST_FILES:
            raise UserError(f"One answer has {MOST_FILES} files at most.")
        if content:
            self.call.send_file(name or "note.txt", content.encode())
            return "Sent."
        shared = _shared(WHATSAPP.within(self.home) / "shared")
        if name not in shared:
            raise UserError(f"The shared files are: {', '.join(shared) or 'none'}.")
        self.call.send_file(name, shared[name].read_bytes())
        return "Sent."

    def _search_memory(self, *, query: Annotated[str, _text("A few words.")]) -> list[dict[str, object]]:
        """Search what the owner has said and heard."""
        hits = self.call.registry.perform(Origin.AGENT, search, query=query, limit=10)
        return [{"at": hit.at, "speaker": hit.speaker, "text": hit.text} for hit in hits]


def _shared(folder: Path) -> dict[str, Path]:
    """A name is only ever looked up here, and never made into a path."""
    files = (file for file in sorted(folder.glob("[!.]*")) if file.is_file() and not file.is_symlink())
    return {file.name: file for file in files if file.stat().st_size <= ATTACHMENT_BYTES}
