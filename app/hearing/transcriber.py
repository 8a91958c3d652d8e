"""Speech to words, for the microphone and imports alike: which model, in what language, and with what hints."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.languages import LONG_SECONDS, SpokenLanguages
from autoclawd.app.domain.observations import Words
from autoclawd.app.hearing.remote import RemoteSpeech
from autoclawd.app.hearing.wake_phrase import find_address, is_near_miss
from autoclawd.app.providers.on_demand import OnDemand
from autoclawd.app.providers.whisper_files import ensure_model, model_folder
from autoclawd.app.storage.names import KnownNames
from autoclawd.app.storage.settings_file import SettingsFile

if TYPE_CHECKING:
    from autoclawd.app.hearing.segmenter import Speech
    from autoclawd.app.providers.whisper import Audio, Whisper, WhisperPhrase, WhisperPrompt, WhisperTranscript

HINT_CHARACTERS = 300
CONTEXT_CHARACTERS = 200


class SpeechModelLost(UserError):
    """The model's files were deleted or damaged while it was not in memory."""


class SpeechVocabulary(Protocol):
    """The terms of the user's projects."""

    def likeliest(self, earlier: str) -> list[str]:
        """Those that may follow these words."""

    def sound_alikes(self, text: str) -> list[str]:
        """Those that may have been said where these words were written, closest first."""


@dataclass
class SpeechContext:
    """One source's talk: its languages and, within one session, its last words."""

    spoken: SpokenLanguages = field(default_factory=SpokenLanguages)
    context: str = ""

    def remember(self, text: str) -> None:
        self.context = f"{self.context} {text}".strip()
        if len(self.context) > CONTEXT_CHARACTERS:
            self.context = self.context[-CONTEXT_CHARACTERS:].split(" ", 1)[-1]

    def following(self) -> "SpeechContext":
        return SpeechContext(self.spoken)


