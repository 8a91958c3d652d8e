"""Words that have the very letters of a term are written as the term: "the token bucket class" has TokenBucket in it.

Most identifiers are also plain English, so words count as one only where they stand as a name would.
"""

import re
from collections.abc import Collection, Iterator, Sequence

from autoclawd.app.domain.vocabulary import Term, TermKind, parts_of
from autoclawd.app.pipeline.meaning.words import is_content
from autoclawd.app.pipeline.vocabulary.lexicon import Lexicon, Stretch, stretches
from autoclawd.app.projects.background import is_ordinary, is_usual_pair, is_usual_phrase

# The weight of a name that a dozen files use, or that is a dependency.
_MUCH_USED = 2.5
_TYPES = frozenset("class struct interface enum trait protocol model component exception".split())
_ROUTINES = frozenset(
    "function method helper variable constant command decorator hook macro property attribute argument".split()
)
_ARTICLES = frozenset("the a an this that our your my its their each every any some no".split())
# After one of these, a name may have a verb straight behind it: "make send alerts retry".
_BEFORE_A_SUBJECT = frozenset("make makes let have when if because why that so whether".split())
_BEFORE_A_VERB = frozenset("to should must can could will would please we you i they not don't let's".split())
_PREPOSITIONS = frozenset(
    "without inside under over between through during while instead since until per than down use uses return "
    "returns call calls take takes raise raises throw throws fails crashes keeps still never always only".split()
)


def respelled(text: str, lexicons: Sequence[Lexicon], verbs: Collection[int], *, is_work: bool) -> str:
    """`verbs` are the places at which a thing to do begins. Of several lexicons, the first has its way.

    Ordinary words are joined only if the text `is_work`.
    """
    taken: list[tuple[Stretch, str]] = []
    for stretch, spelling in sorted(_found(text, lexicons, verbs), key=lambda each: -len(each[0].text)):
        is_free = not any(stretch.overlaps(other) for other, _ in taken)
        if is_free and (is_work or not is_ordinary(stretch.text)):
            taken.append((stretch, spelling))
    for stretch, spelling in sorted(taken, key=lambda each: -each[0].start):
        text = text[: stretch.start] + spelling + text[stretch.end :]
    return text


def _found(text: str, lexicons: Sequence[Lexicon], verbs: Collection[int]) -> Iterator[tuple[Stretch, str]]:
    for stretch in stretches(text):
        forms = next(filter(None, (lexicon.spelled_as(stretch.text) for lexicon in lexicons)), [])
        if not forms or _is_within_an_address(text, stretch):
            continue
        before = "".join(re.findall(r"([\w']+) $", text[: stretch.start])).lower()
        after = "".join(re.findall(r"^ ([\w']+)", text[stretch.end :])).lower()
        term = _form_for(forms, after)
        if stretch.text == term.spelling or _is_named(stretch, term, before, after, is_verb=stretch.start in verbs):
            yield stretch, term.spelling


def _is_within_an_address(text: str, stretch: Stretch) -> bool:
    return bool(re.search(r"[@/]$", text[: stretch.start]) or re.match(r"[@/]", text[stretch.end :]))


def _form_for(forms: Sequence[Term], after: str) -> Term:
    """The class may be DockerHost and its variable dockerHost."""
    if after in _TYPES | _ROUTINES:
        return max(forms, key=lambda form: form.is_code and _is_a_type(form) == (after in _TYPES))
    return forms[0]


def _is_a_type(term: Term) -> bool:
    return term.spelling[0].isupper() and "_" not in term.spelling


def _is_named(stretch: Stretch, term: Term, before: str, after: str, *, is_verb: bool) -> bool:
    words = re.split("[ -]", stretch.text)
    if len(words) == 1 and (len(parts_of(stretch.text)) > 1 or not is_ordinary(stretch.text)):
        # A first capital says little: the project has its own headings, and a sentence begins with one.
        return stretch.text[1:] != term.spelling[1:]
    if len(words) == 1 or "'" in stretch.text:
        return False
    if term.kind in (TermKind.FILE, TermKind.OWN) and not is_ordinary(stretch.text):
        return True
    if is_verb:
        return False
    if term.kind is TermKind.FILE:
        return True
    is_plain = is_ordinary(stretch.text)
    is_capitalised = bool(before) and all(word[0].isupper() for word in words)
    if (
        is_plain
        and not is_capitalised
        and len(words) == 2
        and any(len(word) > 1 and not is_content(word.lower()) for word in words)
    ):
        return False
    if term.is_code and after in (_TYPES if _is_a_type(term) else _ROUTINES):
        return True
    if term.is_also_prose:
        return False
    if not (term.is_code or "_" in term.spelling):
        if term.weight < _MUCH_USED and len(words) == 2 and is_usual_pair(*words):
            return False
        return not (term.spelling.islower() and is_usual_phrase(stretch.text))
    return _stands_as_an_identifier(words, term, before, after, is_plain=is_plain)


def _stands_as_an_identifier(words: list[str], term: Term, before: str, after: str, *, is_plain: bool) -> bool:
    # In "the bookmark asset download", the words only describe the noun after them.
    if is_content(after) and after not in _PREPOSITIONS and before not in _BEFORE_A_SUBJECT:
        return False
    is_long, is_defined = len(words) > 2, term.kind is TermKind.DEFINITION
    if not is_plain or (is_long and is_defined):
        return True
    if not is_defined or term.spelling.isupper() or is_usual_phrase(" ".join(words)):
        return False
    # A class takes an article, and a function does not.
    return _is_a_type(term) if before in _ARTICLES else before not in _BEFORE_A_VERB
