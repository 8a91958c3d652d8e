"""Whisper on one utterance at a time, with a window fitted to it rather than the usual 30 seconds."""

import json
import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from faster_whisper.tokenizer import Tokenizer
from faster_whisper.transcribe import get_suppressed_tokens
from numpy.typing import NDArray

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.languages import SpokenLanguages
from autoclawd.app.providers.whisper_faults import LOOP, echoes, is_noise
from autoclawd.app.providers.whisper_loading import load_model
from autoclawd.app.providers.whisper_terms import TERMS, with_general_terms

Audio = NDArray[np.float32]
Revise = Callable[[list[str], Callable[[str], str]], list[str]]
RATE = 16_000

# Below about 10 seconds, or with little silence after the words, Whisper makes more mistakes.
SHORTEST_WINDOW_SECONDS, SILENCE_AFTER_SECONDS = 10, 4
SHORTEST_GLIMPSE_SECONDS, SILENCE_AFTER_GLIMPSE_SECONDS = 4, 2
LONGEST_WINDOW_SECONDS = 30
# A cap on the output bounds the cost of a loop. Other languages take up to four times the tokens.
ENGLISH_TOKENS_A_SECOND, OTHER_TOKENS_A_SECOND = 8, 32
# Whisper may stop at the end of a sentence with this much sound still to go, which then gets a turn of its own.
UNREAD_SECONDS = 2.0
TIMESTAMP_SECONDS = 0.02
# A word that ends this near the end of the sound may not be over.
UNFINISHED_SECONDS = 0.1
# The encoder is most of the cost, so a beam adds a seventh to it, and saves a fifth of the errors. Wider saves no more.
BEAM = 3

_TOKENS_OF_A_SENTENCE = 20


@dataclass(frozen=True)
class WhisperTranscript:
    """`language_probability` is 0 unless the language was detected."""

    text: str
    language: str
    language_probability: float = 0


@dataclass(frozen=True)
class WhisperPhrase:
    """A stretch of text, with the space before it, and its rough place in the audio in seconds."""

    start: float
    end: float
    text: str


@dataclass(frozen=True, kw_only=True)
class WhisperPrompt:
    """With no `language` it is detected. `hint` lists words to spell so, and `context` is what came before.

    `revise` is given the phrases that were decoded and a way to decode again with another prompt, and returns phrases.
    """

    language: str | None = None
    spoken: SpokenLanguages = field(default_factory=SpokenLanguages)
    hint: str = ""
    context: str = ""
    revise: Revise | None = None

    @property
    def prompt(self) -> str:
        return " ".join(filter(None, (self.hint and f"{self.hint}.", self.context)))


