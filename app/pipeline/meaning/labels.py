"""The questions that the model answers, and their possible answers. The weights depend on the order."""

from enum import StrEnum, auto

from autoclawd.app.domain.intents import Intent
from autoclawd.app.domain.tasks import Priority


class SpeechAct(StrEnum):
    """What the speaker does with a sentence."""

    REQUEST = auto()  # We need to add a cache.
    COMMITMENT = auto()  # I'll add a cache. Sam will add a cache.
    SUGGESTION = auto()  # Maybe we should add a cache.
    BUG_REPORT = auto()  # The export crashes on empty rows.
    MUSING = auto()  # One day we could add a cache.
    QUESTION = auto()
    GUIDANCE = auto()  # Scroll down a bit.
    NARRATION = auto()  # Let me just rebase.
    FINISHED = auto()  # I already added the cache.
    RETRACTION = auto()  # We don't need the cache after all.
    SCENE = auto()  # Imagine that we were a bank.
    UNFINISHED = auto()  # We need to add a
    REMARK = auto()


STATING_A_TASK = (SpeechAct.REQUEST, SpeechAct.COMMITMENT, SpeechAct.SUGGESTION)


class WorkKind(StrEnum):
    """Who or what could do the thing."""

    CODE = auto()
    STANDALONE = auto()  # Research or a draft, which needs no project.
    ERRAND = auto()
    OWN_STEP = auto()  # Deploying, rebasing and the like, which a run in a copy cannot do.


class Relation(StrEnum):
    """What a sentence does to the task that was stated before it."""

    UNRELATED = auto()
    COMPLETES = auto()  # It is the rest of a sentence that a pause broke.
    CONTINUES = auto()
    CORRECTS = auto()
    MOVES = auto()  # To another project.
    REPLACES = auto()
    WITHDRAWS = auto()
    DEFERS = auto()
    CLAIMS = auto()
    DOUBTS = auto()
    FINISHED = auto()
    AGREES = auto()
    APPROVES = auto()
    RESTATES = auto()


class MeetingBusiness(StrEnum):
    """The part that a sentence plays in a meeting."""

    HANDS_OUT = auto()  # Sam will work on the design.
    LOOKS_AHEAD = auto()  # We'll meet again after lunch.
    CHAIRS = auto()  # First Sam will present the design.
    NOTHING = auto()


class WordRole(StrEnum):
    """What a word is in its sentence. The first four begin a thing to do."""

    DO = auto()  # "ADD a cache"
    ING = auto()  # "how about ADDING a cache", or any other inflected verb
    THING = auto()  # "we need A cache"
    BEHAVIOUR = auto()  # "the page should LOAD faster"
    MORE = auto()  # the other words of the thing to do
    IT = auto()  # "refactor IT", which stands for a topic
    THAT = auto()  # "fix THAT", which stands for a fault
    TOPIC = auto()
    FAULT = auto()
    WHEN = auto()  # a deadline, as against a time that is part of the work
    WHO = auto()
    OLD = auto()  # a value, and the one that corrects it
    NEW = auto()
    NONE = auto()


OPENING_ROLES = (WordRole.DO, WordRole.ING, WordRole.THING, WordRole.BEHAVIOUR)

# `job` is whether the words name a definite piece of work, and `lacks_object` whether its verb leans on other words.
HEADS: dict[str, tuple[object, ...]] = {
    "act": tuple(SpeechAct),
    "work": tuple(WorkKind),
    "job": (False, True),
    "lacks_object": (False, True),
    "priority": tuple(Priority),
    "intent": tuple(Intent),
    "relation": tuple(Relation),
    "business": tuple(MeetingBusiness),
}
