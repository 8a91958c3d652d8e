"""What a correction in the Timeline says about a word that Whisper gets wrong."""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher

from autoclawd.app.domain.observations import Observation
from autoclawd.app.domain.secrets import REDACTED
from autoclawd.app.domain.sound_alike import likeness
from autoclawd.app.domain.vocabulary import TaughtWord, parts_of
from autoclawd.app.pipeline.meaning.words import is_content
from autoclawd.app.projects.background import is_english, is_ordinary
from autoclawd.app.storage.taught_words import TaughtWordStore

MOST_WORDS_HEARD, MOST_WORDS_MEANT, LONGEST = 6, 3, 60
_LEAST_LIKENESS = 0.45
_WORD = re.compile(r"[^\W_]+(?:[-_.'’][^\W_]+)*[+#]*")


def learn_from(store: TaughtWordStore, line: Observation, corrected: str) -> None:
    """A word that is taken out again, where it was taught or where it was put in for the user, is unlearned."""
    if line.language is None:
        # It was typed or imported as text, so the mistake was not Whisper's.
        return
    own = store.newest(line.id)
    taken_out = (word for word in store.newest() if word.meant in line.text and word.meant not in corrected)
    store.remove([word.meant for word in taken_out if word in own or word.heard.lower() in corrected.lower()])
    store.add(line.id, [word for word in _taught_by(line.raw, corrected) if word.meant not in line.text])


def _taught_by(heard: str, corrected: str) -> Iterator[TaughtWord]:
    """The names that took the place of words that sound like them. A change of mind or of grammar teaches nothing."""
    old, new = (list(_WORD.finditer(text.replace(REDACTED, "…"))) for text in (heard, corrected))
    matcher = SequenceMatcher(None, [word[0] for word in old], [word[0] for word in new], autojunk=False)
    for change, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if change == "replace" and old_end - old_start <= MOST_WORDS_HEARD and new_end - new_start <= MOST_WORDS_MEANT:
            was = " ".join(word[0] for word in old[old_start:old_end])
            meant = " ".join(word[0] for word in new[new_start:new_end])
            begins_a_sentence = not re.search(r"[\w,] $", corrected[: new[new_start].start()])
            if _is_a_name(meant, begins_a_sentence) and likeness(was, meant) >= _LEAST_LIKENESS:
                yield TaughtWord(heard=was, meant=meant)


def _is_a_name(words: str, begins_a_sentence: bool) -> bool:
    if not 2 < len(words) <= LONGEST or words[0].isdigit() or not any(map(is_content, words.lower().split())):
        return False
    is_joined = any(len(parts_of(re.sub("[-'’]", "", word))) > 1 for word in words.split())
    return is_joined or not is_english(words) or not (begins_a_sentence or words.islower())


def with_taught_words(text: str, taught: Iterable[TaughtWord], *, is_work: bool) -> str:
    """The same mistake is put right, unless it is words that anyone might mean. Those are left to the second decode."""
    for word in taught:
        parts = word.heard.lower().split()
        is_phrase = len(parts) > 1 and all(len(part) == 1 or is_content(part) for part in parts)
        was_a_name = not word.heard[1:].islower()
        if not is_ordinary(word.heard) or (is_phrase and (is_work or was_a_name)):
            text = _mistake(word).sub(word.meant, text)
    return text


def were_misheard_as(text: str, taught: Iterable[TaughtWord]) -> list[str]:
    """The words that the user meant when Whisper last wrote something that this text has too."""
    return [word.meant for word in taught if _mistake(word).search(text)]


def _mistake(word: TaughtWord) -> re.Pattern[str]:
    words = "[ -]".join(map(re.escape, word.heard.split()))
    return re.compile(rf"(?<![\w'’@/.-]){words}(?![\w@/-]|\.\w)", re.IGNORECASE)
