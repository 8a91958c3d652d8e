"""Compares what a replayed step did with what it did in teaching. These are decisions alone; `verifier` looks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from urllib.parse import urlsplit

from autoclawd.app.domain.forgetting import letters
from autoclawd.app.features.webapps.expecting import MOST_MESSAGES, entered_by, said_after
from autoclawd.app.features.webapps.patterns import AddressMatch, fits, has_words, likeness, message_pattern
from autoclawd.app.features.webapps.snapshots import PageSnapshot
from autoclawd.app.features.webapps.submissions import Submission
from autoclawd.app.features.webapps.values.expectations import Expectation, ExpectedRequest, PageLine, PageLineKind
from autoclawd.app.features.webapps.values.routines import RoutineStep, StepAction

SIGNED_OUT = "The site asks for a password, so its sign-in may have expired."


class Severity(IntEnum):
    """Waiting may mend a doubt or a difference, but not a refusal."""

    DOUBT = 1
    DIFFERENCE = 2
    REFUSAL = 3


@dataclass(frozen=True)
class ReplayFinding:
    """A way in which a step did not go as it should, in a sentence for the owner.

    A check of the page's words settles a doubt, unless it `is_about_values`.
    """

    severity: Severity
    text: str
    is_about_values: bool = False


@dataclass(frozen=True, kw_only=True)
class ObservedEffects:
    """One step of a replay. `sent` is what it sent, and `unclaimed` also has what earlier steps sent early.

    `typed` is all that the replay has entered so far, and `known` every message that teaching saw, at any step.
    """

    before: PageSnapshot
    after: PageSnapshot
    sent: Sequence[Submission] = ()
    unclaimed: Sequence[Submission] = ()
    typed: Sequence[str] = ()
    known: Sequence[PageLine] = ()

    @property
    def passed(self) -> list[PageLine]:
        return [each.line for each in self.after.passed_lines(self.before)]

    @property
    def has_moved(self) -> bool:
        """A single-page app may have its route after the #."""
        before, after = (urlsplit(each.address) for each in (self.before, self.after))
        return before[1:3] != after[1:3] or ("/" in after.fragment and before.fragment != after.fragment)

    def shows(self, message: PageLine) -> bool:
        """An error does not pass for a success that has the same words."""
        lines = (line for line in (*self.after.lines, *self.passed) if line.kind is not PageLineKind.OTHER)
        alike = (line for line in lines if (line.kind is PageLineKind.ERROR) == (message.kind is PageLineKind.ERROR))
        return any(fits(message.text, line.text, self.typed) for line in alike)

    def unknown(self) -> list[PageLine]:
        """What the page has come to say that it never said in teaching. Only an error counts once it has gone."""
        lines = [*self.after.new_lines(self.before), *(line for line in self.passed if line.kind is PageLineKind.ERROR)]
        return [
            line
            for line in dict.fromkeys(lines)
            if line.kind is not PageLineKind.OTHER and has_words(message_pattern(line.text, self.typed))
            if not any(fits(each.text, line.text, self.typed) for each in self.known)
        ]

    def errors(self) -> list[PageLine]:
        return [line for line in self.unknown() if line.kind is PageLineKind.ERROR]

    def quotation(self, *, only_marked: bool = False) -> str:
        """The page's own words for what went wrong, as a sentence."""
        standing = [line for line in self.after.lines if line.kind is PageLineKind.ERROR]
        said = [*said_after(self.before, self.after), *self.passed]
        complaints = [each.complaint for each in self.sent if each.complaint]
        choices = (
            [line.text for line in self.errors()],
            [
                line.text
                for line in said
                if line.kind.is_marked and (not only_marked or line.kind is PageLineKind.ERROR)
            ],
            [] if only_marked else [line.text for line in self.unknown() or said],
            [line.text for line in standing if not any(fits(each.text, line.text, self.typed) for each in self.known)],
        )
        if words := next(filter(None, choices), None):
            return f"The page says: {' '.join(f'“{each}”' for each in list(dict.fromkeys(words))[:MOST_MESSAGES])}"
        return f"The site says: “{complaints[-1]}”" if complaints else ""


def field_fault(expects: Expectation, steps: dict[int, RoutineStep], now: PageSnapshot, *, has_new_inputs: bool) -> str:
    """Before a step that submits. `steps` are by their numbers in teaching, and lack those that were removed."""
    for expected in expects.fields:
        fields = [each for each in now.fields if each.name == expected.name]
        step = steps.get(expected.set_by)
        if not (fields and step) or (step.input and not step.text):
            continue
        if expected.is_verbatim and not any(entered_by(step, each) for each in fields):
            return f"{_field(expected.name)} no longer holds what was entered in it, so the step was not done."
        # What the page fills in by itself may depend on the inputs.
        if not (expected.is_verbatim or has_new_inputs or any(each.value for each in fields)):
            return f"{_field(expected.name)} is empty, and was filled in when it was taught, so the step was not done."
    return ""