class Transcriber:
    """Whisper, here or at a remote service, prompted with the names and terms that it would otherwise misspell."""

    def __init__(
        self,
        settings: SettingsFile,
        remote: RemoteSpeech,
        names: KnownNames,
        vocabulary: Callable[[], SpeechVocabulary],
    ) -> None:
        self._settings = settings
        self._remote = remote
        self._names = names
        self._vocabulary = vocabulary
        self._prepared: tuple[Path, str | None] | None = None
        self._known: list[str] = []
        self.model = OnDemand(_load)
        self.is_lost = False

    @property
    def is_ready(self) -> bool:
        """Whether the model has been tried, and can be loaded when it is needed."""
        return self._prepared is not None and not self.is_lost

    @property
    def is_on_disk(self) -> bool:
        return model_folder(self._settings.current.hearing.model_in_use).is_dir()

    @property
    def remote_host(self) -> str | None:
        service = self._remote.service
        return service.host if service else None

    def prepare(
        self,
        progress: Callable[[float], None],
        stop: threading.Event,
        keep_trying: Callable[[str], None] | None = None,
    ) -> None:
        """The local model is needed even with a remote service: for partials, and to fall back on."""
        folder = ensure_model(self._settings.current.hearing.model_in_use, progress, stop, keep_trying)
        language = self._chosen_language
        # The microphone is often opened afresh, and should not wait for a model that is known to be good.
        if self.is_lost or self._prepared != (folder, language):
            self.model.get(folder).require_language(language)
            self._prepared = folder, language
            self.is_lost = False
        self._known = self._names.all()

    def preload(self) -> None:
        if self.is_ready:
            _ = self._whisper

    def transcribe(self, audio: "Audio", talk: SpeechContext) -> Words | None:
        from autoclawd.app.providers.whisper import RATE

        self._known = self._names.all()
        seconds, language = len(audio) / RATE, self._chosen_language
        if language is None and self._remote.service:
            # Services would detect it afresh for each fragment.
            heard = self._whisper.language_of(audio, self._cue(talk))
            talk.spoken = talk.spoken.after(heard.language, heard.language_probability, seconds)
            language = heard.language
        # The terms in a project's files, and the user's corrections, stay on this machine.
        text = self._remote.transcribe(audio, seconds, language, _listed(self._known))
        if text is None:
            heard = self._whisper.transcribe(audio, self._full_cue(talk))
            if heard.text and not self._is_speech(audio):
                return None
            text, language = self._woken_or_not(audio, heard), heard.language
            _note_language(talk, heard, seconds)
        talk.remember(text)
        return Words(raw=text, language=language) if text else None

    def transcribe_bundle(self, bundle: Sequence["Speech"], talk: SpeechContext) -> Iterator[Words]:
        """Neighbouring utterances of a recording, in one pass where that works. Each result has its times."""
        from autoclawd.app.hearing.bundles import shared_out, sound_of

        phrases: list[WhisperPhrase] = []
        language = None
        if len(bundle) > 1 and not self._remote.service and self._may_share_a_pass(bundle, talk):
            heard, phrases = self._whisper.phrases(sound_of(bundle), self._full_cue(talk))
            language = heard.language
            _note_language(talk, heard, max(speech.seconds for speech in bundle))
        for first, last, text in shared_out(bundle, phrases):
            talk.remember(text)
            if words := Words(raw=text, language=language) if text else self.transcribe(first.audio, talk):
                yield replace(words, start=round(first.start, 3), end=round(last.end, 3))

    def glimpse(self, audio: "Audio") -> str:
        """A quick local look."""
        return self._whisper.glimpse(audio, self._cue(SpeechContext())).text

    def words_so_far(
        self, audio: "Audio", talk: SpeechContext, context: str, said: str, said_until: float
    ) -> list["WhisperPhrase"]:
        cue = replace(self._cue(talk), language=self._chosen_language or talk.spoken.usual, context=context)
        return self._whisper.words_so_far(audio, cue, said, said_until)

    def anticipate(self, audio: "Audio") -> None:
        if not self._remote.service:
            self._whisper.anticipate(audio)

    def _may_share_a_pass(self, bundle: Sequence["Speech"], talk: SpeechContext) -> bool:
        """One pass has one language, and Whisper translates into it whatever is said in another."""
        if not all(self._is_speech(speech.audio) for speech in bundle):
            return False
        sentences = [speech.audio for speech in bundle if speech.seconds >= LONG_SECONDS]
        if self._chosen_language or len(sentences) < 2 or not self._whisper.is_multilingual:
            return True
        return len({self._whisper.language_of(audio, self._cue(talk)).language for audio in sentences}) == 1

    def _is_speech(self, audio: "Audio") -> bool:
        from autoclawd.app.hearing.noise import is_speech

        return is_speech(audio, lambda: self._whisper.chance_of_a_language(audio))

    def _woken_or_not(self, audio: "Audio", heard: "WhisperTranscript") -> str:
        """A near miss is heard again with the name as a hint. In every prompt, Whisper would hear it in noise."""
        from autoclawd.app.providers.whisper import WhisperPrompt

        voice = self._settings.current.voice
        if not is_near_miss(heard.text, voice):
            return heard.text
        hint = ", ".join(filter(None, (_listed(self._known), voice.wake_phrase.split()[-1])))
        cue = WhisperPrompt(language=heard.language, hint=hint, revise=self._revise)
        again = self._whisper.transcribe(audio, cue).text
        return again if find_address(again, voice) else heard.text

    def _cue(self, talk: SpeechContext) -> "WhisperPrompt":
        from autoclawd.app.providers.whisper import WhisperPrompt

        return WhisperPrompt(language=self._chosen_language, spoken=talk.spoken, hint=_listed(self._known))

    def _full_cue(self, talk: SpeechContext) -> "WhisperPrompt":
        hint = _listed([*self._names.all(), *self._vocabulary().likeliest(talk.context)])
        return replace(self._cue(talk), hint=hint, context=talk.context, revise=self._revise)

    def _revise(self, phrases: list[str], decode: Callable[[str], str]) -> list[str]:
        from autoclawd.app.hearing.second_decode import decoded_again

        return decoded_again(phrases, decode, self._vocabulary().sound_alikes)

    @property
    def _whisper(self) -> "Whisper":
        assert self._prepared, "prepare() comes first"
        try:
            return self.model.get(self._prepared[0])
        except UserError as error:
            self.is_lost = True
            raise SpeechModelLost(str(error)) from error

    @property
    def _chosen_language(self) -> str | None:
        chosen = self._settings.current.hearing.language
        return None if chosen == "auto" else chosen


def _load(folder: Path) -> "Whisper":
    from autoclawd.app.providers.whisper import Whisper

    return Whisper(folder)


def _listed(words: Iterable[str]) -> str:
    return (", ".join(dict.fromkeys(words)) + ",")[:HINT_CHARACTERS].rpartition(",")[0]


def _note_language(talk: SpeechContext, heard: "WhisperTranscript", seconds: float) -> None:
    if heard.text:
        talk.spoken = talk.spoken.after(heard.language, heard.language_probability, seconds)
