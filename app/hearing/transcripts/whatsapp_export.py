"""A chat that WhatsApp has exported, from Android or from an iPhone, or that was copied from its desktop app."""

import re
from dataclasses import dataclass

from autoclawd.app.domain.imports import ChatMessage
from autoclawd.app.domain.observations import Words
from autoclawd.app.domain.stamps import now
from autoclawd.app.hearing.transcripts.values import Transcript, TranscriptText
from autoclawd.app.hearing.transcripts.whatsapp_dates import DATE, TIME, moments_of

_BETWEEN = r"[,،]? (?:(?:à|um|às|klo|kl\.?|a las) )?"
_ANDROID = re.compile(rf"{DATE}{_BETWEEN}{TIME}(?: [-–] |: )(?P<rest>.*)")
_IPHONE = re.compile(rf"\[{DATE}{_BETWEEN}{TIME}\] (?P<rest>.*)")
_DESKTOP = re.compile(rf"\[{TIME}{_BETWEEN}{DATE}\] (?P<rest>.*)")
# A notice has no sender, though it may quote a colon: 'Ida changed the subject to "Plan: May"'.
_SENT = re.compile(r'(?:~ ?)?(?P<sender>(?:[^:"“„«]|"[^":]{1,30}"){1,60}):(?: |$)(?P<text>.*)')
_INVISIBLE = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")
# An iPhone puts this mark before whatever WhatsApp itself has written, in any language.
_MARK = "\u200e"
_MARKED = re.compile(f": {_MARK}")
_PLACEHOLDER = re.compile(
    r"""(?ix) <[^<>]{4,200}> | null | \S{1,100}\.\w{2,4}\ \([^()]{4,30}\) | .{1,200}\ \(file\ attached\)
    | (?:image|video|audio|sticker|gif|document|contact\ card)\ omitted | missed\ (?:voice|video)\ call
    | (?:this\ message\ was\ deleted|you\ deleted\ this\ message|waiting\ for\ this\ message)\.?
    | (?:diese\ nachricht\ wurde\ gelöscht|du\ hast\ diese\ nachricht\ gelöscht|dit\ bericht\ is\ verwijderd)\.?
    | (?:se\ eliminó\ este\ mensaje|eliminaste\ este\ mensaje|mensagem\ apagada|ce\ message\ a\ été\ supprimé)\.?
    | messages\ (?:and\ calls|to\ this\ \w+)\ are\ .{0,30}end-to-end\ encrypt.*"""
)
# "<This message was edited>", in any language.
_EDITED = re.compile(r" ?<[^\W\d]{2,20}(?: [^\W\d]{1,20}){1,5}\.?>$")


@dataclass(frozen=True)
class _Entry:
    """A message or a notice. `written` is its first line, with the invisible marks."""

    stamp: re.Match[str]
    written: str
    more: list[str]


def read(text: TranscriptText) -> Transcript | None:
    opening = [_visible(line) for line in text.opening[:5]]
    form = next((each for line in opening for each in (_ANDROID, _IPHONE, _DESKTOP) if each.fullmatch(line)), None)
    if form is None:
        return None
    entries: list[_Entry] = []
    above: list[str] = []
    for line in text.filled:
        if stamp := form.fullmatch(_visible(line)):
            entries.append(_Entry(stamp, line, []))
        else:
            (entries[-1].more if entries else above).append(line)
    sent = [(entry, found) for entry in entries if (found := _SENT.fullmatch(entry.stamp["rest"]))]
    # A diary or a log has dated lines too, and another transcript may quote a message.
    if not sent or len(above) > len(entries) or (len(sent) < len(entries) / 2 and not _names_whatsapp(text)):
        return None
    moments, warnings = moments_of([entry.stamp for entry in entries], text)
    # The phone may have been in a time zone that is ahead of this one.
    latest = now()
    said: list[Words] = [
        ChatMessage(raw=_words(entry, found["text"]), speaker=found["sender"], sent_at=min(moment, latest))
        for entry, moment in zip(entries, moments, strict=True)
        if (found := _SENT.fullmatch(entry.stamp["rest"]))
    ]
    return Transcript(said, title=_group(sent), warnings=warnings)


def _visible(line: str) -> str:
    return _INVISIBLE.sub("", line).strip()


def _names_whatsapp(text: TranscriptText) -> bool:
    return bool(re.search("(?i)whatsapp|end-to-end|^_chat", f"{text.path.name} {text.filled[0]}"))


def _is_notice(entry: _Entry) -> bool:
    """Text that was pasted may begin with the mark too, but a notice asks nothing and exclaims nothing."""
    is_marked = entry.stamp.re is _IPHONE and _MARKED.search(entry.written)
    return bool(is_marked) and not entry.more and not re.search(r"[?!](?!\w)", entry.stamp["rest"].partition(": ")[2])


def _words(entry: _Entry, first: str) -> str:
    if _is_notice(entry):
        return ""
    lines = [first, *map(_visible, entry.more)]
    if entry.stamp.re is _IPHONE and entry.written.startswith(_MARK):
        # It has an attachment, which is named after its caption.
        _, mark, attachment = [entry.written[1:], *entry.more][-1].rpartition(_MARK)
        lines[-1] = lines[-1].removesuffix(_visible(attachment)) if mark else lines[-1]
    if _PLACEHOLDER.fullmatch(lines[0]):
        del lines[0]
    return _EDITED.sub("", " ".join(lines).strip())


def _group(sent: list[tuple[_Entry, re.Match[str]]]) -> str:
    """An iPhone calls every export _chat.txt, but sends the first notice in the name of the group or the contact."""
    entry, found = sent[0]
    return found["sender"] if _is_notice(entry) and not entry.written.startswith(_MARK) else ""