def counterparts(expected: ExpectedRequest, seen: ObservedEffects) -> list[Submission]:
    def alike(least: AddressMatch) -> list[Submission]:
        return [
            each
            for each in seen.unclaimed
            if each.method == expected.method
            if likeness(expected.address, each.url.partition("?")[0], seen.typed) >= least
        ]

    return alike(AddressMatch.SAME) or (alike(AddressMatch.NEAR) if expected.address.endswith("*") else [])


def compared(expects: Expectation, seen: ObservedEffects) -> Iterator[ReplayFinding]:
    """With teaching, for a step that sent a change or is the last. The first of the gravest findings is reported."""
    marked = [each for each in expects.messages if each.kind.is_marked]
    is_affirmed = any(seen.shows(each) for each in marked if each.kind is PageLineKind.SUCCESS)
    if not seen.after.document:
        yield ReplayFinding(Severity.DOUBT, "The page could not be read afterwards.")
    if seen.after.asks_password and not expects.asks_password and expects.address and not is_affirmed:
        yield ReplayFinding(Severity.DIFFERENCE, SIGNED_OUT)
    is_reading = not expects.requests and seen.has_moved
    if seen.errors() and not is_reading:
        severity = Severity.DOUBT if is_affirmed else Severity.REFUSAL
        yield ReplayFinding(severity, "The page shows an error that it did not show in teaching.")
    yield from _answers(expects, seen, is_affirmed)
    if not is_affirmed:
        yield from _address(expects, seen)
        yield from () if is_reading else _messages(expects, seen, marked)
    if not expects.requests and not is_affirmed:
        yield from _page(expects, seen)


def _answers(expects: Expectation, seen: ObservedEffects, is_affirmed: bool) -> Iterator[ReplayFinding]:
    # A site may try again, as after renewing a login, and so the last answer counts.
    pairs = [
        (each, counterparts(each, seen)[-1:]) for each in {(e.method, e.address): e for e in expects.requests}.values()
    ]
    if pairs and not any(found for _, found in pairs):
        if not any(each.status and not each.is_refused for each in seen.sent):
            yield ReplayFinding(
                Severity.DIFFERENCE, "The page sent a change to the site when it was taught, and not now."
            )
        elif not is_affirmed:
            yield ReplayFinding(Severity.DOUBT, "The page sent its change to another address than in teaching.")
    for expected, found in pairs:
        yield from _answer(expected, *found) if found else ()
    sent = [each for _, found in pairs for each in found] and seen.unclaimed
    for name in dict.fromkeys(each.name for each in expects.fields if each.is_sent and sent):
        values = [each.value for each in seen.before.fields if each.name == name and each.value]
        if values and not any(each.may_carry(value) for each in sent for value in values):
            yield ReplayFinding(Severity.DIFFERENCE, f"{_field(name)} was filled in, but its value was not sent.")


def _answer(expected: ExpectedRequest, now: Submission) -> Iterator[ReplayFinding]:
    if not now.status:
        # An answer that nobody waited for in teaching need not come now.
        yield from [ReplayFinding(Severity.DOUBT, "The site has not answered.")] if expected.status else ()
    elif now.is_refused:
        yield from () if expected.is_refused else [ReplayFinding(Severity.REFUSAL, "The site refused the change.")]
    elif not expected.status or expected.is_refused:
        return
    elif 300 <= expected.status < 400 and not now.is_redirected:
        yield ReplayFinding(Severity.REFUSAL, "The site went on to another page when it was taught, and did not now.")
    elif not now.is_form and (now.is_redirected != (300 <= expected.status < 400) or now.is_json < expected.is_json):
        yield ReplayFinding(Severity.REFUSAL, f"The site gave another kind of answer ({now.status}) than in teaching.")


def _address(expects: Expectation, seen: ObservedEffects) -> Iterator[ReplayFinding]:
    if not expects.address or (alike := likeness(expects.address, seen.after.address, seen.typed)) is AddressMatch.SAME:
        return
    now, then = (urlsplit(each) for each in (seen.after.address, expects.address))
    text = f"The browser is at {now.netloc}{now.path[:80]}, and was at {then.netloc}{then.path[:80]} in teaching."
    if alike is AddressMatch.OTHER:
        yield ReplayFinding(Severity.DIFFERENCE, text)
    elif expects.requests and not any(map(seen.shows, expects.messages)):
        yield ReplayFinding(
            Severity.DOUBT, text if now.path != then.path else "The address ends otherwise than in teaching."
        )


