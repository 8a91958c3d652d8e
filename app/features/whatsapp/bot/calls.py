"""What a command and a job are given."""

from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import PurePath
from typing import Any, ParamSpec, TypeVar

from autoclawd.app.declaring import Action
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.recipients import ME, address_of
from autoclawd.app.domain.rights import Origin
from autoclawd.app.features.whatsapp.root_outbox import RootOutbox
from autoclawd.app.features.whatsapp.settings import WhatsAppSettings
from autoclawd.app.features.whatsapp.storage.directory import ChatDirectory
from autoclawd.app.features.whatsapp.storage.messages import MessageStore
from autoclawd.app.features.whatsapp.storage.outbox import Outbox
from autoclawd.app.features.whatsapp.values import BotStats, IncomingMessage, OutgoingMessage, Person, Role
from autoclawd.app.registry import Registry
from autoclawd.app.storage.settings_file import SettingsFile

P = ParamSpec("P")
R = TypeVar("R")
MEMO_LASTS = timedelta(hours=1)


@dataclass(kw_only=True)
class Call:
    """One use of a chat command, in which `text` is what followed the command's name, as it was typed."""

    command: str
    text: str
    message: IncomingMessage
    role: Role
    origin: Origin
    settings: SettingsFile
    directory: ChatDirectory
    message_store: MessageStore
    outbox: Outbox
    registry: Registry
    replies: list[OutgoingMessage] = field(default_factory=list)
    memo: str | None = None

    @property
    def is_owner(self) -> bool:
        """In the owner's self-chat. Anywhere else even the owner is a guest, since others read the reply."""
        return self.origin is not Origin.GUEST

    @property
    def prefix(self) -> str:
        return self.settings.of(WhatsAppSettings).prefix

    def reply(self, text: object) -> None:
        self.replies.append(OutgoingMessage(text=str(text)))

    def send_file(self, name: str, content: bytes, caption: str = "") -> None:
        name = PurePath(name).name
        self.replies.append(OutgoingMessage(text=caption or name, file=self.outbox.keep(content), file_name=name))

    def act(self, action: str, /, **arguments: object) -> Any:
        """Calls one of AutoClawd's actions with the caller's rights, of which a guest has none."""
        return self.registry.call(self.origin, action, arguments, is_offered=self.origin is Origin.AGENT)

    def perform(self, action: Action[P, R], /, *_: P.args, **arguments: P.kwargs) -> R:
        """`act`, for our own commands, which hold the action itself."""
        result: R = self.act(action.name, **arguments)
        return result

    def remember(self, memo: str) -> None:
        self.memo = str(memo).encode(errors="replace").decode()

    def recall(self) -> str:
        """What this command last remembered in this chat, within the hour."""
        memos = self.message_store.memos(self.message, self.command, self.message.at - MEMO_LASTS, limit=1)
        return memos[0][1] if memos else ""

    def stats(self, sender: str | None = None) -> BotStats:
        """A guest learns nothing of other chats."""
        if self.is_owner:
            return self.message_store.stats(sender=sender)
        return self.message_store.stats(self.message.account, self.message.chat, sender)

    def people(self) -> list[Person]:
        """For a guest, only those who have written in this chat."""
        if self.is_owner:
            return self.directory.people()
        senders = self.message_store.senders(self.message.account, self.message.chat)
        return list(map(self.directory.person, sorted(senders)))

    def person(self, text: str) -> Person:
        """By an @mention or a number."""
        is_mention = text.startswith("@") and len(self.message.mentions) == 1
        address = self.message.mentions[0] if is_mention else address_of(text)
        if not self.is_owner and address not in self.message_store.senders(self.message.account, self.message.chat):
            raise UserError("Nobody with that number has written in this chat.")
        return self.directory.person(address)


@dataclass(frozen=True)
class Tick:
    """What a job is given each time that it is due."""

    outbox: RootOutbox

    def send(self, text: str, to: str = ME) -> None:
        """To the self-chat, or to a number or a group's id."""
        self.outbox.send(to, text)
