"""A restore sends and handles no message again, and gives back no chat, role or block that has changed since."""

from collections.abc import Iterator

from autoclawd.app.domain.stamps import now
from autoclawd.app.features.whatsapp.values import MessageOutcome, Role
from autoclawd.app.storage.stricter import RestoreRules
from autoclawd.app.storage.traces.sql import IdSetSql


def _drop_pending(sql: IdSetSql) -> None:
    sql.rows("DELETE FROM whatsapp_outbox WHERE sent_at IS NULL AND due_at <= ?", now())
    sql.rows("DELETE FROM whatsapp_messages WHERE outcome IN (?, ?)", MessageOutcome.WAITING, MessageOutcome.STARTED)


def _copy_seen(ours: IdSetSql, theirs: IdSetSql) -> None:
    for row in ours.rows("SELECT digest, at FROM whatsapp_seen"):
        theirs.rows("INSERT OR IGNORE INTO whatsapp_seen (digest, at) VALUES (?, ?)", *row)


def _chats(ours: IdSetSql, theirs: IdSetSql) -> Iterator[str]:
    query = "SELECT account, id, is_paused, reactions, downloads, phishing FROM whatsapp_chats"
    present = {(account, id): switches for account, id, *switches in ours.rows(query)}
    for account, id, is_paused, *extras in list(theirs.rows(query)):
        if (account, id) not in present:
            theirs.rows("DELETE FROM whatsapp_chats WHERE account = ? AND id = ?", account, id)
            yield f"The WhatsApp chat {id} stays disabled."
            continue
        is_paused_now, *extras_now = present[account, id]
        stricter = [max(is_paused, is_paused_now), *map(min, extras, extras_now)]
        if stricter != [is_paused, *extras]:
            change = "SET is_paused = ?, reactions = ?, downloads = ?, phishing = ? WHERE account = ? AND id = ?"
            theirs.rows(f"UPDATE whatsapp_chats {change}", *stricter, account, id)
            yield f"What is paused or switched off in the WhatsApp chat {id} stays so."


def _people(ours: IdSetSql, theirs: IdSetSql) -> Iterator[str]:
    roles = dict(ours.rows("SELECT id, role FROM whatsapp_people"))
    for id, role in list(theirs.rows("SELECT id, role FROM whatsapp_people")):
        allowed = Role(roles.get(id, Role.USER))
        if not allowed.reaches(Role(role)):
            theirs.rows("UPDATE whatsapp_people SET role = ? WHERE id = ?", allowed, id)
            yield f"The WhatsApp role of {id} stays {allowed}. The backup has {role}."
    blocked = "SELECT id FROM whatsapp_people WHERE is_blocked"
    for id in sorted(ours.ids(blocked) - theirs.ids(blocked)):
        block = """INSERT INTO whatsapp_people (id, name, role, is_blocked) VALUES (?, '', ?, 1)
            ON CONFLICT (id) DO UPDATE SET is_blocked = 1"""
        theirs.rows(block, id, Role.USER)
        yield f"{id} stays blocked on WhatsApp."


RESTORING = RestoreRules(
    tables_of_choices=("whatsapp_chats", "whatsapp_people"),
    stop_pending=_drop_pending,
    carry_over=_copy_seen,
    keep_stricter=(_chats, _people),
)