def _messages(expects: Expectation, seen: ObservedEffects, marked: list[PageLine]) -> Iterator[ReplayFinding]:
    unknown = seen.unknown()
    notices = [line for line in unknown if line.kind is PageLineKind.NOTICE]
    if marked:
        plain = [line for line in unknown if not seen.has_moved and line.kind is not PageLineKind.SUCCESS]
        yield from _replaced(marked, notices or plain, seen, Severity.DIFFERENCE)
    elif notices and not (seen.has_moved and any(map(seen.shows, expects.messages))):
        yield ReplayFinding(Severity.DOUBT, "The page has a message that it did not have in teaching.")
    # A record's own page says what is in that record.
    elif not (seen.has_moved and "*" in expects.address.partition("?")[0]):
        is_an_answer = bool(expects.requests) and not any(each.is_redirected and seen.has_moved for each in seen.sent)
        for kind in (PageLineKind.PROSE, PageLineKind.HEADING):
            taught = [line for line in expects.messages if line.kind is kind]
            instead = [line for line in unknown if line.kind is kind]
            if taught and (instead or not any(map(seen.shows, expects.messages))):
                yield from _replaced(taught, instead, seen, Severity.DIFFERENCE if is_an_answer else Severity.DOUBT)
            elif is_an_answer and not expects.messages and 0 < len(instead) <= MOST_MESSAGES:
                yield ReplayFinding(Severity.DOUBT, "The page has a message that it did not have in teaching.")


def _replaced(
    taught: list[PageLine], instead: list[PageLine], seen: ObservedEffects, gravest: Severity
) -> Iterator[ReplayFinding]:
    missing = [each for each in taught if not seen.shows(each)]
    is_wholly_missing = len(missing) == len(taught)
    if is_wholly_missing or (missing and instead):
        severity = gravest if is_wholly_missing and instead else Severity.DOUBT
        yield ReplayFinding(severity, f"In teaching the page said “{missing[0].text}”, and now it does not.")


def _page(expects: Expectation, seen: ObservedEffects) -> Iterator[ReplayFinding]:
    """With no request to go by, as in an app that saves through a socket or in the browser."""
    page = letters(seen.after.text)
    shows_typed = any(letters(each)[:20] in page for each in seen.typed)
    if expects.changes_page and not (seen.after.differs_from(seen.before) or seen.passed):
        yield ReplayFinding(Severity.DOUBT, "The page changed when it was taught, and did not now.")
    elif expects.shows_typed and not (seen.has_moved or shows_typed):
        yield ReplayFinding(Severity.DOUBT, "The page showed what was typed when it was taught, and does not now.")


def unaided(
    seen: ObservedEffects, entered: Sequence[str], step: RoutineStep, following: Sequence[RoutineStep]
) -> Iterator[ReplayFinding]:
    """For a step that teaching left no record of. `entered` is the text that it should have sent."""
    is_awaited = step.leaves or step.downloads or bool(following)
    may_sign_in = any(each.secret or (each.type is StepAction.TYPE and not each.target) for each in following)
    if seen.sent and not all(any(each.may_carry(text) for each in seen.unclaimed) for text in entered):
        yield ReplayFinding(Severity.DOUBT, "Some of what was typed was not sent to the site.", is_about_values=True)
    is_form_again = any(each.is_form and not each.is_redirected for each in seen.sent)
    if seen.after.asks_password and not may_sign_in:
        if not seen.before.asks_password:
            yield ReplayFinding(Severity.REFUSAL if entered else Severity.DOUBT, SIGNED_OUT)
        elif step.leaves or any(each.is_form and each.is_redirected for each in seen.sent):
            yield ReplayFinding(Severity.DOUBT, "The site still asks for a password.")
    if seen.errors() and (seen.sent or not seen.has_moved):
        is_plain = is_form_again or not seen.sent or not seen.has_moved
        yield ReplayFinding(Severity.REFUSAL if is_plain else Severity.DOUBT, "The page shows an error.")
    if any(each.is_refused for each in seen.sent[-1:]):
        yield ReplayFinding(Severity.REFUSAL, "The site refused the change.")
    elif any(each.is_redirected and not each.is_form for each in seen.sent):
        yield ReplayFinding(Severity.DOUBT, "The site answered the change with another page.")
    said = seen.unknown()
    is_unclear = is_form_again or any(line.kind is PageLineKind.NOTICE for line in said) or not seen.has_moved
    if said and is_unclear and not is_awaited and not any(line.kind is PageLineKind.SUCCESS for line in said):
        yield ReplayFinding(Severity.DOUBT, "The routine has no record of what the page said when it was taught.")


def _field(name: str) -> str:
    return f"The field “{name}”" if name else "A field"
