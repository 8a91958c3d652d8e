"""WhatsApp accounts, chats, people and messages. A chat or a person is known by WhatsApp's own address for it."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from autoclawd.app.domain.recipients import GROUPS

SIGNATURE = "Dot: "
BAN_WARNING = (
    "AutoClawd links to WhatsApp through an unofficial client. WhatsApp's terms forbid those, "
    "and it can ban the number, for a while or for good."
)


class Role(StrEnum):
    """Lowest first. It decides which chat commands someone may use, and gives no right over anything private."""

    USER = "user"
    ADMIN = "admin"
    SUPER_ADMIN = "super-admin"

    def reaches(self, other: "Role") -> bool:
        return list(Role).index(self) >= list(Role).index(other)


class AccountState(StrEnum):
    """How far an account is from being paired and connected."""

    UNPAIRED = "unpaired"
    PAIRING = "pairing"
    CONNECTING = "connecting"
    CONNECTED = "connected"
    LOGGED_OUT = "logged out"
    STOPPED = "stopped"


@dataclass(frozen=True, kw_only=True)
class Account:
    """Only the root's self-chat is the owner. While it pairs, `qr` is the text to draw, or `code` the one to type."""

    id: str
    address: str | None
    is_root: bool
    state: AccountState
    problem: str | None = None
    qr: str | None = None
    code: str | None = None


class Font(StrEnum):
    """The style of letters in which the bot writes in a chat."""

    PLAIN = "plain"
    BOLD = "bold"
    ITALIC = "italic"
    SCRIPT = "script"
    MONO = "mono"


@dataclass(frozen=True, kw_only=True)
class WhatsAppChat:
    """One that the owner has enabled."""

    account: str
    id: str
    name: str = ""
    is_paused: bool = False
    reactions: bool = False
    downloads: bool = False
    phishing: bool = False
    font: Font = Font.PLAIN


@dataclass(frozen=True)
class GroupChat:
    """A group that an account is in, as WhatsApp describes it."""

    id: str
    name: str
    members: int


@dataclass(frozen=True, kw_only=True)
class Person:
    """Someone whom the bot knows, with their role."""

    id: str
    name: str = ""
    role: Role = Role.USER
    is_blocked: bool = False


class MessageForm(StrEnum):
    """What a message carries, where `voice` was recorded in the chat and `audio` is a shared file."""

    TEXT = "text"
    VOICE = "voice"
    AUDIO = "audio"
    PICTURE = "picture"
    DOCUMENT = "document"
    GIF = "gif"


@dataclass(frozen=True, kw_only=True)
class IncomingMessage:
    """`quotes` is the id of the message that it replies to, and `handle` what WhatsApp needs for a reaction.

    `edits` is the id of the message whose new text it is.
    Only the owner's media are fetched: into `file` in our folder or, failing that, with a `problem`.
    """

    account: str
    id: str
    chat: str
    sender: str
    at: datetime
    text: str = ""
    sender_name: str = ""
    form: MessageForm = MessageForm.TEXT
    is_self_chat: bool = False
    is_forwarded: bool = False
    mentions_us: bool = False
    mentions: tuple[str, ...] = ()
    quotes: str | None = None
    edits: str | None = None
    handle: str = ""
    file: str | None = None
    file_name: str = ""
    problem: str | None = None

    @property
    def is_group(self) -> bool:
        return self.chat.endswith(GROUPS)


@dataclass(frozen=True, kw_only=True)
class OutgoingMessage:
    """With `reacts_to`, `text` is an emoji. A notice has its task, and a `stamp` of how that stood when told."""

    text: str
    file: str | None = None
    file_name: str = ""
    reacts_to: str | None = None
    due_at: datetime | None = None
    task_id: str | None = None
    stamp: str | None = None


class MessageOutcome(StrEnum):
    """What became of an incoming message."""

    WAITING = "waiting"
    STARTED = "started"
    DONE = "done"
    FAILED = "failed"
    INTERRUPTED = "interrupted"
    IGNORED = "ignored"
    BLOCKED = "blocked"
    PAUSED = "paused"
    LIMITED = "rate-limited"
    COOLING = "cooling down"
    REFUSED = "refused"


@dataclass(frozen=True)
class LoggedMessage:
    """`milliseconds` is how long dispatch took, with the command's own work."""

    at: datetime
    chat: str
    sender: str
    text: str
    command: str | None
    outcome: MessageOutcome
    milliseconds: float | None


@dataclass(frozen=True, kw_only=True)
class BotStats:
    """How much the bot has been used, by a person, in a chat or in all."""

    messages: int
    people: int
    commands: dict[str, int]
    mean_milliseconds: float


@dataclass(frozen=True, kw_only=True)
class CommandInfo:
    """One that cannot be used has a `problem`, which names the cure. A scheduled job has `when`."""

    name: str
    description: str = ""
    usage: str = ""
    role: Role | None = None
    when: str | None = None
    problem: str | None = None


@dataclass(frozen=True, kw_only=True)
class WhatsAppOverview:
    """`unsent` counts the replies that wait in the outbox."""

    is_installed: bool
    accounts: list[Account]
    chats: list[WhatsAppChat]
    people: list[Person]
    unsent: int


@dataclass(frozen=True)
class TrialReplies:
    """What the bot would have sent in answer to a trial message."""

    replies: list[str]
    outcome: MessageOutcome
