"""Questions about what is remembered."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from autoclawd.app.actions import search
from autoclawd.app.declaring import action
from autoclawd.app.domain.action_hints import CommandGroup, HelpSection
from autoclawd.app.domain.answers import Answer
from autoclawd.app.domain.limits import checked_text
from autoclawd.app.domain.rights import Origin, Right
from autoclawd.app.domain.search import HitKind
from autoclawd.app.domain.text import plain
from autoclawd.app.services import Process, Services

if TYPE_CHECKING:
    from autoclawd.app.memory.answering import Answerer
    from autoclawd.app.pipeline.replies.replier import Replier
    from autoclawd.app.storage.observations import ObservationStore

ANSWERS = CommandGroup("answers", HelpSection.MEMORY, "Earlier questions, and what was answered.")

ProjectName = Annotated[str | None, Field(description="A project's name or id.")]


@action(HelpSection.EVERYDAY, needs=Right.READ, for_agents=True)
def ask(
    services: Services,
    answerer: Answerer,
    origin: Origin,
    *,
    question: str,
    when: Annotated[str | None, Field(description="Such as 'yesterday', 'last Tuesday' or 2030-01-31.")] = None,
    project: ProjectName = None,
    person: Annotated[str | None, Field(description="Who spoke, or was mentioned.")] = None,
    kind: HitKind | None = None,
) -> Answer:
    """Answer a question from what is remembered, with sources. With no model, quote the best passages."""
    from autoclawd.app.memory.answering import HITS, MemoryQuestion

    text = plain(checked_text(question, "The question"))
    find = partial(
        services.call,
        search.search.function,
        query=text,
        limit=HITS,
        when=when,
        project=project,
        person=person,
        kind=kind,
    )
    return answerer.answer(MemoryQuestion(text=text, origin=origin, find=find))


@action(ANSWERS, needs=Right.RUN)
def answers_on_pill(
    process: Process,
    observations: ObservationStore,
    replier: Replier,
    origin: Origin,
    answerer: Answerer,
    *,
    question: str,
    project: ProjectName = None,
    utterance: Annotated[str | None, Field(description="The id of the words that asked it, if it was spoken.")] = None,
) -> str:
    """Ask about your tasks, your day or what was said, and have the pill answer. Gives the answer's id at once."""
    process.require_app()
    spoken_as = observations.get(utterance).id if utterance else None
    text = plain(checked_text(question, "The question"))
    asked = replier.questions.of(text, origin, project=project, spoken_as=spoken_as)
    answerer.later(asked)
    return asked.id


@action(ANSWERS, needs=Right.READ)
def answers_list(answerer: Answerer, *, limit: Annotated[int, Field(ge=1, le=1000)] = 50) -> list[Answer]:
    """List earlier questions and their answers, newest first."""
    return answerer.answers.newest(limit)


@action(ANSWERS, needs=Right.APPROVE)
def answers_remove(answerer: Answerer, *, id: str) -> None:
    """Remove a question and its answer from the list."""
    answerer.answers.remove(id)
