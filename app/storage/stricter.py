"""Before a backup's database replaces the present one, it takes on whatever the present one has stricter."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from autoclawd.app.domain.projects import Autonomy
from autoclawd.app.domain.voices import OWNER_ID
from autoclawd.app.storage.traces.sql import IdSetSql

_USED = ("projects", "grants", "approvals", "triggers", "tasks", "ledger", "sqlite_sequence")
_PAUSE = "hearing.paused_until"
# These are about this machine and this moment, and not about what is kept.
_PRESENT_FLAGS = "name GLOB 'hearing.*' OR name GLOB 'clock.*' OR name GLOB 'recurring.*'"


@dataclass(frozen=True, kw_only=True)
class RestoreRules:
    """What a feature changes in a backup's database before that replaces the present one."""

    # A row in one of these shows that the home is not new.
    tables_of_choices: tuple[str, ...] = ()
    # Ends what was under way. The backup does not know what came of that, and would do it again.
    stop_pending: Callable[[IdSetSql], object] | None = None
    # These two are given the present database and then the backup's. `carry_over` runs in a new home too.
    carry_over: Callable[[IdSetSql, IdSetSql], None] | None = None
    # Each takes back what was revoked since, and says so in sentences.
    keep_stricter: tuple[Callable[[IdSetSql, IdSetSql], Iterable[str]], ...] = ()


def has_history(sql: IdSetSql, features: Sequence[RestoreRules]) -> bool:
    tables = [*_USED, *(table for rules in features for table in rules.tables_of_choices)]
    return any(sql.ids(f"SELECT 1 FROM {table} LIMIT 1") for table in tables)


def keep_the_stricter(ours: IdSetSql, theirs: IdSetSql, features: Sequence[RestoreRules], *, is_new: bool) -> list[str]:
    """Changes `theirs`, and says what was kept. A new home has revoked nothing, and so takes the backup's grants."""
    kept = [*_flags(ours, theirs), *_spending(ours, theirs), *_owner_voice(ours, theirs)]
    _never_repeat_ids(ours, theirs)
    for rules in features:
        if rules.carry_over:
            rules.carry_over(ours, theirs)
    if not is_new:
        of_features = (step for rules in features for step in rules.keep_stricter)
        for step in (_autonomy, _grants, _approvals, _triggers, *of_features):
            kept += step(ours, theirs)
    return kept


def _never_repeat_ids(ours: IdSetSql, theirs: IdSetSql) -> None:
    for table, highest in ours.rows("SELECT name, seq FROM sqlite_sequence"):
        highest = max([highest, *theirs.ids("SELECT seq FROM sqlite_sequence WHERE name = ?", table)])
        theirs.rows("DELETE FROM sqlite_sequence WHERE name = ?", table)
        theirs.rows("INSERT INTO sqlite_sequence VALUES (?, ?)", table, highest)


def _flags(ours: IdSetSql, theirs: IdSetSql) -> Iterator[str]:
    present = dict(ours.rows(f"SELECT name, value FROM flags WHERE {_PRESENT_FLAGS}"))
    if _PAUSE in present and present[_PAUSE] not in theirs.ids("SELECT value FROM flags WHERE name = ?", _PAUSE):
        yield "The pause of hearing stays as it is."
    theirs.rows(f"DELETE FROM flags WHERE {_PRESENT_FLAGS}")
    for row in present.items():
        theirs.rows("INSERT INTO flags (name, value) VALUES (?, ?)", *row)


def _owner_voice(ours: IdSetSql, theirs: IdSetSql) -> Iterator[str]:
    """A backup from before the enrolment would let any voice start a run again."""
    query = "SELECT * FROM voiceprints WHERE speaker_id = ?"
    present = set(ours.rows(query, OWNER_ID))
    if present and present != set(theirs.rows(query, OWNER_ID)):
        theirs.rows("DELETE FROM voiceprints WHERE speaker_id = ?", OWNER_ID)
        for row in present:
            theirs.rows(f"INSERT INTO voiceprints VALUES ({', '.join('?' * len(row))})", *row)
        yield "Your voice stays enrolled as it is."


