"""Questions about what is remembered."""

from functools import partial
from typing import Annotated

from pydantic import Field

from autoclawd.app.actions import search
from autoclawd.app.actions.context import Context
from autoclawd.app.domain.answers import Answer
from autoclawd.app.domain.limits import checked_text
from autoclawd.app.domain.rights import Right
from autoclawd.app.domain.search import HitKind
from autoclawd.app.domain.text import plain
from autoclawd.app.registry import action

ProjectName = Annotated[str | None, Field(description="A project's name or id.")]


@action(needs=Right.READ)
def ask(
    context: Context,
    question: str,
    when: Annotated[str | None, Field(description="Such as 'yesterday', 'last Tuesday' or 2030-01-31.")] = None,
    project: ProjectName = None,
    person: Annotated[str | None, Field(description="Who spoke, or was mentioned.")] = None,
    kind: HitKind | None = None,
) -> Answer:
    """Answer a question from what is remembered, with sources. With no model, quote the best passages."""
    from autoclawd.app.memory.answering import HITS, MemoryQuestion

    text = plain(checked_text(question, "The question"))
    find = partial(search.search.function, context, text, HITS, when=when, project=project, person=person, kind=kind)
    return context.answerer.answer(MemoryQuestion(text=text, origin=context.origin, find=find))


@action(needs=Right.RUN)
def answers_on_pill(
    context: Context,
    question: str,
    project: ProjectName = None,
    utterance: Annotated[str | None, Field(description="The id of the words that asked it, if it was spoken.")] = None,
) -> str:
    """Ask about your tasks, your day or what was said, and have the pill answer. Gives the answer's id at once."""
    context.require_app()
    spoken_as = context.observations.get(utterance).id if utterance else None
    text = plain(checked_text(question, "The question"))
    asked = context.judgement().replier.questions.of(text, context.origin, project=project, spoken_as=spoken_as)
    context.answerer.later(asked)
    return asked.id


@action(needs=Right.READ)
def answers_list(context: Context, limit: Annotated[int, Field(ge=1, le=1000)] = 50) -> list[Answer]:
    """List earlier questions and their answers, newest first."""
    return context.answerer.answers.newest(limit)


@action(needs=Right.APPROVE)
def answers_remove(context: Context, id: str) -> None:
    """Remove a question and its answer from the list."""
    context.answerer.answers.remove(id)
