"""Reads a sentence against the task that was just spoken of, or that it names. Nothing is changed here."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.observations import Observation, Source
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.tasks import Task, TaskMode
from autoclawd.app.domain.times.phrases import find_times, without_times
from autoclawd.app.domain.voices import VoiceMatch
from autoclawd.app.pipeline.duplicates import gist, refers_to
from autoclawd.app.pipeline.holds import belongs_to
from autoclawd.app.pipeline.meaning import (
    Meaning,
    Reaction,
    Relation,
    SpeechAct,
    WordRole,
    meaning_of,
    reaction_to,
)
from autoclawd.app.pipeline.meaning.titles import actions, command
from autoclawd.app.pipeline.spotting import TURNS_BEFORE
from autoclawd.app.pipeline.spotting.busyness import BUSY, busyness
from autoclawd.app.pipeline.talk import Sentence, conversation_before
from autoclawd.app.storage.tasks import TaskStore

# "That" reaches this far back. More about the same task has to follow sooner.
SENTENCES_BACK = 3
JUST_NOW = timedelta(minutes=2)
SAME_BREATH = timedelta(seconds=30)
HOLDING_BACK = (Relation.WITHDRAWS, Relation.DEFERS, Relation.CLAIMS, Relation.DOUBTS, Relation.FINISHED)
CHANGING = (Relation.CORRECTS, Relation.MOVES, Relation.REPLACES)
# From these chances a relation is acted on. Below them, and from `_UNEASY`, the task asks.
_LIKELY = 0.6
_SURE = 0.9
_UNEASY = 0.3
_UNEASY_FROM_AFAR = 0.75
_NEW_THOUGHT = timedelta(seconds=5)
_CLOSING = {SpeechAct.FINISHED: Relation.FINISHED, SpeechAct.RETRACTION: Relation.WITHDRAWS}


@dataclass(frozen=True)
class Correction:
    """What a sentence does to a task. `old` and `new` are a value, and the one that corrects it."""

    task: Task
    relation: Relation
    old: str = ""
    new: str = ""


def read_correction(tasks: TaskStore, talk: Sequence[Sentence], place: int, *, may_follow: bool) -> Correction | None:
    """None if it is ordinary talk, or a task of its own. `may_follow` is false if no task was just stated."""
    sentence = talk[place]
    found = _of_its_first_half(tasks, sentence) or _by_name(tasks, sentence)
    if found is None and (may_follow or sentence.is_direct):
        found = _of_the_last(tasks, talk, place)
    return _within_rights(found, sentence) if found else None


def _within_rights(correction: Correction, sentence: Sentence) -> Correction | None:
    """Only the owner changes the owner's task. Anyone in the room may hold it back."""
    task = correction.task
    relation = correction.relation
    heard = sentence.observation
    if sentence.origin is Origin.OBSERVED:
        # A video must not tick off, move or withdraw the user's own tasks.
        return correction if task.origin is Origin.OBSERVED else None
    origins = {quote.origin for quote in task.quotes} or {task.origin}
    is_the_owners = not origins <= {Origin.UNRECOGNISED, Origin.OBSERVED}
    is_their_own = heard.colleague is not None and heard.colleague == task.assignee
    if sentence.origin is not Origin.UNRECOGNISED or not is_the_owners or is_their_own:
        return correction
    # The owner's "no, the signup page" is too short to be sure of. It is taken, and its origin makes the task ask.
    if heard.voice is VoiceMatch.BRIEF or relation is Relation.CLAIMS:
        return correction
    if heard.voice is VoiceMatch.OTHER:
        return Correction(task, Relation.DOUBTS) if relation in HOLDING_BACK else None
    return correction if relation in (Relation.WITHDRAWS, Relation.DEFERS) else Correction(task, Relation.DOUBTS)


def _of_its_first_half(tasks: TaskStore, sentence: Sentence) -> Correction | None:
    """Heard live, the words before a pause have made their task already."""
    citing = tasks.citing([sentence.quotes[0][0]]) if len(sentence.quotes) > 1 else []
    task = next((task for task in citing if task.overlaps(sentence.quotes[:1])), None)
    return Correction(task, Relation.COMPLETES) if task else None


def _by_name(tasks: TaskStore, sentence: Sentence) -> Correction | None:
    """As in "I already called the dentist" and "never mind the billing module"."""
    meaning = meaning_of(sentence.text)
    if meaning.act not in _CLOSING or meaning.chance(meaning.act) < _LIKELY:
        return None
    action = next(iter(actions(meaning)), None)
    is_a_verb = action is not None and action.form is not WordRole.THING
    words = command(meaning, action) if is_a_verb else meaning.words_as(WordRole.TOPIC, WordRole.THING, WordRole.MORE)
    found = [id for id, title in tasks.titles().items() if refers_to(words, title, has_a_verb=is_a_verb)]
    return Correction(tasks.get(found[0]), _CLOSING[meaning.act]) if len(found) == 1 else None


