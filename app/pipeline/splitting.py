"""Cuts a sentence that asks for several things into one part for each."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from autoclawd.app.domain.projects import Project
from autoclawd.app.pipeline.meaning import Relation, WordRole, meaning_of, reaction_to
from autoclawd.app.pipeline.meaning.titles import actions
from autoclawd.app.pipeline.mentions import mentions
from autoclawd.app.pipeline.talk import Sentence

_LIKELY = 0.5
_JOINT = re.compile(r",? and (?:also )?")


def separate_requests(sentence: Sentence, projects: Sequence[Project]) -> list[Sentence]:
    """There are none if it asks for one thing."""
    return _by_verb(sentence, projects) or _by_project(sentence, projects)


def _by_verb(sentence: Sentence, projects: Sequence[Project]) -> list[Sentence]:
    """As in "fix the footer and remind me to call Sam"."""
    found = actions(meaning_of(sentence.text))
    cuts = [0]
    is_for_several = len({each.project for each in mentions(sentence.text, projects) if each.is_explicit}) > 1
    for earlier, later in pairwise(found):
        first, second = (sentence.text[slice(*each.span)] for each in (earlier, later))
        is_whole = min(len(first.split()), len(second.split())) > 1 and not later.pointer
        if is_whole and (is_for_several or reaction_to(first, second).chance(Relation.CONTINUES) < _LIKELY):
            cuts.append(_cut_between(sentence.text, earlier.span.end, later.span.start))
    return [sentence.part(*span) for span in pairwise([*cuts, len(sentence.text)])] if len(cuts) > 1 else []


def _by_project(sentence: Sentence, projects: Sequence[Project]) -> list[Sentence]:
    """In "add a map to the shop project and a feed to the blog project", the second part borrows the first's words."""
    text = sentence.text
    found = actions(meaning_of(sentence.text))
    places = sorted(each.aside for each in mentions(text, projects) if each.is_explicit and each.aside)
    if len(places) != 2 or len(found) != 1 or not (joint := _JOINT.match(text, places[0][1])):
        return []
    start = found[0].span.start
    after_the_verb = start if found[0].form is WordRole.THING else text.find(" ", start) + 1
    # With nothing of its own to do, as in "and to the blog project", it borrows the object too.
    borrowed = places[0][0] if joint.end() == places[1][0] else after_the_verb
    second = sentence.part(joint.end(), len(text))
    return [sentence.part(0, joint.start()), replace(second, text=text[:borrowed] + second.text)]


def _cut_between(text: str, start: int, end: int) -> int:
    """After the first request's due time, if it has one."""
    meaning = meaning_of(text)
    due = [word.end for word, role in zip(meaning.words, meaning.roles, strict=True) if role is WordRole.WHEN]
    following = [word.end for word in meaning.words if start < word.end <= end]
    for place in following:
        if place not in due:
            break
        start = place
    return start + len(text[start:end]) - len(text[start:end].lstrip(",; "))
