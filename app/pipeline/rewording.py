"""Typed words that their author has edited. Their tasks change with them, and stay the same tasks."""

from dataclasses import dataclass, replace

from rapidfuzz import fuzz

from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.observations import Observation
from autoclawd.app.domain.proposals import Proposal
from autoclawd.app.domain.spoken_secrets import without_secrets
from autoclawd.app.domain.tasks import ProjectBasis, Task
from autoclawd.app.domain.text import plain
from autoclawd.app.memory.fact_extractor import FactExtractor
from autoclawd.app.pipeline.analyst import Analyst
from autoclawd.app.pipeline.intake import UNSTARTED, TaskIntake
from autoclawd.app.storage.observations import ObservationStore
from autoclawd.app.storage.tasks import TaskStore, due_columns

_EDITED_AWAY = "You edited it out of your message."


@dataclass(frozen=True)
class RewordedTasks:
    """`changed` includes new and withdrawn ones. `too_late` had already begun or ended, and are as they were."""

    changed: list[Task]
    too_late: list[Task]


@dataclass(frozen=True)
class Rewording:
    """Replaces the words that some tasks were made from."""

    observations: ObservationStore
    tasks: TaskStore
    analyst: Analyst
    intake: TaskIntake
    extractor: FactExtractor

    def reword(self, session: str, text: str) -> RewordedTasks | None:
        """None if the session's last words made no task, so that the new ones are to be taken as any others."""
        for line in self.observations.in_session(session)[-1:]:
            if self._made_from(line):
                raw = without_secrets(text)
                return self._reword(replace(line, raw=raw, text=plain(raw)))
        return None

    def _made_from(self, line: Observation) -> list[Task]:
        """Not those that it only corrected or repeated."""
        citing = self.tasks.citing([line.id])[::-1]
        return [task for task in citing if task.evidence[0] == line.id and task.status is not TaskStatus.WITHDRAWN]

    def _reword(self, line: Observation) -> RewordedTasks:
        proposals = [
            replace(each, due=due, more_dues=())
            for each in self.analyst.proposals(line)
            for due in (each.due, *each.more_dues)
        ]
        with self.tasks.transaction():
            self.extractor.correct(line.id, raw=line.raw, text=line.text)
            pairs, further = _paired(self._made_from(line), proposals)
            changed = [self._change(task, proposal) for task, proposal in pairs if task.status in UNSTARTED]
            changed += filter(None, map(self.intake.propose, further))
            return RewordedTasks(changed, [task for task, _ in pairs if task.status not in UNSTARTED])

    def _change(self, task: Task, proposal: Proposal | None) -> Task:
        if proposal is None:
            return self.tasks.move(task.id, TaskStatus.WITHDRAWN, _EDITED_AWAY)
        if task.project_basis is ProjectBasis.CHOSEN and proposal.project_basis is not ProjectBasis.NAMED:
            chosen = self.intake.as_proposal(task).project
            proposal = replace(proposal, project=chosen, project_basis=ProjectBasis.CHOSEN, is_project_certain=True)
        for observation, words in proposal.quotes:
            self.tasks.requote(task.id, observation, words)
        columns = {name: getattr(proposal, name) for name in ("title", "details", "priority", "assignee")}
        return self.intake.revise(task, proposal, **columns, **due_columns(proposal.due, proposal.unclear_time))


def _paired(tasks: list[Task], proposals: list[Proposal]) -> tuple[list[tuple[Task, Proposal | None]], list[Proposal]]:
    """Each task with the proposal that is most like it, if one is left, and then the proposals that are over."""

    def likeness(pair: tuple[Task, int]) -> tuple[float, bool]:
        task = pair[0]
        proposal = proposals[pair[1]]
        return fuzz.ratio(task.title, proposal.title), task.due == (proposal.due and proposal.due.at)

    places: dict[str, int] = {}
    pairs = [(task, place) for task in tasks for place in range(len(proposals))]
    for task, place in sorted(pairs, key=likeness, reverse=True):
        if task.id not in places and place not in places.values():
            places[task.id] = place
    paired = [(task, proposals[places[task.id]] if task.id in places else None) for task in tasks]
    return paired, [proposal for place, proposal in enumerate(proposals) if place not in places.values()]
