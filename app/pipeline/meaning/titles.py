"""The things to do in a sentence, each as a short command that stands alone."""

import functools
import json
from dataclasses import dataclass

from autoclawd.app.pipeline.meaning.encoder import FOLDER
from autoclawd.app.pipeline.meaning.labels import OPENING_ROLES, Role, Work
from autoclawd.app.pipeline.meaning.reading import Meaning, Span, widened
from autoclawd.app.pipeline.meaning.words import MOST_WORDS

VERBS = "verbs.json"
_POINTERS = (Role.IT, Role.THAT)
_MOST_STRAY_WORDS = 2


@dataclass(frozen=True)
class Action:
    """The words of one thing to do. `form` is the role of the first, and `pointer` is an "it" or "that" among them."""

    form: Role
    span: Span
    pointer: Span | None = None
    points_at_a_fault: bool = False


def actions(meaning: Meaning) -> list[Action]:
    groups: list[list[int]] = []
    for place, role in enumerate(meaning.roles):
        is_near = bool(groups) and place - groups[-1][-1] <= _MOST_STRAY_WORDS + 1
        follows_a_verb = bool(groups) and groups[-1] == [place - 1]
        if role in OPENING_ROLES and not follows_a_verb:
            groups.append([place])
        elif role in (*OPENING_ROLES, Role.MORE, *_POINTERS) and is_near:
            groups[-1].append(place)
        elif role is Role.MORE and not groups:
            groups.append([place])
    return [_action(meaning, group) for group in groups]


def command(meaning: Meaning, action: Action | None, described: Meaning | None = None) -> str:
    """`described` is an earlier sentence that says what "it" or "that" is."""
    about = meaning if meaning.span(Role.TOPIC, Role.FAULT) or described is None else described
    topic, fault = _uncapitalised(about.words_as(Role.TOPIC)), _fault(about, is_own=about is meaning)
    if action is None:
        return f"Fix: {fault}" if fault else meaning.text
    words = meaning.text[slice(*action.span)]
    verb, _, rest = words.partition(" ")
    verb = _plain_verbs().get(verb.lower(), verb) if action.form in (Role.ING, Role.BEHAVIOUR) else verb
    if action.form is Role.THING:
        is_code = meaning.work is Work.CODE
        owner = meaning.span(Role.TOPIC)
        place = f" to {topic}" if owner and owner.end <= action.span.start else ""
        return f"{'Add' if is_code else 'Get'} {words}{place}"
    if action.form is Role.BEHAVIOUR and topic:
        return f"Make {topic} {rest if verb == 'be' else f'{verb} {rest}'}"
    if not meaning.lacks_object or not (topic or fault):
        return f"{verb} {rest}"
    before, after = verb, rest
    if action.pointer:
        before = meaning.text[action.span.start : action.pointer.start].strip()
        after = meaning.text[action.pointer.end : action.span.end].strip()
    is_about_the_fault = action.points_at_a_fault or (
        not action.pointer and (about is not meaning or about.span(Role.FAULT))
    )
    # "Add a test for" needs a noun, where "fix" and "look into" can take a whole clause.
    if fault and ((is_about_the_fault and len(before.split()) < 3) or not topic):
        return f"{f'{before} {after}'.strip()}: {fault}"
    return f"{before} {topic} {after}"


def _action(meaning: Meaning, places: list[int]) -> Action:
    def span(first: int, last: int) -> Span:
        return widened(meaning.text, meaning.words[first].start, meaning.words[last].end)

    whole = span(places[0], places[-1])
    if places[-1] == MOST_WORDS - 1:
        whole = Span(whole.start, len(meaning.text))
    pointers = [place for place in places[1:] if meaning.roles[place] in _POINTERS]
    if not pointers:
        return Action(meaning.roles[places[0]], whole)
    is_fault = meaning.roles[pointers[0]] is Role.THAT
    return Action(meaning.roles[places[0]], whole, span(pointers[0], pointers[-1]), is_fault)


def _fault(about: Meaning, *, is_own: bool) -> str:
    """What is wrong, as a clause. A sentence that was pointed at says so even where the model marks no words in it."""
    clause = about.words_as(Role.TOPIC, Role.FAULT) if about.span(Role.FAULT) else ""
    return _uncapitalised(clause or ("" if is_own else about.text.rstrip(".!?")))


def _uncapitalised(words: str) -> str:
    """Unless the first word is written like a name: CSV, GitHub or I."""
    first = words.partition(" ")[0]
    return words[:1].lower() + words[1:] if first[1:].islower() and not first.startswith("I'") else words


@functools.cache
def _plain_verbs() -> dict[str, str]:
    return dict(json.loads((FOLDER / VERBS).read_text("utf-8")))
