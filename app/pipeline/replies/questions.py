"""Makes a `MemoryQuestion` of words, so that each kind is answered from where its answer is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from autoclawd.app.domain.intents import Intent
from autoclawd.app.domain.rights import Origin, Right
from autoclawd.app.domain.stamps import now
from autoclawd.app.feature import SpokenReport
from autoclawd.app.memory.answering import HITS, MemoryQuestion
from autoclawd.app.pipeline.mentions import named_in
from autoclawd.app.pipeline.replies.cost_questions import CostQuestions
from autoclawd.app.pipeline.replies.recaps import Recaps, has_a_subject
from autoclawd.app.pipeline.replies.reports import Reports
from autoclawd.app.pipeline.spoken_actions import SpokenActions
from autoclawd.app.storage.projects import ProjectStore


@dataclass(frozen=True)
class QuestionRouter:
    """Whatever is no report and no recap is searched for in memory."""

    intent_of: Callable[[str], Intent]
    reports: Reports
    cost_questions: CostQuestions
    recaps: Callable[[], Recaps]
    projects: ProjectStore
    actions: SpokenActions
    named_reports: Sequence[SpokenReport]

    def of(
        self,
        text: str,
        origin: Origin,
        intent: Intent | None = None,
        *,
        project: str | None = None,
        spoken_as: str | None = None,
    ) -> MemoryQuestion:
        intent = intent or self.intent_of(text)
        find = partial(
            self.actions.registry.perform, origin, self.actions.search, query=text, limit=HITS, project=project
        )
        question = MemoryQuestion(text=text, origin=origin, find=find, spoken_as=spoken_as)
        named = next((each for each in self.named_reports if each.is_asked_for(text)), None)
        if named and origin.may(Right.RUN):
            return replace(question, intent=Intent.LIST_TASKS, report=named.answer)
        about = self.projects.get(project) if project else named_in(text, self.projects.all())
        if intent is Intent.COST and not about and self.cost_questions.is_about_another_price(text, now()):
            return question
        if intent.is_report:
            return replace(question, intent=intent, report=partial(self.reports.about, intent, text, about, now()))
        if intent is Intent.RECAP and (about or not has_a_subject(text, now())):
            return replace(question, intent=intent, report=lambda: self.recaps().of(text, about, now(), spoken_as))
        return question
