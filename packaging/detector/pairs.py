"""A task and the sentence after it, with what that sentence does to the task."""

from collections.abc import Iterator

import written
from examples import NO_TASK
from sentences import Example, Speaker
from written import Tagged

from autoclawd.app.pipeline.meaning.labels import OPENING_ROLES, Relation, SpeechAct, WordRole
from autoclawd.app.pipeline.meaning.words import is_content

_SHARES = {
    **{Relation.UNRELATED: 32, Relation.COMPLETES: 8, Relation.CONTINUES: 22, Relation.CORRECTS: 9, Relation.MOVES: 5},
    **{Relation.REPLACES: 3, Relation.WITHDRAWS: 12, Relation.DEFERS: 5, Relation.CLAIMS: 5, Relation.DOUBTS: 2},
    **{Relation.FINISHED: 3, Relation.AGREES: 3, Relation.APPROVES: 2, Relation.RESTATES: 7},
}
_SHORT_FRAMES = "(we need to|let's|can you|we should|I need to|please|I have to|I want to|remind me to|) {do}"
_MAY_BE_A_TASK = (Relation.CONTINUES, Relation.REPLACES, Relation.UNRELATED)


def pairs(speaker: Speaker, count: int) -> Iterator[Example]:
    for relation in speaker.chance.choices(list(_SHARES), list(_SHARES.values()), k=count):
        maker = _MAKERS.get(relation, _reaction)
        yield from maker(speaker, relation)


def _pair(earlier: Tagged, later: Tagged, *relations: Relation) -> Example:
    """In a pair, only a corrected value has a role."""
    earlier, later = (
        [(word, role if role in (WordRole.OLD, WordRole.NEW) else WordRole.NONE) for word, role in words]
        for words in (earlier, later)
    )
    return Example(later, {"relation": relations}, earlier=earlier, source="pairs")


def _task(speaker: Speaker, kind: str = "", job: str = "") -> Tagged:
    """Mostly in a short frame, since training time goes by the word."""
    luck, kind = speaker.chance.random(), kind or speaker.kind()
    if luck < 0.1 and not job:
        return speaker.say("{bug}(|, {pointing})")
    frame = written.chosen(_SHORT_FRAMES, speaker.chance) if luck < 0.65 else ""
    act = SpeechAct.SUGGESTION if luck > 0.92 else SpeechAct.REQUEST
    return speaker.framed(act, kind, job=job, frame=frame).words


def _reaction(speaker: Speaker, relation: Relation) -> Iterator[Example]:
    later = speaker.say(speaker.family("reactions", relation), do=f"<do {speaker.job('code')}>")
    # People give reasons of their own, which change nothing.
    has_a_reason = relation not in _MAY_BE_A_TASK and len(later) in range(3, 8) and speaker.chance.random() < 0.15
    reason = written.untagged(speaker.chance.choice(speaker.sources.talk))[:9] if has_a_reason else []
    yield _pair(_task(speaker), later + reason, relation)
    if relation is Relation.REPLACES:
        yield Example(later, {"lacks_object": (any(role is WordRole.IT for _, role in later),)}, source="reactions")
    elif relation not in _MAY_BE_A_TASK and speaker.chance.random() < 0.25:
        yield Example(later, {"act": NO_TASK, "job": (False,)}, has_roles=False, source="reactions")


def _unrelated(speaker: Speaker, relation: Relation) -> Iterator[Example]:
    chance, luck = speaker.chance, speaker.chance.random()
    if luck < 0.4:
        later = speaker.say(chance.choice(("", "(also|and|oh and|and also|next|actually|wait|no|then|yeah)")))
        other = speaker.framed(SpeechAct.REQUEST, speaker.kind())
        if "work" in other.labels:
            yield _pair(_task(speaker), later + other.words, relation)
    elif luck < 0.72:
        later = written.untagged(chance.choice(speaker.sources.talk))[:24]
        if len(later) > 5:
            yield _pair(_task(speaker), later, relation, Relation.AGREES)
    elif luck < 0.9:
        heading = chance.choice(("remark", "remark", "question", "guidance", "narration"))
        later = speaker.say(speaker.family("lines", heading))
        if len(later) > 3:
            yield _pair(_task(speaker), later, relation, Relation.AGREES)
    elif luck < 0.95:
        act = chance.choice((SpeechAct.FINISHED, SpeechAct.RETRACTION, SpeechAct.COMMITMENT, SpeechAct.BUG_REPORT))
        yield _pair(_task(speaker), speaker.framed(act, speaker.kind()).words, relation)
    else:
        yield from _reaction(speaker, relation)


def _completes(speaker: Speaker, relation: Relation) -> Iterator[Example]:
    words = _task(speaker)
    ends = [place for place, (_, role) in enumerate(words) if place and role is not WordRole.NONE]
    # A second request is no part of the first.
    starts = [place for place, (_, role) in enumerate(words) if role in OPENING_ROLES]
    ends = [place for place in ends if place not in starts[1:]]
    if not ends:
        return
    cut = speaker.chance.choice([*ends, *ends[:2]])
    first, (last, role) = words[:cut], words[cut - 1]
    yield _pair(first, words[cut:], relation)
    has_nothing_to_do = all(each is WordRole.NONE for _, each in first)
    if cut > 1 and (
        has_nothing_to_do or role is WordRole.DO or (role is WordRole.MORE and last in ("a", "the", "to", "for"))
    ):
        if role is not WordRole.DO or (words[cut][1] is WordRole.MORE and is_content(last)):
            yield Example(first, {"act": (SpeechAct.UNFINISHED,)}, source="reactions")
        if speaker.chance.random() < 0.3:
            yield _pair(first, speaker.say(speaker.family("lines", "remark")), Relation.UNRELATED)


