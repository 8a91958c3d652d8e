"""Takes a recording to a story, the story to Claude Code, and what that writes to the library."""

import json
import threading
import time
from dataclasses import dataclass, field, replace
from string import Template

from autoclawd import resources
from autoclawd.app.capabilities.launcher import LaunchRequest, SkillLauncher
from autoclawd.app.capabilities.library import SkillLibrary
from autoclawd.app.domain.capabilities import Capability
from autoclawd.app.domain.errors import NotFound, UserError
from autoclawd.app.domain.lifecycle import UNDER_WAY, TaskStatus
from autoclawd.app.domain.limits import TEXT_CHARACTERS
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.tasks import Task
from autoclawd.app.events import Bus, Forgotten, Publish, TaskChanged
from autoclawd.app.features.learning.drafts import FaultyDraft, draft_of, record_of, routine_faults, trigger_faults
from autoclawd.app.features.learning.events import RecordingChanged
from autoclawd.app.features.learning.routines import ChoreRoutines, listing_of
from autoclawd.app.features.learning.storage.recordings import RecordingStore
from autoclawd.app.features.learning.story import in_parts, sentences_for, story_of
from autoclawd.app.features.learning.values import CapabilityDraft, ChoreRecording, RecordingPhase
from autoclawd.app.loops import turns
from autoclawd.app.providers.language_model import LanguageModel
from autoclawd.app.storage.home import Home
from autoclawd.app.storage.tasks import TaskStore
from autoclawd.app.tasks import results
from autoclawd.app.tasks.decisions import TaskDecisions

SKILL = "learn-capability"
DESCRIPTION_CHARACTERS = 120
SUMMARY_CHARACTERS = 2000


