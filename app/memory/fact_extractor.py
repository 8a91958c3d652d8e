"""Reads conversations: by rules soon after they change, and with the language model once they are over."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from autoclawd.app.domain.errors import NotFound, Stopped, UserError
from autoclawd.app.domain.memory import CONVERSATION_GAP, Conversation, FactKind, ReadBy
from autoclawd.app.domain.observations import FOR_TASKS, Observation, PipelineStage, Source
from autoclawd.app.domain.projects import Project
from autoclawd.app.domain.stamps import now
from autoclawd.app.events import Bus, HealthChanged, MemoryChanged, ProjectsChanged, Publish, UtterancesAnalysed
from autoclawd.app.loops import turns
from autoclawd.app.memory import reading, rules
from autoclawd.app.memory.pages import WorldModelFiles
from autoclawd.app.memory.titles import title_of
from autoclawd.app.memory.world import WorldModel
from autoclawd.app.providers.chat.service import ChatService
from autoclawd.app.providers.language_model import LanguageModel
from autoclawd.app.storage.conversations import ConversationStore
from autoclawd.app.storage.observations import ObservationStore
from autoclawd.app.storage.projects import ProjectStore
from autoclawd.app.storage.tasks import TaskStore

DISCUSSED_FOR_LINES = 12
FEWEST_LINES_FOR_MODEL = 4
RECHECK_SECONDS = 15
SHORTEST_REST_SECONDS = 1
# A conversation is read whole each time that it grows, so a long one is given this many times as much rest.
REST_FOR_WORK = 30
MOST_TRIES = 2
LINES_AROUND = 2


@dataclass(kw_only=True)
class FactExtractor:
    """`named_in` gives the one project that some words name. `is_quiet` says whether hearing has nothing to do."""

    conversations: ConversationStore
    observations: ObservationStore
    projects: ProjectStore
    tasks: TaskStore
    world: WorldModel
    pages: WorldModelFiles
    model: LanguageModel
    bus: Bus
    named_in: Callable[[str, Sequence[Project]], Project | None]
    is_quiet: Callable[[], bool]
    _tries: Counter[str] = field(default_factory=Counter)

    def loop(self, publish: Publish, stop: threading.Event) -> None:
        with self.bus.alarm(UtterancesAnalysed, MemoryChanged, ProjectsChanged) as alarm, suppress(Stopped):
            for turn in turns(alarm, stop):
                began = time.thread_time()
                turn.next_in = 0
                self.catch_up()
                publish(HealthChanged("world model", self.pages.sync()))
                if not self.read_one_with_model():
                    stop.wait(max(SHORTEST_REST_SECONDS, min(60, REST_FOR_WORK * (time.thread_time() - began))))
                    turn.next_in = RECHECK_SECONDS

    def refresh(self) -> None:
        """Read what is new by rules, and take in edits to the Markdown. A command has no loop to do that."""
        self.catch_up()
        self.pages.sync()

    def catch_up(self) -> None:
        for conversation in self.conversations.untouched():
            heard = self.observations.in_conversation(conversation.id)
            if all(line.stage is not PipelineStage.STORED for line in heard):
                self._read_by_rules(conversation, heard)

    def read_one_with_model(self) -> bool:
        if not (self.model.may_answer and self.is_quiet()):
            return False
        # A cloud is not sent talk from before it was chosen.
        cloud_name = self.model.cloud_name
        for conversation in self.conversations.unread(FEWEST_LINES_FOR_MODEL, analysed_by=cloud_name):
            is_over = conversation.source is Source.FILE or now() - conversation.ended_at > CONVERSATION_GAP
            if is_over and self._tries[conversation.id] < MOST_TRIES:
                service = self.model.find()
                if service is None or service.is_cloud != bool(cloud_name):
                    return False
                return self._read_with_model(service, conversation)
        return False

    def correct(self, id: str, **columns: str | None) -> None:
        """Change an utterance's text or speaker. What was drawn from it alone is drawn again."""
        with self.world.facts.transaction():
            line = self.observations.get(id)
            if line.conversation_id is None:
                raise UserError("That is not something that was said, so it cannot be corrected. It can be forgotten.")
            self.observations.amend(line.id, **columns)
            drawn = self.world.facts.from_conversation(line.conversation_id)
            self.world.facts.delete(
                [
                    fact.id
                    for fact in drawn
                    if not fact.is_edited
                    and [quote.observation for quote in fact.quotes] == [line.id]
                    and ("text" in columns or fact.kind is FactKind.PERSON)
                ]
            )
            self.conversations.amend(line.conversation_id, read_by=ReadBy.NOTHING)

    def _read_by_rules(self, conversation: Conversation, heard: list[Observation]) -> None:
        said = _meant(heard)
        projects = self.projects.all()
        discussed, main = self._discussed(said, projects)
        found = list(rules.statements(said, discussed))
        found += rules.people(said, [name for project in projects for name in (project.name, *project.aliases)])
        title = title_of(heard)
        summary = rules.summary(heard, found)
        with self.world.facts.transaction():
            if self._is_unchanged(conversation, heard):
                self.world.learn(found, self.world.facts.from_conversation(conversation.id))
                self.conversations.describe(
                    conversation.id, title, summary=summary, project_id=main, read_by=ReadBy.RULES
                )

    def _read_with_model(self, service: ChatService, conversation: Conversation) -> bool:
        heard = self.observations.in_conversation(conversation.id)
        said = _meant(heard)
        known = self.world.facts.from_conversation(conversation.id)
        passed = self._passages(said) if service.is_cloud else {line.id for line in said}
        if not passed:
            self._tries[conversation.id] = MOST_TRIES
            return True
        project_of = dict(zip((line.id for line in said), self._discussed(said, self.projects.all())[0], strict=True))
        read = reading.read(self.model, service, [line for line in said if line.id in passed], project_of, known)
        # A stopped Ollama is no fault of this conversation's.
        self._tries[conversation.id] += read is None and self.model.was_reached
        with self.world.facts.transaction():
            if read and self._is_unchanged(conversation, heard):
                self.world.learn(read.findings, self.world.facts.from_conversation(conversation.id), rewords=True)
                title = read.title or conversation.title
                summary = read.summary or conversation.summary
                self.conversations.describe(conversation.id, title, summary=summary, read_by=ReadBy.MODEL)
        return read is not None

    def _passages(self, said: list[Observation]) -> set[str]:
        """The lines in which the detector found a task, and those around them."""
        stating = {id for task in self.tasks.citing([line.id for line in said]) for id in task.evidence}
        places = [place for place, line in enumerate(said) if line.id in stating]
        return {line.id for place in places for line in said[max(0, place - LINES_AROUND) : place + LINES_AROUND + 1]}

    def _is_unchanged(self, conversation: Conversation, heard: list[Observation]) -> bool:
        """It may have grown, or been corrected or forgotten, while it was being read."""

        def words(lines: list[Observation]) -> list[tuple[str, str, str | None]]:
            return [(line.id, line.text, line.speaker) for line in lines]

        try:
            return words(self.observations.in_conversation(self.conversations.get(conversation.id).id)) == words(heard)
        except NotFound:
            return False

    def _discussed(self, said: list[Observation], projects: list[Project]) -> tuple[list[str | None], str | None]:
        """The project under discussion at each line, and the one that the conversation is mostly about."""
        mentioned = (self.named_in(line.text, projects) if projects else None for line in said)
        named = [project.id if project else None for project in mentioned]
        counts = Counter(filter(None, named)).most_common(1)
        # One passing mention does not make an hour of talk about it.
        main = counts[0][0] if counts and counts[0][1] * 10 * DISCUSSED_FOR_LINES >= len(said) else None
        recent = (named[max(0, place - DISCUSSED_FOR_LINES) : place + 1] for place in range(len(named)))
        return [next(filter(None, reversed(window)), main) for window in recent], main


def _meant(heard: list[Observation]) -> list[Observation]:
    """Dictation, and questions and commands to AutoClawd, say nothing of the user's world."""
    return [line for line in heard if line.text and line.purpose in FOR_TASKS and not line.is_command]
