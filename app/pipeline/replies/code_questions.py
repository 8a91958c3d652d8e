"""A question about a project's code becomes a task whose run only reads, and ends in an answer."""

from collections.abc import Callable
from dataclasses import dataclass

from autoclawd.app.domain.lifecycle import UNDER_WAY, TaskStatus
from autoclawd.app.domain.observations import Source, UtterancePurpose
from autoclawd.app.domain.proposals import Proposal
from autoclawd.app.domain.tasks import Task, as_title
from autoclawd.app.pipeline.describing import DISCUSSION
from autoclawd.app.pipeline.finder import TaskFinder
from autoclawd.app.pipeline.intake import TaskIntake
from autoclawd.app.pipeline.placing import Placement
from autoclawd.app.pipeline.talk import Sentence, conversation_before
from autoclawd.app.pipeline.task_timers import TaskTimers
from autoclawd.app.storage.observations import ObservationStore
from autoclawd.app.storage.tasks import TaskStore
from autoclawd.app.tasks.decisions import TaskDecisions


@dataclass(frozen=True)
class CodeQuestions:
    """Makes and starts those tasks. They follow the same rules as any other on whether they run unasked."""

    tasks: TaskStore
    observations: ObservationStore
    intake: TaskIntake
    decisions: TaskDecisions
    timers: TaskTimers
    finder: Callable[[], TaskFinder]

    def ask(self, sentence: Sentence) -> Task:
        heard = sentence.observation
        placement = self._placement(sentence)
        title = as_title(sentence.text)
        proposal = Proposal(
            title=f"{title}?" if sentence.text.endswith("?") and not title.endswith("…") else title,
            details=sentence.text if title.endswith("…") else "",
            origin=sentence.origin,
            project=placement.project,
            project_basis=placement.basis,
            project_reason=placement.reason,
            is_project_certain=placement.is_certain,
            is_question=True,
            quotes=sentence.quotes,
        )
        with self.tasks.transaction():
            for earlier in self.tasks.citing([id for id, _ in sentence.quotes]):
                if earlier.is_question and heard.id in earlier.evidence:
                    # One utterance is one run, also when its words are gone through again after a crash.
                    return self.tasks.amend(earlier.id, quotes=sentence.quotes)
                if earlier.is_question and earlier.status in (TaskStatus.PROPOSED, *UNDER_WAY):
                    # It was the first half of this question.
                    self.decisions.close(earlier.id, TaskStatus.WITHDRAWN)
            task = self.intake.add(proposal)
        if heard.purpose is UtterancePurpose.RUN and heard.source is Source.MICROPHONE:
            self.timers.start_soon(task)
        elif heard.purpose is UtterancePurpose.RUN:
            self.timers.start(task.id)
        return self.tasks.get(task.id)

    def _placement(self, sentence: Sentence) -> Placement:
        placer = self.finder().placer
        heard = sentence.observation
        before = self.observations.before(heard, [heard.source], DISCUSSION)
        talk = [Sentence(text=each.text, quotes=(), observation=each, origin=each.origin) for each in before]
        earlier = conversation_before([*talk, sentence], len(talk), DISCUSSION)
        placement = placer.place(sentence.text, sentence, earlier, is_code=True)
        if len(placer.projects) == 1 and not placement.is_certain:
            # Reading the wrong project changes nothing, and there is no other that it could be.
            return Placement(placer.projects[0], placement.basis, is_certain=True, reason=placement.reason)
        return placement
