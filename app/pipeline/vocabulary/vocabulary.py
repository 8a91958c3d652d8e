"""The words that the user is likely to say, from the projects' indexes, their people and their own corrections."""

import re
import time
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import islice

from autoclawd.app.domain.projects import Project
from autoclawd.app.domain.vocabulary import Term, TermKind, letters_of
from autoclawd.app.pipeline.meaning import SpeechAct, WordRole, WorkKind, meaning_of
from autoclawd.app.pipeline.meaning.labels import STATING_A_TASK
from autoclawd.app.pipeline.placing import project_in
from autoclawd.app.pipeline.vocabulary.corrections import were_misheard_as, with_taught_words
from autoclawd.app.pipeline.vocabulary.lexicon import Lexicon
from autoclawd.app.pipeline.vocabulary.respelling import respelled
from autoclawd.app.projects.background import is_english, is_ordinary
from autoclawd.app.projects.index import ProjectIndex
from autoclawd.app.projects.indexer import ProjectIndexer
from autoclawd.app.projects.matching import match, query_of
from autoclawd.app.projects.spellings import unpacked_terms
from autoclawd.app.storage.names import KnownNames
from autoclawd.app.storage.projects import ProjectStore
from autoclawd.app.system.platform import Platform

MOST_SOUND_ALIKES, MOST_LIKELIEST, MOST_PROJECTS = 6, 12, 2
EDITED_LATELY_SECONDS = 2 * 3600
# On the scale of a match's score, which is the log of the odds for a project.
_PINNED, _IN_FRONT, _EDITED = 6.0, 4.0, 1.5
# A sentence looks like work from this chance that it asks for a change to code or reports a fault.
_LIKELY_WORK = 0.3
# Any other sentence needs this chance that it is about code, and this score for a project.
_ABOUT_CODE, _PROJECTS_WORDS = 0.7, 2.0
# From this score, one of the user's own words earns a second decode in any talk.
_VERY_CLOSE = 0.95
_OWN_WEIGHT, _AUTHOR_WEIGHT = 5.0, 2.0
_SENTENCE = re.compile(r"\S.*?(?:[.!?](?=\s+[^a-z]|$)|$)")


