"""Reports from the ledger's rows."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date, datetime

from sqlmodel import col, func, select

from autoclawd.app.domain.spending import CostShare, DayCost, OutboundRequest, Spending, SpendingPurpose, SpendingReport
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.tables.ledger import LedgerRow
from autoclawd.app.storage.tables.tasks import ProjectRow, TaskRow


def departures(database: Database, since: datetime) -> list[tuple[OutboundRequest, str | None]]:
    """Newest first, each with its project's id. Summed by SQLite, since remote speech adds a row an utterance."""
    row = LedgerRow
    last = func.max(col(LedgerRow.at))
    names = (row.purpose, row.destination, row.task_id, TaskRow.title, row.project_id, ProjectRow.name)
    query = (
        select(last, func.count(), func.total(row.cost_usd), *names)  # type: ignore[call-overload]
        .select_from(row)
        .outerjoin(TaskRow, TaskRow.id == row.task_id)
        .outerjoin(ProjectRow, ProjectRow.id == row.project_id)
        .where(row.at >= since)
        .group_by(func.date(row.at, "localtime"), *names)
        .order_by(last.desc())
    )
    with database.read() as session:
        return [
            (
                OutboundRequest(
                    at=at.astimezone(),
                    purpose=SpendingPurpose(purpose),
                    what=SpendingPurpose(purpose).what,
                    destination=destination,
                    count=count,
                    cost_usd=round(cost, 6),
                    task_id=task_id,
                    task=title,
                    project=project,
                ),
                project_id,
            )
            for at, count, cost, purpose, destination, task_id, title, project_id, project in session.exec(query)
        ]


def report(database: Database, since: datetime, today: Spending) -> SpendingReport:
    paid = [(each, project_id) for each, project_id in departures(database, since) if each.cost_usd]
    days: defaultdict[date, float] = defaultdict(float)
    for each, _ in paid:
        days[each.at.date()] += each.cost_usd
    return SpendingReport(
        today=today,
        total_usd=round(sum(days.values()), 6),
        days=tuple(DayCost(day, round(cost, 6)) for day, cost in days.items()),
        projects=_summed(CostShare(id, each.project or "No project", each.cost_usd) for each, id in paid),
        tasks=_summed(CostShare(each.task_id, each.task or "No task", each.cost_usd) for each, _ in paid),
    )


def _summed(shares: Iterable[CostShare]) -> tuple[CostShare, ...]:
    totals: defaultdict[tuple[str | None, str], float] = defaultdict(float)
    for share in shares:
        totals[share.id, share.name] += share.cost_usd
    return tuple(CostShare(*key, round(cost, 6)) for key, cost in sorted(totals.items(), key=lambda item: -item[1]))