def _spending(ours: IdSetSql, theirs: IdSetSql) -> Iterator[str]:
    """What was spent and sent has happened, whichever database knows of it. Present rows keep their ids."""
    columns = "at, purpose, destination, task_id, project_id, reserved_usd, cost_usd"
    earlier = {row[:3]: row for row in theirs.rows(f"SELECT {columns} FROM ledger ORDER BY id")}
    insert = f"""INSERT INTO ledger (id, {columns}) VALUES (?, ?, ?, ?,
        (SELECT id FROM tasks WHERE id = ?), (SELECT id FROM projects WHERE id = ?), ?, ?)"""
    theirs.rows("DELETE FROM ledger")
    later = []
    for id, at, purpose, destination, task, project, reserved, cost in ours.rows(f"SELECT id, {columns} FROM ledger"):
        if same := earlier.pop((at, purpose, destination), None):
            task = task or same[3]
            project = project or same[4]
        else:
            later.append(reserved if cost is None else cost)
        theirs.rows(insert, id, at, purpose, destination, task, project, reserved, cost)
    for row in earlier.values():
        theirs.rows(insert, None, *row)
    if later:
        yield f"The ledger keeps ${sum(later):.2f} of spending, and what was sent, which the backup does not know of."


def _same_projects(ours: IdSetSql, theirs: IdSetSql) -> dict[str, str]:
    """The present id of each of the backup's projects. One may have been moved, or removed and added again."""
    same = {}
    for id, path in list(theirs.rows("SELECT id, path FROM projects")):
        for (present,) in ours.rows("SELECT id FROM projects WHERE id = ? OR path = ? ORDER BY id = ?", id, path, id):
            same[id] = present
    return same


def _autonomy(ours: IdSetSql, theirs: IdSetSql) -> Iterator[str]:
    levels = dict(ours.rows("SELECT id, autonomy FROM projects"))
    same = _same_projects(ours, theirs)
    for id, name, autonomy in list(theirs.rows("SELECT id, name, autonomy FROM projects")):
        allowed = levels.get(same.get(id), Autonomy.DRAFT)
        if list(Autonomy).index(allowed) < list(Autonomy).index(autonomy):
            theirs.rows("UPDATE projects SET autonomy = ? WHERE id = ?", allowed, id)
            yield f"The autonomy of {name} stays {allowed}. The backup has {autonomy}."


def _grants(ours: IdSetSql, theirs: IdSetSql) -> Iterator[str]:
    held = set(ours.rows("SELECT project_id, access, target FROM grants"))
    same = _same_projects(ours, theirs)
    query = "SELECT g.id, project_id, name, access, target FROM grants g LEFT JOIN projects p ON p.id = project_id"
    for id, project, name, access, target in list(theirs.rows(query)):
        if (same.get(project, project), access, target) not in held:
            theirs.rows("DELETE FROM grants WHERE id = ?", id)
            yield f"The grant of {access} {target} to {name or 'tasks with no project'} stays revoked."


def _approvals(ours: IdSetSql, theirs: IdSetSql) -> Iterator[str]:
    query = "SELECT kind, slug, digest, asked, kept FROM approvals"
    held = {
        (kind, slug, digest): [*json.loads(asked), *json.loads(kept)]
        for kind, slug, digest, asked, kept in ours.rows(query)
    }
    for kind, slug, digest, asked, kept in list(theirs.rows(query)):
        present = held.get((kind, slug, digest))
        if present is None or any(each not in present for each in (*json.loads(asked), *json.loads(kept))):
            theirs.rows("DELETE FROM approvals WHERE kind = ? AND slug = ?", kind, slug)
            yield f"The {kind} {slug} needs your approval again."


def _triggers(ours: IdSetSql, theirs: IdSetSql) -> Iterator[str]:
    """A token that was replaced or removed stays void, and a file that has started something stays known."""
    tokens = dict(ours.rows("SELECT id, token_hash FROM triggers"))
    for id, name, token in list(theirs.rows("SELECT id, name, token_hash FROM triggers")):
        theirs.rows("UPDATE triggers SET token_hash = ? WHERE id = ?", tokens.get(id), id)
        for (mark,) in ours.rows("SELECT mark FROM trigger_marks WHERE trigger_id = ?", id):
            theirs.rows("INSERT OR IGNORE INTO trigger_marks (trigger_id, mark) VALUES (?, ?)", id, mark)
        if token and not tokens.get(id):
            yield f"The webhook of {name} was removed, and so needs a new token."