def _of_the_last(tasks: TaskStore, talk: Sequence[Sentence], place: int) -> Correction | None:
    sentence = talk[place]
    if not (last := _just_spoken_of(tasks, talk, place)):
        return None
    task, said, distance = last
    reaction = reaction_to(" ".join(quote.text for quote in task.quotes) or task.title, sentence.text)
    is_near = distance == 0 and (said is None or sentence.at - said.at < SAME_BREATH)
    is_direct_answer = is_near and (sentence.is_direct or not _is_amid_talk(talk, place, task))
    relation = _acted_on(reaction, meaning_of(sentence.text), is_near=is_direct_answer)
    if relation in (Relation.CONTINUES, Relation.CORRECTS, Relation.DOUBTS) and said and _begins_anew(sentence, said):
        return None
    if relation is None and _says_it_again(reaction, task, sentence):
        relation = Relation.CONTINUES
    if task.unclear_time and is_near and relation not in HOLDING_BACK and _is_only_a_time(sentence.text):
        return Correction(task, Relation.CORRECTS)
    if relation is None and said and belongs_to(sentence, said) and task.status is not TaskStatus.WITHDRAWN:
        relation = Relation.CONTINUES
    # Someone else's "never mind" may be about something of their own.
    if relation is Relation.WITHDRAWS and said and _is_someone_else(sentence.observation, said.observation):
        relation = Relation.DOUBTS
    return Correction(task, relation, reaction.old, reaction.new) if relation else None


def _is_someone_else(heard: Observation, earlier: Observation) -> bool:
    """Two words are often too few to tell a voice by, and then have no speaker."""
    return heard.speaker != earlier.speaker and not (heard.speaker is None and earlier.speaker_id)


def _just_spoken_of(tasks: TaskStore, talk: Sequence[Sentence], place: int) -> tuple[Task, Sentence | None, int] | None:
    """With the last sentence about it, and the number of sentences since that said anything."""
    sentence = talk[place]
    recent = [each for each in conversation_before(talk, place, SENTENCES_BACK) if sentence.at - each.at < JUST_NOW]
    citing = tasks.citing([id for each in recent for id, _ in each.quotes])
    distance = 0
    for earlier in recent:
        for task in (task for task in citing if task.overlaps(earlier.quotes)):
            return task, earlier, distance
        distance += len(earlier.text.split()) > 2
    if sentence.is_direct and sentence.observation.source is not Source.FILE:
        last = tasks.last_changed()
        return (last, None, 0) if last and now() - last.updated_at < JUST_NOW else None
    return None


def _is_amid_talk(talk: Sequence[Sentence], place: int, task: Task) -> bool:
    """Then the next sentence is as likely to go on with that talk."""
    others = [
        each.as_turn() for each in conversation_before(talk, place, TURNS_BEFORE) if not task.overlaps(each.quotes)
    ]
    return busyness(others, talk[place].at.timestamp()) > BUSY


def _acted_on(reaction: Reaction, meaning: Meaning, *, is_near: bool) -> Relation | None:
    """`is_near` is whether the sentence follows the task directly, with no other talk going on."""
    enough = _LIKELY if is_near else _SURE
    # How it changes the task may be less sure than that it does.
    if reaction.chance(*CHANGING) >= enough:
        return max(CHANGING, key=reaction.chance)
    if reaction.relation in HOLDING_BACK and reaction.chance(reaction.relation) >= enough:
        return reaction.relation
    if reaction.chance(*HOLDING_BACK, *CHANGING) >= (_UNEASY if is_near else _UNEASY_FROM_AFAR):
        return Relation.DOUBTS
    # A whole request is most often the next task, and would be lost if it were taken for part of this one.
    is_whole_request = (
        meaning.chance(SpeechAct.REQUEST) > _SURE and meaning.span(WordRole.DO) and not meaning.lacks_object
    )
    if reaction.chance(Relation.CONTINUES, Relation.COMPLETES) >= (_SURE if is_whole_request else enough):
        return Relation.CONTINUES
    return Relation.APPROVES if is_near and reaction.chance(Relation.APPROVES) >= _SURE else None


def _begins_anew(sentence: Sentence, said: Sentence) -> bool:
    """After a pause, words that are a task by themselves are the next one, though they may read as more of this."""
    meaning = meaning_of(sentence.text)
    is_a_task = meaning.chance(SpeechAct.REQUEST, SpeechAct.BUG_REPORT, SpeechAct.UNFINISHED) > _UNEASY
    has_its_own_subject = (
        meaning.span(WordRole.TOPIC, WordRole.DO, WordRole.ING, WordRole.THING) and not meaning.lacks_object
    )
    has_its_own_subject = has_its_own_subject or meaning.act is SpeechAct.UNFINISHED
    is_added = bool(meaning.words) and meaning.words[0].text in ("also", "and", "plus")
    return sentence.pause_after(said) > _NEW_THOUGHT and is_a_task and bool(has_its_own_subject) and not is_added


def _says_it_again(reaction: Reaction, task: Task, sentence: Sentence) -> bool:
    """The model takes opposites for the same, so this only adds evidence, to a sure task about the same thing."""
    is_alike = reaction.chance(Relation.RESTATES, Relation.CONTINUES) >= _LIKELY
    is_shared = set(gist(task.title).words) <= set(gist(f"the {sentence.text}").words) or _is_shortened(task, sentence)
    return is_alike and is_shared and task.mode is TaskMode.AUTO and not sentence.is_direct


def _is_shortened(task: Task, sentence: Sentence) -> bool:
    """As "yeah, we need search" is of "add a search box"."""
    meaning = meaning_of(sentence.text)
    if len(found := actions(meaning)) != 1:
        return False
    again, said = gist(command(meaning, found[0])), gist(" ".join(["the", *(quote.text for quote in task.quotes)]))
    return bool(again.senses & gist(task.title).senses) and set(again.words) <= set(said.words)


def _is_only_a_time(text: str) -> bool:
    """An answer to "when?"."""
    phrases = find_times(text, is_answer=True)
    return bool(phrases) and len(without_times(text, phrases).split()) <= 2
