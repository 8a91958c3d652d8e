"""What can be drawn from a conversation with no language model: people, decisions and a summary."""

import calendar
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from autoclawd.app.domain.memory import FactFinding, FactKind
from autoclawd.app.domain.observations import Observation
from autoclawd.app.domain.rights import Right, lowest
from autoclawd.app.domain.voices import is_a_name
from autoclawd.app.memory.topics import OPENING, is_a_number, meaningful, topic

SENTENCE_CHARACTERS = 400
SUMMARY_SENTENCES = 2

_SENTENCE = re.compile(r"\S.*?(?:[.!?](?=\s|$)|$)")
_SOON = r"(?: (?:have|all|just|also|finally|already|kind of|pretty much|definitely))*"
_CUES = {
    FactKind.QUESTION: (
        r"\bwe(?:'ve| have| still)* (?:haven't|not|never|(?:yet|need|have|got) to)(?: yet)? (?:decided?|agreed?)\b"
        r"|\b(?:open|remaining|unanswered) question\b|\bwe (?:still don't know|don't know yet)\b|\bstill undecided\b"
    ),
    FactKind.DECISION: (
        rf"\b(?:we|i|they|the team)(?:'ve|'d)?{_SOON} (?:decided|agreed|settled on|chose|chosen|opted)\b"
        rf"|\b(?:let's|we(?:'ll| will|'re| are)){_SOON}(?: going to| gonna)? (?:go|going|stick|sticking) (?:with|for)\b"
        r"|\b(?:the|our)(?: final)? decision (?:is|was)\b|\bit(?:'s| is| was) (?:decided|agreed|settled)\b|^decision:"
    ),
    FactKind.FACT: r"^(?:please |just )?(?:remember that|note that|(?:keep|bear) in mind(?: that)?|for the record),? ",
    FactKind.PROFILE: (
        r"^(?:i(?:'m| am) (?:allergic|based|vegan|vegetarian)|i (?:always |usually |much )?prefer|i live in"
        r"|i work (?:at|as|for)|my (?:name|birthday|time ?zone|editor) is)\b"
    ),
}
_PATTERNS = {kind: re.compile(cue, re.IGNORECASE) for kind, cue in _CUES.items()}
_UNREAL = re.compile(r"\b(if|unless|until|once|whether|suppose|imagine|maybe|perhaps|before|when|have|what|as)\b", re.I)
_NAME = r"([^\W\d_a-z][^\W\d_A-Z]+(?: [A-Z][a-z]+)?)"
_PEOPLE = re.compile(
    r"\b(?i:(?:talk|talked|talking|speak|spoke|reply|replied|write|wrote) (?:to|with)|(?:meet|met|meeting|lunch) with"
    r"|ask|asked|tell|told|call|called|email|emailed|ping|remind|thanks,?|thank you,?|hi,?|hello,?|my name(?: is|'s))"
    rf" {_NAME}\b(?!['’])|\b{_NAME} (?:said|says|thinks|wants|asked|told|mentioned|suggested|promised|agreed)\b"
)
_NOT_NAMES = {*calendar.day_name, *calendar.month_name, "Claude", "Nobody", "Mum", "Mom", "Dad", "Who", "Ladies"}


def statements(heard: Sequence[Observation], projects: Sequence[str | None]) -> Iterator[FactFinding]:
    """`projects` gives the project that is under discussion at each line."""
    for place, line in enumerate(heard):
        for sentence in _SENTENCE.findall(line.text.replace("’", "'")):
            text = OPENING.sub("", sentence)[:SENTENCE_CHARACTERS]
            if (kind := _kind(text, line)) is None:
                continue
            cited = [(line, sentence)]
            if kind is FactKind.FACT:
                text = _PATTERNS[kind].sub("", text)
            elif kind is FactKind.DECISION:
                cited = _whole_decision(heard, place, sentence)
                text = " ".join(OPENING.sub("", words) for _, words in cited)[:SENTENCE_CHARACTERS]
            if topic(text):
                yield FactFinding(
                    kind=kind,
                    text=text[:1].upper() + text[1:],
                    project_id=None if kind is FactKind.PROFILE else projects[place],
                    origin=lowest(*(each.origin for each, _ in cited)),
                    at=line.at,
                    quotes=tuple((each.id, words) for each, words in cited),
                )


