"""The ways in which people announce a secret."""

import re
from collections.abc import Iterator

from autoclawd.app.domain.secrets import REDACTED
from autoclawd.app.domain.spoken_secrets import vocabulary
from autoclawd.app.domain.spoken_secrets.values import SecretShape, Span, secret_at, without_fillers
from autoclawd.app.domain.spoken_secrets.words import (
    clause,
    words_in,
)

_NAMES = {
    SecretShape.SENTENCE: r"pass[ -]?phrase|(?:seed|recovery|secret|mnemonic|backup) (?:phrase|words)",
    SecretShape.WORDS: r"pass[ -]?word|passwd|pass[ -]?code|(?:wi-?fi|network|wpa2?|wep) (?:key|code|pass)"
    r"|(?:secret|security) (?:word|answer)|code ?word|mother['’]s maiden name|api[ _-]?key|client secret",
    SecretShape.DIGITS: r"pin(?: ?code| number)?|p\.i\.n\.?|c\.? ?v\.? ?[vc]\.?(?: code| number)?|otp|combination"
    r"|iban|ssn"
    r"|code|(?:digits|numbers) on the back"
    r"|(?:card|visa|amex|mastercard|account|routing|security|insurance|passport) number|(?:credit|debit) card",
    SecretShape.JUMBLE: r"(?:access|secret|private|licen[cs]e)[_-]?key|key|token|secret|credentials|creds"
    r"|(?:log|sign) ?in with|login|pass|pwd?"
    r"|passwort|kennwort|wachtwoord|mot de passe|contraseña|clave|senha|lösenord|hasło|пароль",
}
NAME = re.compile(
    "(?<![^\\W_])(?:{})(?P<plural>s)?(?![^\\W\\d_])".format(
        "|".join(f"(?P<{shape.name}>{names})" for shape, names in _NAMES.items())
    ),
    re.IGNORECASE,
)
_WHICH = (
    r"(?:,? (?:for|to|on|of|at|in|from|that|which|i|i['’]ve|we['’]ve|you|we|they"
    r"|he|she|für|pour|du|de|del|para|do|da|voor|от)"
    r"(?: [\w'’.@/-]+){1,6}?,?"
    r"|,? (?:there|here|again|today|now|still|itself|which|that|um|uh|by the way),?)??"
)
_BECOMES = r"(?:(?:set|reset|changed|updated) to|going to be|gonna be|as follows|the words?|spelled|spelt)"
_IS = re.compile(
    rf"{_WHICH}(?:(?:[.,…]*\s+)(?:is|was|are|will be|would be|should be|might be|has been|equals|reads|remains|it['’]s"
    rf"|ist|lautet|est|c['’]est|es|é|è|är|это)|['’]s)(?:(?: now| just| been)? {_BECOMES})?(?![\w'’-])"
    r"(?:,? (?:all |in )*(?:(?:lower|upper)[ -]?case|caps|one word|let me (?:think|see|check))[,:])?"
    rf"|{_WHICH} (?:got |gets )?(?:set|reset|changed) to\b",
    re.IGNORECASE,
)
_ASSIGNED = re.compile(rf"{_WHICH}[\"']? ?(?:[:=](?![:=/])|[-–—] )", re.IGNORECASE)
_SET = re.compile(r"\b(?:re)?(?:set|chang|updat|switch|rotat|mak|mad)\w*(?: [\w'’-]+){0,4} \Z", re.IGNORECASE)
_TO = re.compile(rf"{_WHICH}(?: back)? to(?: be)?\b", re.IGNORECASE)
_WITH_A_USER = re.compile(r"\b(?:user ?(?:name)?|log ?in|sign in|admin|root|network)\b[^.?!\n]{0,50}\Z", re.IGNORECASE)
_OFFERED = re.compile(
    r"\b(?:what|what['’]s|here['’]s|here is|give|tell|read|need|know|have|got|remember|forgot|write)\b[^.?!\n]{0,40}\Z",
    re.IGNORECASE,
)
_PAUSE = re.compile(r"(?: [\w'’-]+){0,6}?(?:[.?!…:]+\s+|\s*\n)")
_STALLING = re.compile(
    r"(?:(?:ready|hang on|hold on|one sec\w*|let me \w+|go ahead|sure|yes|yeah|yep|okay|ok|right|oh|um|uh|so|i think)"
    r"[.,?!…]*\s+){0,5}(?P<lead>(?:it['’]s|it is|it was|that['’]s|that would be|it should be|try)\b)?",
    re.IGNORECASE,
)
# "Use X as the password", "X is the wifi password" and "X. That's the password".
_NAMED_AFTER = re.compile(
    r"(?:\b(?P<verb>use|using|used|try|type|enter|put in) (?P<used>(?:\S+ ){0,7}?\S+) (?:as|for)"
    r"|(?:\A|(?<=[.?!]\s)|(?<=\n))(?P<said>(?:\S+ ){0,7}?\S+?)(?: is|[.,]?\s+that['’]s|[.,]?\s+that is))"
    r" (?:the|my|your|our|a)(?: [\w-]+){0,2} \Z",
    re.IGNORECASE,
)
_HAS_OTHER_SENSES = re.compile(r"(keys?|pass|secrets?|tokens?|login|combination|code)s?", re.IGNORECASE)
_OTHER_CODE = re.compile(
    r"\b(status|error|exit|return|response|result|http|fault|reason|zip|post|postal|area|country|dialling|colou?r|hex"
    r"|source|of|char|character|key|product|item|bar|course|tax|cost|op|byte|machine) codes?\Z",
    re.IGNORECASE,
)
_STATUS = re.compile(r"the code (is|was) [1-5]\d\d(?![ ,-]*\d)", re.IGNORECASE)
_SIGNING_IN = re.compile(r"credentials|creds|(log|sign) ?in with", re.IGNORECASE)
# With a correction in the next: "No wait, it's ...".
_REST_OF_SENTENCE = re.compile(
    r"(?:[^.?!\n]|[.?!](?=\S)){0,160}(?:[.?!]*\s+(?:no|sorry|wait|actually|i mean)\b[^.?!\n]{0,80})?[.?!]?",
    re.IGNORECASE,
)
_LATER_LINK = re.compile(r"\b(?:is|it['’]s)\b|,", re.IGNORECASE)
_LIKE_A_PASSWORD = re.compile(r"(?![A-Z]+-\d+\Z)(?=.*[A-Za-z]{3})(?:[A-Za-z@$-]{4,}\d+\w?|\w+[@#$%*!]+\w+)")
_LOOK_BACK = 120


