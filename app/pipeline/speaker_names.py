"""Names a speaker: in what they have said, in the tasks that they took on, and in what they go on to say."""

from dataclasses import dataclass, replace

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.observations import Observation, Source
from autoclawd.app.domain.voices import OWNER_ID, OWNER_LABEL, Attribution, VoiceMatch, is_a_name, is_the_owners_name
from autoclawd.app.hearing.speakers.recognition import SpeakerRecognition
from autoclawd.app.memory.fact_extractor import FactExtractor
from autoclawd.app.storage.observations import ObservationStore
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.storage.tasks import TaskStore
from autoclawd.app.storage.voices import VoiceStore


@dataclass(frozen=True)
class SpeakerNames:
    """A name changes who is shown as speaking. It never changes an origin, so it lets no earlier words run."""

    observations: ObservationStore
    tasks: TaskStore
    extractor: FactExtractor
    recognition: SpeakerRecognition
    voices: VoiceStore
    settings: SettingsFile

    def name(self, line: Observation, name: str, *, only: bool, keep: bool) -> None:
        """`only` says that this one line was given to the wrong speaker. `keep` also stores their voice."""
        owner_names = self.settings.current.voice.owner_names
        is_own_voice = line.speaker_id == OWNER_ID and not only
        is_me = is_own_voice or is_the_owners_name(name, owner_names)
        if keep:
            self._keep(line, name, is_refused=is_me or only)
        if is_me:
            is_written = not (line.speaker_id or only) and line.source is Source.FILE and is_a_name(line.speaker or "")
            if is_written and line.speaker and not is_the_owners_name(line.speaker, owner_names):
                self.settings.set("voice.owner_names", [*owner_names, line.speaker])
            shown = name if is_a_name(name) else line.speaker if is_written else OWNER_LABEL
            who = Attribution(speaker=shown, speaker_id=OWNER_ID, voice=VoiceMatch.OWNER)
        else:
            voice = line.voice and (VoiceMatch.OTHER if name else VoiceMatch.UNSURE)
            who = Attribution(speaker=name or None, speaker_id=None if only else line.speaker_id, voice=voice)
        with self.tasks.transaction():
            for each in [line] if only else self._with_the_same_speaker(line):
                self._relabel(each, replace(who, voice=each.voice) if is_own_voice else who)
        if line.speaker_id and not only:
            self._name_from_now_on(line.speaker_id, who.speaker or "")

    def _keep(self, line: Observation, name: str, *, is_refused: bool) -> None:
        if is_refused or not is_a_name(name):
            raise UserError("Only another person's voice can be kept, under a name that is given to all their lines.")
        if not line.speaker_id:
            raise UserError("No voice was recognised in that line. Choose a longer one that was spoken.")
        self.recognition.known().keep(line.speaker_id, name)

    def _with_the_same_speaker(self, line: Observation) -> list[Observation]:
        others = self.observations.in_conversation(line.conversation_id or "") if line.speaker else []
        return [each for each in others if each.speaker == line.speaker] or [line]

    def _relabel(self, line: Observation, who: Attribution) -> None:
        self.extractor.correct(line.id, speaker=who.speaker, speaker_id=who.speaker_id, voice=who.voice)
        for task in self.tasks.citing([line.id]):
            is_theirs = task.assignee is not None and task.assignee == line.speaker
            # Amended in any case, so that its card shows the new name.
            self.tasks.amend(task.id, assignee=who.colleague if is_theirs else task.assignee)

    def _name_from_now_on(self, speaker_id: str, name: str) -> None:
        if name:
            self.voices.rename(speaker_id, "" if name == OWNER_LABEL and speaker_id == OWNER_ID else name)
        self.recognition.known().name(speaker_id, name)
