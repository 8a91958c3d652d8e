"""The ledger, and flags that outlast a restart."""

from datetime import datetime

from sqlmodel import Field

from autoclawd.app.storage.tables.row import Row


class LedgerRow(Row, table=True):
    """Outlives its task, so that removing a task frees no money. `cost_usd` is null until settled."""

    __tablename__ = "ledger"

    id: int | None = Field(default=None, primary_key=True)
    at: datetime = Field(index=True)
    purpose: str
    destination: str
    task_id: str | None = Field(default=None, foreign_key="tasks.id", ondelete="SET NULL", index=True)
    project_id: str | None = Field(default=None, foreign_key="projects.id", ondelete="SET NULL")
    reserved_usd: float
    cost_usd: float | None = None


class FlagRow(Row, table=True):
    """Small state that must survive a restart and is not a setting, such as a pause."""

    __tablename__ = "flags"

    name: str = Field(primary_key=True)
    value: str
