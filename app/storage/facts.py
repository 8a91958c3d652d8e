"""The world model's facts, and the words that each points at."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime

from sqlalchemy import ColumnElement, delete
from sqlmodel import col, select

from autoclawd.app.domain.errors import NotFound
from autoclawd.app.domain.memory import Encounter, Fact, FactFinding, FactKind
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.stamps import new_id
from autoclawd.app.domain.tasks import Quote
from autoclawd.app.events import MemoryChanged
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.tables.memory import ConversationRow, FactEvidenceRow, FactRow, ObservationRow
from autoclawd.app.storage.tables.tasks import ProjectRow
from autoclawd.app.storage.task_values import quote_of

_KEPT = col(FactRow.text) != ""


class FactStore:
    """Keeps the world model's facts, each with the words that it came from."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.transaction = database.write
        # How many changes were made through this store, for those who would otherwise have to read it all.
        self.changes = 0

    def get(self, id: str) -> Fact:
        for fact in self._find(col(FactRow.id) == id, _KEPT):
            return fact
        raise NotFound(f"There is no fact {id!r}. `autoclawd world list` shows their ids.")

    def all(self, *, with_quotes: bool = True) -> list[Fact]:
        """Oldest first."""
        return self._find(_KEPT, with_quotes=with_quotes)

    def current(self, project_id: str | None) -> list[Fact]:
        """Of one project, or of none: what nothing has superseded."""
        is_current = col(FactRow.superseded_by).is_(None)
        return self._find(_KEPT, is_current, col(FactRow.project_id) == project_id, with_quotes=False)

    def people(self) -> list[Fact]:
        """Removed ones too, whose names are then among their aliases."""
        return self._find(col(FactRow.kind) == FactKind.PERSON, with_quotes=False)

    def names_of_people(self, most: int = 200) -> list[str]:
        query = select(FactRow.text).where(_KEPT, col(FactRow.kind) == FactKind.PERSON)
        with self._database.read() as session:
            return list(session.exec(query.order_by(col(FactRow.at).desc()).limit(most)))

    def between(self, kind: FactKind, since: datetime, until: datetime) -> list[Fact]:
        return self._find(_KEPT, col(FactRow.kind) == kind, col(FactRow.at) >= since, col(FactRow.at) < until)

    def from_conversation(self, id: str) -> list[Fact]:
        """Removed ones too."""
        cited = select(FactEvidenceRow.fact_id).join(ObservationRow).where(ObservationRow.conversation_id == id)
        return self._find(col(FactRow.id).in_(cited))

    def encounters(self, since: datetime, until: datetime) -> list[Encounter]:
        """In the conversations that began then."""
        began = select(ConversationRow.id).where(
            ConversationRow.started_at >= since, ConversationRow.started_at < until
        )
        query = select(ObservationRow.conversation_id, ObservationRow.at, FactRow.id, FactRow.text)
        query = query.select_from(ObservationRow).join(FactEvidenceRow).join(FactRow).order_by(col(ObservationRow.at))
        query = query.where(col(ObservationRow.conversation_id).in_(began), FactRow.kind == FactKind.PERSON, _KEPT)
        met: dict[str | None, Encounter] = {}
        with self._database.read() as session:
            for talk, at, id, name in session.exec(query):
                met.setdefault(talk, Encounter(conversation_id=str(talk), at=at.astimezone(), names={})).names[id] = (
                    name
                )
        return list(met.values())

    def settings(self) -> list[tuple[str, str | None, str | None]]:
        """For each piece of evidence: its fact's id, who said it, and the project of that conversation."""
        query = select(FactEvidenceRow.fact_id, ObservationRow.speaker, ConversationRow.project_id).distinct()
        with self._database.read() as session:
            return list(session.exec(query.select_from(FactEvidenceRow).join(ObservationRow).join(ConversationRow)))

    def written(self) -> dict[str, str]:
        with self._database.read() as session:
            return {id: text for id, text in session.exec(select(FactRow.id, FactRow.written)) if text}

    def add(self, finding: FactFinding, *, is_edited: bool = False) -> Fact:
        row = FactRow(
            id=new_id(),
            kind=finding.kind,
            text=finding.text,
            project_id=finding.project_id,
            origin=finding.origin,
            at=finding.at,
            is_edited=is_edited,
        )
        with self._database.write() as session:
            session.add(row)
            session.flush()
            self.amend(row.id, quotes=finding.quotes)
            return self.get(row.id)

    def amend(self, id: str, *, quotes: Iterable[tuple[str, str]] = (), **columns: object) -> None:
        with self._database.write() as session:
            session.get_one(FactRow, id).sqlmodel_update(columns)
            for observation, quote in quotes:
                session.merge(FactEvidenceRow(fact_id=id, observation_id=int(observation), quote=quote))
            self._announce()

    def mark_written(self, id: str, written: str | None) -> None:
        with self._database.write() as session:
            session.get_one(FactRow, id).written = written

    def remove(self, fact: Fact) -> None:
        """Its evidence stays, so that reading the same words again does not bring it back."""
        aliases = [fact.text, *fact.aliases] if fact.kind is FactKind.PERSON else []
        with self._database.write() as session:
            for earlier in session.exec(select(FactRow).where(FactRow.superseded_by == fact.id)):
                earlier.superseded_by = fact.superseded_by
            self.amend(fact.id, text="", aliases=aliases, is_edited=True, written=None)

    def delete(self, ids: Collection[str]) -> None:
        with self._database.write() as session:
            session.exec(delete(FactRow).where(col(FactRow.id).in_(list(ids))))
            self._announce()

    def _announce(self) -> None:
        self.changes += 1
        self._database.announce(MemoryChanged())

    def _find(self, *conditions: ColumnElement[bool], with_quotes: bool = True) -> list[Fact]:
        query = select(FactRow, ProjectRow.name).outerjoin(ProjectRow).where(*conditions).order_by(col(FactRow.at))
        cited = select(FactEvidenceRow, ObservationRow).join(ObservationRow).join(FactRow).where(*conditions)
        quotes: defaultdict[str, list[Quote]] = defaultdict(list)
        with self._database.read() as session:
            for evidence, heard in session.exec(cited.order_by(col(ObservationRow.at))) if with_quotes else ():
                quotes[evidence.fact_id].append(quote_of(heard, evidence.quote))
            return [
                Fact(
                    id=row.id,
                    kind=FactKind(row.kind),
                    text=row.text,
                    project=project,
                    project_id=row.project_id,
                    origin=Origin(row.origin),
                    at=row.at.astimezone(),
                    aliases=tuple(row.aliases),
                    superseded_by=row.superseded_by,
                    is_edited=row.is_edited,
                    quotes=tuple(quotes[row.id]),
                )
                for row, project in session.exec(query)
            ]
