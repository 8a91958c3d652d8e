"""A chat is cut at the first message that has the words, or was told them, and loses its files."""

from autoclawd.app.features.assistant.folders import CHATS, WORKSPACES
from autoclawd.app.storage.traces.found import Traces
from autoclawd.app.storage.traces.rules import Expiry, ForgettingRules, Remark, RowFolders, TracedTable
from autoclawd.app.storage.traces.sql import IDS, IdSetSql

_EXCHANGES = TracedTable(
    name="exchanges",
    noun="chat message",
    words=(
        # A message that reports on a card is ours, and the card has the words.
        "SELECT id, text FROM exchanges WHERE card_id IS NULL",
        """SELECT exchanges.id, atom FROM exchanges, json_tree(json_array(json(attachments), json(rounds)))
        WHERE type = 'text' AND (path GLOB '*.arguments*' OR key IN ('name', 'text', 'file'))""",
    ),
    told="""SELECT exchanges.id, at, atom FROM exchanges, json_tree(rounds) WHERE key = 'result' AND type = 'text'
        UNION ALL SELECT id, at, text FROM exchanges WHERE card_id IS NOT NULL""",
    at="at",
    shown="text",
    expiry=Expiry("chat", "thread_id NOT IN (SELECT thread_id FROM exchanges WHERE at >= ?)"),
)
_CARDS = TracedTable(
    name="cards",
    noun="card",
    words=("SELECT cards.id, atom FROM cards, json_tree(arguments) WHERE type = 'text'",),
    told="SELECT cards.id, at, value FROM cards, json_each(details)",
    at="at",
    shown="title",
    is_counted=False,
)


def _add_those_naming_files(sql: IdSetSql, found: Traces) -> None:
    query = """SELECT exchanges.id FROM exchanges, json_tree(json_array(json(attachments), json(rounds)))
        WHERE thread_id = ? AND key IN ('name', 'file') AND atom = ?"""
    for path in found.files:
        _, thread, *_, name = path.encode(errors="replace").decode().split("/")
        found["exchanges"].update(sql.ids(query, thread, name))


def _add_all_later(sql: IdSetSql, found: Traces) -> None:
    """A model may repeat anything later on, so a thread is cut where it learned it."""
    query = f"""SELECT later.id FROM exchanges first JOIN exchanges later
        ON later.thread_id = first.thread_id AND later.at >= first.at
        WHERE first.id IN {IDS} OR first.id IN (SELECT exchange_id FROM cards WHERE id IN {IDS})"""
    found["exchanges"].update(sql.ids(query, found["exchanges"], found["cards"]))


def _threads(sql: IdSetSql, found: Traces) -> set[str]:
    return sql.ids(f"SELECT thread_id FROM exchanges WHERE id IN {IDS}", found["exchanges"])


def _delete_empty_threads(sql: IdSetSql, found: Traces) -> None:
    sql.rows("DELETE FROM threads WHERE id NOT IN (SELECT thread_id FROM exchanges)")


FORGETTING = ForgettingRules(
    tables=(_EXCHANGES, _CARDS),
    dependent_tables=("threads",),
    remarks=(Remark("exchanges", "reason", at="at"), Remark("cards", "reason", at="at")),
    row_folders=tuple(RowFolders(folder.within, _threads, "Remove its chat") for folder in (CHATS, WORKSPACES)),
    after_search=(_add_those_naming_files, _add_all_later),
    tidy=(_delete_empty_threads,),
)
