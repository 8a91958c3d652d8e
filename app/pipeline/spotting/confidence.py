"""From lines in their context to one confidence each, on the scale of the bands."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from autoclawd.app.pipeline.meaning import Meaning, SpeechAct, WordRole, WorkKind, meaning_of
from autoclawd.app.pipeline.meaning.encoder import FOLDER
from autoclawd.app.pipeline.meaning.labels import OPENING_ROLES
from autoclawd.app.pipeline.spotting.busyness import BUSY
from autoclawd.app.pipeline.spotting.context import Floats, TurnContext, log_odds
from autoclawd.app.pipeline.spotting.values import POSSIBLE, SHOWN, SURE, UNSURE, TalkTurn

MEETING_WEIGHTS = "meetings.npz"
# Edges are the values from which a task is possible, shown and sure. These are chances that it is worded as a task.
WORDING_EDGES = (0.15, 0.5, 0.75)
# These are log-odds that it names a job. A discussion is full of "we should", so there the job must be plainer.
QUIET_JOB_EDGES, BUSY_JOB_EDGES = (-5.5, -4.0, -1.5), (-1.0, 1.8, 4.2)
# In a discussion, research, bugs, suggestions and what code "will" do are mostly the discussion itself.
_DISCUSSING = 2
# Among named speakers, requests are mostly for each other.
_IN_A_MEETING = 3
# With no speakers named, it may as well be a talk or a chat.
_MAY_BE_NO_MEETING = 0.7
_DOUBTFUL = (POSSIBLE + SHOWN) / 2
_WORTH_WEIGHING, _MAY_BE_A_REQUEST = 0.05, 0.4


def confidences(
    turns: Sequence[TalkTurn], meanings: Sequence[Meaning], described: dict[int, int], evidence: Callable[[str], float]
) -> list[float]:
    """`described` gives, for a line like "fix that", the line that says what is wrong.

    `evidence` gives the log-odds that a line gains from being about one of the user's projects.
    """
    context, weights = TurnContext(turns, meanings), _meeting_weights()
    found, in_company = [], context.is_a_meeting()
    handing_out = context.handing_out(weights)
    handing_out[np.logical_not(in_company)] -= _MAY_BE_NO_MEETING
    in_meetings = banded(handing_out, weights["edges"]).clip(max=UNSURE)
    for place, (busyness, is_in_a_scene) in enumerate(zip(context.busyness(), context.is_in_a_scene(), strict=True)):
        meaning = meanings[place]
        about = meanings[described[place]] if place in described else meaning
        as_an_item = in_meetings[place] * busyness
        as_an_item = min(as_an_item, _DOUBTFUL) if meaning.act is SpeechAct.QUESTION else as_an_item
        caution = _IN_A_MEETING if in_company[place] else 0
        confidence = max(as_a_request(meaning, about, float(max(busyness, caution > 0)), caution, evidence), as_an_item)
        is_quoted = is_in_a_scene or meaning.text.startswith(('"', "“"))
        found.append(float(min(confidence, _DOUBTFUL) if is_quoted else confidence) if meaning.words else 0.0)
    return found


def as_a_request(
    meaning: Meaning, about: Meaning, busyness: float, caution: float, evidence: Callable[[str], float]
) -> float:
    """It has to be worded as a task, and to name a job. Only a firm request is ever sure."""
    requesting = _chance_of_a_request(meaning, about)
    stating = max(requesting, meaning.states_a_task + meaning.chance(SpeechAct.BUG_REPORT))
    if stating + meaning.chance(SpeechAct.MUSING) < _WORTH_WEIGHING:
        return 0.0
    wording = float(np.interp(stating, [0, *WORDING_EDGES, 1], [0, POSSIBLE, SHOWN, SURE, 1]))
    wording = max(wording, _DOUBTFUL * meaning.chance(SpeechAct.MUSING))
    is_guessed = about is not meaning and not about.span(WordRole.TOPIC, WordRole.FAULT)
    # A discussion has many fragments that read like terse orders.
    is_a_fragment = busyness > BUSY and (meaning.text.endswith(("...", "…")) or not meaning.span(*OPENING_ROLES))
    if requesting < WORDING_EDGES[-1] or is_guessed or is_a_fragment:
        wording = min(wording, UNSURE)
    gained = evidence(about.text) if about.work is WorkKind.CODE else 0
    # Words about one of the user's projects need no more caution in a meeting than anywhere else.
    job = float(log_odds(about.names_a_job)) + gained - (caution if gained <= 0 else 0)
    discussing = max(
        about.chance_of_work(WorkKind.STANDALONE), meaning.chance(SpeechAct.BUG_REPORT, SpeechAct.SUGGESTION)
    )
    if about is not meaning:
        discussing = max(discussing, about.chance(SpeechAct.REMARK, SpeechAct.QUESTION, SpeechAct.BUG_REPORT) / 2)
    if about.work is WorkKind.CODE:
        discussing = max(discussing, meaning.chance(SpeechAct.COMMITMENT))
    job -= _DISCUSSING * max(busyness * discussing, meaning.chance(SpeechAct.SUGGESTION))
    edges = np.add(np.multiply(QUIET_JOB_EDGES, 1 - busyness), np.multiply(BUSY_JOB_EDGES, busyness))
    return min(wording, float(banded(np.array(job), edges)))


def _chance_of_a_request(meaning: Meaning, about: Meaning) -> float:
    """By itself, "look at that" may be said to a neighbour. After a fault, the two are also read as one."""
    alone = meaning.chance(SpeechAct.REQUEST)
    if about is meaning or not about.span(WordRole.FAULT) or alone < _MAY_BE_A_REQUEST:
        return alone
    return max(alone, meaning_of(f"{about.text} {meaning.text}").chance(SpeechAct.REQUEST))


def banded(scores: Floats, edges: Floats) -> Floats:
    possible, shown, sure = edges
    return np.interp(scores, [possible - 2.5, possible, shown, sure, sure + 4], [0, POSSIBLE, SHOWN, SURE, 1]).astype(
        np.float32
    )


@cache
def _meeting_weights() -> dict[str, Floats]:
    with np.load(FOLDER / MEETING_WEIGHTS) as file:
        return dict(file)
