"""Money is reserved against the caps before anything is spent, and settled afterwards."""

from dataclasses import dataclass
from datetime import datetime, time, timedelta

from sqlmodel import col, func, select

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.spending import OutboundRequest, Spending, SpendingPurpose, SpendingReport
from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.tasks import Task
from autoclawd.app.settings.runs import RunProvider
from autoclawd.app.storage import spending
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.storage.tables.ledger import LedgerRow

# Less than this buys nothing, and Claude Code would still send a first request.
SMALLEST_USD = 0.01


class OverBudget(UserError):
    """The work would take spending past one of the caps."""


class OverHourlyLimit(UserError):
    """The last hour has had all the requests that are allowed for one purpose."""


@dataclass(frozen=True)
class Reservation:
    """Money that is set aside for one request, until its real cost is known."""

    id: int
    usd: float


def _midnight(moment: datetime, days_before: int = 0) -> datetime:
    return datetime.combine(moment.astimezone().date() - timedelta(days=days_before), time()).astimezone()


class Ledger:
    """A reservation that a crash left unsettled counts in full for its day, since its cost is unknown."""

    def __init__(self, database: Database, settings: SettingsFile) -> None:
        self._database = database
        self._settings = settings

    def spending(self, moment: datetime) -> Spending:
        unsettled = func.total(LedgerRow.reserved_usd).filter(col(LedgerRow.cost_usd).is_(None))
        query = select(func.total(LedgerRow.cost_usd), unsettled).where(LedgerRow.at >= _midnight(moment))
        with self._database.read() as session:
            spent, reserved = session.exec(query).one()
        return Spending(spent_usd=spent, reserved_usd=reserved, cap_usd=self._settings.current.budget.day_usd)

    def report(self, days: int) -> SpendingReport:
        return spending.report(self._database, _midnight(now(), days - 1), self.spending(now()))

    def departures(self, days: int) -> list[OutboundRequest]:
        return [each for each, _ in spending.departures(self._database, _midnight(now(), days - 1))]

    def note(self, task: Task, purpose: SpendingPurpose, destination: str) -> None:
        """Something that a run sent for free, or whose cost is part of the run's."""
        row = LedgerRow(at=now(), purpose=purpose, destination=destination, reserved_usd=0, cost_usd=0)
        row.task_id = task.id
        row.project_id = task.project_id
        with self._database.write() as session:
            session.add(row)

    def allowance(self, spent_by_run: float) -> float:
        """What a run may still spend under both caps."""
        run_cap = self._settings.current.budget.run_usd
        today = self.spending(now())
        if run_cap - spent_by_run < SMALLEST_USD:
            raise OverBudget(f"The cap of ${run_cap:.2f} for one run is reached. Raise budget.run_usd in Settings.")
        if today.free_usd < SMALLEST_USD:
            raise OverBudget(
                f"Today's cap of ${today.cap_usd:.2f} is spent or reserved. "
                "Raise budget.day_usd in Settings, or wait until tomorrow."
            )
        return min(run_cap - spent_by_run, today.free_usd)

    def require_for_run(self, spent_by_run: float) -> None:
        """Refuses at once, where waiting for money would take a finished diff out of review."""
        if self._settings.current.runs.provider is not RunProvider.OLLAMA:
            self.allowance(spent_by_run)

    def reserve_for_run(self, task: Task, spent_by_run: float, destination: str) -> Reservation:
        with self._database.write() as session:
            row = LedgerRow(
                at=now(),
                purpose=SpendingPurpose.RUN,
                destination=destination,
                task_id=task.id,
                project_id=task.project_id,
                reserved_usd=self.allowance(spent_by_run),
            )
            session.add(row)
            session.flush()
            assert row.id is not None
            return Reservation(row.id, row.reserved_usd)

    def reserve(self, purpose: str, destination: str, usd: float, most_an_hour: int | None = None) -> Reservation:
        """For a request whose price is known beforehand. A free one is recorded too, as having left the machine."""
        with self._database.write() as session:
            today = self.spending(now())
            if most_an_hour is not None and self._requests_this_hour(purpose) >= most_an_hour:
                raise OverHourlyLimit(f"The limit of {most_an_hour} requests an hour is reached. Try again later.")
            if usd and usd > today.free_usd:
                raise OverBudget(f"Today's cap of ${today.cap_usd:.2f} is spent or reserved. Raise budget.day_usd.")
            if usd and purpose == SpendingPurpose.GUEST:
                self._require_for_guests(usd)
            row = LedgerRow(at=now(), purpose=SpendingPurpose(purpose), destination=destination, reserved_usd=usd)
            session.add(row)
            session.flush()
            assert row.id is not None
            return Reservation(row.id, usd)

    def settle(self, reservation: Reservation, cost_usd: float) -> None:
        with self._database.write() as session:
            session.get_one(LedgerRow, reservation.id).cost_usd = cost_usd

    def _requests_this_hour(self, purpose: str) -> int:
        # On both sides of now, in case the clock was set back.
        is_recent = col(LedgerRow.at).between(now() - timedelta(hours=1), now() + timedelta(hours=1))
        query = select(func.count()).select_from(LedgerRow).where(is_recent, LedgerRow.purpose == purpose)
        with self._database.read() as session:
            return session.exec(query).one()

    def _require_for_guests(self, usd: float) -> None:
        spent = select(func.total(func.coalesce(LedgerRow.cost_usd, LedgerRow.reserved_usd)))
        with self._database.read() as session:
            used = session.exec(
                spent.where(LedgerRow.at >= _midnight(now()), LedgerRow.purpose == SpendingPurpose.GUEST)
            ).one()
        if used + usd > (cap := self._settings.current.budget.guest_usd):
            raise OverBudget(f"Today's cap of ${cap:.2f} for guests is spent or reserved. Raise budget.guest_usd.")
