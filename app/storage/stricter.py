"""Before a backup's database replaces the present one, it takes on whatever the present one has stricter."""

import json
from collections.abc import Iterator

from autoclawd.app.domain.projects import Autonomy
from autoclawd.app.features.whatsapp.values import Role
from autoclawd.app.storage.traces.sql import IdSetSql

_USED = "projects grants approvals tasks ledger webapps whatsapp_chats whatsapp_people sqlite_sequence".split()
_PAUSE = "hearing.paused_until"
# These are about this machine and this moment, and not about what is kept.
_PRESENT_FLAGS = "name GLOB 'hearing.*' OR name GLOB 'clock.*' OR name GLOB 'recurring.*'"


def has_history(sql: IdSetSql) -> bool:
    return any(sql.ids(f"SELECT 1 FROM {table} LIMIT 1") for table in _USED)


def keep_the_stricter(ours: IdSetSql, theirs: IdSetSql, *, is_new: bool) -> list[str]:
    """Changes `theirs`, and says what was kept. A new home has revoked nothing, and so takes the backup's grants."""
    kept = [*_flags(ours, theirs), *_spending(ours, theirs)]
    _never_repeat_ids(ours, theirs)
    for row in ours.rows("SELECT digest, at FROM whatsapp_seen"):
        theirs.rows("INSERT OR IGNORE INTO whatsapp_seen (digest, at) VALUES (?, ?)", *row)
    for step in () if is_new else (_autonomy, _grants, _approvals, _routines, _webapps, _chats, _people):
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
            task, project = task or same[3], project or same[4]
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
    levels, same = dict(ours.rows("SELECT id, autonomy FROM projects")), _same_projects(ours, theirs)
    for id, name, autonomy in list(theirs.rows("SELECT id, name, autonomy FROM projects")):
        allowed = levels.get(same.get(id), Autonomy.DRAFT)
        if list(Autonomy).index(allowed) < list(Autonomy).index(autonomy):
            theirs.rows("UPDATE projects SET autonomy = ? WHERE id = ?", allowed, id)
            yield f"The autonomy of {name} stays {allowed}. The backup has {autonomy}."


def _grants(ours: IdSetSql, theirs: IdSetSql) -> Iterator[str]:
    held, same = set(ours.rows("SELECT project_id, access, target FROM grants")), _same_projects(ours, theirs)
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


def _routines(ours: IdSetSql, theirs: IdSetSql) -> Iterator[str]:
    granted = set(ours.rows("SELECT id, steps FROM routines WHERE is_granted"))
    for id, steps, name in list(theirs.rows("SELECT id, steps, name FROM routines WHERE is_granted")):
        if (id, steps) not in granted:
            theirs.rows("UPDATE routines SET is_granted = 0 WHERE id = ?", id)
            yield f"The grant of the routine {name} stays revoked."


def _webapps(ours: IdSetSql, theirs: IdSetSql) -> Iterator[str]:
    granted = set(ours.rows("SELECT id, url FROM webapps WHERE is_granted"))
    for id, url, name in list(theirs.rows("SELECT id, url, name FROM webapps WHERE is_granted")):
        if (id, url) not in granted:
            theirs.rows("UPDATE webapps SET is_granted = 0 WHERE id = ?", id)
            yield f"Agents need your consent again to see the web app {name}."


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
