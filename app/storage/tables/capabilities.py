"""What the owner has said about skills and capabilities. Their files can only ask."""

from datetime import datetime

from sqlalchemy import JSON
from sqlmodel import Field

from autoclawd.app.storage.tables.row import Row


class ApprovalRow(Row, table=True):
    """The version of a skill or a capability that the owner approved, and what it may reach."""

    __tablename__ = "approvals"

    kind: str = Field(primary_key=True)
    slug: str = Field(primary_key=True)
    digest: str
    asked: list[dict[str, str]] = Field(default_factory=list, sa_type=JSON)
    kept: list[dict[str, str]] = Field(default_factory=list, sa_type=JSON)


class OfferRow(Row, table=True):
    """How a capability's toast has been received."""

    __tablename__ = "offers"

    slug: str = Field(primary_key=True)
    is_wanted: bool = True
    ignored: int = 0
    quiet_until: datetime | None = None
