"""A web app takes its routines along, and a routine its passwords, its batches, and its replays with their outputs."""

from autoclawd.app.features.webapps.folders import OUTPUTS
from autoclawd.app.features.webapps.library import RoutineLibrary, secrets_in
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.traces.found import Traces
from autoclawd.app.storage.traces.rules import Expiry, ForgettingRules, Remark, RowFolders, TracedTable
from autoclawd.app.storage.traces.sql import IDS, IdSetSql

_WEBAPPS = TracedTable(
    name="webapps",
    noun="web app",
    words=("SELECT id, name, url FROM webapps",),
    at="created_at",
    shown="name || ' ' || url",
    goes_with_its_time=False,
)
_ROUTINES = TracedTable(
    name="routines",
    noun="routine",
    words=(
        "SELECT id, name, url FROM routines",
        """SELECT routines.id, atom FROM routines, json_tree(steps)
        WHERE type = 'text' AND key NOT IN ('type', 'role', 'caret', 'key', 'secret', 'kind', 'method', 'tag')""",
    ),
    at="created_at",
    shown="name",
)
_REPLAYS = TracedTable(
    name="replays",
    noun="replay",
    words=(
        "SELECT replays.id, value FROM replays, json_each(inputs)",
        "SELECT replay_id, words FROM replay_pictures",
        "SELECT replays.id, atom FROM replays, json_tree(outputs) WHERE type = 'text' AND key IS NOT 'kind'",
        # A row at a time, since a name may stand in two of its cells.
        """SELECT replay_id, (SELECT group_concat(value, ' ') FROM json_each(line.value))
        FROM replay_tables, json_each(cells) line""",
    ),
    at="at",
    shown="(SELECT name FROM routines WHERE id = routine_id)",
    expiry=Expiry("replay", "at < ?"),
)
_BATCHES = TracedTable(
    name="batches",
    noun="batch run",
    words=("SELECT id, name, source FROM batches", "SELECT batches.id, value FROM batches, json_each(notes)"),
    at="created_at",
    shown="name || ', for each row of ' || source",
    expiry=Expiry("replay", "created_at < ? AND status != 'running'"),
)
_BATCH_ROWS = TracedTable(
    name="batch_rows",
    noun="batch row",
    words=tuple(
        f"SELECT id, (SELECT group_concat(value, ' ') FROM json_each({column})) FROM batch_rows"
        for column in ("inputs", "outputs")
    ),
    at="(SELECT created_at FROM batches WHERE batches.id = batch_id)",
    shown="(SELECT group_concat(value, ', ') FROM json_each(inputs))",
)


def _add_routines_and_replays(sql: IdSetSql, found: Traces) -> None:
    found["routines"].update(sql.ids(f"SELECT id FROM routines WHERE webapp_id IN {IDS}", found["webapps"]))
    found["replays"].update(sql.ids(f"SELECT id FROM replays WHERE routine_id IN {IDS}", found["routines"]))
    found["batches"].update(sql.ids(f"SELECT id FROM batches WHERE target IN {IDS}", found["routines"]))
    found["batch_rows"].update(sql.ids(f"SELECT id FROM batch_rows WHERE batch_id IN {IDS}", found["batches"]))


def _passwords(database: Database) -> set[str]:
    routines = RoutineLibrary(database).routines.all()
    return secrets_in([step for routine in routines for step in routine.steps])


FORGETTING = ForgettingRules(
    tables=(_WEBAPPS, _ROUTINES, _REPLAYS, _BATCHES, _BATCH_ROWS),
    dependent_tables=("replay_pictures", "replay_tables"),
    row_folders=(RowFolders(OUTPUTS.within, lambda sql, found: found["replays"], "Remove its routine"),),
    remarks=(
        Remark("replays", "reason", at="at"),
        Remark("batches", "reason", at="created_at"),
        Remark("batch_rows", "reason", at=_BATCH_ROWS.at),
    ),
    derived=(_add_routines_and_replays,),
    passwords=(_passwords,),
)
