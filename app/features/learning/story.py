"""A recording as a timed story. It is all that Claude Code is told of it."""

import json
import re
from collections.abc import Callable, Mapping
from datetime import datetime

from pydantic import BaseModel

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.limits import TEXT_CHARACTERS
from autoclawd.app.domain.text import plain
from autoclawd.app.features.learning.navigation import without_navigation
from autoclawd.app.features.learning.values import STORY_CHARACTERS, ChoreRecording, RecordedStep
from autoclawd.app.providers.language_model import LanguageModel

SHOWN_CHARACTERS = 600
SAID_CHARACTERS = 600
# A small model's context holds about this many steps, with room for its answer.
STEPS_AT_ONCE = 10
MODEL_CHARACTERS = 300


class _Sentence(BaseModel):
    step: int
    text: str


class _Telling(BaseModel):
    sentences: list[_Sentence]


def story_of(recording: ChoreRecording, sentences: Mapping[str, str]) -> str:
    """`sentences` are a model's, by step. What was done, seen and said always stands beside them, quoted."""
    steps = without_navigation(recording.steps)
    shown = SHOWN_CHARACTERS
    while True:
        parts = (_part(step, recording.started_at, sentences.get(step.id), shown) for step in steps)
        story = "\n\n".join([*([f"The chore: {recording.name}"] if recording.name else []), *parts])
        if len(story) <= STORY_CHARACTERS or not shown:
            return story[:STORY_CHARACTERS]
        shown //= 2


def sentences_for(recording: ChoreRecording, model: LanguageModel, is_wanted: Callable[[], bool]) -> dict[str, str]:
    """As many as the model gives before it fails."""
    sentences: dict[str, str] = {}
    trimmed = without_navigation(recording.steps)
    for first in range(0, len(trimmed), STEPS_AT_ONCE):
        steps = dict(enumerate(trimmed[first : first + STEPS_AT_ONCE], 1))
        given = [
            {
                "step": number,
                "where": step.place,
                "title": step.title,
                "did": "; ".join(map(str, step.actions))[: 2 * MODEL_CHARACTERS],
                "appeared": plain(step.text)[:MODEL_CHARACTERS],
                "said": step.said[:MODEL_CHARACTERS],
            }
            for number, step in steps.items()
        ]
        if not is_wanted() or (told := model.ask("tell_story", given, _Telling)) is None:
            break
        sentences |= {
            steps[each.step].id: plain(each.text)[:MODEL_CHARACTERS] for each in told.sentences if each.step in steps
        }
    return sentences


def in_parts(story: str) -> dict[str, str]:
    """As a run's inputs, each of which has a limit. Unlike a file's, their words can be found and forgotten."""
    if len(story) > STORY_CHARACTERS or not story.strip():
        raise UserError(f"The story must have 1 to {STORY_CHARACTERS:,} characters. Edit it, or delete some steps.")
    parts = re.findall(rf"(?s).{{1,{TEXT_CHARACTERS - 1}}}(?:\n|\Z)|.{{{TEXT_CHARACTERS}}}", story)
    return {f"story_{number}".removesuffix("_1"): part for number, part in enumerate(parts, 1)}


def _part(step: RecordedStep, started_at: datetime, sentence: str | None, shown: int) -> str:
    where = f"In {plain(step.place) or 'an unknown app'}."
    lines = [f"{step.clock(started_at)}  {sentence or where}"]
    facts = (
        ("App", step.app),
        ("Window", step.title),
        *(("Address", url) for url in step.urls),
        ("Appeared", " / ".join(step.text.splitlines())[: shown // 2 if step.actions else shown]),
        ("Said", step.said[:SAID_CHARACTERS]),
    )
    lines += [f"    {name}: {json.dumps(plain(text), ensure_ascii=False)}" for name, text in facts if text]
    return "\n".join(lines + [f"    - {action}." for action in step.actions])
