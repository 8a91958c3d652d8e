"""The owner's triggers: keeping them, granting them, and starting their targets as `observed`."""

import hashlib
import logging
import os
import secrets
import threading
import time
from collections import defaultdict, deque
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from autoclawd.app.capabilities.starting.arrivals import files_in
from autoclawd.app.capabilities.starting.starters import Starters
from autoclawd.app.domain.errors import Forbidden, NotFound, TooOften, UserError, explain
from autoclawd.app.domain.limits import TRIGGER_STARTS_AN_HOUR
from autoclawd.app.domain.schedules import Firing, Schedulable, StartArguments
from autoclawd.app.domain.stamps import new_id, now
from autoclawd.app.domain.starting import Arrival, Outcome
from autoclawd.app.domain.triggers import StandingGrant, Trigger
from autoclawd.app.services import Lazy
from autoclawd.app.storage.home import Home
from autoclawd.app.storage.tables.triggers import TriggerRow
from autoclawd.app.storage.triggers import TriggerStore

log = logging.getLogger(__name__)

_HOUR_SECONDS = 3600
_INTERRUPTED = "AutoClawd ended just as it was starting. If it did not run, start it yourself."


def token_hash(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


class TriggerRunner:
    """A trigger starts nothing without a standing grant for the present version of its target."""

    def __init__(self, store: TriggerStore, starters: Lazy[Starters], home: Home) -> None:
        self._store = store
        self._starters = starters
        self._home = home
        self._starting = threading.Lock()
        self._starts: defaultdict[str, deque[float]] = defaultdict(lambda: deque(maxlen=TRIGGER_STARTS_AN_HOUR))

    def all(self) -> list[Trigger]:
        return list(map(self._shown, self._store.all()))

    def get(self, id: str) -> Trigger:
        return self._shown(self._store.get(id))

    def problems(self) -> list[str]:
        live = (self._shown(row) for row in self._store.all() if row.granted_version)
        return [f"The trigger of {each.name} has a problem. {each.problem}" for each in live if each.problem]

    def add(
        self,
        kind: Schedulable,
        target: str,
        given: StartArguments,
        *,
        folder: Path | None = None,
        pattern: str = "*",
        grant: bool,
    ) -> Trigger:
        """With no folder it is a webhook."""
        starter = self._starters().of(kind)
        automation = starter.find(target)
        starter.check(automation.id, given)
        if folder:
            # Unlike `resolve`, this leaves a loop of links for the listing below to refuse.
            folder = Path(os.path.realpath(folder))
            if folder.is_relative_to(self._home.path):
                raise UserError("That folder is AutoClawd's own. Choose another.")
            if "/" in pattern or not pattern.strip():
                raise UserError("A pattern is for the names in that one folder. Write it like *.pdf.")
            files_in(folder, pattern)
        row = TriggerRow(
            id=new_id(),
            kind=kind,
            target=automation.id,
            name=automation.name,
            arguments=given.as_json(),
            folder=str(folder) if folder else None,
            pattern=pattern,
            created_at=now(),
        )
        self._store.put(row)
        if grant:
            self.grant(row.id)
        return self.get(row.id) if folder else self.new_token(row.id)

    def grant(self, id: str) -> Trigger:
        """Files that arrived while it had no grant start nothing. Those that waited on an outdated one do."""
        row = self._store.get(id)
        version = self._starters().of(row.kind).version(row.target)
        present = files_in(Path(row.folder), row.pattern) if row.folder and not row.granted_version else []
        with self._store.transaction():
            self._store.mark(id, [mark for each in present for mark in (each.name_mark, each.file_mark)])
            self._store.amend(id, granted_version=version, problem=None)
        return self.get(id)

    def revoke(self, id: str) -> Trigger:
        self._store.amend(id, granted_version=None)
        return self.get(id)

    def new_token(self, id: str) -> Trigger:
        if self._store.get(id).folder:
            raise UserError("That trigger watches a folder, and has no token.")
        token = secrets.token_urlsafe(32)
        self._store.amend(id, token_hash=token_hash(token))
        return replace(self.get(id), token=token)

    def remove(self, id: str) -> None:
        self._store.remove(id)

    def outcome(self, row: TriggerRow) -> Outcome | None:
        """Of what it last started, unless that has been forgotten."""
        with suppress(NotFound):
            return self._starters().of(row.kind).outcome(row.started) if row.started else None
        return None

    def start(self, id: str, arrival: Arrival, marks: Collection[str]) -> str | None:
        """The id of what was started, or None if one of the `marks` shows that this has been dealt with.

        They are stored first, so that a crash can lose a start but never repeat one.
        """
        with self._starting:
            row = self._store.get(id)
            self.require_leave(row)
            with self._store.transaction():
                if self._store.mark(id, marks) != set(marks):
                    return None
                self._store.amend(id, fired_at=now(), started=None, problem=None)
            try:
                starter = self._starters().of(row.kind)
                started = starter.start_granted(row.target, StartArguments(**row.arguments), arrival)
            except Exception as error:
                log.warning("Trigger %s could not start", id, exc_info=not isinstance(error, UserError))
                if isinstance(error, UserError):
                    # It was refused before anything began, so it may be tried again.
                    self._store.unmark(id, marks)
                self._store.amend(id, problem=explain(error))
                raise
            self._starts[id].append(time.monotonic())
            self._store.amend(id, started=started)
            return started

    def require_leave(self, row: TriggerRow) -> None:
        if (grant := self._grant_of(row)) is not StandingGrant.GRANTED:
            raise Forbidden(_lack_of_grant(row, grant))
        starts = self._starts[row.id]
        if len(starts) == starts.maxlen and time.monotonic() - starts[0] < _HOUR_SECONDS:
            raise TooOften(f"It is at the limit of {starts.maxlen} starts an hour. It goes on later.")

    def own_up(self) -> None:
        """To a start that was claimed just before a crash."""
        with self._starting:
            for row in self._store.all():
                if row.fired_at and not (row.started or row.problem):
                    self._store.amend(row.id, problem=_INTERRUPTED)

    def _grant_of(self, row: TriggerRow) -> StandingGrant:
        if not row.granted_version:
            return StandingGrant.NONE
        is_same = self._starters().of(row.kind).version(row.target) == row.granted_version
        return StandingGrant.GRANTED if is_same else StandingGrant.OUTDATED

    def _shown(self, row: TriggerRow) -> Trigger:
        try:
            grant = self._grant_of(row)
            problem = _lack_of_grant(row, grant) if grant is StandingGrant.OUTDATED else row.problem
        except UserError as error:
            grant = StandingGrant.OUTDATED
            problem = str(error)
        last = None
        if row.fired_at and (outcome := self.outcome(row)):
            failure = outcome.reason if outcome.has_failed else None
            last = Firing(at=row.fired_at.astimezone(), started=row.started, problem=failure, status=outcome.status)
        return Trigger(
            id=row.id,
            kind=Schedulable(row.kind),
            target=row.target,
            name=row.name,
            given=StartArguments(**row.arguments),
            folder=Path(row.folder) if row.folder else None,
            pattern=row.pattern,
            grant=grant,
            last=last,
            problem=problem or (last.problem if last else None),
            url=None if row.folder else f"{self._home.app_url() or ''}/hooks/{row.id}",
        )


def _lack_of_grant(row: TriggerRow, grant: StandingGrant) -> str:
    cause = f"{row.name} has changed since you granted this." if grant is StandingGrant.OUTDATED else "It has no grant."
    return f"{cause} Switch it on in Agents, or run: autoclawd triggers grant {row.id}"
