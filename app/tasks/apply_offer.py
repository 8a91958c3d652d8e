"""The one offer of autonomy `apply`, to an owner who has long applied a project's diffs just as they came."""

from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.projects import APPLY_OFFER, DIFFS_BEFORE_OFFER, Autonomy
from autoclawd.app.domain.tasks import Task
from autoclawd.app.storage.projects import ProjectStore
from autoclawd.app.storage.runs import RunStore
from autoclawd.app.storage.tasks import TaskStore


def offer_apply(applied: Task, tasks: TaskStore, runs: RunStore, projects: ProjectStore) -> Task:
    """For a task that the owner has just applied. If the offer is due, it joins the task's reason."""
    with tasks.transaction():
        project = projects.get(applied.project_id) if applied.project_id else None
        if project is None or project.autonomy is Autonomy.APPLY or projects.was_offered_apply(project):
            return applied
        latest = tasks.last_decided(project.id, DIFFS_BEFORE_OFFER)
        if len(latest) < DIFFS_BEFORE_OFFER or not all(_was_taken_as_it_came(task, tasks, runs) for task in latest):
            return applied
        projects.note_apply_offered(project)
        offer = f"{APPLY_OFFER} Choose that in Projects, or run: autoclawd projects set {project.id} --autonomy apply"
        return tasks.amend(applied.id, reason=f"{applied.reason} {offer}".strip())


def _was_taken_as_it_came(task: Task, tasks: TaskStore, runs: RunStore) -> bool:
    """A reply, a retry or an Undo leaves a further review or a further Apply in its history."""
    statuses = [change.status for change in tasks.history(task.id)]
    is_straight = (
        task.status is TaskStatus.APPLIED
        and statuses.count(TaskStatus.REVIEW) == statuses.count(TaskStatus.APPLIED) == 1
    )
    is_whole = not any(change.is_left_out for change in task.changes)
    return is_straight and is_whole and not runs.was_edited(task.runs[-1].id)
