from autoclawd.app.storage.database import Database
from autoclawd.app.storage.tables.ledger import FlagRow


class FlagStore:
    """Keeps small named texts that have to outlast a restart."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, name: str) -> str | None:
        with self._database.read() as session:
            row = session.get(FlagRow, name)
            return row.value if row else None

    def set(self, name: str, value: str | None) -> None:
        with self._database.write() as session:
            if value is not None:
                session.merge(FlagRow(name=name, value=value))
            elif row := session.get(FlagRow, name):
                session.delete(row)
