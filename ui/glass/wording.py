"""How tasks and hearing are put into words, so that every window says the same."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, datetime
from itertools import groupby

from autoclawd.app.domain.checks import Check, CheckStatus
from autoclawd.app.domain.grants import Access, Grant
from autoclawd.app.domain.hearing import HearingState
from autoclawd.app.domain.lifecycle import TaskStatus, WaitReason
from autoclawd.app.domain.memory import Fact, FactKind
from autoclawd.app.domain.observations import Source
from autoclawd.app.domain.projects import APPLY_OFFER
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.tasks import ProjectBasis, Quote, Task
from autoclawd.app.domain.voices import Attribution, VoiceMatch
from autoclawd.ui.glass.tokens import Tone
from autoclawd.ui.state.tasks import TaskGroup, group_of

HEARING_TONES = {
    HearingState.OFF: Tone.FAINT,
    HearingState.PAUSED: Tone.FAINT,
    HearingState.STARTING: Tone.WAITING,
    HearingState.LISTENING: Tone.GOOD,
    HearingState.IMPAIRED: Tone.WAITING,
    HearingState.FAILED: Tone.FAILED,
}
_STATUSES = {
    TaskStatus.PROPOSED: ("Ready to run", Tone.WAITING),
    TaskStatus.QUEUED: ("Queued", Tone.RUNNING),
    TaskStatus.RUNNING: ("Claude is working", Tone.RUNNING),
    TaskStatus.FAILED: ("Failed", Tone.FAILED),
    TaskStatus.INTERRUPTED: ("Interrupted", Tone.FAILED),
}
_VERDICT_TONES = {
    CheckStatus.PASSED: Tone.GOOD,
    CheckStatus.FAILED: Tone.FAILED,
    CheckStatus.FAILED_BEFORE: Tone.WAITING,
    CheckStatus.NOT_RUN: Tone.WAITING,
}
_VOICES = {
    VoiceMatch.OWNER: "Said by you",
    VoiceMatch.BRIEF: "Too short to be sure it was you",
    VoiceMatch.UNSURE: "Not sure whose words",
    VoiceMatch.OTHER: "Said by someone else",
    VoiceMatch.UNCHECKED: "Voice not checked",
}
_NEEDS = {
    WaitReason.APPROVAL: "Run this?",
    WaitReason.PROJECT: "Which project?",
    WaitReason.TIME: "When?",
    WaitReason.KEY: "Needs a key",
    WaitReason.BUDGET: "Over budget",
    WaitReason.PERMISSION: "Needs consent",
    WaitReason.ANSWER: "Has a question",
}
_REQUESTS = {
    Access.READ: "Wants to read outside",
    Access.WRITE: "Wants to write outside",
    Access.SHELL: "Wants the shell",
    Access.HOST: "Wants the network",
    Access.REGISTRIES: "Wants to install packages",
    Access.SEARCH: "Wants to search the web",
    Access.LOCALHOST: "Wants local ports",
    Access.KEY: "Wants a key",
    Access.MCP: "Wants an MCP server",
    Access.WHATSAPP: "Wants to send a WhatsApp message",
}
_BASES = {
    ProjectBasis.CHOSEN: "your choice",
    ProjectBasis.NAMED: "named",
    ProjectBasis.PINNED: "pinned",
    ProjectBasis.DISCUSSED: "under discussion",
    ProjectBasis.FRONT_WINDOW: "in the front window",
    ProjectBasis.WORDS: "by its words",
    ProjectBasis.EDITED: "just edited",
}
_FACTS = {
    FactKind.DECISION: ("Decision", Tone.GOOD),
    FactKind.QUESTION: ("Open question", Tone.WAITING),
    FactKind.FACT: ("Fact", Tone.SECONDARY),
    FactKind.PERSON: ("Person", Tone.RUNNING),
    FactKind.PROFILE: ("About you", Tone.SECONDARY),
}
_TOOLS = {
    "Read": "Reading",
    "Write": "Writing",
    "Edit": "Editing",
    "Bash": "Running",
    "Glob": "Finding",
    "Grep": "Searching",
    "WebFetch": "Fetching",
    "WebSearch": "Searching the web for",
    "AskUserQuestion": "Asking you",
    "autoclawd:request_access": "Asking for",
}


def standing(task: Task) -> tuple[str, Tone]:
    if task.status is TaskStatus.POSSIBLE:
        return "Possible", Tone.SECONDARY
    if task.starts_at:
        return "Starts in a moment", Tone.RUNNING
    if task.needs is WaitReason.PERMISSION and (request := task.runs[-1].request):
        return _REQUESTS[request.access], Tone.WAITING
    if task.is_for_later and (when := due(task, now())):
        return when
    if task.needs:
        return _NEEDS[task.needs], Tone.WAITING
    if task.status is TaskStatus.DONE and task.runs and (commit := task.runs[-1].commit):
        return "Pull request opened" if commit.pull_request else "Committed", Tone.SECONDARY
    if has_result(task):
        return "Answered" if task.is_question else "Result ready", Tone.ACCENT
    if task.status is TaskStatus.REVIEW and task.may_continue:
        headline, tone = verdict(task.check)
        return facts(headline if task.check else "", "Unfinished"), tone if tone is Tone.FAILED else Tone.WAITING
    if task.status is TaskStatus.REVIEW:
        return verdict(task.check) if task.check else ("Ready to review", Tone.SECONDARY)
    if task.status is TaskStatus.APPLIED and task.check:
        return facts("Applied", task.check.headline.lower()), verdict(task.check)[1]
    if task.came_to_nothing:
        return "Nothing changed", Tone.SECONDARY
    if group_of(task) is TaskGroup.WAITING_ON:
        return due(task, now()) or ("Waiting", Tone.SECONDARY)
    if group_of(task) is TaskGroup.FOR_YOU:
        return due(task, now()) or ("To do", Tone.SECONDARY)
    return _STATUSES.get(task.status, (task.status.capitalize(), Tone.SECONDARY))


def verdict(check: Check | None) -> tuple[str, Tone]:
    """Green means that the check passed, and nothing else."""
    return (check.headline, _VERDICT_TONES[check.status]) if check else ("No check", Tone.SECONDARY)


def offers_apply(task: Task) -> bool:
    return task.status is TaskStatus.APPLIED and APPLY_OFFER in task.reason


def has_result(task: Task) -> bool:
    is_finished = task.status is TaskStatus.DONE and any(run.status is TaskStatus.DONE for run in task.runs[-1:])
    return is_finished and (task.is_standalone or task.is_question)


def kind_of(fact: Fact) -> tuple[str, Tone]:
    return ("Superseded", Tone.FAINT) if fact.superseded_by else _FACTS[fact.kind]


def basis(task: Task) -> str:
    """Why the task is taken to be about its project."""
    return _BASES[task.project_basis] if task.project_basis else ""


def grant(grant: Grant) -> str:
    return f"{f'Runs in {grant.project}' if grant.project else 'Runs with no project'} may {grant.phrase}."


def step(text: str) -> str:
    """ "Edit app.py" as "Editing app.py"."""
    tool, _, subject = text.partition(" ")
    return f"{_TOOLS[tool]} {subject}" if tool in _TOOLS else text


def listed(items: Sequence[str], conjunction: str = "and") -> str:
    """As in "a, b and c"."""
    *others, last = items
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def shorten(text: str, most: int) -> str:
    """It ends after a word, unless that would lose over a quarter of the room."""
    if len(text) <= most:
        return text
    end = text.rfind(" ", most * 3 // 4, most)
    return f"{text[: end if end > 0 else most - 1].rstrip(',;: ')}…"


def dollars(amount: float) -> str:
    return "<$0.01" if 0 < amount < 0.005 else f"${amount:.2f}"


def breakable(text: str) -> str:
    """A label cuts off a word that is wider than itself, such as the end of an address."""
    return re.sub(r"\S{41,}", lambda word: "\u200b".join(word[0]), text)


def facts(*parts: str | None) -> str:
    return " · ".join(part for part in parts if part)


def files(task: Task) -> str:
    return counted(len(task.files), "file") if task.files else ""


def duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 90 else f"{seconds / 60:.0f} min"


def clock(moment: datetime, now: datetime) -> str:
    return f"{moment:%H:%M}" if moment.date() == now.date() else f"{moment.day} {moment:%b %H:%M}"


def day(when: date, now: datetime) -> str:
    days = (when - now.date()).days
    named = f"{when:%A}" if 0 < days < 7 else f"{when.day} {when:%b}" + (f" {when.year}" if abs(days) > 300 else "")
    return {-1: "Yesterday", 0: "Today", 1: "Tomorrow"}.get(days, named)


def due(task: Task, now: datetime) -> tuple[str, Tone] | None:
    if task.unclear_time and task.status.is_open:
        return "When?", Tone.WAITING
    if task.due is None:
        return None
    is_past = task.due.date() < now.date() if task.is_all_day else task.due < now
    text = day(task.due.date(), now) + ("" if task.is_all_day else f" {task.due:%H:%M}")
    text = facts(text, task.repeat.in_words() if task.repeat else "")
    return text, Tone.WAITING if is_past and task.status.is_open else Tone.SECONDARY


def ago(moment: datetime, now: datetime) -> str:
    minutes = int((now - moment).total_seconds() // 60)
    if minutes < 1:
        return "just now"
    return f"{minutes} min ago" if minutes < 60 else clock(moment, now)


def whose(who: Attribution) -> str:
    """Who said it, and why that was not taken for the owner."""
    if who.colleague:
        return f"Said by {who.colleague}"
    return _VOICES[who.voice] if who.voice else f"Said by {who.speaker}" if who.speaker else ""


def source(quote: Quote) -> str:
    return facts(whose(quote) if quote.origin is not Origin.OWNER else "", _channel(quote))


def _channel(quote: Quote) -> str:
    match quote.source, quote.origin:
        case Source.FILE | Source.TYPED, _ if quote.source_name:
            return f"From {quote.source_name}"
        case Source.TYPED, _:
            return "Typed by you"
        case Source.SCREEN, _:
            return "Seen on the screen"
        case Source.SYSTEM_AUDIO, _:
            return "From system audio"
        case _, Origin.OWNER:
            return "Said with push-to-talk"
        case _, Origin.ADDRESSED:
            return "Said to AutoClawd"
        case _, Origin.UNRECOGNISED:
            return "Heard on the microphone"
        case _, Origin.OBSERVED:
            return "Heard while the speakers were playing"
    return "Overheard on the microphone"


def _sentences(task: Task) -> Iterator[tuple[str, Quote]]:
    """One may span several cues of a transcript."""
    words: list[Quote] = []
    for quote in (*task.quotes, None):
        goes_on = words and quote and int(quote.observation) == int(words[-1].observation) + 1
        if words and not (goes_on and quote and quote.text[:1].islower()):
            yield f"“{' '.join(each.text for each in words)}”", words[0]
            words = []
        words += [quote] if quote else []


def cause(task: Task) -> str:
    """Why a task exists: the words that first stated it."""
    added = "Added by an agent" if task.origin is Origin.AGENT else "Added by you"
    added = f"Started from the {task.recipe.kind} {task.recipe.slug}" if task.recipe else added
    return next((words for words, _ in _sentences(task)), task.details or added)


def causes(task: Task, now: datetime) -> list[tuple[str, str]]:
    """Everything that was said about it, each with its source and time. A source is not repeated."""
    said = [(words, f"{source(quote)}, {clock(quote.at, now)}") for words, quote in _sentences(task)]
    joined = [("\n".join(words for words, _ in same), by) for by, same in groupby(said, lambda pair: pair[1])]
    return joined or [(cause(task), clock(task.created_at, now))]
