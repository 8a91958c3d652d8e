"""Storing a proposal: as a new task, or as more evidence for one that says the same."""

from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta

from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.proposals import Proposal, choose_mode
from autoclawd.app.domain.rights import Origin, Right, lowest
from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.tasks import ProjectBasis, Task, TaskMode
from autoclawd.app.domain.times.values import DueReading
from autoclawd.app.pipeline.duplicates import are_twins
from autoclawd.app.storage.projects import ProjectStore
from autoclawd.app.storage.tasks import TaskStore, due_columns

# People go on talking about what has just been done, and for much longer about what they have dismissed.
ECHO = timedelta(hours=1)
DISMISSAL = timedelta(days=90)
UNSTARTED = (TaskStatus.POSSIBLE, TaskStatus.PROPOSED)


class TaskIntake:
    """Stores proposals as tasks, and merges those that repeat one."""

    def __init__(self, tasks: TaskStore, projects: ProjectStore, on_added: Callable[[Task], None]) -> None:
        self._tasks = tasks
        self._projects = projects
        self._on_added = on_added

    def propose(self, proposal: Proposal) -> Task | None:
        """None if these words have been dealt with, and nothing about them has changed."""
        with self._tasks.transaction():
            if task := self._stated_by(proposal):
                is_surer = task.status is TaskStatus.POSSIBLE and not proposal.is_doubtful
                is_fuller = task.status in UNSTARTED and not all(map(task.cites, proposal.quotes))
                if is_fuller and {quote.observation for quote in task.quotes} <= {id for id, _ in proposal.quotes}:
                    return self._restate(task, proposal)
                return self._join(task, proposal, retitle=is_surer) if is_surer or is_fuller else None
            if twin := self.twin(proposal):
                return self._join(
                    twin, proposal, retitle=twin.status is TaskStatus.POSSIBLE and not proposal.is_doubtful
                )
            return self.add(proposal)

    def insist(self, proposal: Proposal) -> Task:
        """The owner's word that it is a task outweighs an earlier dismissal."""
        with self._tasks.transaction():
            known = self._stated_by(proposal) or self.twin(proposal)
            return self._join(known, proposal, retitle=False) if known and known.status.is_open else self.add(proposal)

    def add(self, proposal: Proposal) -> Task:
        with self._tasks.transaction():
            task = self._tasks.add(proposal, choose_mode(proposal))
            self._on_added(task)
            self._add_further_times(proposal)
            return task

    def retime(self, task: Task, reading: DueReading) -> Task:
        """Give it these due times, or the question that they raise. An empty reading takes its due time away."""
        proposal = self.as_proposal(task).with_times(reading)
        # A time that was not understood does not erase the one that was.
        columns = {"unclear_time": reading.unclear} if reading.unclear else due_columns(proposal.due)
        with self._tasks.transaction():
            quotes = tuple((quote.observation, quote.text) for quote in task.quotes)
            self._add_further_times(replace(proposal, details=task.details, priority=task.priority, quotes=quotes))
            if task.status in UNSTARTED:
                return self.revise(task, proposal, **columns)
            return self._tasks.amend(task.id, **columns)

    def siblings(self, task: Task) -> list[Task]:
        """The open tasks that the same words made for other times, as "on Monday and Thursday" does."""
        others = (each for each in self._tasks.citing(task.evidence[:1]) if each.id != task.id)
        return [each for each in others if each.title == task.title and each.due and each.status.is_open]

    def _add_further_times(self, proposal: Proposal) -> None:
        for due in proposal.more_dues:
            # The work is done once at most without asking.
            further = replace(proposal, due=replace(due, is_deadline=False), more_dues=())
            known = self.twin(further)
            if known is None or known.due != due.at:
                self.add(further)

    def as_proposal(self, task: Task) -> Proposal:
        """What was known when the task's mode was chosen."""
        return Proposal(
            title=task.title,
            origin=task.origin,
            confidence=task.confidence,
            is_doubtful=task.status is TaskStatus.POSSIBLE,
            project=self._projects.get(task.project_id) if task.project_id else None,
            project_basis=task.project_basis,
            project_reason=task.project_reason,
            is_project_certain=task.mode is TaskMode.AUTO or task.project_basis is ProjectBasis.CHOSEN,
            is_for_a_person=task.mode is TaskMode.USER,
            is_standalone=task.is_standalone,
            is_question=task.is_question,
            due=task.as_due,
            unclear_time=task.unclear_time,
            assignee=task.assignee,
        )

    def revise(self, task: Task, proposal: Proposal, **columns: object) -> Task:
        """Decide afresh about a task that has not started."""
        decision = choose_mode(proposal)
        with self._tasks.transaction():
            task = self._tasks.amend(
                task.id,
                quotes=proposal.quotes,
                origin=lowest(task.origin, proposal.origin),
                confidence=proposal.confidence,
                project_id=proposal.project.id if proposal.project else None,
                project_basis=proposal.project_basis,
                project_reason=proposal.project_reason,
                is_standalone=proposal.is_standalone and proposal.project is None,
                mode=decision.mode,
                needs=decision.needs,
                reason=decision.reason,
                starts_at=task.starts_at if decision.mode is TaskMode.AUTO else None,
                **columns,
            )
            if task.status is TaskStatus.POSSIBLE and not proposal.is_doubtful:
                return self._tasks.move(task.id, TaskStatus.PROPOSED, decision.reason, decision.needs)
            return task

    def _stated_by(self, proposal: Proposal) -> Task | None:
        citing = self._tasks.citing([id for id, _ in proposal.quotes])
        return next((task for task in citing if task.overlaps(proposal.quotes)), None)

    def twin(self, proposal: Proposal) -> Task | None:
        is_direct = proposal.origin.may(Right.RUN)
        moment = now()
        since = {} if is_direct else {TaskStatus.DISMISSED: moment - DISMISSAL}
        since |= (
            {} if is_direct else dict.fromkeys((TaskStatus.DONE, TaskStatus.APPLIED, TaskStatus.UNDONE), moment - ECHO)
        )
        for id, title in self._tasks.titles(closed_since=since).items():
            if are_twins(title, proposal.title):
                task = self._tasks.get(id)
                is_elsewhere = proposal.project and task.project_id not in (None, proposal.project.id)
                is_at_another_time = proposal.due and task.due not in (None, proposal.due.at)
                has_a_new_question = task.due and proposal.unclear_time
                # Joining would lower the origin, and the owner's order would be held back by what a video once said.
                is_weaker = is_direct and task.status in UNSTARTED and task.origin is Origin.OBSERVED
                # Nor may talk join a task that runs under a skill's or a capability's grants, or one that only reads.
                if not (
                    is_elsewhere
                    or is_at_another_time
                    or has_a_new_question
                    or is_weaker
                    or task.recipe
                    or task.is_question
                ):
                    return task
        return None

    def _restate(self, task: Task, proposal: Proposal) -> Task:
        """It was made from the first of these words, such as a bug's description, and the whole knows better."""
        if task.project_basis is ProjectBasis.CHOSEN:
            return self._join(task, proposal, retitle=True)
        self._add_further_times(proposal)
        columns = due_columns(proposal.due, proposal.unclear_time)
        return self.revise(
            task, proposal, title=proposal.title, priority=proposal.priority, assignee=proposal.assignee, **columns
        )

    def _join(self, task: Task, proposal: Proposal, *, retitle: bool) -> Task:
        origin = lowest(task.origin, proposal.origin)
        confidence = max(task.confidence, proposal.confidence)
        if task.status in UNSTARTED and task.origin is Origin.UNRECOGNISED and _runs_in_its_place(proposal, task):
            self._tasks.move(task.id, TaskStatus.WITHDRAWN, "You asked for it yourself, in another task.")
            return self.add(proposal)
        gains_a_time = bool(proposal.due or proposal.unclear_time) and task.status.is_open and not task.due
        columns = due_columns(proposal.due, proposal.unclear_time) if gains_a_time else {}
        if task.status.is_open:
            self._add_further_times(proposal)
        if task.status not in UNSTARTED:
            return self._tasks.amend(task.id, quotes=proposal.quotes, origin=origin, **columns)
        known = self.as_proposal(task)
        is_placed = proposal.project and (known.project is None or not known.is_project_certain)
        placed = proposal if is_placed else known
        merged = replace(
            known,
            origin=origin,
            confidence=confidence,
            is_doubtful=known.is_doubtful and proposal.is_doubtful,
            project=placed.project,
            project_basis=placed.project_basis,
            project_reason=placed.project_reason,
            is_project_certain=placed.is_project_certain,
            quotes=proposal.quotes,
        )
        if proposal.is_for_a_person and proposal.assignee and not task.assignee:
            merged = replace(merged, is_for_a_person=True, assignee=proposal.assignee)
            columns = {**columns, "assignee": proposal.assignee}
        if gains_a_time:
            merged = replace(merged, due=proposal.due, unclear_time=proposal.unclear_time)
        return self.revise(task, merged, title=proposal.title if retitle else task.title, **columns)


def _runs_in_its_place(proposal: Proposal, task: Task) -> bool:
    """The owner says again what was too short to be sure of, or what someone else said. Joined, it would still ask."""
    is_said_anew = not task.overlaps(proposal.quotes)
    return is_said_anew and not task.assignee and choose_mode(proposal).mode is TaskMode.AUTO