def _continues(speaker: Speaker, relation: Relation) -> Iterator[Example]:
    luck, topic = speaker.chance.random(), written.filled("{topic}", speaker.chance)
    if luck < 0.2:
        ways = ("{pointing}", "{pointing_at_thing}", "{asking} (fix|debug|look at) {topic}", "it should {behaviour}")
        later = speaker.chance.choice(ways)
        bug = written.chosen(speaker.chance.choice(speaker.sources.faults), speaker.chance)
        earlier = (
            speaker.say("({bug}|{bug}|{gripe})", topic=topic) if "{topic}" in later or luck < 0.12 else speaker.say(bug)
        )
        yield _pair(earlier, speaker.say(later, topic=topic), relation)
    elif luck < 0.27:
        yield _pair(speaker.say("{bug}"), speaker.say("(|and )it (|also |just ){fault}"), relation)
    elif luck < 0.39:
        job, more = speaker.chance.choice(speaker.sources.explanations)
        yield _pair(_task(speaker, "subject", job), written.untagged(more), relation)
    else:
        later = speaker.say(speaker.family("reactions", relation))
        earlier = _task(speaker, speaker.chance.choice(("subject", "code", "code")))
        # More may have been said of it already.
        earlier += speaker.say(speaker.family("reactions", relation)) if luck > 0.85 else []
        yield _pair(earlier, later, relation)


def _corrects(speaker: Speaker, relation: Relation) -> Iterator[Example]:
    chance = speaker.chance
    if chance.random() < 0.2:
        kind = chance.choice(("errand", "errand", "code"))
        job, (old, new) = f"{speaker.job(kind)} *", (written.filled("{time}", chance) for _ in range(2))
        new = new.removeprefix("on ").removeprefix("at ") if chance.random() < 0.6 else new
    else:
        kind = chance.choice(("code",) * 5 + ("errand",))
        job, values = chance.choice(written.sections("values")[kind]).split(" = ")
        old, new = chance.sample(values.split(", "), 2)
        unit = job.partition("* ")[2].split(" ")[0]
        new += f"> <none {unit}" if unit and chance.random() < 0.3 else ""
    frame = _SHORT_FRAMES.replace("{do}", job.replace("*", f"<old {old}>")) + ("(|| {place})" if kind == "code" else "")
    later = speaker.say(speaker.family("reactions", relation), old=old, new=f"<new {new}>")
    yield _pair(speaker.say(frame), later, relation)


def _moves(speaker: Speaker, relation: Relation) -> Iterator[Example]:
    earlier = _task(speaker, speaker.chance.choice(("subject", "code"))) + speaker.say("({place}|{place}|)")
    yield _pair(earlier, speaker.say(speaker.family("reactions", relation)), relation)


def _restates(speaker: Speaker, relation: Relation) -> Iterator[Example]:
    """Two titles with one object, whose verbs mean the same or do not."""
    chance = speaker.chance
    groups = [line.split(", ") for line in written.sections("jobs")["same_verbs"]]
    one, other = chance.choices(groups, [len(group) for group in groups], k=2)
    other = one if chance.random() < 0.55 else other
    if other is not one and chance.random() < 0.5:
        listed = {verb for group in groups for verb in group}
        unlisted = [verb for verb in speaker.sources.verbs if verb not in listed]
        one, other = chance.sample([chance.choice((one, [chance.choice(unlisted)])), [chance.choice(unlisted)]], 2)
        other = one if other == one else other
    rest = speaker.job(chance.choice(("code", "code", "errand"))).partition(" ")[2]
    frame = chance.choice(("{do}", _SHORT_FRAMES))
    earlier, later = (speaker.say(frame, do=f"{chance.choice(group)} {rest}") for group in (one, other))
    yield _pair(earlier, later, relation if one is other else Relation.UNRELATED)
    yield _said_again(speaker)


def _said_again(speaker: Speaker) -> Example:
    """One wish in two wordings, or two wishes that differ in a word or two."""
    chance, place = speaker.chance, written.filled("({place}|{place}|)", speaker.chance)
    wishes = written.sections("wishes")["wishes"]
    one = chance.choice(wishes)
    slots = {"it": written.filled("({feature}|{features})", chance), "part": written.filled("{part}", chance)}
    is_same = chance.random() < 0.6
    other, changed = one, slots
    if not is_same and (chance.random() < 0.5 or "{" not in one):
        other = chance.choice([each for each in wishes if each != one])
    elif not is_same:
        changed = {"it": written.filled("({feature}|{features})", chance), "part": written.filled("{part}", chance)}
    earlier = speaker.say(f"{chance.choice(one.split(' = '))} {place}", **slots)
    later = speaker.say(f"{{again}} {chance.choice(other.split(' = '))} ({place}|)", **changed)
    return _pair(earlier, later, Relation.RESTATES if is_same else Relation.UNRELATED)


_MAKERS = {
    Relation.UNRELATED: _unrelated,
    Relation.COMPLETES: _completes,
    Relation.CONTINUES: _continues,
    Relation.CORRECTS: _corrects,
    Relation.MOVES: _moves,
    Relation.RESTATES: _restates,
}
