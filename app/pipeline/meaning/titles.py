"""The things to do in a sentence, each as a short command that stands alone."""

import functools
import json
import re
from dataclasses import dataclass

from autoclawd.app.pipeline.meaning.encoder import FOLDER
from autoclawd.app.pipeline.meaning.labels import OPENING_ROLES, WordRole, WorkKind
from autoclawd.app.pipeline.meaning.reading import Meaning, WordSpan, widened
from autoclawd.app.pipeline.meaning.words import MOST_WORDS, is_content, spoken, words_of

VERBS = "verbs.json"
_POINTERS = (WordRole.IT, WordRole.THAT)
_MOST_STRAY_WORDS, _FEWEST_IN_A_CLAUSE = 2, 3
_CLAUSE_START = re.compile(r"^|[,;:] |\b(?:and|but|so) ", re.IGNORECASE)
# It forbids the verb that follows. "Doesn't load" and "haven't added" say what is lacking, and so ask for theirs.
_PROHIBITION = re.compile(
    r"""(?: \b(?:should|must|shall|ought|may|let's|to)\ (?:\w+ly\ )?(?:not|never|no\ longer)
    | \b(?:shouldn't|mustn't|oughtn't|not\ to)
    | (?:^|\b(?:please|just)\ )(?:never|don't|do\ not)
    | \b(?:no\ \w+(?:\ \w+)?|nobody|nothing)\ (?:should|must|may)
    )(?:\ (?:ever|even|\w+ly|be|get|able|allowed|to))*$""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class TitledAction:
    """The words of one thing to do. `form` is the role of the first, and `pointer` is an "it" or "that" among them."""

    form: WordRole
    span: WordSpan
    pointer: WordSpan | None = None
    points_at_a_fault: bool = False


def actions(meaning: Meaning) -> list[TitledAction]:
    groups: list[list[int]] = []
    for place, role in enumerate(meaning.roles):
        is_near = bool(groups) and place - groups[-1][-1] <= _MOST_STRAY_WORDS + 1
        follows_a_verb = bool(groups) and groups[-1] == [place - 1]
        if role in OPENING_ROLES and not follows_a_verb:
            groups.append([place])
        elif role in (*OPENING_ROLES, WordRole.MORE, *_POINTERS) and is_near:
            groups[-1].append(place)
        elif role is WordRole.MORE and not groups:
            groups.append([place])
    return [_action(meaning, group) for group in groups]


def command(meaning: Meaning, action: TitledAction | None, described: Meaning | None = None) -> str:
    """`described` is an earlier sentence that says what "it" or "that" is."""
    for each in [action] if action else actions(meaning):
        if clause := _prohibiting_clause(meaning.text, each):
            return clause
    about = meaning if meaning.span(WordRole.TOPIC, WordRole.FAULT) or described is None else described
    topic, fault = _uncapitalised(about.words_as(WordRole.TOPIC)), _fault(about, is_own=about is meaning)
    if action is None:
        return f"Fix: {fault}" if fault else meaning.text
    words = meaning.text[slice(*action.span)]
    verb, _, rest = words.partition(" ")
    verb = _plain_verbs().get(verb.lower(), verb) if action.form in (WordRole.ING, WordRole.BEHAVIOUR) else verb
    if action.form is WordRole.THING:
        is_code = meaning.work is WorkKind.CODE
        owner = meaning.span(WordRole.TOPIC)
        place = f" to {topic}" if owner and owner.end <= action.span.start else ""
        return f"{'Add' if is_code else 'Get'} {words}{place}"
    if action.form is WordRole.MORE and topic:
        return meaning.words_as(WordRole.TOPIC, WordRole.MORE)
    if action.form is WordRole.BEHAVIOUR and topic:
        return f"Make {topic} {rest if verb == 'be' else f'{verb} {rest}'}"
    if not (rest or meaning.lacks_object):
        # One word is no title.
        return meaning.text[action.span.start :]
    if not meaning.lacks_object or not (topic or fault):
        return f"{verb} {rest}"
    before, after = verb, rest
    if action.pointer:
        before = meaning.text[action.span.start : action.pointer.start].strip()
        after = meaning.text[action.pointer.end : action.span.end].strip()
    is_about_the_fault = action.points_at_a_fault or (
        not action.pointer and (about is not meaning or about.span(WordRole.FAULT))
    )
    # "Add a test for" needs a noun, where "fix" and "look into" can take a whole clause.
    if fault and ((is_about_the_fault and len(before.split()) < 3) or not topic):
        return f"{f'{before} {after}'.strip()}: {fault}"
    return f"{before} {topic} {after}"


def opening_clause(meaning: Meaning) -> str:
    """What is said before the comma in "the guide skips the first step, someone should add it"."""
    found = actions(meaning)
    clause = meaning.text[: found[0].span.start].rpartition(",")[0] if found else ""
    return clause if sum(is_content(word.text) for word in words_of(clause)) >= _FEWEST_IN_A_CLAUSE else ""


def _prohibiting_clause(text: str, action: TitledAction) -> str:
    """In the speaker's own words, if it forbids the action. A command made from the verb on would say the opposite."""
    *_, start = (found.end() for found in _CLAUSE_START.finditer(text, 0, action.span.start))
    return text[start:].rstrip(".!") if _PROHIBITION.search(spoken(text[start : action.span.start])) else ""


def _action(meaning: Meaning, places: list[int]) -> TitledAction:
    def span(first: int, last: int) -> WordSpan:
        return widened(meaning.text, meaning.words[first].start, meaning.words[last].end)

    whole = span(places[0], places[-1])
    if places[-1] == MOST_WORDS - 1:
        whole = WordSpan(whole.start, len(meaning.text))
    pointers = [place for place in places[1:] if meaning.roles[place] in _POINTERS]
    if not pointers:
        return TitledAction(meaning.roles[places[0]], whole)
    is_fault = meaning.roles[pointers[0]] is WordRole.THAT
    return TitledAction(meaning.roles[places[0]], whole, span(pointers[0], pointers[-1]), is_fault)


def _fault(about: Meaning, *, is_own: bool) -> str:
    """What is wrong, as a clause. A sentence that was pointed at says so even where the model marks no words in it."""
    clause = about.words_as(WordRole.TOPIC, WordRole.FAULT) if about.span(WordRole.FAULT) else ""
    if is_own:
        return _uncapitalised(clause or (opening_clause(about) if about.lacks_object else ""))
    return _uncapitalised(clause if clause and about.span(WordRole.TOPIC) else about.text.rstrip(".!?"))


def _uncapitalised(words: str) -> str:
    """Unless the first word is written like a name: CSV, GitHub or I."""
    first = words.partition(" ")[0]
    return words[:1].lower() + words[1:] if first[1:].islower() and not first.startswith("I'") else words


@functools.cache
def _plain_verbs() -> dict[str, str]:
    return dict(json.loads((FOLDER / VERBS).read_text("utf-8")))