def _whole_decision(heard: Sequence[Observation], place: int, sentence: str) -> list[tuple[Observation, str]]:
    """With the line that says what was decided, where its own sentence does not. With none, it is no use."""
    line = heard[place]
    decided = _PATTERNS[FactKind.DECISION].split(sentence)[-1]
    if any(not is_a_number(word) for word in meaningful(decided)):
        return [(line, sentence)]
    # "Let's go with that."
    if re.match(r"\W*(on )?(that|this|it)\b", decided) and place and len(topic(heard[place - 1].text)) > 1:
        return [(heard[place - 1], _SENTENCE.findall(heard[place - 1].text)[-1]), (line, sentence)]
    # "We decided on", and then a pause.
    following = next((each for each in heard[place + 1 : place + 3] if each.speaker == line.speaker), None)
    if following and sentence[-1].isalpha() and topic(following.text):
        return [(line, sentence), (following, _SENTENCE.findall(following.text)[0])]
    return [(line, sentence)] if len(topic(sentence)) > len(topic(decided)) + 1 else []


def _kind(text: str, line: Observation) -> FactKind | None:
    for kind, pattern in _PATTERNS.items():
        if found := pattern.search(text):
            is_unreal = text.endswith("?") or _UNREAL.search(text[: found.start()])
            # An overheard "I" may be anyone.
            is_anyone = kind is FactKind.PROFILE and not line.origin.may(Right.RUN)
            return None if is_anyone or (kind is FactKind.DECISION and is_unreal) else kind
    return None


def people(heard: Sequence[Observation], other_names: Collection[str]) -> Iterator[FactFinding]:
    """Each with the first line that they speak or are named in."""
    seen = {name.casefold() for name in (*other_names, *_NOT_NAMES)}
    for line in heard:
        named = [_as_name(first or second) for first, second in _PEOPLE.findall(line.text)]
        speakers = [line.speaker] if line.speaker and is_a_name(line.speaker) and not line.is_owner else []
        for name in filter(None, (*speakers, *named)):
            if name.casefold() not in seen:
                seen.add(name.casefold())
                yield FactFinding(
                    kind=FactKind.PERSON,
                    text=name,
                    project_id=None,
                    origin=line.origin,
                    at=line.at,
                    quotes=((line.id, line.text[:SENTENCE_CHARACTERS]),),
                )


def _as_name(words: str) -> str:
    return " ".join(word for word in words.split() if word[0].isupper() and meaningful(word) and word not in _NOT_NAMES)


def by_salience(heard: Sequence[Observation]) -> list[Observation]:
    """First the lines that hold most of what the conversation keeps coming back to."""
    topics = {line.id: topic(line.text) for line in heard}
    counts = Counter(word for words in topics.values() for word in words)

    def weight(line: Observation) -> float:
        return float(sum(counts[word] ** 0.5 for word in topics[line.id]) / max(12, len(line.text.split())) ** 0.75)

    return sorted(heard, key=weight, reverse=True)


def summary(heard: Sequence[Observation], found: Sequence[FactFinding]) -> str:
    """Its last decisions or, with none, its most typical lines. A short one needs none."""
    decisions = [each.text for each in found if each.kind is FactKind.DECISION and len(topic(each.text)) > 1]
    typical = sorted(by_salience(heard)[:SUMMARY_SENTENCES], key=lambda line: line.at)
    lines = decisions[-SUMMARY_SENTENCES:] or [OPENING.sub("", line.text)[:SENTENCE_CHARACTERS] for line in typical]
    return " … ".join(line[:1].upper() + line[1:] for line in lines) if len(heard) > 3 else ""