def announced(text: str) -> Iterator[Span]:
    for name in NAME.finditer(text):
        shape = next(shape for shape in SecretShape if name[shape.name])
        if _OTHER_CODE.search(text, max(0, name.start() - 20), name.end()):
            continue
        if _STATUS.match(text, max(0, name.start() - len("the "))):
            continue
        if span := _after(text, name, shape) or _before(text, name, shape):
            yield span
        if shape is SecretShape.WORDS or _SIGNING_IN.fullmatch(name[0]):
            yield from _nearby(text, name)


def awaited_at(text: str) -> int:
    """Where a secret would begin, if its last few words are the start of one. Otherwise its end."""
    for name in NAME.finditer(text):
        linked = None if _HAS_OTHER_SENSES.fullmatch(name[0]) else _IS.match(text, name.end())
        if linked and len(text[linked.end() :].split()) <= 3 and REDACTED not in text[linked.end() :]:
            return linked.end()
    return len(text)


def _nearby(text: str, name: re.Match[str]) -> Iterator[Span]:
    """However the sentence runs, something like "kumquat42" in it is the password that it speaks of."""
    following = words_in(text[name.end() : name.end() + 30].partition("\n")[0], 0)
    if following and text[name.end()] == " " and following[0].text in vocabulary.SUBJECT_MATTER:
        return
    before = re.split(r"[.?!]\s|\n", text[max(0, name.start() - _LOOK_BACK) : name.start()])[-1]
    rest = _REST_OF_SENTENCE.match(text, name.end())
    assert rest
    for word in words_in(text[: rest.end()], name.start() - len(before)):
        if word.is_jumble and _LIKE_A_PASSWORD.fullmatch(text, word.start, word.end):
            yield word.start, word.end
    for link in _LATER_LINK.finditer(text, name.end(), rest.end()):
        said = clause(without_fillers(words_in(text[: rest.end()], link.end())))
        is_plain = not any(word.is_grammar or word.is_description for word in said[:-1])
        if 2 <= len(said) <= 3 and is_plain and said[-1].text.isdecimal() and said[-1].ends_clause:
            yield said[0].start, said[-1].end


def _after(text: str, name: re.Match[str], shape: SecretShape) -> Span | None:
    before = text[max(0, name.start() - _LOOK_BACK) : name.start()]
    end = name.end()
    # "Passwords are hard" tells none.
    is_one = not name["plural"]
    for link in (_IS, _ASSIGNED, *([_TO] if _SET.search(before) else [])):
        if not (linked := link.match(text, end)):
            continue
        if pause := re.compile(r"[.?!…]*[ \t]*\n|[.?!] ").match(text, linked.end()):
            span = _answer(text, pause.end(), shape, may_be_words=is_one)
        else:
            span = secret_at(text, linked.end(), shape, may_be_words=is_one, must_end=link is not _IS)
        if span:
            return span
    # "Log in as admin with password hunter2."
    is_adjacent = not _HAS_OTHER_SENSES.fullmatch(name[0]) and re.compile(r",?[ \t]+\S|\d").match(text, end)
    is_for_a_user = is_one and bool(_WITH_A_USER.search(before))
    if is_adjacent and (span := secret_at(text, end, shape, may_be_words=is_for_a_user, must_end=True)):
        return span
    pause = _PAUSE.match(text, end)
    if pause and is_one and (_OFFERED.search(before) or "?" in pause[0] or pause[0].isspace()):
        is_asked = re.search(r"(?i)\b(what|here)|(\A|[.?!\n] ?)(the |and )*\Z", before[-40:])
        return _answer(text, pause.end(), shape, may_be_words=bool(is_asked))
    return None


def _answer(text: str, start: int, shape: SecretShape, *, may_be_words: bool) -> Span | None:
    """After a pause it has to be a sentence of its own, or the talk has merely gone on."""
    stalling = _STALLING.match(text, start)
    assert stalling
    words = without_fillers(words_in(text, stalling.end()))
    if not stalling["lead"] and any(word.is_grammar and word.text not in vocabulary.GLUE for word in clause(words)):
        return None
    return secret_at(text, stalling.end(), shape, may_be_words=may_be_words or bool(stalling["lead"]), must_end=True)


def _before(text: str, name: re.Match[str], shape: SecretShape) -> Span | None:
    found = _NAMED_AFTER.search(text, max(0, name.start() - _LOOK_BACK), name.start())
    if not found or name["plural"] or not re.compile(r"\s*(?:[.,!\n]|\Z|for |and |to )").match(text, name.end()):
        return None
    start, end = found.span("used" if found["verb"] else "said")
    return secret_at(text[:end], start, shape, may_be_words=True, must_end=True)
