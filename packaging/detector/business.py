"""What teaches the model to tell the handing out of work from the rest of a meeting."""

import re
from collections.abc import Iterator

import corpus
import mining
import written
from examples import TALK
from sentences import Example, Speaker

from autoclawd.app.pipeline.meaning.labels import MeetingBusiness
from autoclawd.app.pipeline.meaning.words import is_content, spoken

_SHARES = {
    MeetingBusiness.HANDS_OUT: 48,
    MeetingBusiness.LOOKS_AHEAD: 9,
    MeetingBusiness.CHAIRS: 12,
    MeetingBusiness.NOTHING: 31,
}
_NO_WORK = (MeetingBusiness.LOOKS_AHEAD, MeetingBusiness.CHAIRS, MeetingBusiness.NOTHING)
_NEAR_SECONDS, _OPENING_AND_CLOSING_SECONDS = 60, 240
_MATTER = re.compile(r"\b(?:the|a|our|some)(?: \w+){1,4}")
_ROLE = re.compile(r"\b(?:the|our) (?:\w+ ){1,2}(?:designer|expert|manager|department|team|person)\b")


def from_meetings(speaker: Speaker, meetings: list[corpus.Meeting], count: int) -> Iterator[Example]:
    """Written lines about the meetings' own topics, and as many real lines that hand out nothing."""
    made = list(_written(speaker, [spoken(turn.text) for each in meetings for turn in each.turns], count))
    yield from made
    real = dict(line for meeting in meetings for line in _far_from_any_item(meeting))
    handing_out = [each for each in made if each.labels["business"] == (MeetingBusiness.HANDS_OUT,)]
    offers = [line for line, labels in real.items() if "act" not in labels]
    for line in (
        mining.likest(list(real), handing_out, count // 4)
        + speaker.chance.sample(offers, count // 4)
        + speaker.chance.sample(list(real), count // 3)
    ):
        yield Example(written.untagged(line), real[line], has_roles=False, source="meetings")


def _far_from_any_item(meeting: corpus.Meeting) -> Iterator[tuple[str, dict]]:
    """Near an action item, work is often handed out in lines that have no label."""
    moments = [turn.at for number, turn in enumerate(meeting.turns) if meeting.items(number)]
    for turn, rows in zip(meeting.turns, meeting.sources, strict=True):
        from_an_end = min(turn.at - meeting.turns[0].at, meeting.turns[-1].at - turn.at)
        if 2 <= turn.text.count(" ") <= 30 and all(abs(turn.at - moment) > _NEAR_SECONDS for moment in moments):
            labels: dict[str, tuple[object, ...]] = {"job": (False,)}
            if rows[0]["da"] not in ("sug", "off"):
                labels["act"] = TALK
            if from_an_end > _OPENING_AND_CLOSING_SECONDS:
                labels["business"] = (MeetingBusiness.NOTHING,)
            elif turn.at - meeting.turns[0].at == from_an_end:
                labels["business"] = _NO_WORK
            yield spoken(turn.text), labels


def _written(speaker: Speaker, talk: list[str], count: int) -> Iterator[Example]:
    chance = speaker.chance
    matters = sorted({matter for line in talk for found in _MATTER.findall(line) if (matter := _noun_phrase(found))})
    roles = [role for line in talk for role in _ROLE.findall(line)]
    for business in chance.choices(list(_SHARES), list(_SHARES.values()), k=count):
        line = written.filled(speaker.family("meetings", business), chance, {"matter": "\1", "role": "\2"})
        line = re.sub("\1", lambda _: chance.choice(matters) if chance.random() < 0.8 else "{part}", line)
        line = re.sub("\2", lambda _: chance.choice(roles).split(" ", chance.random() < 0.25)[-1], line)
        words = speaker.say("(and |so |and then |okay so |well |and also |yeah and ||||)" + line)
        if chance.random() < 0.3:
            words += written.untagged(chance.choice(talk))[: chance.randint(1, 8)]
        # People repeat a word or two while they think.
        for _ in range(chance.choice((0, 0, 1, 2))):
            place = chance.randrange(len(words))
            words[place:place] = words[place : place + chance.choice((1, 1, 2))]
        yield Example(words, {"business": (business,)}, has_roles=False, source="business")


def _noun_phrase(words: str) -> str:
    article, *rest = words.split()
    length = next((place for place, word in enumerate(rest) if not is_content(word)), len(rest))
    return " ".join([article, *rest[:length]]) if 0 < length < 4 else ""
