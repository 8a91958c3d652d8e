"""Whose an action item is, when it is due, and whether it is work on a project."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.proposals import Proposal
from autoclawd.app.domain.rights import lowest
from autoclawd.app.domain.tasks import Task
from autoclawd.app.domain.times.dues import read_dues
from autoclawd.app.domain.times.phrases import find_times, likely_due
from autoclawd.app.features.meetings.choosing.chooser import TAKEN_BACK, stated_in
from autoclawd.app.features.meetings.choosing.sentences import SpokenSentence
from autoclawd.app.features.meetings.speakers import MeetingSpeakers
from autoclawd.app.features.meetings.values import DraftItem, ItemKind
from autoclawd.app.pipeline.describing import DISCUSSION
from autoclawd.app.pipeline.finder import TaskFinder
from autoclawd.app.pipeline.meaning import WordRole, meaning_of
from autoclawd.app.pipeline.spotting import SpottedLine
from autoclawd.app.pipeline.talk import Sentence

# Grammar settles this, and not meaning: the speaker is the subject of something that is still to come.
_FIRST_PERSON = re.compile(
    r"\b(?:i(?:'ll| will| shall| can| could| should| need to| have to| plan to| still need to)"
    r"|i(?:'m| am) (?:\w+ )?(?:going to|gonna|happy to)|let me(?! know)|leave (?:it|that) (?:with|to) me)\b(?!'t)",
    re.IGNORECASE,
)
_SECOND_PERSON = re.compile(r"\b(?:can|could|will|would) you\b", re.IGNORECASE)
_NAME = re.compile(r"\b([^\W\d_a-z][\w'-]+)(?:,| will\b| is going to\b| can\b)|, ([^\W\d_a-z][\w'-]+)[?.]$")


@dataclass(frozen=True)
class ActionAssigner:
    """Completes the action items of one meeting. `tasks` are those that were found in its talk."""

    sentences: Sequence[SpokenSentence]
    speakers: MeetingSpeakers
    tasks: Sequence[Task]
    finder: TaskFinder

    def completed(self, draft: DraftItem, *, is_quoted: bool) -> DraftItem:
        """If its text `is_quoted` from work on a project, or from part of a task, the task's title words it better."""
        place = self.place_of(draft.quotes)
        if draft.kind is not ItemKind.ACTION or place is None:
            return draft
        sentence = self.sentences[place]
        if draft.person:
            draft = replace(draft, person=self.speakers.called(draft.person) or draft.person)
        else:
            draft = self._with_person(draft, place)
        task = stated_in(sentence, [each for each in self.tasks if each.status not in TAKEN_BACK])
        is_shown = task and task.status is not TaskStatus.POSSIBLE
        if task and is_shown and is_quoted and (task.project_id or len(task.evidence) > len(sentence.quotes)):
            draft = replace(draft, text=f"{task.title}.")
        if task and task.due:
            draft = replace(draft, due=task.due, is_all_day=task.is_all_day)
        elif dues := read_dues(likely_due(find_times(sentence.text)), sentence.first.at).dues:
            draft = replace(draft, due=dues[0].at, is_all_day=dues[0].is_all_day)
        return replace(draft, task_id=task.id if task else None, project_id=self._project_id(place, task))

    def place_of(self, quotes: Sequence[Sequence[str]]) -> int | None:
        """That of the last sentence that is quoted, which is the one that states the action."""
        last = tuple(quotes[-1]) if quotes else None
        return next((place for place, each in enumerate(self.sentences) if last in each.quotes), None)

    def proposal(self, place: int) -> Proposal:
        """The task that this sentence would be, given the talk before it."""
        talk = [_for_the_pipeline(each) for each in self.sentences[max(0, place - DISCUSSION) : place + 1]]
        return self.finder.describe(talk, SpottedLine(len(talk) - 1, (len(talk) - 1,), 1))

    def _project_id(self, place: int, task: Task | None) -> str | None:
        if task and task.project_id:
            return task.project_id
        proposal = self.proposal(place) if self.finder.projects else None
        return proposal.project.id if proposal and proposal.project and not proposal.is_for_a_person else None

    def _with_person(self, draft: DraftItem, place: int) -> DraftItem:
        sentence = self.sentences[place]
        text = sentence.text
        if _FIRST_PERSON.search(text):
            return replace(draft, taken_in=sentence.first.id)
        present = (self.speakers.called(first or last) for first, last in _NAME.findall(text))
        if person := next(filter(None, present), None):
            return replace(draft, person=person)
        name = meaning_of(text).words_as(WordRole.WHO)
        if name.istitle() and len(name.split()) <= 2:
            return replace(draft, person=self.speakers.called(name) or name)
        answer = next(iter(self.sentences[place + 1 :]), None)
        is_another = answer and self.speakers.of(answer.first) != self.speakers.of(sentence.first)
        is_taken_up = answer and (_FIRST_PERSON.search(answer.text) or len(self.speakers.people) == 2)
        if answer and is_another and is_taken_up and _SECOND_PERSON.search(text):
            return replace(draft, taken_in=answer.first.id)
        return draft


def _for_the_pipeline(sentence: SpokenSentence) -> Sentence:
    origin = lowest(*(line.origin for line, _ in sentence.parts))
    text = " ".join(words for _, words in sentence.quotes)
    return Sentence(text=text, quotes=sentence.quotes, observation=sentence.first, origin=origin)
