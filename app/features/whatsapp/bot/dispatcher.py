"""Takes each message through the same steps, in order, and stores its replies together with what became of it."""

import difflib
import logging
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import timedelta

from autoclawd.app.domain.errors import Forbidden, UserError, explain
from autoclawd.app.domain.limits import TEXT_CHARACTERS
from autoclawd.app.domain.rights import Origin, lowest
from autoclawd.app.domain.spoken_secrets import without_secrets
from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.text import plain
from autoclawd.app.features.whatsapp.bot import limits
from autoclawd.app.features.whatsapp.bot.calls import Call
from autoclawd.app.features.whatsapp.bot.command_loader import CommandLoader, fault_in
from autoclawd.app.features.whatsapp.bot.declaring import BotCommand
from autoclawd.app.features.whatsapp.bot.fonts import in_font
from autoclawd.app.features.whatsapp.bot.phishing import PhishingList
from autoclawd.app.features.whatsapp.bot.videos import video_in
from autoclawd.app.features.whatsapp.matching import OWNER_WAITS, command_in, folded, has_word, is_dropped
from autoclawd.app.features.whatsapp.owner.self_chat import SelfChat
from autoclawd.app.features.whatsapp.settings import WhatsAppSettings
from autoclawd.app.features.whatsapp.storage.accounts import AccountStore
from autoclawd.app.features.whatsapp.storage.directory import ChatDirectory
from autoclawd.app.features.whatsapp.storage.messages import MessageStore, StoredMessage
from autoclawd.app.features.whatsapp.storage.outbox import Outbox, signed
from autoclawd.app.features.whatsapp.values import (
    IncomingMessage,
    MessageForm,
    MessageOutcome,
    OutgoingMessage,
    Role,
    TrialReplies,
    WhatsAppChat,
)
from autoclawd.app.registry import Registry
from autoclawd.app.storage.home import remove
from autoclawd.app.storage.settings_file import SettingsFile

log = logging.getLogger(__name__)

ASSISTANT = "ai"
ATTENTION = timedelta(minutes=10)
_REACTIONS = {MessageOutcome.DONE: "👍", MessageOutcome.FAILED: "❌", MessageOutcome.REFUSED: "🚫"}


