"""Finds the wake phrase or a hot word at the start of a sentence, however Whisper happened to spell it."""

import functools
import re
from dataclasses import dataclass

from autoclawd.app.domain.hot_words import HotWord, VoiceCommand
from autoclawd.app.settings.hearing import VoiceSettings

_WORD = re.compile(r"\w+(?:'\w+)?")
_SENTENCE_START = re.compile(r"(?:^|(?<=[.!?])\s+)(?:(?:um|uh|oh|so|ok|okay|and)\b\W+)*", re.IGNORECASE)
# Whisper takes the name Dot for the mark, and writes "Hey.Fix the build".
_DOT_AS_A_MARK = re.compile(r"(?<=[^\W\d])\s?\.(?=[^\W\d])")
# "A dot appears" is about a dot, although "A-dot" and "A dot, ..." are how "Hey Dot" is often written.
_PLAIN_NOUN = re.compile(r"a \w+ \w", re.IGNORECASE)
_SAME_SOUNDS = (
    ("ey|ay|ei|^a$", "A"),
    ("ck|c|q", "k"),
    ("ph", "f"),
    ("ough|(?:ou|o|a)r(?=[st])|au|aw", "o"),
    (r"(.)\1+", r"\1"),
    ("e$", ""),
)
_SPOKEN_COMMANDS = {
    VoiceCommand.PAUSE: r"(pause|paws|pose|pours|pores|pors|stop listening|go to sleep)( listening)?"
    r"( (for|until|till) .*| \w+ (minutes|hours))?",
    VoiceCommand.CANCEL: r"(cancel|stop|scratch) (that|it|this)( task| one)?|cancel|never ?mind",
    VoiceCommand.FORGET: r"(forget|delete|erase) (about )?the (last|past) (\w+ ){0,6}"
    r"(seconds?|min(ute)?s?|hours?|days?|weeks?)( and a half)?",
    VoiceCommand.CLEAR: r"clear( that| the transcript)?",
}


@dataclass(frozen=True)
class WakeMatch:
    """`rest` is what was said after the phrase."""

    rest: str
    command: VoiceCommand | None = None
    project: str | None = None

    @property
    def is_bare(self) -> bool:
        return not self.rest and self.command is None


def spoken_command(text: str) -> VoiceCommand | None:
    words = " ".join(_WORD.findall(text.casefold())).removeprefix("please ").removesuffix(" please")
    return next((command for command, pattern in _SPOKEN_COMMANDS.items() if re.fullmatch(pattern, words)), None)


def find_address(text: str, voice: VoiceSettings) -> WakeMatch | None:
    for start in _SENTENCE_START.finditer(text):
        for sentence in dict.fromkeys((text[start.start() :], text[start.end() :])):
            if address := _woken(sentence, voice) or _hot(sentence, voice):
                return address
    return None


def is_near_miss(text: str, voice: VoiceSettings) -> bool:
    """It begins almost as the wake phrase does, as "Hey, Doc" would."""
    return _after(voice.wake_phrase, text, slips=2, is_name_exact=False) is not None and not find_address(text, voice)


def _woken(text: str, voice: VoiceSettings) -> WakeMatch | None:
    if (mark := _DOT_AS_A_MARK.search(text)) and len(text[: mark.start()].split()) < len(voice.wake_phrase.split()):
        text = f"{text[: mark.start()]} dot, {text[mark.end() :]}"
    is_noun = _PLAIN_NOUN.match(text) and not voice.wake_phrase.casefold().startswith("a ")
    if not is_noun and (rest := _after(voice.wake_phrase, text, slips=1, is_name_exact=True)) is not None:
        return _hot(rest, voice) or WakeMatch(rest, spoken_command(rest))
    # "Hey Don, fix the build" is for Don. But pausing and cancelling only make things safer.
    rest = _after(voice.wake_phrase, text, slips=2, is_name_exact=False)
    command = spoken_command(rest) if rest else None
    return WakeMatch(rest, command) if rest and command else None


def _hot(text: str, voice: VoiceSettings) -> WakeMatch | None:
    for word in map(HotWord.parse, voice.hot_words):
        slips = len(word.phrase) // 8
        if (rest := _after(word.phrase, text, slips=slips, is_name_exact=False)) is not None:
            return WakeMatch(rest, word.command, word.project)
    return None


def _after(phrase: str, text: str, *, slips: int, is_name_exact: bool) -> str | None:
    """What follows the phrase, if the text begins with something that sounds like it."""
    from rapidfuzz.distance import Levenshtein

    wanted = [_sound(word) for word in _WORD.findall(phrase)]
    words = list(_WORD.finditer(text[:200]))
    candidates = []
    for count in range(1, min(len(words), len(wanted) + 1) + 1) if wanted else ():
        heard = "".join(_sound(word[0]) for word in words[:count])
        if not is_name_exact or heard.endswith((wanted[-1], f"{wanted[-1]}s")):
            candidates.append((Levenshtein.distance(heard, "".join(wanted)), words[count - 1].end()))
    distance, end = min(candidates, default=(slips + 1, 0))
    return text[end:].lstrip(" ,.:;!?-—") if distance <= min(slips, len("".join(wanted)) // 2) else None


# Each new utterance is judged together with the talk before it, so the same words come here over and over.
@functools.lru_cache(2048)
def _sound(word: str) -> str:
    word = word.casefold().replace("'", "")
    for spelling, sound in _SAME_SOUNDS:
        word = re.sub(spelling, sound, word)
    return word
