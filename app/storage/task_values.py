"""Tasks and their quotes, made from their rows."""

from collections import defaultdict

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, select

from autoclawd.app.domain.lifecycle import TaskStatus, WaitReason
from autoclawd.app.domain.observations import Source
from autoclawd.app.domain.recipes import Recipe, RecipeKind
from autoclawd.app.domain.results import Attachment
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.tasks import Priority, ProjectBasis, Quote, Task, TaskMode
from autoclawd.app.domain.times.repeats import Repeat
from autoclawd.app.domain.voices import VoiceMatch
from autoclawd.app.storage.runs import changes_of, check_of, run_of
from autoclawd.app.storage.tables.memory import ObservationRow
from autoclawd.app.storage.tables.tasks import EvidenceRow, RunRow, TaskRow


def quotes_by_task(session: Session, condition: ColumnElement[bool]) -> defaultdict[str, list[Quote]]:
    query = select(EvidenceRow, ObservationRow).join(ObservationRow).where(condition)
    quotes = defaultdict(list)
    for evidence, heard in session.exec(query.order_by(col(ObservationRow.id))):
        quotes[evidence.task_id].append(quote_of(heard, evidence.quote))
    return quotes


def quote_of(heard: ObservationRow, words: str) -> Quote:
    return Quote(
        observation=str(heard.id),
        text=words,
        origin=Origin(heard.origin),
        source=Source(heard.source),
        source_name=heard.source_name,
        at=heard.at.astimezone(),
        speaker=heard.speaker,
        speaker_id=heard.speaker_id,
        voice=VoiceMatch(heard.voice) if heard.voice else None,
    )


def _recipe(kind: str, slug: str, digest: str, routines: list[str]) -> Recipe:
    return Recipe(RecipeKind(kind), slug, digest, tuple(routines))


def task_of(row: TaskRow, project: str | None, quotes: list[Quote], runs: list[RunRow]) -> Task:
    changes = changes_of(runs[-1]) if runs else ()
    return Task(
        id=row.id,
        title=row.title,
        details=row.details,
        origin=Origin(row.origin),
        confidence=row.confidence,
        project=project,
        project_id=row.project_id,
        project_basis=ProjectBasis(row.project_basis) if row.project_basis and project else None,
        project_reason=row.project_reason
        if project and row.project_basis and ProjectBasis(row.project_basis).is_inferred
        else "",
        is_standalone=row.is_standalone,
        is_question=row.is_question,
        due=row.due and row.due.astimezone(),
        is_all_day=row.is_all_day,
        is_deadline=row.is_deadline,
        repeat=Repeat(row.repeat_rule, row.repeat_zone) if row.repeat_rule else None,
        unclear_time=row.unclear_time,
        remind_at=row.remind_at and row.remind_at.astimezone(),
        starts_at=row.starts_at and row.starts_at.astimezone(),
        priority=Priority(row.priority),
        tags=tuple(row.tags),
        assignee=row.assignee,
        evidence=tuple(quote.observation for quote in quotes),
        quotes=tuple(quotes),
        mode=TaskMode(row.mode),
        status=TaskStatus(row.status),
        needs=WaitReason(row.needs) if row.needs else None,
        reason=row.reason,
        cost_usd=round(sum(run.cost_usd for run in runs), 6),
        files=tuple(change.path for change in changes),
        changes=changes,
        check=check_of(runs[-1]) if runs else None,
        runs=tuple(map(run_of, runs)),
        created_at=row.created_at.astimezone(),
        updated_at=row.updated_at.astimezone(),
        attachments=tuple(Attachment(**each) for each in row.attachments),
        recipe=_recipe(**row.recipe) if row.recipe else None,
    )
