"""Messages, replies and names go with their words. Roles, blocks and enabled chats stay."""

from autoclawd.app.features.whatsapp.folders import IN_TRANSIT
from autoclawd.app.storage.traces.found import Traces
from autoclawd.app.storage.traces.rules import Expiry, ForgettingRules, TracedTable
from autoclawd.app.storage.traces.sql import IDS, IdSetSql

_MESSAGES = TracedTable(
    name="whatsapp_messages",
    noun="WhatsApp message",
    words=("SELECT id, text, memo, command, sender, json_extract(whole, '$.file_name') FROM whatsapp_messages",),
    at="at",
    shown="coalesce(nullif(text, ''), memo, sender)",
    expiry=Expiry("whatsapp", "at < ?"),
    file_folder=IN_TRANSIT.within,
)
_REPLIES = TracedTable(
    name="whatsapp_outbox",
    noun="WhatsApp reply",
    words=("SELECT id, text, file_name FROM whatsapp_outbox",),
    at="at",
    shown="text",
    expiry=Expiry("whatsapp", "due_at < ?"),
    is_counted=False,
    file_folder=IN_TRANSIT.within,
)
_PEOPLE = TracedTable(
    name="whatsapp_people",
    noun="WhatsApp name",
    words=("SELECT id, name FROM whatsapp_people WHERE name != ''",),
    at="coalesce((SELECT max(at) FROM whatsapp_messages WHERE sender = whatsapp_people.id), datetime())",
    shown="name",
    goes_with_its_time=False,
    is_counted=False,
    is_deleted=False,
)


def _add_the_owners_messages(sql: IdSetSql, found: Traces) -> None:
    # What the owner typed on WhatsApp is also in its log.
    typed = f"""SELECT m.id FROM whatsapp_messages m, observations o WHERE o.id IN {IDS} AND o.source = 'typed'
        AND m.is_owner AND instr(m.text, o.raw) AND abs(julianday(m.at) - julianday(o.at)) < 1"""
    found["whatsapp_messages"].update(sql.ids(typed, found.observations))
    if found.observations or found.facts or found.tasks:
        # Nothing records what a reply to the owner was drawn from.
        found["whatsapp_messages"].update(sql.ids("SELECT id FROM whatsapp_messages WHERE is_owner AND memo != ''"))
        replies = f"SELECT id FROM whatsapp_outbox WHERE is_for_owner AND (task_id IS NULL OR task_id IN {IDS})"
        found["whatsapp_outbox"].update(sql.ids(replies, found.tasks))


def _trim_people(sql: IdSetSql, found: Traces) -> None:
    """A name goes with its last message. A role or a block is the owner's choice, and stays."""
    silent = "id NOT IN (SELECT sender FROM whatsapp_messages)"
    sql.rows(f"UPDATE whatsapp_people SET name = '' WHERE id IN {IDS} OR {silent}", found["whatsapp_people"])
    sql.rows(f"DELETE FROM whatsapp_people WHERE role = 'user' AND NOT is_blocked AND {silent}")


FORGETTING = ForgettingRules(
    tables=(_MESSAGES, _REPLIES, _PEOPLE),
    wordless_tables=("whatsapp_accounts", "whatsapp_chats", "whatsapp_seen"),
    derived=(_add_the_owners_messages,),
    tidy=(_trim_people,),
)
