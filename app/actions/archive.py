"""Forgetting, export, backup and restore."""

from __future__ import annotations

from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from autoclawd.app.declaring import action
from autoclawd.app.domain.action_hints import CommandGroup, HelpSection
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.forgetting import (
    Everything,
    ForgetPreview,
    ForgetRequest,
    OneConversation,
    OneObservation,
    Phrase,
    Restored,
    Span,
    length_of,
)
from autoclawd.app.domain.limits import checked_text
from autoclawd.app.domain.rights import Right
from autoclawd.app.domain.stamps import now
from autoclawd.app.events import ForgettingRequested, Publish
from autoclawd.app.services import Process

if TYPE_CHECKING:
    from autoclawd.app.archive.backups import Backups
    from autoclawd.app.archive.export import Exporter
    from autoclawd.app.archive.forgetter import Forgetter
    from autoclawd.app.archive.preview import ForgetPreviewer
    from autoclawd.app.archive.restoring import Restorer
    from autoclawd.app.memory.fact_extractor import FactExtractor
    from autoclawd.app.memory.pages import WorldModelFiles
    from autoclawd.app.memory.timeline import Timeline
    from autoclawd.app.storage.observations import ObservationStore

MEMORY = CommandGroup("memory", HelpSection.MEMORY, "Export, back up and restore what is kept.")

Matching = Annotated[str | None, Field(description="Whatever holds this word or phrase.")]
Last = Annotated[str | None, Field(description="The last so long, as in 10m, 2h or 3d.")]
Since = Annotated[datetime | None, Field(description="From this moment on.")]
Until = Annotated[datetime | None, Field(description="With since: up to this moment.")]
Talk = Annotated[str | None, Field(description="One conversation, by its id.")]
One = Annotated[str | None, Field(description="One utterance, clipboard item or episode, by its id.")]
All = Annotated[bool, Field(description="Everything but projects, settings, grants and the ledger.")]
Offset = Annotated[int, Field(ge=0, description="Skip this many of the newest.")]
Limit = Annotated[int, Field(ge=0, description="List at most this many.")]
Yes = Annotated[bool, Field(description="Do it without asking.")]


def _request(
    timeline: Timeline,
    observations: ObservationStore,
    matching: str | None,
    last: str | None,
    since: datetime | None,
    until: datetime | None,
    conversation: str | None,
    observation: str | None,
    all: bool,
) -> ForgetRequest:
    given = [each for each in (matching, last, since, conversation, observation, all or None) if each is not None]
    if len(given) != 1 or (until and not since):
        raise UserError(
            "Say what to forget, with one of --matching, --last, --since, --conversation, --observation, --all."
        )
    if matching is not None:
        return Phrase(checked_text(matching))
    if conversation is not None:
        return OneConversation(timeline.conversations.get(conversation).id)
    if observation is not None:
        line = observations.get(observation)
        return OneObservation(line.id, line.at, line.session)
    if since:
        return Span(since.astimezone(), (until or now()).astimezone())
    return Everything() if last is None else Span(now() - length_of(last), now())


@action(MEMORY, needs=Right.CONFIGURE)
def memory_preview(
    pages: WorldModelFiles,
    previewer: ForgetPreviewer,
    timeline: Timeline,
    observations: ObservationStore,
    *,
    matching: Matching = None,
    last: Last = None,
    since: Since = None,
    until: Until = None,
    conversation: Talk = None,
    observation: One = None,
    all: All = False,
    offset: Offset = 0,
    limit: Limit = 1000,
) -> ForgetPreview:
    """Show what `forget` would erase, newest first, what it would leave, and what has already left this machine."""
    request = _request(timeline, observations, matching, last, since, until, conversation, observation, all)
    pages.sync()
    return previewer.preview(request, offset, limit)


@action(HelpSection.MEMORY, needs=Right.CONFIGURE, preview=memory_preview)
def forget(
    forgetter: Forgetter,
    timeline: Timeline,
    observations: ObservationStore,
    *,
    matching: Matching = None,
    last: Last = None,
    since: Since = None,
    until: Until = None,
    conversation: Talk = None,
    observation: One = None,
    all: All = False,
    yes: Yes = False,
) -> dict[str, Any]:
    """Erase words, a time, a conversation or everything, with all that came of it. This cannot be undone."""
    request = _request(timeline, observations, matching, last, since, until, conversation, observation, all)
    if not yes:
        raise UserError("Nothing was forgotten. Add --yes to go ahead.")
    return forgetter.forget(request)


@action(MEMORY, needs=Right.RUN, internal=True)
def memory_offer_forgetting(
    process: Process, publish: Publish, *, minutes: Annotated[int, Field(ge=1, le=100_000)] = 10
) -> None:
    """Ask the owner, in the dashboard, whether to forget the last minutes. Any voice can ask; only they can agree."""
    process.require_app()
    publish(ForgettingRequested(now() - timedelta(minutes=minutes)))


@action(MEMORY, needs=Right.CONFIGURE)
def memory_export(extractor: FactExtractor, exporter: Exporter, *, folder: Path) -> Path:
    """Write everything as Markdown and JSON, to a new folder inside this one."""
    extractor.refresh()
    return exporter.export(folder)


@action(MEMORY, needs=Right.CONFIGURE)
def memory_backup(
    extractor: FactExtractor,
    backups: Backups,
    *,
    to: Annotated[Path | None, Field(description="Forgetting does not reach a backup there.")] = None,
) -> Path:
    """Make a backup, in AutoClawd's own folder unless another is named."""
    extractor.refresh()
    return backups.make(to)


@action(MEMORY, needs=Right.CONFIGURE)
def memory_restore(extractor: FactExtractor, restorer: Restorer, *, backup: Path, yes: Yes = False) -> Restored:
    """Replace all that is kept with a backup. What it replaces is backed up first, and what was stricter stays so."""
    if not yes:
        raise UserError("That replaces all that is kept now. Add --yes to go ahead.")
    extractor.refresh()
    return restorer.restore(backup)
