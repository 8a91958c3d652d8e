"""A web app takes its routines along, and a routine its replays and its passwords."""

from autoclawd.app.features.webapps.library import RoutineLibrary, secrets_in
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.traces.found import Traces
from autoclawd.app.storage.traces.rules import Expiry, ForgettingRules, Remark, TracedTable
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
        WHERE type = 'text' AND key NOT IN ('type', 'role', 'caret', 'key', 'secret', 'kind', 'method')""",
    ),
    at="created_at",
    shown="name",
)
_REPLAYS = TracedTable(
    name="replays",
    noun="replay",
    words=("SELECT replays.id, value FROM replays, json_each(inputs)", "SELECT replay_id, words FROM replay_pictures"),
    at="at",
    shown="(SELECT name FROM routines WHERE id = routine_id)",
    expiry=Expiry("replay", "at < ?"),
)


def _add_routines_and_replays(sql: IdSetSql, found: Traces) -> None:
    found["routines"].update(sql.ids(f"SELECT id FROM routines WHERE webapp_id IN {IDS}", found["webapps"]))
    found["replays"].update(sql.ids(f"SELECT id FROM replays WHERE routine_id IN {IDS}", found["routines"]))


def _passwords(database: Database) -> set[str]:
    routines = RoutineLibrary(database).routines.all()
    return secrets_in([step for routine in routines for step in routine.steps])


FORGETTING = ForgettingRules(
    tables=(_WEBAPPS, _ROUTINES, _REPLAYS),
    dependent_tables=("replay_pictures",),
    remarks=(Remark("replays", "reason", at="at"),),
    derived=(_add_routines_and_replays,),
    passwords=(_passwords,),
)
