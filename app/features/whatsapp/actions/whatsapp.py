"""WhatsApp: accounts, the chats that the bot is in, and its people. All of it is the owner's alone."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from autoclawd.app.declaring import action
from autoclawd.app.domain.action_hints import CommandGroup, HelpSection
from autoclawd.app.domain.errors import NotFound, UserError
from autoclawd.app.domain.limits import checked_text
from autoclawd.app.domain.recipients import address_of
from autoclawd.app.domain.rights import Right
from autoclawd.app.domain.text import plain
from autoclawd.app.events import Publish
from autoclawd.app.features.whatsapp.events import WhatsAppChanged
from autoclawd.app.features.whatsapp.values import (
    BAN_WARNING,
    Account,
    CommandInfo,
    Font,
    GroupChat,
    LoggedMessage,
    Person,
    Role,
    TrialReplies,
    WhatsAppChat,
    WhatsAppOverview,
)
from autoclawd.app.services import Process

if TYPE_CHECKING:
    from autoclawd.app.features.whatsapp.accounts.supervisor import AccountSupervisor
    from autoclawd.app.features.whatsapp.bot.command_loader import CommandLoader
    from autoclawd.app.features.whatsapp.bot.dispatcher import MessageDispatcher
    from autoclawd.app.features.whatsapp.root_outbox import RootOutbox
    from autoclawd.app.features.whatsapp.storage.accounts import AccountStore
    from autoclawd.app.features.whatsapp.storage.directory import ChatDirectory
    from autoclawd.app.features.whatsapp.storage.messages import MessageStore
    from autoclawd.app.features.whatsapp.storage.outbox import Outbox

WHATSAPP = CommandGroup("whatsapp", HelpSection.CONNECTIONS, "Accounts, the self-chat and the bot.")

Which = Annotated[str, Field(description="The account's id or number.")]
OfAccount = Annotated[str | None, Field(description="The account's id or number. Otherwise the root.")]
Where = Annotated[str, Field(description="A phone number with its country code, or a group's id.")]
Number = Annotated[str, Field(description="With its country code.")]


@action(WHATSAPP, needs=Right.CONFIGURE)
def whatsapp_status(supervisor: AccountSupervisor, directory: ChatDirectory, outbox: Outbox) -> WhatsAppOverview:
    """Show the accounts, the enabled chats, and who has a role or is blocked."""
    from autoclawd.app.features.whatsapp.accounts.supervisor import is_installed

    return WhatsAppOverview(
        is_installed=is_installed(),
        accounts=supervisor.accounts(),
        chats=directory.chats(),
        people=[each for each in directory.people() if each.is_blocked or each.role is not Role.USER],
        unsent=outbox.unsent(),
    )


@action(WHATSAPP, needs=Right.CONFIGURE)
def whatsapp_install(publish: Publish) -> None:
    """Install neonize and yt-dlp, which are not part of AutoClawd, beside it."""
    from autoclawd.app.features.whatsapp.accounts import installing

    installing.install()
    publish(WhatsAppChanged())
    installing.require_libmagic()


@action(WHATSAPP, needs=Right.CONFIGURE)
def whatsapp_pair(
    supervisor: AccountSupervisor,
    *,
    number: Annotated[str | None, Field(description="Pair this number by a code, instead of by QR code.")] = None,
    account: Annotated[str | None, Field(description="One that was logged out. Otherwise one is added.")] = None,
    accept_risk: Annotated[bool, Field(description="Unofficial clients can be banned.")] = False,
) -> Account:
    """Link an account. The first is the root, whose self-chat speaks for you."""
    if not accept_risk:
        raise UserError(f"{BAN_WARNING} To pair all the same, add --accept-risk.")
    return supervisor.pair(number, account)


@action(WHATSAPP, needs=Right.CONFIGURE)
def whatsapp_remove(supervisor: AccountSupervisor, accounts: AccountStore, *, account: Which) -> None:
    """Unlink an account, and delete its keys, its enabled chats and its unsent replies."""
    supervisor.remove(accounts.get(account))


@action(WHATSAPP, needs=Right.CONFIGURE)
def whatsapp_root(accounts: AccountStore, *, account: Which) -> None:
    """Make an account the root. Whoever holds its phone can then do all that you can."""
    if not (chosen := accounts.get(account)).address:
        raise UserError("That account is not paired. Pair it first.")
    accounts.make_root(chosen.id)


@action(WHATSAPP, needs=Right.CONFIGURE)
def whatsapp_groups(
    process: Process, supervisor: AccountSupervisor, accounts: AccountStore, *, account: OfAccount = None
) -> list[GroupChat]:
    """Ask WhatsApp for an account's groups, to choose from. Nothing of them is kept."""
    process.require_app()
    return supervisor.groups(accounts.get(account).id)


