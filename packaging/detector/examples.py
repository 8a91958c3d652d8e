"""The single sentences that the model learns from, with what each teaches."""

import re
from collections.abc import Iterator
from zlib import crc32

import mining
import written
from sentences import Example, Speaker

from autoclawd.app.domain.intents import Intent
from autoclawd.app.pipeline.meaning.labels import STATING_A_TASK, MeetingBusiness, SpeechAct, WorkKind
from autoclawd.app.pipeline.meaning.words import spoken

NO_TASK = tuple(act for act in SpeechAct if act not in (*STATING_A_TASK, SpeechAct.BUG_REPORT))
TALK = (*(act for act in NO_TASK if act is not SpeechAct.SCENE), SpeechAct.SUGGESTION)
_ACTS = {
    **{
        SpeechAct.REQUEST: 55,
        SpeechAct.COMMITMENT: 11,
        SpeechAct.SUGGESTION: 6,
        SpeechAct.BUG_REPORT: 5,
        SpeechAct.MUSING: 3,
        SpeechAct.QUESTION: 4,
    },
    **{SpeechAct.NARRATION: 3, SpeechAct.FINISHED: 3, SpeechAct.RETRACTION: 5, SpeechAct.REMARK: 18},
}
# Talk that opens like this may be a request by its wording. It teaches only that it names no job.
_WORDED_AS_A_TASK = re.compile(
    r"(?:\w+ ){0,3}(?:(?:we|i) (?:\w+ly )?(?:need|should|have to|want to|will)|let's|(?:can|could) (?:you|we)|i'll)\b"
)


def from_frames(speaker: Speaker, count: int) -> Iterator[Example]:
    for act in speaker.chance.choices(list(_ACTS), list(_ACTS.values()), k=count):
        yield speaker.framed(act, speaker.kind())


def from_talk(speaker: Speaker, count: int) -> Iterator[Example]:
    """Real talk, and the things that it says should be done put into our frames, so that a frame proves nothing."""
    sources, chance = speaker.sources, speaker.chance
    for _ in range(count // 3):
        example = speaker.framed(
            chance.choice((SpeechAct.REQUEST,) * 5 + (SpeechAct.COMMITMENT, SpeechAct.SUGGESTION)), "talk"
        )
        example.source = "framed talk"
        yield example
    # A fragment is easily taken for a terse order.
    fragments = [line for line in sources.talk if line.count(" ") in range(2, 9)]
    requests = [speaker.framed(SpeechAct.REQUEST, speaker.kind()) for _ in range(count)]
    for line in (
        chance.sample(sources.talk, count // 10)
        + chance.sample(fragments, count // 7)
        + chance.sample(sources.hard_talk, count // 4)
        + mining.likest(sources.talk, requests, count // 3)
    ):
        labels = {} if _WORDED_AS_A_TASK.match(spoken(line)) else {"act": TALK}
        labels |= {"job": (False,), "business": (MeetingBusiness.NOTHING, MeetingBusiness.CHAIRS)}
        yield Example(written.untagged(line), labels, has_roles=False, source="talk")


def from_reminders(speaker: Speaker) -> Iterator[Example]:
    for row in speaker.sources.reminders:
        labels = {"act": NO_TASK}
        if row["task"]:
            labels = {"act": (SpeechAct.REQUEST,), "job": (True,), "work": (WorkKind.ERRAND,), "intent": (Intent.WORK,)}
        yield Example(written.untagged(row["text"]), labels, has_roles=False, source="reminders")


def from_lines(speaker: Speaker) -> Iterator[Example]:
    for heading, line in _whole_lines(speaker, "lines"):
        act = SpeechAct(heading)
        labels = {"act": (act,) if act in (*STATING_A_TASK, SpeechAct.SCENE, SpeechAct.GUIDANCE) else NO_TASK}
        if act in STATING_A_TASK:
            labels |= {"job": (True,), "intent": (Intent.WORK,)}
        elif act in (SpeechAct.GUIDANCE, SpeechAct.NARRATION):
            labels["job"] = (False,)
        elif act is SpeechAct.REMARK:
            labels["intent"] = (Intent.OTHER,) if len(line) > 14 else (Intent.OTHER, Intent.DISMISS_IT)
            labels["act"] = tuple(each for each in NO_TASK if each is not SpeechAct.SCENE)
        for _ in range(1 + min(line.count("|"), 10)):
            yield speaker.opened(Example(speaker.say(line), labels, has_roles=False, source="lines"))


def from_orders(speaker: Speaker) -> Iterator[Example]:
    for heading, line in _whole_lines(speaker, "said_to_it"):
        intent = Intent(heading)
        labels = {"intent": (intent,), "act": (SpeechAct.REQUEST,) if intent is Intent.WORK else NO_TASK}
        yield speaker.opened(Example(written.untagged(line), labels, has_roles=False, source="orders"))


def _whole_lines(speaker: Speaker, file: str) -> Iterator[tuple[str, str]]:
    """One plain line in twelve is held out, with the families that are marked."""
    for heading, lines in written.sections(file).items():
        for line in lines:
            is_held_out = line.startswith("?") or ("|" not in line and crc32(line.encode()) % 12 == 0)
            if is_held_out == speaker.sources.is_held_out:
                yield heading, line.removeprefix("?")
