"""Chats with Dot."""

from __future__ import annotations

import shutil
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from autoclawd.app.declaring import action
from autoclawd.app.domain.action_hints import CommandGroup, HelpSection
from autoclawd.app.domain.chat import ChatFailed
from autoclawd.app.domain.errors import NotFound, UserError
from autoclawd.app.domain.limits import checked_text
from autoclawd.app.domain.rights import Right
from autoclawd.app.features.assistant.values.threads import (
    ChatModel,
    ChatThread,
    ChatTranscript,
    Exchange,
    ExchangeEnding,
)
from autoclawd.app.services import Process
from autoclawd.app.storage.home import unused
from autoclawd.app.system.keys import KeyProvider

if TYPE_CHECKING:
    from autoclawd.app.features.assistant.dot import Dot
    from autoclawd.app.providers.chat.client import ChatClient
    from autoclawd.app.system.keys import Keys

CHAT = CommandGroup("chat", HelpSection.CONNECTIONS, "Talk with Dot, which can use all of this.")

InThread = Annotated[str | None, Field(description="The id of the chat to go on with. Otherwise, a new one.")]
Files = Annotated[list[Path] | None, Field(description="A file to attach.")]


@action(CHAT, needs=Right.APPROVE)
def chat_send(dot: Dot, *, text: str, thread: InThread = None, files: Files = None) -> Exchange:
    """Write to Dot, and wait for its answer."""
    draft = dot.begin(checked_text(text, "The message"), thread, files or ())
    draft.ended.wait()
    if draft.exchange.ending is ExchangeEnding.FAILED:
        raise UserError(draft.exchange.reason)
    return draft.exchange


@action(CHAT, needs=Right.APPROVE, internal=True)
def chat_start(process: Process, dot: Dot, *, text: str, thread: InThread = None, files: Files = None) -> Exchange:
    """Write to Dot, and come back at once. The answer arrives as events."""
    process.require_app()
    return dot.begin(checked_text(text, "The message"), thread, files or ()).exchange


@action(CHAT, needs=Right.APPROVE)
def chat_stop(dot: Dot, *, id: str) -> None:
    """Stop Dot's answer in a chat. What it has started, such as a run, goes on."""
    dot.stop(dot.threads.get(id).id)


@action(CHAT, needs=Right.APPROVE)
def chat_list(dot: Dot, *, limit: Annotated[int, Field(ge=1, le=10_000)] = 200) -> list[ChatThread]:
    """List the chats, newest first."""
    return dot.threads.newest(limit)


@action(CHAT, needs=Right.APPROVE)
def chat_show(dot: Dot, *, id: str) -> ChatTranscript:
    """Show a chat, with the tools that were used and the cards that were raised."""
    return dot.transcript(id)


@action(CHAT, needs=Right.APPROVE)
def chat_save(dot: Dot, *, id: str, name: str, folder: Path) -> Path:
    """Save a file that Dot handed over into a folder. Nothing that is there already is replaced."""
    transcript = dot.transcript(id)
    if name not in {step.file for each in transcript.exchanges for step in each.steps}:
        raise NotFound(f"Dot handed over no file {name!r}. `autoclawd chat show {id}` names them.")
    if not (file := transcript.folder / name).is_file():
        raise NotFound(f"{name} is no longer kept. Ask Dot to make it again.")
    if not folder.is_dir():
        raise UserError(f"There is no folder at {folder}. Choose one that exists.")
    return shutil.copyfile(file, unused(folder, file.stem, file.suffix))


@action(CHAT, needs=Right.APPROVE)
def chat_remove(dot: Dot, *, id: str) -> None:
    """Remove a chat, with its files and its cards."""
    dot.remove(id)


@action(CHAT, needs=Right.APPROVE)
def chat_model(keys: Keys, chat: ChatClient) -> ChatModel:
    """Show which model would answer, or why none would, and the providers that have a key."""
    with_keys = tuple(str(each) for each in KeyProvider if keys.status(each).source)
    try:
        service = chat.service()
    except ChatFailed as error:
        return ChatModel(problem=str(error), with_keys=with_keys)
    return ChatModel(provider=service.provider, model=service.model, sent_to=service.destination, with_keys=with_keys)
