"""Starts a skill or a capability as a contained task, under the grants that the owner approved for it."""

import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from autoclawd.app.capabilities.library import SkillLibrary, recipe_of
from autoclawd.app.capabilities.run_instructions import SCREEN_FIELDS, run_instructions_for
from autoclawd.app.domain.capabilities import Capability
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.grants import AccessRequest
from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.limits import INPUTS, TEXT_CHARACTERS, checked_text
from autoclawd.app.domain.projects import Project
from autoclawd.app.domain.proposals import ModeDecision, Proposal, choose_mode
from autoclawd.app.domain.recipes import Approval, RecipeInputs, RunInstructions
from autoclawd.app.domain.rights import Origin, Right
from autoclawd.app.domain.screen import ScreenView
from autoclawd.app.domain.skills import Skill
from autoclawd.app.domain.tasks import ProjectBasis, Task, TaskMode, as_title
from autoclawd.app.storage.approvals import ApprovalStore
from autoclawd.app.storage.home import Home
from autoclawd.app.storage.tasks import TaskStore
from autoclawd.app.tasks.attachments import check_handed, stage
from autoclawd.app.tasks.disk_space import require_room
from autoclawd.app.tasks.entries import write_entries
from autoclawd.app.tasks.requests import Grantable
from autoclawd.app.tasks.variables import input_variable
from autoclawd.app.tasks.workspace import Workspace


@dataclass(frozen=True, kw_only=True)
class LaunchRequest:
    """`after` are ids of finished tasks, whose closing words and files are handed in.

    `note` is called in the transaction that makes the task, so that both are stored or neither is. One that
    `is_granted` comes from a trigger with a standing grant, and runs although its origin could only propose.
    """

    origin: Origin
    inputs: Mapping[str, str] = field(default_factory=dict)
    context: str = ""
    project: Project | None = None
    files: Sequence[Path] = ()
    after: Sequence[str] = ()
    view: ScreenView | None = None
    is_granted: bool = False
    note: Callable[[Task], None] = lambda task: None


@dataclass(frozen=True, kw_only=True)
class SkillLauncher:
    """Checks that a skill or a capability may run, and makes the task that runs it."""

    home: Home
    library: SkillLibrary
    approvals: ApprovalStore
    tasks: TaskStore

    def approve(self, chosen: Skill | Capability, digest: str | None) -> None:
        """`digest` is of the version that the owner was shown."""
        if digest not in (None, chosen.digest):
            raise UserError(f"{chosen.name} has changed since it was shown to you. Look at it again.")
        recipe = recipe_of(chosen)
        earlier = self.approvals.get(recipe.kind, recipe.slug)
        kept = earlier.kept if earlier else ()
        asked = tuple(self.resolved(chosen, each) for each in chosen.grants if each not in kept)
        self.approvals.set(recipe.kind, recipe.slug, Approval(digest=chosen.digest, asked=asked, kept=kept))

    def revoke(self, chosen: Skill | Capability) -> None:
        self.approvals.set(recipe_of(chosen).kind, chosen.slug, None)

    def run(self, chosen: Skill | Capability, launch: LaunchRequest) -> Task:
        require_ready(chosen)
        if launch.project:
            launch.project.existing_folder()
        earlier = list(map(self.tasks.get, launch.after))
        given = _given(chosen, launch, earlier)
        proposal = Proposal(
            title=as_title(chosen.name),
            details=_details(launch),
            origin=launch.origin,
            project=launch.project,
            project_basis=ProjectBasis.CHOSEN,
            is_standalone=launch.project is None,
        )
        is_approved = launch.is_granted or launch.origin.may(Right.APPROVE)
        decision = ModeDecision(TaskMode.ASK) if is_approved else choose_mode(proposal)
        self.home.attachments.mkdir(exist_ok=True)
        # Copied first, since a video takes too long to hold the database for.
        with tempfile.TemporaryDirectory(dir=self.home.attachments, prefix=".autoclawd-") as scratch:
            made = (file for task in earlier for file in self._made_by(task, Path(scratch, task.id)))
            handed = [*launch.files, *made]
            staged = Path(scratch, "files")
            attached = stage(handed, staged)
            with self.tasks.transaction():
                id = self.tasks.add(proposal, decision).id
                task = self.tasks.amend(
                    id, attachments=list(map(asdict, attached)), recipe=asdict(recipe_of(chosen)), given=asdict(given)
                )
                launch.note(task)
                shutil.move(staged, self.home.attachments / id)
                return self.tasks.move(id, TaskStatus.QUEUED) if is_approved or decision.mode is TaskMode.AUTO else task

    def check(self, chosen: Skill | Capability, launch: LaunchRequest) -> None:
        """Refuses what `run` would, for an order that is to be run later."""
        require_ready(chosen)
        _given(chosen, launch, ())
        _details(launch)
        check_handed(launch.files)

    def instructions(self, task: Task, folder: Path) -> RunInstructions:
        """From the files as they are now, so that Retry follows an edit."""
        assert task.recipe
        chosen = self.library.find(task.recipe.kind, task.recipe.slug)
        require_ready(chosen)
        if not chosen.grants:
            # There is nothing to ask about, and "Always allow" needs a version to hold for.
            self.approve(chosen, None)
        skills = [self.library.skill(each.slug) for each in self.library.skills_of(chosen)]
        environments = self.library.needs.environments
        return run_instructions_for(chosen, skills, self.tasks.given(task.id), environments.get, folder)

    def resolved(self, chosen: Skill | Capability, request: AccessRequest) -> AccessRequest:
        # A key or a server may be approved before it is there.
        grantable = Grantable(home=self.home.path, project=None, key=str, servers=lambda: [request.target])
        try:
            return grantable.request(request.access, request.target)
        except UserError as error:
            raise UserError(f"{chosen.name} cannot be allowed to {request.phrase}. {error}") from None

    def _made_by(self, task: Task, folder: Path) -> Iterator[Path]:
        """Written into the folder. Links are left out: one could point at anything."""
        if task.status.is_active or not task.runs:
            raise UserError(f"The task {task.id} has no result yet. Let it finish first.")
        snapshots = Workspace(self.home.runs / task.runs[-1].id).snapshots
        if task.changes and not snapshots.exist():
            raise UserError(f"The files of the task {task.id} have been cleaned up. Run it again.")
        files = snapshots.files() if task.changes else {}
        require_room(self.home.path, 2 * sum(entry.content.size for entry in files.values()), "Handing its files on")
        folder.mkdir(exist_ok=True)
        write_entries(files, folder)
        return (folder / path for path in files)


