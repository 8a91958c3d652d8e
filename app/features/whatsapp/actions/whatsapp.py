"""WhatsApp: accounts, the chats that the bot is in, and its people. All of it is the owner's alone."""

from typing import Annotated

from pydantic import Field

from autoclawd.app.actions.context import Context
from autoclawd.app.domain.errors import NotFound, UserError
from autoclawd.app.domain.limits import checked_text
from autoclawd.app.domain.rights import Right
from autoclawd.app.domain.text import plain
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
    address_of,
)
from autoclawd.app.registry import action

Which = Annotated[str, Field(description="The account's id or number.")]
OfAccount = Annotated[str | None, Field(description="The account's id or number. Otherwise the root.")]
Where = Annotated[str, Field(description="A phone number with its country code, or a group's id.")]
Number = Annotated[str, Field(description="With its country code.")]


@action(needs=Right.CONFIGURE)
def whatsapp_status(context: Context) -> WhatsAppOverview:
    """Show the accounts, the enabled chats, and who has a role or is blocked."""
    from autoclawd.app.features.whatsapp.accounts.supervisor import is_installed

    parts = context.whatsapp()
    return WhatsAppOverview(
        is_installed=is_installed(),
        accounts=parts.supervisor.accounts(),
        chats=parts.directory.chats(),
        people=[each for each in parts.directory.people() if each.is_blocked or each.role is not Role.USER],
        unsent=parts.outbox.unsent(),
    )


@action(needs=Right.CONFIGURE)
def whatsapp_install(context: Context) -> None:
    """Install neonize and yt-dlp, which are not part of AutoClawd, beside it."""
    from autoclawd.app.features.whatsapp.accounts import installing

    installing.install()
    context.publish(WhatsAppChanged())
    installing.require_libmagic()


@action(needs=Right.CONFIGURE)
def whatsapp_pair(
    context: Context,
    number: Annotated[str | None, Field(description="Pair this number by a code, instead of by QR code.")] = None,
    account: Annotated[str | None, Field(description="One that was logged out. Otherwise one is added.")] = None,
    accept_risk: Annotated[bool, Field(description="Unofficial clients can be banned.")] = False,
) -> Account:
    """Link an account. The first is the root, whose self-chat speaks for you."""
    if not accept_risk:
        raise UserError(f"{BAN_WARNING} To pair all the same, add --accept-risk.")
    return context.whatsapp().supervisor.pair(number, account)


@action(needs=Right.CONFIGURE)
def whatsapp_remove(context: Context, account: Which) -> None:
    """Unlink an account, and delete its keys, its enabled chats and its unsent replies."""
    parts = context.whatsapp()
    parts.supervisor.remove(parts.accounts.get(account))


@action(needs=Right.CONFIGURE)
def whatsapp_root(context: Context, account: Which) -> None:
    """Make an account the root. Whoever holds its phone can then do all that you can."""
    parts = context.whatsapp()
    if not (chosen := parts.accounts.get(account)).address:
        raise UserError("That account is not paired. Pair it first.")
    parts.accounts.make_root(chosen.id)


@action(needs=Right.CONFIGURE)
def whatsapp_groups(context: Context, account: OfAccount = None) -> list[GroupChat]:
    """Ask WhatsApp for an account's groups, to choose from. Nothing of them is kept."""
    context.require_app()
    parts = context.whatsapp()
    return parts.supervisor.groups(parts.accounts.get(account).id)


@action(needs=Right.CONFIGURE)
def whatsapp_enable(
    context: Context,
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
    parts = context.whatsapp()
    given = {"reactions": reactions, "downloads": downloads, "phishing": phishing, "font": font, "is_paused": paused}
    options = {key: value for key, value in (given | {"name": name and plain(name)[:60]}).items() if value is not None}
    return parts.directory.enable(parts.accounts.get(account).id, address_of(chat), **options)


@action(needs=Right.CONFIGURE)
def whatsapp_disable(context: Context, chat: Where, account: OfAccount = None) -> None:
    """Stop reading a chat, and drop the replies that wait for it."""
    parts = context.whatsapp()
    place = parts.accounts.get(account).id, address_of(chat)
    if not parts.directory.chat(*place):
        raise NotFound("That chat is not enabled. `autoclawd whatsapp status` lists those that are.")
    parts.directory.disable(*place)
    parts.outbox.drop(*place)


@action(needs=Right.CONFIGURE)
def whatsapp_role(context: Context, number: Number, role: Role) -> Person:
    """Give someone a role. It opens chat commands to them, and nothing private."""
    return context.whatsapp().directory.amend(address_of(number), role=role)


@action(needs=Right.CONFIGURE)
def whatsapp_block(context: Context, number: Number) -> Person:
    """Make the bot ignore someone."""
    return context.whatsapp().directory.amend(address_of(number), is_blocked=True)


@action(needs=Right.CONFIGURE)
def whatsapp_unblock(context: Context, number: Number) -> Person:
    """Let someone use the bot again."""
    return context.whatsapp().directory.amend(address_of(number), is_blocked=False)


@action(needs=Right.APPROVE)
def whatsapp_send(
    context: Context, to: Annotated[str, Field(description="A phone number, a group's id, or 'me'.")], text: str
) -> None:
    """Put a message in the root account's outbox."""
    context.whatsapp().send(to, text)


@action(needs=Right.CONFIGURE)
def whatsapp_commands(context: Context) -> list[CommandInfo]:
    """List the chat commands and jobs, and what is wrong with any of your own."""
    return context.whatsapp().shelf.stock(afresh=True).listing()


@action(needs=Right.CONFIGURE)
def whatsapp_log(context: Context, limit: Annotated[int, Field(ge=1, le=5000)] = 50) -> list[LoggedMessage]:
    """Show the newest messages, and what became of each."""
    return context.whatsapp().messages.log(limit)[::-1]


@action(needs=Right.CONFIGURE)
def whatsapp_try(
    context: Context,
    text: str,
    from_: Annotated[str | None, Field(description="The sender's number. Otherwise you.")] = None,
    group: Annotated[bool, Field(description="In the group 00000@g.us, which can be enabled like any.")] = False,
) -> TrialReplies:
    """Put one message through the real dispatcher. Its replies are shown, and never sent."""
    return context.whatsapp().trial(checked_text(text, "The message"), from_, in_group=group)
