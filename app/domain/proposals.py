"""A task before it is stored, and whether it may run unasked."""

from dataclasses import dataclass, replace

from autoclawd.app.domain.lifecycle import WaitReason
from autoclawd.app.domain.projects import Autonomy, Project
from autoclawd.app.domain.rights import Origin, Right
from autoclawd.app.domain.tasks import Priority, ProjectBasis, TaskMode
from autoclawd.app.domain.times.values import Due, DueReading

CONFIDENT = 0.8


@dataclass(frozen=True, kw_only=True)
class Proposal:
    """A task before it is stored. A doubtful one waits in the digest. `quotes` pairs observation ids with words.

    Each of `more_dues` becomes a task of its own. `unclear_time` is words of time that were not understood.
    """

    title: str
    details: str = ""
    origin: Origin
    confidence: float = 1.0
    is_doubtful: bool = False
    project: Project | None = None
    project_basis: ProjectBasis | None = None
    project_reason: str = ""
    is_project_certain: bool = True
    is_for_a_person: bool = False
    is_standalone: bool = False
    is_question: bool = False
    due: Due | None = None
    more_dues: tuple[Due, ...] = ()
    unclear_time: str | None = None
    priority: Priority = Priority.NORMAL
    tags: tuple[str, ...] = ()
    assignee: str | None = None
    quotes: tuple[tuple[str, str], ...] = ()

    def with_times(self, reading: DueReading) -> "Proposal":
        due = reading.dues[0] if reading.dues else None
        return replace(self, due=due, more_dues=reading.dues[1:], unclear_time=reading.unclear)


@dataclass(frozen=True)
class ModeDecision:
    """Whether a new task runs by itself or waits, and the reason that is shown for that."""

    mode: TaskMode
    needs: WaitReason | None = None
    reason: str = ""


FOR_LATER = ModeDecision(TaskMode.ASK, WaitReason.APPROVAL, "It is for later, so it waits until you run it.")


def choose_mode(proposal: Proposal) -> ModeDecision:
    """Whether a task runs unasked, and if not, why."""
    project = proposal.project
    origin = proposal.origin
    if proposal.unclear_time:
        mode = TaskMode.USER if proposal.is_for_a_person else TaskMode.ASK
        return ModeDecision(
            mode, WaitReason.TIME, f"When is “{proposal.unclear_time}”? It has no reminder until you say."
        )
    if proposal.is_for_a_person:
        return ModeDecision(TaskMode.USER)
    if proposal.due and not proposal.due.is_deadline:
        is_placed = project is not None or proposal.is_standalone
        return FOR_LATER if is_placed else ModeDecision(TaskMode.USER)
    if project is None and not proposal.is_standalone:
        return ModeDecision(TaskMode.ASK, WaitReason.PROJECT, "Which project is this for?")
    if project and project.autonomy is Autonomy.SUGGEST:
        return _ask(f"{project.name} is set to ask before every run.")
    if origin is Origin.UNRECOGNISED:
        return _ask("Only you can start a run, and these words were not recognised as yours.")
    if not origin.may(Right.RUN) and origin is not Origin.OVERHEARD:
        return _ask("These words may not be yours, so they start nothing.")
    if proposal.is_doubtful or proposal.confidence < CONFIDENT:
        return _ask("It may not have been meant as a task.")
    if proposal.assignee:
        return _ask(f"It was meant for {proposal.assignee}.")
    if project is None:
        return (
            ModeDecision(TaskMode.AUTO)
            if origin.may(Right.RUN)
            else _ask("With no project, only what you ask for runs.")
        )
    if not proposal.is_project_certain:
        return _ask(f"It may not be about the project {project.name}.")
    return ModeDecision(TaskMode.AUTO)


def _ask(reason: str) -> ModeDecision:
    return ModeDecision(TaskMode.ASK, WaitReason.APPROVAL, reason)