@action(WHATSAPP, needs=Right.CONFIGURE)
def whatsapp_enable(
    directory: ChatDirectory,
    accounts: AccountStore,
    *,
    chat: Where,
    account: OfAccount = None,
    name: Annotated[str | None, Field(description="What to call it here.")] = None,
    reactions: Annotated[bool | None, Field(description="React to each command with how it went.")] = None,
    downloads: Annotated[bool | None, Field(description="Send back YouTube and Facebook videos.")] = None,
    phishing: Annotated[bool | None, Field(description="Warn of links that PhishTank lists.")] = None,
    font: Font | None = None,
    paused: bool | None = None,
) -> WhatsAppChat:
    """Let the bot read and answer a chat, or change its options."""
    given = {"reactions": reactions, "downloads": downloads, "phishing": phishing, "font": font, "is_paused": paused}
    options = {key: value for key, value in (given | {"name": name and plain(name)[:60]}).items() if value is not None}
    return directory.enable(accounts.get(account).id, address_of(chat), **options)


@action(WHATSAPP, needs=Right.CONFIGURE)
def whatsapp_disable(
    accounts: AccountStore, directory: ChatDirectory, outbox: Outbox, *, chat: Where, account: OfAccount = None
) -> None:
    """Stop reading a chat, and drop the replies that wait for it."""
    place = accounts.get(account).id, address_of(chat)
    if not directory.chat(*place):
        raise NotFound("That chat is not enabled. `autoclawd whatsapp status` lists those that are.")
    directory.disable(*place)
    outbox.drop(*place)


@action(WHATSAPP, needs=Right.CONFIGURE)
def whatsapp_role(directory: ChatDirectory, *, number: Number, role: Role) -> Person:
    """Give someone a role. It opens chat commands to them, and nothing private."""
    return directory.amend(address_of(number), role=role)


@action(WHATSAPP, needs=Right.CONFIGURE)
def whatsapp_block(directory: ChatDirectory, *, number: Number) -> Person:
    """Make the bot ignore someone."""
    return directory.amend(address_of(number), is_blocked=True)


@action(WHATSAPP, needs=Right.CONFIGURE)
def whatsapp_unblock(directory: ChatDirectory, *, number: Number) -> Person:
    """Let someone use the bot again."""
    return directory.amend(address_of(number), is_blocked=False)


@action(WHATSAPP, needs=Right.APPROVE)
def whatsapp_send(
    root_outbox: RootOutbox,
    *,
    to: Annotated[str, Field(description="A phone number, a group's id, or 'me'.")],
    text: str,
) -> None:
    """Put a message in the root account's outbox."""
    root_outbox.send(to, text)


@action(WHATSAPP, needs=Right.CONFIGURE)
def whatsapp_commands(loader: CommandLoader) -> list[CommandInfo]:
    """List the chat commands and jobs, and what is wrong with any of your own."""
    return loader.current(afresh=True).listing()


@action(WHATSAPP, needs=Right.CONFIGURE)
def whatsapp_log(messages: MessageStore, *, limit: Annotated[int, Field(ge=1, le=5000)] = 50) -> list[LoggedMessage]:
    """Show the newest messages, and what became of each."""
    return messages.log(limit)[::-1]


@action(WHATSAPP, needs=Right.CONFIGURE)
def whatsapp_try(
    dispatcher: MessageDispatcher,
    accounts: AccountStore,
    *,
    text: str,
    from_: Annotated[str | None, Field(description="The sender's number. Otherwise you.")] = None,
    group: Annotated[bool, Field(description="In the group 00000@g.us, which can be enabled like any.")] = False,
) -> TrialReplies:
    """Put one message through the real dispatcher. Its replies are shown, and never sent."""
    from autoclawd.app.features.whatsapp.bot.trials import trial_message

    text = checked_text(text, "The message")
    return dispatcher.trial(trial_message(accounts.root(), text, from_, in_group=group))
