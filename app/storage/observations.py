"""Observations, from raw text to analysed."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import asdict, fields, replace
from datetime import datetime, timedelta

from sqlalchemy import func, text, update
from sqlmodel import Session, col, select
from sqlmodel.sql.expression import SelectOfScalar

from autoclawd.app.domain.errors import NotFound
from autoclawd.app.domain.imports import OLD_MESSAGE, ChatMessage
from autoclawd.app.domain.memory import CONVERSATION_GAP
from autoclawd.app.domain.observations import (
    FOR_TASKS,
    TALK,
    Observation,
    ObservationKind,
    PipelineStage,
    Provenance,
    Source,
    UtterancePurpose,
    Words,
)
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.screen import SAID_OVER, ScreenView
from autoclawd.app.domain.secrets import REDACTED
from autoclawd.app.domain.spoken_secrets import CONTEXT_LINES, SECRET_WAITS, lines_without_secrets
from autoclawd.app.domain.stamps import new_id, now
from autoclawd.app.domain.voices import VoiceMatch, is_a_name, origin_in_voice
from autoclawd.app.events import MemoryChanged
from autoclawd.app.storage.conversations import join_conversations
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.tables.memory import ObservationRow

_OUT_OF_TASKS = (
    "UPDATE evidence SET quote = replace(quote, :secret, :mark) WHERE observation_id = :id",
    """UPDATE tasks SET title = replace(title, :secret, :mark), details = replace(details, :secret, :mark)
        WHERE id IN (SELECT task_id FROM evidence WHERE observation_id = :id)""",
)


def _observation(row: ObservationRow) -> Observation:
    voice = VoiceMatch(row.voice) if row.voice else None
    return Observation(
        id=str(row.id),
        kind=ObservationKind(row.kind),
        origin=Origin(row.origin),
        source=Source(row.source),
        source_name=row.source_name,
        session=row.session,
        purpose=UtterancePurpose(row.purpose),
        at=row.at.astimezone(),
        start=row.start,
        end=row.end,
        speaker=row.speaker,
        speaker_id=row.speaker_id,
        voice=voice,
        is_owner=voice.is_owner if voice else None,
        language=row.language,
        raw=row.raw,
        text=row.text,
        stage=PipelineStage(row.stage),
        analysed_by=row.analysed_by,
        has_audio=row.has_audio,
        conversation_id=row.conversation_id,
    )


def _provenance_of(words: Words, whole: Provenance) -> Provenance:
    at = whole.at + timedelta(seconds=words.start or 0)
    if isinstance(words, ChatMessage):
        at = words.sent_at or at
        whole = replace(whole, purpose=UtterancePurpose.DIGEST) if now() - at > OLD_MESSAGE else whole
    return replace(whole, at=at, origin=origin_in_voice(whole.origin, words.voice))


def _just_before(session: Session, row: ObservationRow) -> list[ObservationRow]:
    """The lines that may have announced a secret in this one. A caller may ask what the microphone answers."""
    number = col(ObservationRow.id)
    newest = select(func.max(ObservationRow.id)).scalar_subquery()
    among = col(ObservationRow.session) == row.session
    if row.source != Source.FILE:
        sources = [Source.TYPED] if row.source == Source.TYPED else [Source.MICROPHONE, Source.SYSTEM_AUDIO]
        among = col(ObservationRow.source).in_(sources) & (col(ObservationRow.at) > row.at - SECRET_WAITS)
    query = select(ObservationRow).where(number > newest - 20 * CONTEXT_LINES, among)
    return list(session.exec(query.order_by(number.desc()).limit(CONTEXT_LINES)))[::-1]


def _redact(session: Session, rows: list[ObservationRow]) -> None:
    """Stored ones too, since a line may be known for a secret only by the next."""
    for row, redacted in zip(rows, lines_without_secrets([row.raw for row in rows]), strict=True):
        if redacted == row.raw:
            continue
        if row.id is not None:
            before, after = redacted.partition(REDACTED)[0], redacted.rpartition(REDACTED)[2]
            values = {"id": row.id, "secret": row.raw.removeprefix(before).removesuffix(after), "mark": REDACTED}
            for statement in _OUT_OF_TASKS:
                session.connection().execute(text(statement), values)
        row.raw = row.text = redacted


class ObservationStore:
    """Stores what was heard, seen or copied, and how far each line has got through the pipeline."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, said: Iterable[Words], provenance: Provenance) -> list[Observation]:
        """All talk is stored through here, and so here its secrets are taken out and its voice decides its origin."""
        rows = [
            ObservationRow(
                **{field.name: getattr(words, field.name) for field in fields(Words)},
                **asdict(_provenance_of(words, provenance)),
                kind=ObservationKind.UTTERANCE,
                text=words.raw,
                stage=PipelineStage.STORED,
            )
            for words in said
        ]
        with self._database.write() as session:
            _redact(session, _just_before(session, rows[0]) + rows if rows else [])
            join_conversations(session, rows)
            session.add_all(rows)
            session.flush()
            return [_observation(row) for row in rows]

    def note(self, kind: ObservationKind, words: str, at: datetime, source_name: str | None = None) -> Observation:
        """Something from the surroundings. It is remembered, and never looked at for tasks."""
        return self._note(kind, Source.SURROUNDINGS, source_name, new_id(), at, words, words)

    def note_screen(
        self, kind: ObservationKind, words: str, view: ScreenView, session: str, raw: str | None = None
    ) -> Observation:
        return self._note(kind, Source.SCREEN, view.label, session, view.at, raw or words, words)

    def _note(
        self,
        kind: ObservationKind,
        source: Source,
        name: str | None,
        session_id: str,
        at: datetime,
        raw: str,
        words: str,
    ) -> Observation:
        row = ObservationRow(
            kind=kind,
            origin=Origin.OBSERVED,
            source=source,
            source_name=name,
            session=session_id,
            purpose=UtterancePurpose.TRANSCRIBE,
            at=at,
            raw=raw,
            text=words,
            stage=PipelineStage.ANALYSED,
        )
        with self._database.write() as session:
            session.add(row)
            session.flush()
            self._database.announce(MemoryChanged())
            return _observation(row)

    def mark_cleaned(self, texts: Mapping[str, str]) -> None:
        self._update([{"id": int(id), "text": text, "stage": PipelineStage.CLEANED} for id, text in texts.items()])

    def rewrite(self, texts: Mapping[str, str]) -> None:
        self._update([{"id": int(id), "text": text} for id, text in texts.items()])

    def amend(self, id: str, **columns: object) -> None:
        self._update([{"id": int(id), **columns}])

    def mark_analysed(self, analysts: Mapping[str, str | None]) -> None:
        self._update(
            [{"id": int(id), "analysed_by": by, "stage": PipelineStage.ANALYSED} for id, by in analysts.items()]
        )

    def mark_audio(self, ids: Iterable[str], has_audio: bool) -> None:
        self._update([{"id": int(id), "has_audio": has_audio} for id in ids])

    def with_audio(self, *, before: datetime) -> list[str]:
        with self._database.read() as session:
            query = select(ObservationRow.id).where(text("has_audio"), ObservationRow.at < before)
            return [str(id) for id in session.exec(query)]

    def speakers(self) -> list[str]:
        """The people named in the newest transcripts, latest first."""
        query = select(ObservationRow.speaker).where(col(ObservationRow.speaker).is_not(None))
        with self._database.read() as session:
            named = session.exec(query.order_by(col(ObservationRow.id).desc()).limit(500))
            return [name for name in dict.fromkeys(named) if name and is_a_name(name)]

    def pending(self, *, except_sessions: Collection[str], limit: int) -> list[Observation]:
        # Written out, because SQLite uses a partial index only for the very same literal condition.
        query = select(ObservationRow).where(
            text("stage != 'analysed'"), col(ObservationRow.session).not_in(except_sessions)
        )
        return self._all(query.order_by(col(ObservationRow.id)).limit(limit))

    def get(self, id: str) -> Observation:
        for found in self._all(select(ObservationRow).where(col(ObservationRow.id) == id)):
            return found
        raise NotFound(f"There is no utterance {id!r}. `autoclawd logs --json` shows their ids.")

    def before(self, first: Observation, sources: Collection[Source] | None, limit: int) -> list[Observation]:
        """What led up to it, oldest first: from these sources, or with none, in its own session."""
        among = col(ObservationRow.source).in_(sources) if sources else col(ObservationRow.session) == first.session
        # Bounded, so that the first words after a long import do not make SQLite read all of it.
        near = col(ObservationRow.id).between(int(first.id) - 20 * limit, int(first.id) - 1)
        return self._all(
            select(ObservationRow).where(near, among).order_by(col(ObservationRow.id).desc()).limit(limit)
        )[::-1]

    def around(self, ids: Collection[str], lines: int) -> list[Observation]:
        """These, and up to so many lines of the same talk on either side of each. Mere dictation is left out."""
        number = col(ObservationRow.id)
        found: dict[int, Observation] = {}
        for centre in self._all(select(ObservationRow).where(number.in_(list(map(int, ids))))):
            same = col(ObservationRow.session) == centre.session
            if centre.source is not Source.FILE:
                soon = col(ObservationRow.at).between(centre.at - CONVERSATION_GAP, centre.at + CONVERSATION_GAP)
                same |= soon & (col(ObservationRow.source) == centre.source)
            at = int(centre.id)
            query = select(ObservationRow).where(same, col(ObservationRow.purpose).in_(FOR_TASKS))
            before = self._all(
                query.where(number.between(at - 20 * lines, at - 1)).order_by(number.desc()).limit(lines)
            )
            after = self._all(query.where(number.between(at + 1, at + 20 * lines)).order_by(number).limit(lines))
            found |= {int(each.id): each for each in (*before, centre, *after)}
        return [found[id] for id in sorted(found)]

    def beside(self, id: str, before: int, after: int) -> list[Observation]:
        """An utterance among the lines of its conversation that come before and after it."""
        number = col(ObservationRow.id)
        at = int(id)
        talk = select(ObservationRow.conversation_id).where(number == at).scalar_subquery()
        query = select(ObservationRow).where(ObservationRow.conversation_id == talk)
        earlier = self._all(query.where(number <= at).order_by(number.desc()).limit(before + 1))
        return [*reversed(earlier), *self._all(query.where(number > at).order_by(number).limit(after))]

    def in_session(self, session: str) -> list[Observation]:
        query = select(ObservationRow).where(ObservationRow.session == session)
        return self._all(query.order_by(col(ObservationRow.id)))

    def imported_between(self, first: datetime, last: datetime) -> list[Observation]:
        query = select(ObservationRow).where(
            ObservationRow.source == Source.FILE, col(ObservationRow.at).between(first, last)
        )
        return self._all(query.order_by(col(ObservationRow.id)))

    def in_conversation(self, id: str) -> list[Observation]:
        query = select(ObservationRow).where(ObservationRow.conversation_id == id)
        return self._all(query.order_by(col(ObservationRow.at), col(ObservationRow.id)))

    def episodes(self, since: datetime, until: datetime) -> list[Observation]:
        """All that is not talk, oldest first. A stretch of the screen is there by its first passage."""
        then = text("kind != 'utterance'"), col(ObservationRow.at).between(since, until)
        firsts = select(func.min(ObservationRow.id)).where(*then).group_by(ObservationRow.session)
        return self._all(
            select(ObservationRow).where(col(ObservationRow.id).in_(firsts)).order_by(col(ObservationRow.at))
        )

    def screen_under(self, utterances: Iterable[str]) -> Observation | None:
        """What was showing while one of these was said."""
        query = select(ObservationRow).where(col(ObservationRow.session).in_([SAID_OVER + id for id in utterances]))
        return next(iter(self._all(query.order_by(col(ObservationRow.id)))), None)

    def latest(self, kind: ObservationKind) -> Observation | None:
        """The newest episode of a kind."""
        query = select(ObservationRow).where(text("kind != 'utterance'"), ObservationRow.kind == kind)
        return next(iter(self._all(query.order_by(col(ObservationRow.at).desc()).limit(1))), None)

    def newest(self, limit: int, sources: Collection[Source] = TALK) -> list[Observation]:
        query = select(ObservationRow).where(col(ObservationRow.source).in_(sources))
        return self._all(query.order_by(col(ObservationRow.id).desc()).limit(limit))

    def _all(self, query: SelectOfScalar[ObservationRow]) -> list[Observation]:
        with self._database.read() as session:
            return [_observation(row) for row in session.exec(query)]

    def _update(self, values: list[dict[str, object]]) -> None:
        if values:
            with self._database.write() as session:
                session.exec(update(ObservationRow), params=values)
