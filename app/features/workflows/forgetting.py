"""A run of a workflow goes with its words, its time or a task that it started."""

from autoclawd.app.storage.traces.found import Traces
from autoclawd.app.storage.traces.rules import Expiry, ForgettingRules, Remark, TracedTable
from autoclawd.app.storage.traces.sql import IDS, IdSetSql

_RUNS = TracedTable(
    name="workflow_runs",
    noun="workflow run",
    words=(
        """SELECT workflow_runs.id, atom FROM workflow_runs,
        json_tree(json_array(name, context, json(inputs), json(files), json(steps)))
        WHERE type = 'text' AND key IS NOT 'kind'""",
    ),
    at="created_at",
    shown="name",
    expiry=Expiry("task", "created_at < ? AND status != 'running'"),
)


def _add_runs_of_tasks(sql: IdSetSql, found: Traces) -> None:
    query = f"SELECT workflow_runs.id FROM workflow_runs, json_each(started) WHERE value IN {IDS}"
    found["workflow_runs"].update(sql.ids(query, found.tasks))


FORGETTING = ForgettingRules(
    tables=(_RUNS,),
    remarks=(Remark("workflow_runs", "reason", at="created_at"),),
    derived=(_add_runs_of_tasks,),
)