class MessageDispatcher:
    """Decides what each incoming message asks for and whether its sender may, and then runs it."""

    def __init__(
        self,
        settings: SettingsFile,
        accounts: AccountStore,
        directory: ChatDirectory,
        messages: MessageStore,
        outbox: Outbox,
        loader: CommandLoader,
        phishing: PhishingList,
        self_chat: SelfChat,
        registry: Registry,
    ) -> None:
        self._settings = settings
        self._accounts = accounts
        self._directory = directory
        self._messages = messages
        self._outbox = outbox
        self._loader = loader
        self._phishing = phishing
        self._self_chat = self_chat
        self._registry = registry

    def admit(
        self, messages: Iterable[IncomingMessage], outcome: MessageOutcome = MessageOutcome.WAITING
    ) -> list[StoredMessage]:
        """Stores those that are new and are for us. Of the others nothing is kept."""
        admitted = []
        with self._messages.transaction():
            root = self._accounts.root()
            for message in messages:
                is_owner = message.is_self_chat and message.account == root.id
                is_wanted = is_owner or self._directory.chat(message.account, message.chat)
                if is_wanted and not is_dropped(message, now(), is_owner=is_owner) and self._messages.is_new(message):
                    message = replace(message, text=message.text[: TEXT_CHARACTERS + 1])
                    if is_owner and not command_in(message.text, self._settings.of(WhatsAppSettings).prefix):
                        message = replace(message, text=without_secrets(message.text))
                    admitted.append(self._messages.add(message, is_owner=is_owner, outcome=outcome))
                elif message.file and message.file not in self._messages.files():
                    self._outbox.discard(message.file)
            for sender, name in {each.message.sender: each.message.sender_name for each in admitted}.items():
                if name := plain(name)[:60]:
                    self._directory.amend(sender, name=name)
            self._messages.prune(now())
        return admitted

    def trial(self, message: IncomingMessage) -> TrialReplies:
        for stored in self.admit([message], MessageOutcome.STARTED):
            outcome, replies = self.handle(stored, is_trial=True)
            return TrialReplies([signed(reply).text for reply in replies if not reply.reacts_to], outcome)
        return TrialReplies([], MessageOutcome.IGNORED)

    def handle(self, stored: StoredMessage, *, is_trial: bool = False) -> tuple[MessageOutcome, list[OutgoingMessage]]:
        began = time.perf_counter()
        message = stored.message
        origin = Origin.OWNER if stored.is_owner else Origin.GUEST
        call = Call(
            command="",
            text="",
            message=message,
            role=Role.SUPER_ADMIN,
            origin=origin,
            settings=self._settings,
            directory=self._directory,
            message_store=self._messages,
            outbox=self._outbox,
            registry=self._registry,
        )
        chat = None if stored.is_owner else self._directory.chat(message.account, message.chat)
        outcome = self._guarded(
            call, lambda: self._from_owner(stored, call) if stored.is_owner else self._from_guest(stored, call, chat)
        )
        replies = call.replies
        if chat:
            replies = [replace(reply, text=in_font(reply.text, chat.font)) for reply in replies]
            # A thumb on a phishing link would read as approval.
            if chat.reactions and outcome in _REACTIONS and call.command != "check":
                replies.insert(0, OutgoingMessage(text=_REACTIONS[outcome], reacts_to=message.handle or message.id))
        milliseconds = 1000 * (time.perf_counter() - began)
        columns = {"command": call.command or None, "memo": call.memo, "milliseconds": milliseconds}
        self._finish(stored, outcome, replies, is_trial=is_trial, **columns)
        return outcome, replies

    def recover(self) -> None:
        """What a crash cut short may have taken effect, so it is not done again."""
        wanted = self._messages.files()
        for file in self._outbox.files.glob("*"):
            # A younger one may belong to a message that has yet to be collected.
            if file.name not in wanted and time.time() - file.stat().st_mtime > OWNER_WAITS.total_seconds():
                remove(file)
        for stored in self._messages.started():
            sorry = OutgoingMessage(
                text="I was restarted while handling your message. If nothing came of it, send it again."
            )
            self._finish(stored, MessageOutcome.INTERRUPTED, [sorry] if stored.message.handle else [], is_trial=False)

    def on_behalf(self, caller: Call, command: str, text: str) -> str:
        """Runs a command for the assistant, as a message of its own, and gives its text. Files go to the chat."""
        stored = self._messages.add(
            replace(caller.message, text=""), is_owner=caller.is_owner, outcome=MessageOutcome.IGNORED
        )
        origin = lowest(caller.origin, Origin.AGENT)
        call = replace(caller, command=command, text=text[:TEXT_CHARACTERS], origin=origin, replies=[], memo=None)
        outcome = self._guarded(call, lambda: self._run(call, stored))
        self._messages.close(stored.id, outcome, command=command, memo=call.memo)
        caller.replies += [reply for reply in call.replies if reply.file or reply.due_at]
        return "\n".join(reply.text for reply in call.replies) or outcome

    def _run(self, call: Call, stored: StoredMessage) -> MessageOutcome:
        """The rate limit, the cool-down, the role, and then the command. The assistant's calls come here too."""
        loaded = self._loader.current()
        settings = self._settings.of(WhatsAppSettings)
        command = loaded.commands.get(call.command)
        message = call.message
        if not call.is_owner:
            cooldown = command.cooldown_seconds if command else 0
            attempts = self._messages.attempts(
                message.sender, message.at - max(limits.WINDOW, timedelta(seconds=min(cooldown, 1e8)))
            )
            if held := limits.held_back(
                attempts, message.at, call.command, per_minute=settings.per_minute, cooldown_seconds=cooldown
            ):
                call.replies += [OutgoingMessage(text=held[1])] if held[1] else []
                return held[0]
        if command is None:
            return self._unknown(call, loaded.commands, loaded.problems.get(call.command))
        if not command.is_open_to(call.role, is_owner=call.is_owner):
            needs = "works only in the owner's own chat" if command.is_private else f"needs the role {command.role}"
            call.reply(f"{call.prefix}{call.command} {needs}.")
            return MessageOutcome.REFUSED
        if not self._messages.amend(stored.id, outcome=MessageOutcome.STARTED, command=call.command):
            return MessageOutcome.IGNORED
        if (result := command.run(call)) is not None:
            call.reply(result)
        return MessageOutcome.DONE

    def _guarded(self, call: Call, work: Callable[[], MessageOutcome]) -> MessageOutcome:
        try:
            return work()
        except (Exception, SystemExit) as error:  # noqa: BLE001
            call.reply(self._apology(call, error))
            return MessageOutcome.FAILED

    def _apology(self, call: Call, error: BaseException) -> str:
        """A fault's own words may hold paths or keys, so a guest gets none of them."""
        if isinstance(error, Forbidden) and not call.is_owner:
            return "Only the owner can do that."
        if isinstance(error, UserError):
            return explain(error)
        log.error("The WhatsApp command %r failed", call.command, exc_info=error)
        if not call.is_owner:
            return "That did not work. The owner's log says why."
        if command := self._loader.current().commands.get(call.command):
            return fault_in(command.file, error)
        return explain(error) if isinstance(error, Exception) else "That did not work."

    def _from_owner(self, stored: StoredMessage, call: Call) -> MessageOutcome:
        message = stored.message
        if message.form is MessageForm.TEXT and not message.is_forwarded and self._name_command(call):
            return self._run(call, stored)
        if not self._messages.amend(stored.id, outcome=MessageOutcome.STARTED):
            return MessageOutcome.IGNORED
        call.replies += self._self_chat.take(message)
        return MessageOutcome.DONE

    def _from_guest(self, stored: StoredMessage, call: Call, chat: WhatsAppChat | None) -> MessageOutcome:
        message = stored.message
        settings = self._settings.of(WhatsAppSettings)
        if chat is None or len(message.text) > TEXT_CHARACTERS:
            return MessageOutcome.IGNORED
        person = self._directory.person(message.sender)
        if message.sender != self._accounts.root().address:
            if person.is_blocked:
                return MessageOutcome.BLOCKED
            call.role = person.role
        is_named = self._name_command(call)
        if settings.paused or (chat.is_paused and not (call.command == "resume" and call.role.reaches(Role.ADMIN))):
            call.command = ""
            return MessageOutcome.PAUSED
        if chat.phishing and self._phishing.is_in(message.text):
            call.command = "check"
            call.text = message.text
        elif not is_named:
            call.command = self._implied(message, chat)
            call.text = message.text
        return self._run(call, stored) if call.command else MessageOutcome.IGNORED

    def _name_command(self, call: Call) -> bool:
        settings = self._settings.of(WhatsAppSettings)
        if named := command_in(call.message.text, settings.prefix):
            call.command = ASSISTANT if named[0] == folded(settings.name) else named[0][:40]
            call.text = named[1]
        return bool(named)

    def _implied(self, message: IncomingMessage, chat: WhatsAppChat) -> str:
        if chat.downloads and video_in(message.text):
            return "download"
        if message.mentions_us or has_word(message.text, self._settings.of(WhatsAppSettings).name):
            return ASSISTANT
        turns = self._messages.memos(message, ASSISTANT, message.at - ATTENTION, limit=1, of_sender=True)
        return ASSISTANT if turns and turns[0][1] else ""

    def _unknown(self, call: Call, commands: dict[str, BotCommand], problem: str | None) -> MessageOutcome:
        if problem:
            call.reply(problem if call.is_owner else f"{call.prefix}{call.command} is out of order.")
            return MessageOutcome.FAILED
        names = [name for name, each in commands.items() if each.is_open_to(call.role, is_owner=call.is_owner)]
        if close := difflib.get_close_matches(call.command, names, 1, 0.7):
            call.reply(f"There is no such command. Did you mean {call.prefix}{close[0]}?")
        # In a group it may be meant for another bot.
        elif not call.message.is_group:
            call.reply(f"There is no such command. {call.prefix}help lists them.")
        call.command = "?"
        return MessageOutcome.IGNORED

    def _finish(
        self,
        stored: StoredMessage,
        outcome: MessageOutcome,
        replies: list[OutgoingMessage],
        *,
        is_trial: bool,
        **columns: object,
    ) -> None:
        message = stored.message
        # The owner's words are in memory by now, and one copy is easier to forget than two.
        if outcome is MessageOutcome.BLOCKED or (stored.is_owner and columns.get("command") != ASSISTANT):
            columns["text"] = ""
        else:
            # A command gets its text as it was typed, and the log does not.
            columns["text"] = without_secrets(message.text)
        self._outbox.discard(message.file)
        with self._messages.transaction():
            is_kept = self._messages.close(stored.id, outcome, **columns)
            if is_kept and (stored.is_owner or self._directory.chat(message.account, message.chat)):
                self._outbox.add(
                    message.account, message.chat, replies, is_for_owner=stored.is_owner, is_trial=is_trial
                )
            else:
                for reply in replies:
                    self._outbox.discard(reply.file)
