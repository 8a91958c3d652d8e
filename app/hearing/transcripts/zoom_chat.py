"""A meeting's chat, as Zoom saves it: on the computer with times of day, or beside a cloud recording with offsets."""

import re
from dataclasses import replace

from autoclawd.app.domain.imports import ChatMessage
from autoclawd.app.domain.observations import Words
from autoclawd.app.hearing.file_dates import stated_in
from autoclawd.app.hearing.transcripts.clocks import LATEST_FIRST_OFFSET, seconds_of, timed
from autoclawd.app.hearing.transcripts.values import Transcript, TranscriptText

# "From Ida to Everyone", in the language of whoever saved it.
_FROM_AND_TO = {
    "From": "to|To",
    "De": "a|A|à|À|para|Para",
    "Von": "an|An",
    "Da": "a|A",
    "Van": "aan|naar|Aan",
    "Od": "do|Do",
    "Från": "till|Till",
    "Dari": "ke|kepada|Kepada",
    "Từ": "đến|tới|Đến",
    "От": "кому|Кому|до|для",
    "開始": "終了|に",
    "送信者": "宛先|に",
    "从": "至|到|对",
    "從": "至|到|對",
    "시작": "수신자|대상",
    "발신자": "수신자",
}
_STAMP = r"(?:(?P<day>\d{4}-\d\d-\d\d) )?(?P<clock>\d{1,2}:\d\d:\d\d(?: [AP]M)?)"
_SAVED = re.compile(
    rf"{_STAMP}\s{{1,4}}(?P<from>{'|'.join(_FROM_AND_TO)})\s+"
    rf"(?P<name>(?>\([^()]{{0,60}}\)|[^:]){{1,200}}?) ?[:：](?:\s+|$)(?P<text>.*)"
)
_RECORDED = re.compile(rf"{_STAMP}\s{{1,4}}(?P<name>[^\t]{{1,100}}?):(?:\t|$)(?P<text>.*)")
_QUOTED = r"""["“„«「].{0,1000}?["”“»」]"""
_REACTION = re.compile(
    rf"""(?sx) (?:Reacted\ to|Heeft\ gereageerd\ op|Se\ ha\ reaccionado\ a|A\ réagi\ à|Reagiu\ a|Ha\ reagito\ a
      |Hat\ auf|Отреагировал\S*\ на)\ {_QUOTED}\ \w{{1,5}}\ \S{{1,12}}(?:\ reagiert)?
    | Reacted\ to\ .{{1,200}}\ with\ "\d?[^\w\s]{{1,12}}" | Removed\ an?\ \S{{1,12}}\ reaction\ from\ .{{1,1000}}
    | 已使用\S{{1,12}}回应{_QUOTED}"""
)
_REPLY = re.compile(
    rf"""(?sx) ^(?:Replying\ to|Antwoord\ verzenden\ naar|Respondiendo\ a|Répondre\ à|Respondendo\ a|Antworten\ auf
    |In\ risposta\ a|Ответ\ на|正在回复)\ ?{_QUOTED}\ *(?:\n|$)"""
)


def read(text: TranscriptText) -> Transcript | None:
    first = text.filled[0] if text.filled else ""
    pattern = _SAVED if _SAVED.fullmatch(first) else _RECORDED
    if not (opening := pattern.fullmatch(first)):
        return None
    messages: list[tuple[re.Match[str], list[str]]] = []
    for line in text.filled:
        if found := pattern.fullmatch(line):
            messages.append((found, [found["text"]]))
        else:
            messages[-1][1].append(line)
    said: list[Words] = [
        ChatMessage(raw=_own_words("\n".join(lines).strip()), speaker=_sender(found), start=seconds_of(found["clock"]))
        for found, lines in messages
    ]
    is_on_the_clock = pattern is _SAVED or opening["day"]
    transcript = timed(said, clock_from=0 if is_on_the_clock else LATEST_FIRST_OFFSET)
    day = stated_in(opening["day"] or "")
    return replace(transcript, stated=transcript.stated | day) if day else transcript


def _sender(found: re.Match[str]) -> str:
    if found.re is _RECORDED:
        return found["name"]
    addressed = re.fullmatch(rf"(.+)\s(?:{_FROM_AND_TO[found['from']]})\s.+", found["name"])
    return addressed[1] if addressed else found["name"]


def _own_words(message: str) -> str:
    """A reaction, and the first line of a reply, repeat somebody else's."""
    return "" if _REACTION.fullmatch(message) else _REPLY.sub("", message)
