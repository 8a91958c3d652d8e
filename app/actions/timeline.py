"""Days and conversations, and correcting what was heard."""

from datetime import date
from typing import Annotated

from pydantic import Field

from autoclawd.app.actions.context import Context
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.limits import YEARS, checked_text
from autoclawd.app.domain.memory import ConversationDetail, Day, TimelinePosition
from autoclawd.app.domain.rights import Right
from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.text import plain
from autoclawd.app.registry import action

NAME_CHARACTERS = 60

OnDay = Annotated[str | None, Field(description="As in 2026-03-11. Otherwise, today.")]


def day_from(text: str | None) -> date:
    try:
        day = date.fromisoformat(text) if text else now().date()
    except ValueError:
        day = date.min
    if day.year not in YEARS:
        raise UserError(f"{(text or '')[:40]!r} is not a day. Write it as 2026-03-11.")
    return day


@action(needs=Right.READ)
def timeline_show(context: Context, day: OnDay = None) -> Day:
    """Show a day's conversations, episodes and gaps."""
    return context.memory().timeline.day(day_from(day))


@action(needs=Right.READ)
def timeline_conversation(
    context: Context, id: Annotated[str, Field(description="Its own, or that of one of its utterances.")]
) -> ConversationDetail:
    """Show a conversation's words, with the tasks and facts that came of them."""
    return context.memory().timeline.talk(id)


@action(needs=Right.READ)
def timeline_locate(context: Context, id: str) -> TimelinePosition:
    """Say on which day, and in which conversation, an utterance or an episode is."""
    return context.memory().timeline.locate(id)


@action(needs=Right.APPROVE)
def timeline_correct(context: Context, utterance: str, text: str) -> ConversationDetail:
    """Correct what an utterance says. Its tasks follow, unless they have started. Its raw text stays."""
    memory, redescriber, text = context.memory(), context.judgement().redescriber, plain(checked_text(text))
    with context.tasks.transaction():
        line = context.observations.get(utterance)
        memory.librarian.correct(utterance, text=text)
        redescriber.follow(line, context.observations.get(utterance).text)
    memory.refresh()
    return memory.timeline.talk(context.observations.get(utterance).conversation_id or "")


@action(needs=Right.APPROVE)
def timeline_name(
    context: Context,
    utterance: str,
    speaker: Annotated[str, Field(max_length=NAME_CHARACTERS, description="Empty removes the name.")],
    only: Annotated[bool, Field(description="Leave the same speaker's other lines as they are.")] = False,
) -> ConversationDetail:
    """Name the speaker of an utterance, and of the conversation's other lines that have the same one."""
    memory, line = context.memory(), context.observations.get(utterance)
    with memory.facts.transaction():
        others = context.observations.in_conversation(line.conversation_id or "") if line.speaker and not only else []
        for each in [other for other in others if other.speaker == line.speaker] or [line]:
            memory.librarian.correct(each.id, speaker=plain(speaker) or None)
    memory.refresh()
    return memory.timeline.talk(line.conversation_id or "")


@action(needs=Right.PROPOSE)
def timeline_cancel_import(context: Context) -> None:
    """Stop the imports that are under way. What was heard so far is kept."""
    context.memory().imports.cancel()
