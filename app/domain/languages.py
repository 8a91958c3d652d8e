"""Which language an utterance is in, given what Whisper hears in it and what was spoken before."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

# A word or two can pass for almost any language. The lengths include the quiet round an utterance.
SHORT_SECONDS, LONG_SECONDS = 1.5, 3.0
# Beside the usual language, the odds of one that was heard before and of a new one, in a short and a long utterance.
_KNOWN, _NEW = (0.1, 0.5), (0.01, 0.25)
_LIKELY, _SURE = 0.5, 0.7


@dataclass(frozen=True)
class SpokenLanguages:
    """`usual` is the language of the last sentence that left no doubt, and `known` are all that have been so."""

    usual: str | None = None
    known: frozenset[str] = frozenset({"en"})

    def likeliest(self, chances: Mapping[str, float], seconds: float) -> str:
        length = min(1.0, max(0.0, (seconds - SHORT_SECONDS) / (LONG_SECONDS - SHORT_SECONDS)))

        def odds(language: str) -> float:
            if language == (self.usual or "en"):
                return chances[language]
            if chances[language] < _LIKELY and length < 1:
                return 0
            short, long = _KNOWN if language in self.known else _NEW
            return chances[language] * short * float((long / short) ** length)

        return max(chances, key=odds)

    def after(self, language: str, chance: float, seconds: float) -> "SpokenLanguages":
        """A short or a doubtful utterance changes nothing for the next."""
        if seconds < LONG_SECONDS or chance < _SURE:
            return self
        return replace(self, usual=language, known=self.known | {language})