class Vocabulary:
    """Gives Whisper its terms, and respells what it wrote. A project's terms touch only lines that look like work."""

    def __init__(
        self,
        projects: ProjectStore,
        indexer: ProjectIndexer,
        names: KnownNames,
        platform: Platform,
        screen_text: Callable[[], str],
    ) -> None:
        self._projects = projects
        self._indexer = indexer
        self._names = names
        self._platform = platform
        self._screen_text = screen_text

    def likeliest(self, earlier: str) -> list[str]:
        """The terms that may come next, if the last sentence of the talk so far was about work."""
        indexes = [index for sentence in _SENTENCE.findall(earlier)[-1:] for index in self._worked_on(sentence)]
        return [term.spoken for term in self._likeliest_in(indexes[0])] if indexes else []

    def _likeliest_in(self, index: ProjectIndex) -> list[Term]:
        """What is on the screen, then what was edited lately, then the names that the project uses most."""
        lexicon = _lexicon_of(index)
        at_hand = (term for name in self._at_hand(index) for term in lexicon.spelled_as(name)[:1])
        ranked = dict.fromkeys([*at_hand, *lexicon.terms])
        # Whisper writes ordinary words well enough, and respelling joins them.
        return list(islice((term for term in ranked if not is_ordinary(term.spoken)), MOST_LIKELIEST))

    def sound_alikes(self, text: str) -> list[str]:
        """The terms that Whisper may have missed, closest first."""
        found = were_misheard_as(text, self._names.taught())
        own = _lexicon_of_own(tuple(self._names.chosen()), (*self._names.all(), *self._names.people()))
        for sentence in _SENTENCE.findall(text):
            scores = own.sound_alikes(sentence, least=_VERY_CLOSE)
            for index in self._worked_on(sentence):
                scores |= _lexicon_of(index).sound_alikes(sentence, set(map(letters_of, self._at_hand(index))))
            found += [term.spoken for term in sorted(scores, key=lambda term: -scores[term])[:MOST_SOUND_ALIKES]]
        return list(dict.fromkeys(found))[: 2 * MOST_SOUND_ALIKES]

    def respelled(self, text: str) -> str:
        own, taught = _lexicon_of_own(tuple(self._names.chosen())), self._names.taught()

        def respell(found: re.Match[str]) -> str:
            indexes = self._worked_on(found[0])
            is_work = bool(indexes) or (bool(own.terms) and _is_work(found[0]))
            sentence = with_taught_words(found[0], taught, is_work=is_work)
            verbs = _verbs(sentence) if is_work else ()
            return respelled(sentence, [own, *map(_lexicon_of, indexes)], verbs, is_work=is_work)

        return _SENTENCE.sub(respell, text)

    def _at_hand(self, index: ProjectIndex) -> list[str]:
        return [*_names_in(self._screen_text()), *(term.spelling for term in index.activity.edited_terms)]

    def _worked_on(self, sentence: str) -> list[ProjectIndex]:
        """The projects that a sentence may be about, likeliest first. There are none unless it looks like work."""
        projects = self._projects.all()
        indexes = {project: index for project in projects if (index := self._indexer.get(project))}
        if not indexes:
            return []
        query = query_of(sentence)
        scores = {project: match(query, index).score for project, index in indexes.items()}
        is_about_code = meaning_of(sentence).chance_of_work(WorkKind.CODE) >= _ABOUT_CODE
        if not (_is_work(sentence) or (is_about_code and max(scores.values()) >= _PROJECTS_WORDS)):
            return []
        window = self._platform.front_window() if len(indexes) > 1 else None
        in_front = project_in(window, projects) if window else None

        def odds(project: Project) -> float:
            is_edited = time.time() - indexes[project].activity.edited_at < EDITED_LATELY_SECONDS
            in_hand = _PINNED * project.is_pinned + _IN_FRONT * (project == in_front) + _EDITED * is_edited
            return scores[project] + in_hand

        return [indexes[project] for project in sorted(indexes, key=odds, reverse=True)[:MOST_PROJECTS]]


def _is_work(sentence: str) -> bool:
    meaning = meaning_of(sentence)
    return meaning.chance(*STATING_A_TASK, SpeechAct.BUG_REPORT) * meaning.chance_of_work(WorkKind.CODE) >= _LIKELY_WORK


def _verbs(sentence: str) -> list[int]:
    meaning = meaning_of(sentence)
    return [word.start for word, role in zip(meaning.words, meaning.roles, strict=True) if role is WordRole.DO]


def _names_in(screen: str) -> list[str]:
    """They only rank the project's own terms, so a web page can put no word of its own in a prompt."""
    return list(dict.fromkeys([*re.findall(r"\w{4,}", screen), *re.findall(r"[\w-]+\.\w+", screen)]))


def _lexicon_of(index: ProjectIndex) -> Lexicon:
    return _project_lexicon(index.contents.packed_terms, index.activity.edited_terms, index.activity.authors)


@lru_cache(2 * MOST_PROJECTS)
def _project_lexicon(packed: bytes, edited: Sequence[Term], authors: Sequence[str]) -> Lexicon:
    names = (name for author in authors for name in author.split() if len(name) > 3)
    return Lexicon([*unpacked_terms(packed), *edited, *(Term(name, TermKind.NAME, _AUTHOR_WEIGHT) for name in names)])


@lru_cache(2)
def _lexicon_of_own(chosen: Sequence[str], names: Sequence[str] = ()) -> Lexicon:
    """A project called shop must not turn "chop" into its name."""
    words = [*chosen, *(name for name in names if not is_english(name))]
    return Lexicon(Term(word, TermKind.OWN, _OWN_WEIGHT) for word in words if letters_of(word))
