"""Days and conversations, and correcting what was heard."""

from __future__ import annotations

from datetime import date
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from autoclawd.app.declaring import action
from autoclawd.app.domain.action_hints import ChatOffer, CommandGroup, HelpSection, ToolGroup
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.limits import YEARS, checked_text
from autoclawd.app.domain.memory import ConversationDetail, Day, TimelinePosition
from autoclawd.app.domain.rights import Right
from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.text import plain
from autoclawd.app.domain.voices import NAME_CHARACTERS

if TYPE_CHECKING:
    from autoclawd.app.memory.fact_extractor import FactExtractor
    from autoclawd.app.memory.imports import ImportTracker
    from autoclawd.app.memory.timeline import Timeline
    from autoclawd.app.pipeline.redescribing import Redescriber
    from autoclawd.app.pipeline.speaker_names import SpeakerNames
    from autoclawd.app.storage.observations import ObservationStore
    from autoclawd.app.storage.tasks import TaskStore
    from autoclawd.app.storage.taught_words import TaughtWordStore

TIMELINE = CommandGroup("timeline", HelpSection.MEMORY, "Days and conversations.")

OnDay = Annotated[str | None, Field(description="As in 2026-03-11. Otherwise, today.")]


def day_from(text: str | None) -> date:
    try:
        day = date.fromisoformat(text) if text else now().date()
    except ValueError:
        day = date.min
    if day.year not in YEARS:
        raise UserError(f"{(text or '')[:40]!r} is not a day. Write it as 2026-03-11.")
    return day


@action(TIMELINE, needs=Right.READ, chat=ChatOffer(ToolGroup.MEMORY, "Reading the timeline"))
def timeline_show(timeline: Timeline, *, day: OnDay = None) -> Day:
    """Show a day's conversations, episodes and gaps."""
    return timeline.day(day_from(day))


@action(TIMELINE, needs=Right.READ, chat=ChatOffer(ToolGroup.MEMORY, "Reading a conversation"))
def timeline_conversation(
    timeline: Timeline, *, id: Annotated[str, Field(description="Its own, or that of one of its utterances.")]
) -> ConversationDetail:
    """Show a conversation's words, with the tasks and facts that came of them."""
    return timeline.talk(id)


@action(TIMELINE, needs=Right.READ, internal=True)
def timeline_locate(timeline: Timeline, *, id: str) -> TimelinePosition:
    """Say on which day, and in which conversation, an utterance or an episode is."""
    return timeline.locate(id)


@action(TIMELINE, needs=Right.APPROVE)
def timeline_correct(
    redescriber: Redescriber,
    extractor: FactExtractor,
    timeline: Timeline,
    tasks: TaskStore,
    observations: ObservationStore,
    taught: TaughtWordStore,
    *,
    utterance: str,
    text: str,
) -> ConversationDetail:
    """Correct what an utterance says. Its tasks follow, unless they have started. Its raw text stays.

    A name or a term that you put right is spelled that way from then on.
    """
    from autoclawd.app.pipeline.vocabulary.corrections import learn_from

    text = plain(checked_text(text))
    with tasks.transaction():
        line = observations.get(utterance)
        extractor.correct(utterance, text=text)
        redescriber.follow(line, observations.get(utterance).text)
        learn_from(taught, line, observations.get(utterance).text)
    extractor.refresh()
    return timeline.talk(observations.get(utterance).conversation_id or "")


@action(TIMELINE, needs=Right.APPROVE)
def timeline_name(
    names: SpeakerNames,
    extractor: FactExtractor,
    timeline: Timeline,
    observations: ObservationStore,
    *,
    utterance: str,
    speaker: Annotated[
        str, Field(max_length=NAME_CHARACTERS, description="“Me” says that it is you. Empty removes the name.")
    ],
    only: Annotated[bool, Field(description="Leave the same speaker's other lines as they are.")] = False,
    keep: Annotated[bool, Field(description="Store their voice, to know it after a restart too.")] = False,
) -> ConversationDetail:
    """Name the speaker of an utterance, in the whole conversation and in what that voice says from now on."""
    line = observations.get(utterance)
    names.name(line, plain(speaker), only=only, keep=keep)
    extractor.refresh()
    return timeline.talk(line.conversation_id or "")


@action(TIMELINE, needs=Right.PROPOSE)
def timeline_cancel_import(imports: ImportTracker) -> None:
    """Stop the imports that are under way. What was heard so far is kept."""
    imports.cancel()