def require_ready(chosen: Skill | Capability) -> None:
    if not chosen.may_run:
        raise UserError(f"{chosen.name} cannot run. {' · '.join(chosen.missing)}")
    if not chosen.is_approved:
        wants = "; ".join(each.phrase for each in chosen.grants)
        cure = f"{recipe_of(chosen).kind.plural} approve"
        raise UserError(f"{chosen.name} wants to {wants}. Approve it in Agents, or: autoclawd {cure} {chosen.slug}")


def _details(launch: LaunchRequest) -> str:
    return checked_text(launch.context, "The context") if launch.context.strip() else ""


def _given(chosen: Skill | Capability, launch: LaunchRequest, earlier: Sequence[Task]) -> RecipeInputs:
    if len(launch.inputs) > INPUTS:
        raise UserError(f"That is over the limit of {INPUTS} inputs. Hand the rest in as a file.")
    inputs = {
        checked_text(name, "An input's name"): checked_text(value, f"The input {name[:40]}")
        for name, value in launch.inputs.items()
        if value.strip()
    }
    if len(set(map(input_variable, inputs))) < len(inputs):
        raise UserError("Two inputs have names that differ only in case or punctuation. Rename one.")
    seen = {name: (getattr(launch.view, name, None) or "")[:TEXT_CHARACTERS] for name in SCREEN_FIELDS}
    given = RecipeInputs(
        screen={name: text for name, text in seen.items() if text},
        earlier_results=tuple(run.summary[:TEXT_CHARACTERS] for task in earlier for run in task.runs[-1:]),
    )
    defaults = {slot.name: slot.default for slot in chosen.inputs if slot.default and slot.name not in given.screen}
    absent = [slot.name for slot in chosen.inputs if slot.is_required and slot.name not in inputs]
    if absent and not (launch.context.strip() or launch.files or earlier or given.screen):
        raise UserError(f"{chosen.name} needs the input {absent[0]}. Give it, as in: --input {absent[0]}=VALUE")
    return replace(given, inputs=defaults | inputs)
