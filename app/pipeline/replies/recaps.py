"""What was decided, done and talked about in a period. It is told from memory, and starts no run."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import chain

from autoclawd.app.domain.answers import DirectAnswer
from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.memory import Conversation, Fact, FactKind
from autoclawd.app.domain.observations import Observation, Source
from autoclawd.app.domain.projects import Project
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.search import Hit, HitKind
from autoclawd.app.domain.tasks import Task
from autoclawd.app.memory.evidence import excerpt, hit_of_observation
from autoclawd.app.memory.rules import by_salience
from autoclawd.app.memory.timeline import Timeline, bounds_of
from autoclawd.app.pipeline.replies import periods, phrases
from autoclawd.app.pipeline.replies.phrases import counted, described, hit_of, report, standing

MOST_CONVERSATIONS = 30
MOST_LINES = 8
MOST_OF_A_KIND = 6
# A conversation that began this long before a period may still reach into it.
LONGEST_CONVERSATION = timedelta(days=1)
LAST_MEETING_WITHIN = timedelta(days=7)
FEWEST_LINES_OF_A_MEETING = 4
FEWEST_WORDS_THAT_TELL = 18
_ONE_CONVERSATION = re.compile(r"\b(meeting|call|conversation|stand-?up|discussion|interview)\b", re.IGNORECASE)
_A_SUBJECT = re.compile(r"\b(about|regarding)\s+\w", re.IGNORECASE)
_SET_ASIDE = (TaskStatus.POSSIBLE, TaskStatus.DISMISSED, TaskStatus.WITHDRAWN, TaskStatus.CANCELLED)


def has_a_subject(text: str, now: datetime) -> bool:
    """ "Sum up what we said about pricing" needs a search, and not the whole day."""
    period = periods.past(text, now)
    return bool(_A_SUBJECT.search(period.rest if period else text))


@dataclass(frozen=True)
class Recaps:
    """`catch_up` has the newest conversations read for their decisions."""

    timeline: Timeline
    catch_up: Callable[[], None]

    def of(self, text: str, project: Project | None, now: datetime, spoken_as: str | None) -> DirectAnswer:
        self.catch_up()
        asked = periods.past(text, now)
        since, until = (asked.since, asked.until) if asked else bounds_of(now.date())
        meeting = None
        if _ONE_CONVERSATION.search(text):
            meeting = _last_meeting(self._conversations(since if asked else now - LAST_MEETING_WITHIN, until, project))
        if meeting:
            since, until = meeting.started_at, meeting.ended_at + timedelta(seconds=1)
        conversations = [meeting] if meeting else self._conversations(since, until, project)
        talks = self._talks(conversations, since, until, spoken_as)
        heard = {line.id for lines in talks for line in lines}
        decisions = [
            fact
            for fact in self.timeline.facts.between(FactKind.DECISION, since, until)
            if not fact.superseded_by and (project is None or fact.project_id == project.id)
        ]
        finished, added = self._tasks(since, until, project)
        if meeting:
            decisions = [fact for fact in decisions if heard & {quote.observation for quote in fact.quotes}]
            finished = []
            added = [task for task in self.timeline.tasks.citing(heard) if task.status not in _SET_ASIDE]

        when = f"{_named(since, until, now)}{f' in {project.name}' if project else ''}"
        told = {quote.observation for fact in decisions for quote in fact.quotes}
        told |= {id for task in (*finished, *added) for id in task.evidence}
        notes = [lines for lines in talks if all(line.origin is Origin.OWNER for line in lines)]
        counts = {
            "conversation": len(talks) - len(notes) + max(0, len(conversations) - MOST_CONVERSATIONS),
            "note": sum(line.id not in told for lines in notes for line in lines),
            "decision": len(decisions),
            "finished task": len(finished),
            "new task": len(added),
        }
        if not any(counts.values()):
            return report(f"{when}: nothing was said or done that I know of.")
        items = [
            *map(_decided, decisions[:MOST_OF_A_KIND]),
            *(_task_item("Finished", task) for task in finished[:MOST_OF_A_KIND]),
            *(_task_item("New", task) for task in added[:MOST_OF_A_KIND]),
            *map(_said, _telling_lines(talks, told)),
        ]
        heading = f"{when}: {', '.join(counted(count, noun) for noun, count in counts.items() if count)}."
        return report(heading, items, most=len(items))

    def _conversations(self, since: datetime, until: datetime, project: Project | None) -> list[Conversation]:
        near = self.timeline.conversations.between(since - LONGEST_CONVERSATION, until)
        return [each for each in near if each.ended_at >= since and (project is None or each.project_id == project.id)]

    def _talks(
        self, conversations: list[Conversation], since: datetime, until: datetime, spoken_as: str | None
    ) -> list[list[Observation]]:
        """What was said then in each of the longest."""
        longest = sorted(conversations, key=lambda each: -each.lines)[:MOST_CONVERSATIONS]
        talks = (
            [line for line in lines if since <= line.at < until and _tells(line) and line.id != spoken_as]
            for lines in (self.timeline.observations.in_conversation(each.id) for each in longest)
        )
        return [lines for lines in talks if lines]

    def _tasks(self, since: datetime, until: datetime, project: Project | None) -> tuple[list[Task], list[Task]]:
        """Those that were finished then, and the others that were added then."""

        def counts(task: Task) -> bool:
            is_ours = project is None or task.project_id == project.id
            return is_ours and task.status not in _SET_ASIDE and not task.is_question

        finished = list(filter(counts, self.timeline.tasks.finished(since, until)))
        still_open = self.timeline.tasks.newest(*(status for status in TaskStatus if status.is_open))
        added = [task for task in still_open if counts(task) and since <= task.created_at < until]
        return finished, [task for task in added if task not in finished]


def _tells(line: Observation) -> bool:
    """What follows the wake phrase is a command, a task that is told of anyway, or was not understood."""
    return bool(line.text) and not line.is_command and line.origin is not Origin.ADDRESSED


def _last_meeting(conversations: list[Conversation]) -> Conversation | None:
    spoken = [each for each in conversations if each.source is not Source.TYPED]
    long_enough = [each for each in spoken if each.lines >= FEWEST_LINES_OF_A_MEETING]
    return max(long_enough or spoken, key=lambda each: each.ended_at, default=None)


def _telling_lines(talks: list[list[Observation]], told: set[str]) -> list[Observation]:
    """The most typical line of each stretch of the talk, so that one long subject does not take every place."""
    ranks = {line.id: rank for lines in talks for rank, line in enumerate(by_salience(lines))}
    lines = sorted((line for line in chain(*talks) if line.id not in told), key=lambda line: line.at)
    count = min(MOST_LINES, len(lines))
    stretches = (lines[len(lines) * n // count : len(lines) * (n + 1) // count] for n in range(count))
    return [min(each, key=lambda line: (_is_a_fragment(line), ranks[line.id])) for each in stretches]


def _is_a_fragment(line: Observation) -> bool:
    return len(line.text.split()) < FEWEST_WORDS_THAT_TELL


def _named(since: datetime, until: datetime, now: datetime) -> str:
    first, last = since.date(), min(now, until - timedelta(seconds=1)).date()
    days = phrases.days_name(first, max(first, last), now.date())
    if (since, until) != (bounds_of(first)[0], bounds_of((until - timedelta(seconds=1)).date())[1]) and first >= last:
        days += f", {since:%H:%M} to {max(since, min(until, now)):%H:%M}"
    return days[0].upper() + days[1:]


def _decided(fact: Fact) -> tuple[str, Hit]:
    hit = Hit(
        id=fact.id,
        kind=HitKind.FACT,
        text=fact.text,
        at=fact.at,
        start=None,
        origin=fact.origin,
        speaker=None,
        conversation_id=None,
    )
    return f"Decided: {fact.text}", hit


def _task_item(label: str, task: Task) -> tuple[str, Hit]:
    words = described(task, standing(task))
    return f"{label}: {words}", hit_of(task, words)


def _said(line: Observation) -> tuple[str, Hit]:
    who = f" {line.speaker}" if line.speaker else ""
    return f"{line.at:%H:%M}{who}: “{excerpt(line.text, '')}”", hit_of_observation(line)