class Whisper:
    """One loaded model. Several threads may use it at once."""

    def __init__(self, folder: Path) -> None:
        if not (folder / "tokenizer.json").is_file():
            raise UserError(f"The speech model in {folder} has no tokenizer.json. Add it, or change hearing.model.")
        try:
            self._whisper = load_model(folder)
        except (RuntimeError, ValueError, KeyError, TypeError):
            raise UserError(f"The speech model in {folder} is damaged. Remove that folder and try again.") from None
        self._suppressed = get_suppressed_tokens(self._tokenizer("en"), [-1])
        self._first_timestamp: int = self._tokenizer("en").timestamp_begin
        self._can_align = bool(json.loads((folder / "config.json").read_bytes()).get("alignment_heads"))
        self._anticipated: tuple[Audio, Any] | None = None

    @property
    def is_multilingual(self) -> bool:
        return bool(self._whisper.model.is_multilingual)

    def require_language(self, language: str | None) -> None:
        if language and language not in self._whisper.supported_languages:
            raise UserError(f"This speech model knows no language {language!r}. Set hearing.language to auto.")

    def transcribe(self, audio: Audio, cue: WhisperPrompt) -> WhisperTranscript:
        """The words in up to 30 seconds of speech; none if it seems to be noise."""
        seconds = len(audio) / RATE
        heard, tokens, is_cut = self._read(audio, cue)
        text, again = self._tokenizer(heard.language).decode(tokens), replace(cue, language=heard.language, context="")
        # Nobody says so much in so little time: it is a scream or a bark, written out.
        if not any(map(str.isalnum, text)) or (is_cut and seconds <= 2 * UNREAD_SECONDS):
            return heard
        parts = [text]
        if is_cut and not LOOP.search(text):
            middle = _quietest_near_middle(audio)
            parts = [self.transcribe(half, again).text for half in (audio[:middle], audio[middle:])]
        elif 1 < (read := self._time_of(tokens[-1])) < seconds - UNREAD_SECONDS:
            parts.append(self.transcribe(audio[int(read * RATE) :], again).text)
        return replace(heard, text=LOOP.sub(r"\1", " ".join(" ".join(parts).split())))

    def phrases(self, audio: Audio, cue: WhisperPrompt) -> tuple[WhisperTranscript, list[WhisperPhrase]]:
        """One pass over several utterances. It may pass over some, and gives nothing if anything went wrong."""
        heard, tokens, is_cut = self._read(audio, cue)
        decode, phrases, start = self._tokenizer(heard.language).decode, [], 0
        if is_cut or LOOP.search(decode(tokens)):
            return heard, []
        for end, token in enumerate(tokens):
            if (seconds := self._time_of(token)) >= 0:
                if text := decode(tokens[start:end]):
                    phrases.append(WhisperPhrase(self._time_of(tokens[start]), seconds, text))
                start = end
        return replace(heard, text=decode(tokens).strip()), phrases

    def language_of(self, audio: Audio, cue: WhisperPrompt) -> WhisperTranscript:
        """By its first seconds, and with no words."""
        start = audio[: SHORTEST_GLIMPSE_SECONDS * RATE]
        return self._language(self._encode(start, SHORTEST_GLIMPSE_SECONDS, 1), cue, len(audio) / RATE)

    def chance_of_a_language(self, audio: Audio) -> float:
        """That of the likeliest. A model of English alone always says 1."""
        if not self.is_multilingual:
            return 1
        encoded = self._encode(audio, SHORTEST_WINDOW_SECONDS, SILENCE_AFTER_SECONDS)
        return float(self._whisper.model.detect_language(encoded)[0][0][1])

    def time_a_sentence(self) -> float:
        """The seconds that five seconds of speech take on this machine: the best of a few tries."""
        audio, tokenizer = np.zeros(5 * RATE, np.float32), self._tokenizer("en")
        prompt = self._whisper.get_prompt(tokenizer, [], without_timestamps=True)

        def attempt() -> float:
            began, used = time.perf_counter(), time.process_time()
            encoded = self._encode(audio, SHORTEST_WINDOW_SECONDS, SILENCE_AFTER_SECONDS)
            # It may not end early, so it writes as much as a sentence has.
            self._whisper.model.generate(
                encoded, [prompt], beam_size=BEAM, max_length=2 * _TOKENS_OF_A_SENTENCE, suppress_tokens=[tokenizer.eot]
            )
            # The CPU time is the shorter of the two while other programs keep the machine busy.
            return min(time.perf_counter() - began, time.process_time() - used)

        return min(attempt() for _ in range(3))

    def glimpse(self, audio: Audio, cue: WhisperPrompt) -> WhisperTranscript:
        """Quicker and rougher than `transcribe`."""
        encoded = self._encode(audio, SHORTEST_GLIMPSE_SECONDS, SILENCE_AFTER_GLIMPSE_SECONDS)
        heard = self._language(encoded, cue, len(audio) / RATE)
        tokenizer = self._tokenizer(heard.language)
        text = tokenizer.decode(self._decode(encoded, tokenizer, cue.prompt, self._most(len(audio) / RATE, heard)))
        return replace(heard, text=LOOP.sub(r"\1", text).strip()) if any(map(str.isalnum, text)) else heard

    def words_so_far(self, audio: Audio, cue: WhisperPrompt, said: str, said_until: float) -> list[WhisperPhrase]:
        """The finished words of speech that is still going on. They begin with `said`, which ends at `said_until`.

        Where the sound breaks off, Whisper guesses the rest or starts again. Its attention shows which words those
        are: it places them at the very end of the sound, or beyond.
        """
        seconds = len(audio) / RATE
        encoded = self._encode(audio, SHORTEST_GLIMPSE_SECONDS, SILENCE_AFTER_GLIMPSE_SECONDS)
        heard = self._language(encoded, cue, len(audio) / RATE)
        tokenizer, most = self._tokenizer(heard.language), self._most(seconds - said_until, heard, spare=1)
        decoded = self._decode(encoded, tokenizer, cue.prompt, most, said)
        if not (tokens := [token for token in decoded if token < tokenizer.eot]) or not self._can_align:
            return []
        frames = round((seconds + 0.5) * self._whisper.frames_per_second)
        [aligned] = self._whisper.model.align(encoded, tokenizer.sot_sequence, [tokens], frames)
        begins = {index: frame * TIMESTAMP_SECONDS for index, frame in reversed(aligned.alignments)}
        words, count = [], 0
        for text, own in zip(*tokenizer.split_to_word_tokens(tokens), strict=True):
            start, count = begins[count], count + len(own)
            # The cap may have fallen in the middle of the last word.
            if begins[count] > seconds - UNFINISHED_SECONDS or (count == len(tokens) and decoded[-1] == tokens[-1]):
                break
            words.append(WhisperPhrase(start, begins[count], text))
        return words

    def anticipate(self, audio: Audio) -> None:
        """Do the first half of the work on sound that will probably be transcribed next."""
        self._anticipated = audio, self._encode(audio, SHORTEST_WINDOW_SECONDS, SILENCE_AFTER_SECONDS)

    def _read(self, audio: Audio, cue: WhisperPrompt) -> tuple[WhisperTranscript, list[int], bool]:
        """The language, the tokens, and whether the cap cut them short."""
        expected, self._anticipated = self._anticipated, None
        if expected and np.array_equal(expected[0], audio):
            encoded = expected[1]
        else:
            encoded = self._encode(audio, SHORTEST_WINDOW_SECONDS, SILENCE_AFTER_SECONDS)
        heard = self._language(encoded, cue, len(audio) / RATE)
        if cue.spoken.usual not in (None, heard.language):
            # Words in another language before it would make Whisper translate.
            cue = replace(cue, context="")
        tokenizer, most = self._tokenizer(heard.language), self._most(len(audio) / RATE, heard)
        tokens = self._decode(encoded, tokenizer, cue.prompt, most, beam=BEAM)
        text = tokenizer.decode(tokens)
        if cue.prompt and (len(tokens) >= most or LOOP.search(text) or echoes(text, cue.prompt)):
            tokens = self._decode(encoded, tokenizer, "", most, beam=BEAM)
        is_cut = len(tokens) >= most
        if tokens and not is_cut:
            tokens = self._with_terms(encoded, tokenizer, tokens, cue, len(audio) / RATE, heard)
        return heard, tokens, is_cut

    def _with_terms(
        self,
        encoded: Any,
        tokenizer: Tokenizer,
        tokens: list[int],
        cue: WhisperPrompt,
        seconds: float,
        heard: WhisperTranscript,
    ) -> list[int]:
        """The phrases are revised, and their timestamps stay where they are."""

        def likelihood(text: str) -> float:
            prompt = self._whisper.get_prompt(tokenizer, tokenizer.encode(f" {TERMS}."))
            frames = math.ceil(seconds * self._whisper.frames_per_second)
            [aligned] = self._whisper.model.align(encoded, prompt, [tokenizer.encode(text)], frames)
            return float(np.log(aligned.text_token_probs).sum())

        def decode(prompt: str) -> str:
            return str(tokenizer.decode(self._decode(encoded, tokenizer, prompt, self._most(seconds, heard))))

        runs = [list(run) for _, run in groupby(tokens, lambda token: token < tokenizer.eot)]
        first = {place: tokenizer.decode(run) for place, run in enumerate(runs) if run[0] < tokenizer.eot}
        phrases = list(first.values())
        if heard.language == "en" and self._can_align:
            phrases = with_general_terms(phrases, likelihood)
        for place, phrase in zip(first, cue.revise(phrases, decode) if cue.revise else phrases, strict=True):
            if phrase != first[place]:
                runs[place] = tokenizer.encode(phrase)
        return [token for run in runs for token in run]

    def _most(self, seconds: float, heard: WhisperTranscript, spare: int = 12) -> int:
        rate = ENGLISH_TOKENS_A_SECOND if heard.language == "en" else OTHER_TOKENS_A_SECOND
        return min(int(self._whisper.max_length) // 2, spare + math.ceil(rate * seconds))

    def _time_of(self, token: int) -> float:
        """Negative unless it is a timestamp."""
        return (token - self._first_timestamp) * TIMESTAMP_SECONDS

    def _encode(self, audio: Audio, shortest: int, after: int) -> Any:
        window = min(LONGEST_WINDOW_SECONDS, max(shortest, math.ceil(len(audio) / RATE) + after))
        # The audio is padded, not the features: zeros there are not silence.
        padded = np.pad(audio, (0, window * RATE - len(audio)))
        return self._whisper.encode(self._whisper.feature_extractor(padded, padding=0))

    def _language(self, encoded: Any, cue: WhisperPrompt, seconds: float) -> WhisperTranscript:
        if cue.language:
            return WhisperTranscript("", cue.language)
        if not self.is_multilingual:
            return WhisperTranscript("", "en", 1)
        chances = {token.strip("<|>"): chance for token, chance in self._whisper.model.detect_language(encoded)[0]}
        language = cue.spoken.likeliest(chances, seconds)
        return WhisperTranscript("", language, chances[language])

    def _decode(
        self, encoded: Any, tokenizer: Tokenizer, earlier: str, most: int, said: str = "", beam: int = 1
    ) -> list[int]:
        # Timestamp tokens stay on: without them a short window loops.
        prompt = self._whisper.get_prompt(tokenizer, tokenizer.encode(f" {earlier}") if earlier else [], prefix=said)
        # The answer begins with the part of the prompt that is forced on it.
        forced = len(prompt) - prompt.index(tokenizer.sot) - len(tokenizer.sot_sequence)
        [result] = self._whisper.model.generate(
            encoded,
            [prompt],
            beam_size=beam,
            # CTranslate2 writes at most half of this, and at most what the prompt leaves of it.
            max_length=min(self._whisper.max_length, max(2 * (forced + most), len(prompt) + most)),
            suppress_tokens=self._suppressed,
            suppress_blank=not said,
            return_scores=True,
            return_no_speech_prob=True,
        )
        return [] if is_noise(result.scores[0], result.no_speech_prob) else list(result.sequences_ids[0])

    def _tokenizer(self, language: str) -> Tokenizer:
        return Tokenizer(self._whisper.hf_tokenizer, self.is_multilingual, "transcribe", language)


def _quietest_near_middle(audio: Audio) -> int:
    step, third = RATE // 10, len(audio) // 3
    energies = [np.abs(audio[start : start + step]).sum() for start in range(third, 2 * third, step)]
    return third + int(np.argmin(energies)) * step + step // 2
