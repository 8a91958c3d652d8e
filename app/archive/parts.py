"""The archive's services under one name."""

from dataclasses import dataclass

from autoclawd.app.archive.backups import Backups
from autoclawd.app.archive.retention import Retention


@dataclass(frozen=True)
class Archive:
    """The backups and the retention loop."""

    backups: Backups
    retention: Retention
