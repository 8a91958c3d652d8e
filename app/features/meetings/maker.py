"""Makes a meeting's notes: from its own sentences, and then in a language model's words if one may write them."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.observations import Observation
from autoclawd.app.events import Publish, WorkProgressed
from autoclawd.app.features.meetings.assigning import ActionAssigner
from autoclawd.app.features.meetings.choosing.chooser import TAKEN_BACK, SentenceChooser
from autoclawd.app.features.meetings.choosing.sentences import sentences_of, worth_weighing
from autoclawd.app.features.meetings.settings import MeetingSettings
from autoclawd.app.features.meetings.speakers import MeetingSpeakers
from autoclawd.app.features.meetings.store import MeetingStore
from autoclawd.app.features.meetings.values import WRITING, DraftItem, Meeting, MeetingStatus
from autoclawd.app.features.meetings.writing import NotesWriter
from autoclawd.app.hearing.backlog import SpeechBacklog
from autoclawd.app.memory.titles import title_of
from autoclawd.app.pipeline.finder_factory import FinderFactory
from autoclawd.app.providers.chat.service import ChatService
from autoclawd.app.providers.language_model import LanguageModel
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.storage.tasks import TaskStore

# So many times `analysis.timeout_seconds`, which suits a few sentences. On a CPU, a part of a meeting takes minutes.
PATIENCE = 10


class WordsChanged(UserError):
    """Some of a meeting's words were forgotten while its notes were being made."""

    def __init__(self) -> None:
        super().__init__("Some of that meeting was forgotten while its notes were being made. Make them again.")


@dataclass(frozen=True)
class NotesMaker:
    """Whatever the user has edited, added, run or removed stays as it is."""

    store: MeetingStore
    chooser: SentenceChooser
    model: LanguageModel
    finders: FinderFactory
    tasks: TaskStore
    settings: SettingsFile
    backlog: SpeechBacklog
    stop: threading.Event
    publish: Publish
    _choosing: threading.Lock = field(default_factory=threading.Lock)
    _writing: dict[str, object] = field(default_factory=dict)

    def choose_if_needed(self, id: str) -> None:
        with self._choosing:
            if self.store.get(id).status in (MeetingStatus.DUE, MeetingStatus.STALE):
                self._choose(id)

    def choose(self, id: str) -> None:
        with self._choosing:
            self._choose(id)

    def make(self, id: str, *, cloud: bool = False) -> None:
        """`cloud` is the owner's choice to send this one meeting to the cloud that reads their talk."""
        if self.store.get(id).status is MeetingStatus.RECORDING:
            raise UserError("That meeting is still going on. End it with: autoclawd meetings stop")
        if cloud and not self.model.cloud_name:
            raise UserError("No cloud model is set to read talk. Name its provider in analysis.provider.")
        self.choose(id)
        self.write(id, cloud=cloud)

    def write(self, id: str, *, cloud: bool = False) -> None:
        """If there is a model that may. The parts that it fails on keep their chosen sentences."""
        may_send = cloud or self.settings.of(MeetingSettings).cloud_writes
        service = self.model.find() if may_send or not self.model.cloud_name else None
        if service and (may_send or not service.is_cloud):
            with self._being_written(id):
                self._write(self.store.get(id), service, cloud=cloud)
        elif cloud:
            raise UserError("The cloud model cannot be used at the moment. `autoclawd status` says why.")

    def assigner(self, heard: Sequence[Observation]) -> ActionAssigner:
        speakers = MeetingSpeakers(heard, self.settings.current.voice.owner_names)
        tasks = self.tasks.citing([line.id for line in heard])
        return ActionAssigner(sentences_of(heard), speakers, tasks, self.finders.current())

    def _choose(self, id: str) -> None:
        meeting = self.store.get(id)
        heard = self.store.lines(meeting)
        if not heard and meeting.status is MeetingStatus.READY and self.store.items(id):
            raise UserError("That meeting's words are no longer kept, so its notes stay as they are.")
        assigner = self.assigner(heard)
        drafts = self.chooser.drafts(worth_weighing(heard), assigner.tasks)
        completed = [assigner.completed(draft, is_quoted=True) for draft in drafts]
        self._keep(meeting, heard, completed, title_of(heard), written_by=None, problem="")

    def _write(self, meeting: Meeting, service: ChatService, *, cloud: bool) -> None:
        heard = self.store.lines(meeting)
        assigner = self.assigner(heard)
        analysis = self.settings.current.analysis

        def progress(share: float) -> None:
            # Hearing has first call on the processor.
            while self.backlog.is_behind and not self.stop.is_set():
                self.stop.wait(1)
            self._require_unchanged(meeting, heard)
            is_allowed = cloud or not service.is_cloud or self.settings.of(MeetingSettings).cloud_writes
            if not is_allowed or self.settings.current.analysis != analysis:
                raise UserError("The language model's settings changed, so it stopped writing. Make the notes again.")
            self.publish(WorkProgressed(WRITING, share))

        patient = replace(service, timeout_seconds=PATIENCE * service.timeout_seconds)
        written = NotesWriter(self.model, patient, assigner.speakers, progress).written(assigner.sentences)
        taken_back = [task for task in assigner.tasks if task.status in TAKEN_BACK]
        wanted = [draft for draft in written.drafts if not any(task.overlaps(draft.quotes) for task in taken_back)]
        if not wanted:
            problem = f"{service.model} gave no notes, so these are the meeting's own sentences." if heard else ""
            self.store.amend(meeting.id, problem=problem)
            return
        drafts = [assigner.completed(draft, is_quoted=False) for draft in wanted]
        problem = ""
        if written.unread:
            unread = {quote for sentence in written.unread for quote in sentence.quotes}
            unread -= {quote for draft in wanted for quote in draft.quotes}
            quoted = self.chooser.drafts(worth_weighing(heard), assigner.tasks)
            drafts += [assigner.completed(each, is_quoted=True) for each in quoted if each.quotes[-1] in unread]
            problem = f"{service.model} did not write all of it, so some lines are the meeting's own sentences."
        self._keep(meeting, heard, drafts, written.title or title_of(heard), written_by=service.model, problem=problem)

    def _keep(
        self, meeting: Meeting, heard: Sequence[Observation], drafts: list[DraftItem], title: str, **columns: object
    ) -> None:
        with self.store.transaction():
            self._require_unchanged(meeting, heard)
            known = {task.id for task in self.tasks.among([draft.task_id for draft in drafts if draft.task_id])}
            drafts = [draft if draft.task_id in known else replace(draft, task_id=None) for draft in drafts]
            self.store.replace_items(meeting.id, drafts)
            self.store.entitle(meeting.id, title)
            self.store.amend(meeting.id, status=MeetingStatus.READY, **columns)

    def _require_unchanged(self, meeting: Meeting, heard: Sequence[Observation]) -> None:
        if not {line.id for line in heard} <= {line.id for line in self.store.lines(self.store.get(meeting.id))}:
            raise WordsChanged

    @contextmanager
    def _being_written(self, id: str) -> Iterator[None]:
        claim = object()
        if self._writing.setdefault(id, claim) is not claim:
            raise UserError("Those notes are being written already. Wait for that to end.")
        try:
            yield
        finally:
            del self._writing[id]
            self.publish(WorkProgressed(WRITING, 1))
