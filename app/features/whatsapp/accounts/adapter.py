"""neonize's protobuf events as our own values. Only an account's child process imports this."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from autoclawd.app.domain.recipients import PHONES
from autoclawd.app.features.whatsapp.values import IncomingMessage, MessageForm

Proto = Any
_MEDIA = ("audioMessage", "imageMessage", "documentMessage", "videoMessage")


def address(jid: Proto) -> str:
    """Without the device, so that all of someone's devices are one person."""
    return f"{jid.User}@{jid.Server}"


@dataclass(frozen=True)
class NeonizeAdapter:
    """People have a phone number and a hidden id, the LID. `number_for` looks up the first by the second."""

    account: str
    phone: str
    lid: str
    number_for: Callable[[str], str | None]

    def is_self_chat(self, info: Proto) -> bool:
        """`IsFromMe` alone is true of all that the user sends to anyone."""
        source = info.MessageSource
        own = (self.phone, self.lid)
        sent_to = info.DeviceSentMeta.DestinationJID
        return bool(
            source.IsFromMe
            and not source.IsGroup
            and source.Chat.User
            and address(source.Chat) in own
            and address(source.Sender) in own
            and (not sent_to or sent_to in own)
        )

    def chat(self, info: Proto) -> str:
        source = info.MessageSource
        other = None
        if not source.IsGroup:
            other = source.RecipientAlt if source.IsFromMe else source.SenderAlt
        return self._by_number(address(source.Chat), other)

    def incoming(self, event: Proto) -> tuple[IncomingMessage, Proto]:
        """With the part of the message that holds its media, if it has any."""
        info = event.Info
        message = event.Message
        source = info.MessageSource
        if is_edit := message.protocolMessage.HasField("editedMessage"):
            message = message.protocolMessage.editedMessage
        media = next((getattr(message, name) for name in _MEDIA if message.HasField(name)), None)
        context = (message.extendedTextMessage if media is None else media).contextInfo
        mentions = tuple(map(self._by_number, context.mentionedJID))
        # An edit is of the caption alone.
        form = MessageForm.TEXT if is_edit else _form(message)
        return IncomingMessage(
            account=self.account,
            id=info.ID,
            chat=self.chat(info),
            sender=self.phone if source.IsFromMe else self._by_number(address(source.Sender), source.SenderAlt),
            sender_name=_text(info.Pushname),
            at=datetime.fromtimestamp(info.Timestamp / 1000, UTC),
            text=_text(message.conversation or message.extendedTextMessage.text or getattr(media, "caption", "")),
            form=form,
            is_self_chat=self.is_self_chat(info),
            is_forwarded=bool(context.isForwarded or context.forwardingScore),
            mentions_us=self.phone in mentions,
            mentions=mentions,
            quotes=_text(context.stanzaID) or None,
            edits=_text(event.Message.protocolMessage.key.ID) if is_edit else None,
            handle=f"{address(source.Chat)} {address(source.Sender)} {info.ID}",
            file_name=_text(message.documentMessage.fileName) or _name(form, media),
        ), None if form is MessageForm.TEXT else media

    def _by_number(self, who: str, other: Proto = None) -> str:
        if not (who := _text(who)).endswith("@lid"):
            return who
        if who == self.lid:
            return self.phone
        return address(other) if other and address(other).endswith(PHONES) else self.number_for(who) or who


def _text(value: str | bytes) -> str:
    """Protobuf gives bytes for a string that is not valid UTF-8."""
    return value.decode(errors="replace") if isinstance(value, bytes) else value


def _form(message: Proto) -> MessageForm:
    if message.HasField("audioMessage"):
        return MessageForm.VOICE if message.audioMessage.PTT else MessageForm.AUDIO
    if message.HasField("videoMessage"):
        return MessageForm.GIF if message.videoMessage.gifPlayback else MessageForm.DOCUMENT
    if message.HasField("imageMessage"):
        return MessageForm.PICTURE
    return MessageForm.DOCUMENT if message.HasField("documentMessage") else MessageForm.TEXT


def _name(form: MessageForm, media: Proto) -> str:
    suffix = _text(getattr(media, "mimetype", "")).partition(";")[0].rpartition("/")[2]
    return "" if form is MessageForm.TEXT else f"{form}.{suffix}".removesuffix(".")
