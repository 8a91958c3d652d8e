"""Runs action items. Each becomes a task that keeps the origin of its words, and the owner's click approves it."""

from dataclasses import dataclass

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.proposals import Proposal
from autoclawd.app.domain.rights import Origin, lowest
from autoclawd.app.domain.tasks import ProjectBasis, Task, as_title
from autoclawd.app.features.meetings.maker import NotesMaker
from autoclawd.app.features.meetings.pages import UNSTARTED, MeetingPages
from autoclawd.app.features.meetings.store import MeetingStore
from autoclawd.app.features.meetings.values import ItemKind, NoteItem
from autoclawd.app.pipeline.intake import TaskIntake
from autoclawd.app.storage.projects import ProjectStore
from autoclawd.app.storage.tasks import TaskStore
from autoclawd.app.tasks.decisions import TaskDecisions


@dataclass(frozen=True)
class ActionRunner:
    """A task is worded by what was said, or by the user's edit, and never by the model that wrote the notes."""

    store: MeetingStore
    pages: MeetingPages
    maker: NotesMaker
    intake: TaskIntake
    tasks: TaskStore
    projects: ProjectStore
    decisions: TaskDecisions

    def run(self, id: str, project: str | None) -> Task:
        meeting_id = self.store.item(id).meeting_id
        item = next(each for each in self.pages.of(meeting_id).items if each.id == id)
        if item.kind is not ItemKind.ACTION:
            raise UserError("Only an action item can be run. Make it one with: autoclawd meetings edit --kind action")
        if item.person and not item.is_mine:
            raise UserError(f"That item is for {item.person}. Take it with: autoclawd meetings edit {id} --person me")
        if item.done_at:
            raise UserError("That item is done. Add it again if it is to be done again.")
        return self._run(meeting_id, item, project)

    def run_mine(self, meeting_id: str) -> list[Task]:
        mine = [item for item in self.pages.of(meeting_id).items if item.runs_with_mine]
        if not mine:
            raise UserError(
                "None of your own words there is work on a project that has yet to run. Run other items one by one."
            )
        return list({task.id: task for task in (self._run(meeting_id, item, None) for item in mine)}.values())

    def _run(self, meeting_id: str, item: NoteItem, project_name: str | None) -> Task:
        if not (name := project_name or item.project):
            raise UserError("That item is not known to be work on a project. Name one with --project.")
        project = self.projects.get(name)
        proposal = None if item.task_id else self._proposal(meeting_id, item, name)
        with self.store.transaction():
            task_id = self.store.item(item.id).task_id
            task = self.intake.add(proposal) if proposal and not task_id else self.tasks.get(task_id or "")
            if task.status not in UNSTARTED:
                raise UserError(
                    f"That item's task is {task.status} already. See it with: autoclawd tasks show {task.id}"
                )
            self.store.amend_item(item.id, task_id=task.id, project_id=project.id)
            return self.decisions.run(task.id, project)

    def _proposal(self, meeting_id: str, item: NoteItem, project: str) -> Proposal:
        heard = self.store.lines(self.store.get(meeting_id))
        quotes = tuple((id, words) for id, words in self.store.item(item.id).quotes if id in item.lines)
        title = item.text if item.is_edited else item.quote
        assigner = self.maker.assigner(heard)
        place = assigner.place_of(quotes)
        if not item.is_edited and place is not None and quotes == assigner.sentences[place].quotes:
            title = assigner.proposal(place).title
        origins = [line.origin for line in heard if line.id in item.lines]
        # Words that are no longer kept may have been anyone's.
        unknown = Origin.OBSERVED if item.quote and not origins else Origin.OWNER
        return Proposal(
            title=as_title(title),
            details=item.text if item.is_edited else "",
            origin=lowest(unknown, *origins),
            project=self.projects.get(project),
            project_basis=ProjectBasis.CHOSEN,
            quotes=quotes,
        )
