"""A recorded step goes with what was said over it, and takes along what was written from its recording."""

from autoclawd.app.storage.traces.found import Traces
from autoclawd.app.storage.traces.rules import ForgettingRules, Remark, TracedTable
from autoclawd.app.storage.traces.sql import IDS, IdSetSql

_STEPS = TracedTable(
    name="moments",
    noun="recorded step",
    words=(
        "SELECT id, app, title, text FROM moments",
        "SELECT moments.id, value FROM moments, json_each(urls)",
        """SELECT moments.id, json_extract(value, '$.name'), json_extract(value, '$.value')
        FROM moments, json_each(actions)""",
        """SELECT moments.id, atom FROM moments, json_tree(routine_part)
        WHERE type = 'text' AND key NOT IN ('type', 'role', 'caret', 'key', 'kind', 'method', 'take', 'webapp_id')""",
    ),
    at="at",
    shown="coalesce(title, app, '') || ' ' || text",
)
_RECORDINGS = TracedTable(
    name="recordings",
    noun="recording",
    words=(
        "SELECT id, name, story FROM recordings",
        "SELECT recordings.id, key, value FROM recordings, json_each(files)",
    ),
    at="started_at",
    shown="name",
    goes_with_its_time=False,
    is_counted=False,
    is_deleted=False,
)
_VISITS = TracedTable(name="visits", noun="visit", words=("SELECT id, place FROM visits",), at="at", shown="place")


def _add_steps_and_builds(sql: IdSetSql, found: Traces) -> None:
    said_over = f"SELECT m.id FROM moments m, observations o WHERE o.id IN {IDS} AND o.at BETWEEN m.at AND m.until"
    found["moments"].update(sql.ids(said_over, found.observations))
    found["recordings"].update(sql.ids(f"SELECT recording_id FROM moments WHERE id IN {IDS}", found["moments"]))
    builds = f"SELECT t.id FROM recordings r, json_each(task_ids) JOIN tasks t ON t.id = value WHERE r.id IN {IDS}"
    found.tasks |= sql.ids(builds, found["recordings"])


def _trim_recordings(sql: IdSetSql, found: Traces) -> None:
    """Other steps stay, but not what was written from all of them."""
    sql.rows(
        f"""UPDATE recordings SET name = '', story = '', told_by = NULL, problem = '', files = '{{}}', task_ids = '[]',
        phase = iif(phase IN ('recording', 'learned'), phase, 'recorded') WHERE id IN {IDS}""",
        found["recordings"],
    )
    emptied = "phase != 'recording' AND id NOT IN (SELECT recording_id FROM moments)"
    sql.rows(f"DELETE FROM recordings WHERE id IN {IDS} AND {emptied}", found["recordings"])


FORGETTING = ForgettingRules(
    tables=(_STEPS, _RECORDINGS, _VISITS),
    remarks=(Remark("recordings", "problem", at="started_at"),),
    derived=(_add_steps_and_builds,),
    tidy=(_trim_recordings,),
)
