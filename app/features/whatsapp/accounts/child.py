"""One account's connection. neonize prints, reconfigures logging and can abort, so it has a process to itself.

Orders come in and news goes out as lines of JSON. Messages are handed over as files, which outlast either process.
"""

import json
import mimetypes
import os
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, TextIO

from pydantic_core import to_json

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.limits import ATTACHMENT_BYTES
from autoclawd.app.domain.stamps import new_id
from autoclawd.app.features.whatsapp.accounts.adapter import NeonizeAdapter, Proto, address
from autoclawd.app.features.whatsapp.accounts.installing import require_libmagic
from autoclawd.app.features.whatsapp.values import SIGNATURE, IncomingMessage, MessageForm
from autoclawd.app.storage.home import write_atomically

Json = dict[str, Any]
_FAULTS = {
    "StreamReplacedEv": "Another program took over this pairing. Close it, or pair again.",
    "TemporaryBanEv": "WhatsApp has banned this number for a while. The phone says until when.",
    "ClientOutdatedEv": "WhatsApp refuses this version of neonize. Update AutoClawd.",
    "ConnectFailureEv": "WhatsApp refused the connection. It will be tried again.",
}


class NeonizeConnection:
    """Its working folder is the account's own."""

    def __init__(self, order: Json, news: TextIO) -> None:
        from neonize import NewClient, events

        self._order = order
        self._news = news
        self._telling = threading.Lock()
        self._files = Path(order["files"])
        self._sequence = time.time_ns()
        self._adapter = cache(self._new_adapter)
        self._client = client = NewClient("session.db")
        client.qr(lambda _, qr: self._on_qr(qr.decode()))
        handlers: dict[Any, Callable[[Any], None]] = {
            events.MessageEv: self._on_message,
            events.ConnectedEv: lambda _: self.tell("connected", address=self._adapter().phone),
            events.KeepAliveRestoredEv: lambda _: self.tell("connected", address=self._adapter().phone),
            events.DisconnectedEv: lambda _: self.tell("offline"),
            events.KeepAliveTimeoutEv: lambda _: self.tell("offline"),
            events.LoggedOutEv: lambda _: self.tell("logged out"),
        }
        for kind, handler in handlers.items():
            client.event(kind)(lambda _, event, handler=handler: handler(event))
        for name, problem in _FAULTS.items():
            client.event(getattr(events, name))(lambda _, __, problem=problem: self.tell("refused", problem=problem))

    def connect(self) -> None:
        self._client.connect()

    def tell(self, news: str, **details: object) -> None:
        with self._telling:
            print(json.dumps({"news": news, **details}), file=self._news, flush=True)

    def obey(self, order: Json) -> None:
        """Any call to the client aborts the process unless it has connected, so these come only after that."""
        if order["do"] == "admit":
            self._order |= order
        else:
            threading.Thread(target=self._answer, args=(order,), daemon=True).start()

    def _answer(self, order: Json) -> None:
        deeds = {"send": self._send, "groups": self._groups, "logout": self._log_out}
        try:
            self.tell("answer", number=order["number"], result=deeds[order["do"]](order))
        except Exception as error:  # noqa: BLE001
            self.tell("answer", number=order["number"], error=f"{type(error).__name__}: {error}"[:200])

    def _new_adapter(self) -> NeonizeAdapter:
        me = self._client.get_me()
        return NeonizeAdapter(self._order["account"], address(me.JID), address(me.LID), self._number_for)

    def _number_for(self, lid: str) -> str | None:
        from neonize.exc import GetJIDFromStoreError

        try:
            found = self._client.get_pn_from_lid(_jid(lid))
        except GetJIDFromStoreError:
            return None
        return address(found) if found.User else None

    def _on_qr(self, qr: str) -> None:
        from neonize.exc import PairPhoneError

        if not (number := self._order["number"]):
            self.tell("qr", qr=qr)
        # The first QR code shows that the socket is ready.
        elif not self._order.get("has_code"):
            self._order["has_code"] = True
            try:
                self.tell("code", code=self._client.PairPhone(number, show_push_notification=True))
            except PairPhoneError:
                self.tell("refused", problem="WhatsApp gave no code. Check the number, or pair by QR code.")

    def _on_message(self, event: Proto) -> None:
        """Of a chat that is not admitted, only the envelope is looked at."""
        adapter = self._adapter()
        is_owner = self._order["is_root"] and adapter.is_self_chat(event.Info)
        if not (is_owner or adapter.chat(event.Info) in self._order["chats"]):
            return
        message, media = adapter.incoming(event)
        if (
            is_owner
            and media is not None
            and message.form is not MessageForm.GIF
            and not message.text.startswith(SIGNATURE)
        ):
            message = self._with_file(message, event, media.fileLength)
        self._sequence += 1
        # Not synced, which would hold a burst up: it has to outlast the processes, and the parent stores it at once.
        draft = Path("spool", "draft")
        draft.write_bytes(to_json(message))
        # The owner's sort first.
        draft.replace(draft.with_name(f"{int(not is_owner)}-{self._sequence}.json"))
        self.tell("mail")

    def _with_file(self, message: IncomingMessage, event: Proto, size: int) -> IncomingMessage:
        from neonize.exc import DownloadError

        if size > ATTACHMENT_BYTES:
            return replace(message, problem=f"That is over the limit of {ATTACHMENT_BYTES // 10**6} MB. Send a part.")
        try:
            content = self._client.download_any(event.Message)
        except DownloadError:
            return replace(message, problem="That could not be fetched from WhatsApp. Send it again.")
        name = new_id()
        write_atomically(self._files / name, content)
        return replace(message, file=name)

    def _send(self, order: Json) -> str:
        from neonize.proto.waE2E.WAWebProtobufsE2E_pb2 import Message

        to = _jid(order["chat"])
        text = order["text"]
        if order["reacts_to"]:
            chat, sender, id = order["reacts_to"].split(" ", 2)
            to = _jid(chat)
            message = self._client.build_reaction(_jid(chat), _jid(sender), id, text)
        elif order["file"]:
            # Given a string, neonize would open or fetch it.
            content = (self._files / order["file"]).read_bytes()
            name = order["file_name"]
            kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
            message = self._client.build_document_message(content, filename=name, mimetype=kind)
            message.documentMessage.caption = text
        else:
            # Given a string, neonize would look up the groups named in it, and put their names in the message.
            message = Message(conversation=text)
        return str(self._client.send_message(to, message).ID)

    def _log_out(self, order: Json) -> None:
        self._client.logout()

    def _groups(self, order: Json) -> list[Json]:
        groups = [self._client.get_group_info(_jid(order["id"]))] if order["id"] else self._client.get_joined_groups()
        return [
            {"id": address(each.JID), "name": each.GroupName.Name, "members": len(each.Participants)} for each in groups
        ]


def _jid(text: str) -> Proto:
    from neonize.utils.jid import build_jid

    return build_jid(*text.split("@", 1))


def main() -> None:
    news = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    os.umask(0o077)
    order = json.loads(sys.stdin.readline())
    os.chdir(order["folder"])
    try:
        require_libmagic()
        connection = NeonizeConnection(order, news)
    except (UserError, ImportError, OSError) as error:
        problem = str(error) if isinstance(error, UserError) else "neonize does not load. Install it again in Settings."
        return print(json.dumps({"news": "refused", "problem": problem}), file=news, flush=True)

    def connect() -> None:
        try:
            connection.connect()
        finally:
            os._exit(1)

    threading.Thread(target=connect, daemon=True).start()
    # Its input closes when the parent ends, however that happens.
    for line in sys.stdin:
        connection.obey(json.loads(line))
    os._exit(0)


if __name__ == "__main__":
    main()
