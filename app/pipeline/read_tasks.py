"""What the language model says of a passage, and how much of that is believed."""

import re
from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum

from pydantic import BaseModel

from autoclawd.app.domain.proposals import CONFIDENT, Proposal, choose_mode
from autoclawd.app.domain.tasks import Priority, Task, TaskMode, as_title
from autoclawd.app.memory.topics import topic
from autoclawd.app.pipeline.repairs import Repair

# Two words, such as "we should", are found in any passage.
FEWEST_WORDS_TO_RUN = 3


class TaskFirmness(StrEnum):
    UNSURE = "unsure"
    TAKEN_BACK = "taken_back"
    LATER = "later"
    CLAIMED = "claimed"
    FIRM = "firm"


# These two are sent as a schema, where a docstring would be read as an instruction.
class ReadTask(BaseModel):
    quote: str
    title: str
    details: str
    project: str | None
    for_a_person: bool
    priority: Priority
    tags: list[str]
    due: str | None
    assignee: str | None
    standing: TaskFirmness


class PassageReading(BaseModel):
    # Repairs come first. Asked for tasks first, a small model gives each once for every project.
    repairs: list[Repair]
    tasks: list[ReadTask]


def quoted_tasks(read: Sequence[ReadTask], title: str, *texts: str) -> list[ReadTask]:
    """Those whose quote is in one of the texts, the most like `title` first. Any other was made up."""
    quoted = [each for each in read if as_title(each.title) and _is_in(each.quote, texts)]
    return sorted(quoted, key=lambda each: -len(topic(each.quote) & topic(title)))


def is_drawn_from(title: str, text: str) -> bool:
    """A small model sometimes gives a true quote the title of some other task. The verb alone proves nothing."""
    return bool(topic(title.strip().partition(" ")[2] or title) & topic(text))


def is_as_proposed(task: Task, proposal: Proposal) -> bool:
    """Whether nothing said or clicked has touched the task since the detector proposed it."""
    evidence = " ".join(quote.text for quote in task.quotes)
    project_id = proposal.project.id if proposal.project else None
    return (
        evidence == " ".join(words for _, words in proposal.quotes)
        and (task.title, task.confidence, task.project_id) == (proposal.title, proposal.confidence, project_id)
        and (task.origin, task.priority) == (proposal.origin, proposal.priority)
        and not (task.due or task.unclear_time or task.remind_at or task.runs)
    )


def confirmed(proposed: Proposal, read: ReadTask, revised: Proposal) -> Proposal | None:
    """The task as one that runs, if the model is sure of it and only the detector's doubt held it back.

    Its project, and how certain that is, stay the detector's. `revised` has the model's checked fields.
    """
    is_meant_now = read.standing is TaskFirmness.FIRM and not (read.for_a_person or read.due or revised.assignee)
    is_shown_by_quote = len(re.findall(r"\w+", read.quote)) >= FEWEST_WORDS_TO_RUN and is_drawn_from(
        read.title, f"{read.quote} {proposed.title}"
    )
    if not (is_meant_now and is_shown_by_quote) or proposed.confidence >= CONFIDENT:
        return None
    # The origin and the project's autonomy are as they stand now.
    sure = replace(proposed, confidence=CONFIDENT, is_doubtful=revised.is_doubtful, origin=revised.origin)
    sure = replace(sure, project=revised.project if proposed.project else None)
    return sure if choose_mode(sure).mode is TaskMode.AUTO else None


def _is_in(quote: str, texts: Sequence[str]) -> bool:
    """Case and punctuation aside."""
    words = re.findall(r"\w+", quote)
    pattern = r"\W+".join(map(re.escape, words))
    return len(words) > 1 and any(re.search(rf"\b{pattern}\b", text, re.IGNORECASE) for text in texts)
