"""Speech to words, for the microphone and imports alike: which model, in what language, and with what hints."""

import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from autoclawd.app.domain.observations import Words
from autoclawd.app.hearing.remote import RemoteSpeech
from autoclawd.app.hearing.wake_phrase import find_address, is_near_miss
from autoclawd.app.providers.whisper_files import ensure_model
from autoclawd.app.storage.settings_file import SettingsFile

if TYPE_CHECKING:
    from autoclawd.app.hearing.segmenter import Speech
    from autoclawd.app.providers.whisper import Audio, Whisper, WhisperPhrase, WhisperPrompt, WhisperTranscript

SURE_OF_LANGUAGE = 0.8
HINT_CHARACTERS = 300
CONTEXT_CHARACTERS = 200


@dataclass
class SpeechContext:
    """One source's talk within one session: its language, once that is known, and its last words."""

    language: str | None = None
    usual_language: str | None = None
    context: str = ""

    def remember(self, text: str) -> None:
        self.context = f"{self.context} {text}".strip()
        if len(self.context) > CONTEXT_CHARACTERS:
            self.context = self.context[-CONTEXT_CHARACTERS:].split(" ", 1)[-1]

    def following(self) -> "SpeechContext":
        return SpeechContext(usual_language=self.language or self.usual_language)


class Transcriber:
    """`names` gives the names of projects and people, which Whisper would otherwise misspell."""

    def __init__(self, settings: SettingsFile, remote: RemoteSpeech, names: Callable[[], list[str]]) -> None:
        self._settings = settings
        self._remote = remote
        self._names = names
        self._lock = threading.Lock()
        self._loaded: tuple[str, Whisper] | None = None
        self._hint = ""

    @property
    def is_ready(self) -> bool:
        return self._loaded is not None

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
        from autoclawd.app.providers.whisper import Whisper

        name = self._settings.current.hearing.model
        folder = ensure_model(name, progress, stop, keep_trying)
        with self._lock:
            if self._loaded is None or self._loaded[0] != name:
                self._loaded = name, Whisper(folder)
        self._whisper.require_language(self._language(SpeechContext()))
        self._refresh_hint()

    def transcribe(self, audio: "Audio", thread: SpeechContext) -> Words | None:
        from autoclawd.app.providers.whisper import RATE

        self._refresh_hint()
        if self._language(thread) is None and self._remote.service:
            # Services would detect it afresh for each fragment.
            self._settle_language(thread, self._whisper.glimpse(audio, self._cue(thread, "")))
        language = self._language(thread)
        text = self._remote.transcribe(audio, len(audio) / RATE, language, self._hint)
        if text is None:
            heard = self._whisper.transcribe(audio, self._cue(thread, thread.context))
            self._settle_language(thread, heard)
            text, language = self._woken_or_not(audio, heard), heard.language
        thread.remember(text)
        return Words(raw=text, language=language) if text else None

    def transcribe_bundle(self, bundle: Sequence["Speech"], thread: SpeechContext) -> Iterator[Words]:
        """Neighbouring utterances of a recording, in one pass where that works. Each result has its times."""
        from autoclawd.app.hearing.bundles import shared_out, sound_of

        phrases: list[WhisperPhrase] = []
        language = None
        if len(bundle) > 1 and not self._remote.service:
            self._refresh_hint()
            heard, phrases = self._whisper.phrases(sound_of(bundle), self._cue(thread, thread.context))
            self._settle_language(thread, heard)
            language = heard.language
        for first, last, text in shared_out(bundle, phrases):
            thread.remember(text)
            if words := Words(raw=text, language=language) if text else self.transcribe(first.audio, thread):
                yield replace(words, start=round(first.start, 3), end=round(last.end, 3))

    def glimpse(self, audio: "Audio") -> str:
        """A quick local look."""
        return self._whisper.glimpse(audio, self._cue(SpeechContext(), "")).text

    def words_so_far(
        self, audio: "Audio", thread: SpeechContext, context: str, said: str, said_until: float
    ) -> list["WhisperPhrase"]:
        return self._whisper.words_so_far(audio, self._cue(thread, context), said, said_until)

    def anticipate(self, audio: "Audio") -> None:
        if not self._remote.service:
            self._whisper.anticipate(audio)

    def _woken_or_not(self, audio: "Audio", heard: "WhisperTranscript") -> str:
        """A near miss is heard again with the name as a hint. In every prompt, Whisper would hear it in noise."""
        from autoclawd.app.providers.whisper import WhisperPrompt

        voice = self._settings.current.voice
        if not is_near_miss(heard.text, voice):
            return heard.text
        hint = ", ".join(filter(None, (self._hint, voice.wake_phrase.split()[-1])))
        again = self._whisper.transcribe(audio, WhisperPrompt(language=heard.language, hint=hint)).text
        return again if find_address(again, voice) else heard.text

    def _cue(self, thread: SpeechContext, context: str) -> "WhisperPrompt":
        from autoclawd.app.providers.whisper import WhisperPrompt

        language = self._language(thread)
        return WhisperPrompt(language=language, usual_language=thread.usual_language, hint=self._hint, context=context)

    def _refresh_hint(self) -> None:
        words = dict.fromkeys([*self._settings.current.hearing.words, *self._names()])
        self._hint = (", ".join(words) + ",")[:HINT_CHARACTERS].rpartition(",")[0]

    @property
    def _whisper(self) -> "Whisper":
        assert self._loaded, "prepare() comes first"
        return self._loaded[1]

    def _language(self, thread: SpeechContext) -> str | None:
        chosen = self._settings.current.hearing.language
        return thread.language if chosen == "auto" else chosen

    def _settle_language(self, thread: SpeechContext, heard: "WhisperTranscript") -> None:
        if thread.language is None and heard.text and heard.language_probability >= SURE_OF_LANGUAGE:
            thread.language = heard.language