@dataclass(frozen=True, kw_only=True)
class CapabilityBuilder:
    """Turns a recorded chore into a capability that the owner can review and accept."""

    home: Home
    store: RecordingStore
    tasks: TaskStore
    decisions: TaskDecisions
    library: SkillLibrary
    launcher: SkillLauncher
    routines: ChoreRoutines
    model: LanguageModel
    bus: Bus
    _lock: threading.RLock = field(default_factory=threading.RLock)

    def tell(self, id: str, *, is_plain: bool) -> ChoreRecording:
        """The plain story is there at once. With a model, the loop goes on to add its sentences."""
        with self._lock:
            recording = self._changeable(id)
            if not recording.steps:
                raise UserError("That recording has no steps. Record again, with a window in front that may be read.")
            if recording.phase is RecordingPhase.BUILT:
                return self.store.amend(id, phase=RecordingPhase.TOLD, problem="", files={})
            phase = RecordingPhase.TOLD if is_plain or not self.model.may_answer else RecordingPhase.TELLING
            return self.store.amend(id, phase=phase, story=story_of(recording, {}), told_by=None, problem="", files={})

    def remove_step(self, id: str, step: str) -> ChoreRecording:
        with self._lock, self.store.transaction():
            phase = self._changeable(id).phase
            self.store.remove_step(id, step)
            # The story holds the step's words.
            return self.store.amend(
                id, phase=phase if phase is RecordingPhase.RECORDING else RecordingPhase.RECORDED, story="", files={}
            )

    def build(self, id: str, story: str | None) -> ChoreRecording:
        with self._lock:
            recording = self._changeable(id)
            if recording.phase not in (RecordingPhase.TOLD, RecordingPhase.BUILT):
                raise UserError(f"Read its story before it is sent: autoclawd learn tell {id}")
            story = recording.story if story is None else story
            known = {"existing_skills": self._existing_skills(), "routines": listing_of(self.routines.choices(id))}
            inputs = in_parts(story) | known
            task = self.launcher.run(self.library.skill(SKILL), LaunchRequest(origin=Origin.OWNER, inputs=inputs))
            started = {"phase": RecordingPhase.BUILDING, "was_sent_back": False, "problem": "", "files": {}}
            return self.store.amend(id, story=story, task_ids=[*recording.task_ids, task.id], **started)

    def draft(self, id: str) -> CapabilityDraft:
        if (recording := self.store.get(id)).phase is not RecordingPhase.BUILT:
            raise UserError(f"That recording has no draft to review. Build it: autoclawd learn build {id}")
        task = self._task(recording)
        summary = task.runs[-1].summary if task and task.runs else ""
        return replace(self._checked(id, self.store.files(id)), summary=summary[:SUMMARY_CHARACTERS])

    def accept(self, id: str) -> Capability:
        with self._lock:
            draft = self.draft(id)
            with self.routines.adopted(record_of(self.store.files(id)), draft.routines) as record:
                added = self.library.add(record, draft.skills)
            self.store.amend(id, phase=RecordingPhase.LEARNED, capability=added.slug, files={})
            self.launcher.approve(added, None)
            return self.library.capability(added.slug)

    def remove(self, id: str) -> None:
        with self._lock, self.store.transaction():
            if (task := self._task(self.store.get(id))) and task.status in UNDER_WAY:
                self.decisions.close(task.id, TaskStatus.CANCELLED)
            self.store.remove(id)

    def loop(self, publish: Publish, stop: threading.Event) -> None:
        with self.bus.alarm(RecordingChanged, TaskChanged, Forgotten) as changed:
            for _ in turns(changed, stop):
                self._advance()

    def settled(self, id: str) -> ChoreRecording:
        """For a command, which has no loop: goes on until the owner is needed."""
        while True:
            self._advance()
            recording = self.store.get(id)
            task = self._task(recording)
            if recording.phase is not RecordingPhase.BUILDING or (task and task.status is TaskStatus.WAITING):
                return recording
            time.sleep(0.05)

    def _advance(self) -> None:
        for recording in self.store.newest(RecordingPhase.BUILDING, RecordingPhase.TELLING):
            try:
                (self._check if recording.phase is RecordingPhase.BUILDING else self._retell)(recording)
            except NotFound:
                continue  # It was deleted meanwhile.

    def _retell(self, recording: ChoreRecording) -> None:
        def is_wanted() -> bool:
            return self.store.get(recording.id).phase is RecordingPhase.TELLING

        sentences = sentences_for(recording, self.model, is_wanted)
        with self._lock, self.store.transaction():
            if is_wanted():
                # Read again, for words that were still being transcribed.
                story = story_of(self.store.get(recording.id), sentences)
                self.store.amend(
                    recording.id, phase=RecordingPhase.TOLD, story=story, told_by=self.model.name if sentences else None
                )

    def _check(self, recording: ChoreRecording) -> None:
        with self._lock, self.store.transaction():
            recording = self.store.get(recording.id)
            task = self._task(recording)
            if recording.phase is not RecordingPhase.BUILDING or (task and task.status in UNDER_WAY):
                return
            if task is None or task.status is not TaskStatus.DONE:
                return self._fail(recording, (task and task.reason) or "The build was stopped.")
            try:
                files = {each.path: each.text or "" for each in results.read(task, self.home.runs).files}
                draft = self._checked(recording.id, files)
                doubts = trigger_faults(draft.capability, recording.steps)
                doubts += routine_faults(draft, self.routines.choices(recording.id))
                if doubts and not recording.was_sent_back:
                    raise FaultyDraft(doubts)
            except UserError as error:
                if recording.was_sent_back or not isinstance(error, FaultyDraft):
                    return self._fail(recording, f"What Claude Code wrote cannot be used. {error}")
                faults = json.dumps(error.faults, indent=2, ensure_ascii=False)
                self.decisions.reply(task.id, Template(resources.prompt("learn_faults")).substitute(faults=faults))
                self.store.amend(recording.id, was_sent_back=True)
            else:
                self.store.amend(recording.id, phase=RecordingPhase.BUILT, files=files, problem="\n".join(doubts))

    def _checked(self, id: str, files: dict[str, str]) -> CapabilityDraft:
        draft = draft_of(files, self.library, self.routines.choices(id))
        try:
            for request in draft.grants:
                self.launcher.resolved(draft.capability, request)
        except UserError as error:
            raise FaultyDraft([str(error)]) from None
        return draft

    def _fail(self, recording: ChoreRecording, problem: str) -> None:
        self.store.amend(recording.id, phase=RecordingPhase.TOLD, problem=problem)

    def _task(self, recording: ChoreRecording) -> Task | None:
        return next(iter(self.tasks.among(recording.task_ids[-1:])), None)

    def _changeable(self, id: str) -> ChoreRecording:
        if (recording := self.store.get(id)).phase is RecordingPhase.BUILDING:
            raise UserError(f"It is being built. Wait, or: autoclawd tasks cancel {recording.task_ids[-1]}")
        return recording

    def _existing_skills(self) -> str:
        skills = (each for each in self.library.folders.load()[0].values() if each.slug != SKILL)
        return "\n".join(f"{each.slug}: {each.description[:DESCRIPTION_CHARACTERS]}" for each in skills)[
            :TEXT_CHARACTERS
        ]
