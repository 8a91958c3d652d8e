"""Turns what teaching saw around each step into what a replay of that step expects."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise

from autoclawd.app.domain.forgetting import letters
from autoclawd.app.features.webapps.matching import has_text
from autoclawd.app.features.webapps.mentions import Closeness, closeness
from autoclawd.app.features.webapps.patterns import address_pattern, has_words, message_pattern
from autoclawd.app.features.webapps.snapshots import FieldSnapshot, PageSnapshot
from autoclawd.app.features.webapps.submissions import Submission
from autoclawd.app.features.webapps.values.expectations import (
    Expectation,
    ExpectedField,
    ExpectedRequest,
    PageLine,
    PageLineKind,
)
from autoclawd.app.features.webapps.values.routines import DATA_ROLES, RoutineStep, StepAction

# A request that comes later than this after a step, and has no value of a field, is the page's own business.
PROMPT_SECONDS = 2
# More lines of one kind than this are a page's content, and no message.
MOST_MESSAGES = 3
MOST_STANDING = 20
RECENT_STEPS = 20
# The page may show an answer before we hear of it.
_LAG_SECONDS = 0.5
_ENTERING = (StepAction.TYPE, StepAction.CHOOSE)


def typed_in(steps: Sequence[RoutineStep]) -> list[str]:
    return [step.text for step in steps if step.type in _ENTERING and step.text]


def picked_in(steps: Sequence[RoutineStep]) -> list[str]:
    """The whole names of what was looked up by a part, as “Grace Hopper” by “Grace”. Messages may repeat them."""
    typed: list[str] = []
    picked = []
    for step in steps[-RECENT_STEPS:]:
        if (target := step.target) and step.type is StepAction.CLICK:
            texts = (*target.within, *([target.name] if target.role in DATA_ROLES else []))
            picked += [text for text in texts if any(closeness(each, text) >= Closeness.WORDS for each in typed)]
        typed += typed_in([step])
    return picked


def entered_by(step: RoutineStep, field: FieldSnapshot) -> bool:
    """Whether the field holds what the step typed, chose or ticked in one of that name."""
    if step.checked is not None:
        return step.checked == bool(field.value)
    if step.type is StepAction.CHOOSE:
        return letters(field.value).startswith(letters(step.text))
    return step.type is StepAction.TYPE and bool(step.text) and has_text(field.value, step.text)


def caused(
    step: RoutineStep, before: PageSnapshot, sent: Sequence[Submission], values: Collection[str]
) -> list[Submission]:
    """Of all that was sent after a step, that which has a form or a value, or else that which came at once."""
    sent = [each for each in sent if each.is_form or each.loaded_at <= before.at]
    if jobs := [each for each in sent if is_the_job(each, values)]:
        return jobs
    return [each for each in sent if each.is_own_site and _is_prompted(step, before, each)]


def _is_prompted(step: RoutineStep, before: PageSnapshot, submission: Submission) -> bool:
    is_focusing = step.type is StepAction.CLICK and step.target is not None and step.target.role == "textbox"
    if is_focusing or step.type in (
        StepAction.TYPE,
        StepAction.SCROLL,
        StepAction.GO,
        StepAction.BACK,
        StepAction.EXPECT,
    ):
        return False
    return submission.loaded_at <= before.at and submission.at - before.at <= PROMPT_SECONDS


def is_the_job(submission: Submission, values: Collection[str]) -> bool:
    return (submission.is_form and submission.is_own_site) or any(map(submission.has_value, values))


def said_after(before: PageSnapshot, after: PageSnapshot) -> list[PageLine]:
    """A page that has loaded again may say once more what it said before."""
    lines = after.new_lines(before)
    if after.document != before.document and not any(line.kind.is_marked for line in lines):
        lines += [line for line in after.lines if line.kind in (PageLineKind.SUCCESS, PageLineKind.NOTICE)]
    return [line for line in lines if line.kind is not PageLineKind.OTHER]


def expectations_of(
    steps: Sequence[RoutineStep],
    snapshots: Sequence[PageSnapshot],
    sent: Sequence[Submission],
    secrets: Collection[str] = (),
) -> list[Expectation]:
    """There is a snapshot from before each step, and one from after the last."""
    spans = list(pairwise(snapshots))
    windows = [[each for each in sent if before.at <= each.at < after.at] for before, after in spans]
    heartbeats = _heartbeats(steps, snapshots, windows)
    changed: dict[str, int] = {}
    done = []
    for number, (step, (before, after), window) in enumerate(zip(steps, spans, windows, strict=True), 1):
        filled = [each for each in before.fields if each.name in changed and each.role not in ("checkbox", "radio")]
        typed = [*typed_in(steps[:number]), *(each.value for each in filled), *secrets]
        own = [each for each in window if each.url not in heartbeats or is_the_job(each, typed)]
        requests = caused(step, before, own, typed)
        is_submitting = (requests or number == len(steps)) and step.type is not StepAction.TYPE
        expectation = Expectation(
            number=number,
            fields=_fields(steps[: number - 1], before, changed, requests) if is_submitting else (),
            requests=tuple(dict.fromkeys(_request(each, typed) for each in requests)),
        )
        if before.document and after.document:
            expectation = _with_page(expectation, before, after, requests, [*typed, *picked_in(steps[:number])])
        done.append(expectation)
        if after.document != before.document:
            changed = {}
        else:
            names = {each.name for each in before.fields}
            changed |= {each.name: number for each in after.fields if each.name in names and each not in before.fields}
    return done


def _heartbeats(
    steps: Sequence[RoutineStep], snapshots: Sequence[PageSnapshot], windows: Sequence[Sequence[Submission]]
) -> set[str]:
    """The addresses that the page also sends to of its own accord, as for its statistics."""
    found = set()
    for step, before, window in zip(steps, snapshots, windows, strict=False):
        found |= {each.url for each in window if not _is_prompted(step, before, each)}
    return found


def _request(submission: Submission, typed: Collection[str]) -> ExpectedRequest:
    return ExpectedRequest(
        method=submission.method,
        address=address_pattern(submission.url.partition("?")[0], typed),
        status=submission.status,
        is_json=submission.is_json,
        is_form=submission.is_form,
        is_the_job=is_the_job(submission, typed),
        is_refused=submission.is_refused,
    )


def _fields(
    earlier: Sequence[RoutineStep], before: PageSnapshot, changed: dict[str, int], requests: Sequence[Submission]
) -> tuple[ExpectedField, ...]:
    found = []
    for field in (each for each in before.fields if each.name in changed):
        is_box = field.role in ("checkbox", "radio")
        is_sent = not is_box and field.role != "list" and any(each.has_value(field.value) for each in requests)
        setters = [
            number
            for number, step in enumerate(earlier, 1)
            if step.target and (step.target.role, step.target.name) == (field.role, field.name)
            if entered_by(step, field)
        ]
        found += [ExpectedField(name=field.name, set_by=each, is_verbatim=True, is_sent=is_sent) for each in setters]
        if field.value and not (setters or is_box):
            found.append(ExpectedField(name=field.name, set_by=changed[field.name], is_sent=is_sent))
    return tuple(dict.fromkeys(found))


def _with_page(
    expectation: Expectation,
    before: PageSnapshot,
    after: PageSnapshot,
    requests: Sequence[Submission],
    typed: Sequence[str],
) -> Expectation:
    # "Saving" came before the answer, and so is no part of it.
    answered_at = max((each.answered_at for each in requests), default=0) - _LAG_SECONDS
    passed = [each.line for each in after.passed_lines(before) if each.is_readable and each.at >= answered_at]
    said = [line for line in (*said_after(before, after), *passed) if not line.text.endswith(("…", "..."))]
    counts = Counter(line.kind for line in dict.fromkeys(said))
    messages = _patterns([line for line in said if line.kind.is_marked or counts[line.kind] <= MOST_MESSAGES], typed)
    standing = _patterns([line for line in after.lines if line.kind.is_marked], typed)
    shown = letters(" ".join(line.text for line in after.new_lines(before)))
    is_answered = all(each.status and each.answered_at < after.at for each in requests)
    return replace(
        expectation,
        address=address_pattern(after.address, typed) if is_answered and after.address else "",
        messages=messages,
        standing=tuple(line for line in standing if line not in messages),
        changes_page=after.differs_from(before),
        shows_typed=any(len(letters(each)) > 2 and letters(each) in shown for each in typed),
        asks_password=after.asks_password,
    )


def _patterns(lines: Sequence[PageLine], typed: Collection[str]) -> tuple[PageLine, ...]:
    patterns = (PageLine(line.kind, message_pattern(line.text, typed)) for line in lines[:MOST_STANDING])
    return tuple(dict.fromkeys(line for line in patterns if has_words(line.text)))
