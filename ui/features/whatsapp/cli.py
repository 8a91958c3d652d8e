"""WhatsApp's results, for people to read."""

from collections.abc import Callable
from typing import Any

from autoclawd.app.domain.recipients import number_in
from autoclawd.app.features.whatsapp.values import Account, CommandInfo, LoggedMessage, TrialReplies, WhatsAppOverview
from autoclawd.ui.cli.printing import Json, line, records, table


def _pairing(account: Json) -> None:
    if account["code"]:
        line(f"On the phone, open Linked devices, Link a device, Link with phone number, and enter: {account['code']}")
    elif account["qr"]:
        import segno

        segno.make_qr(account["qr"]).terminal(compact=True)
        line("On the phone, open Linked devices, and scan this. `autoclawd whatsapp status` shows the newest code.")


def _overview(found: Json) -> None:
    if not found["is_installed"]:
        from autoclawd.app.features.whatsapp.accounts.installing import NOT_INSTALLED

        line(NOT_INSTALLED, "yellow")
    elif not found["accounts"]:
        line("No account yet. Run: autoclawd whatsapp pair", "dim")
    rows = [
        (
            "root" if each["is_root"] else "account",
            each["id"],
            number_in(each["address"] or ""),
            each["state"],
            each["problem"],
        )
        for each in found["accounts"]
    ]
    for each in found["chats"]:
        options = [name.removeprefix("is_") for name, value in each.items() if value is True]
        rows.append(("chat", each["account"], number_in(each["id"]), each["name"], ", ".join([*options, each["font"]])))
    for each in found["people"]:
        rows.append(
            ("person", "", number_in(each["id"]), each["name"], "blocked" if each["is_blocked"] else each["role"])
        )
    if rows:
        table(rows)
    if found["unsent"]:
        line(f"Replies waiting to be sent: {found['unsent']:,}")
    for account in found["accounts"]:
        _pairing(account)


def _tried(tried: Json) -> None:
    for reply in tried["replies"]:
        line(reply)
    if not tried["replies"]:
        line(f"No reply: {tried['outcome']}.", "dim")


def _commands(commands: list[Json]) -> None:
    table(
        (each["name"], each["role"] or each["when"] or "broken", each["problem"] or each["description"])
        for each in commands
    )


def _log(messages: list[Json]) -> None:
    for each in messages:
        each |= {"at": each["at"][:16].replace("T", " "), "ms": each["milliseconds"] and round(each["milliseconds"])}
        each |= {name: number_in(each[name]) for name in ("chat", "sender")} | {
            "text": " ".join(each["text"][:80].split())
        }
    records(messages, "at", "chat", "sender", "command", "outcome", "ms", "text")


VIEWS: dict[object, Callable[[Any], None]] = {
    WhatsAppOverview: _overview,
    Account: _pairing,
    TrialReplies: _tried,
    list[CommandInfo]: _commands,
    list[LoggedMessage]: _log,
}
