from autoclawd.app.domain.capabilities import OfferHistory
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.tables.capabilities import OfferRow


class OfferStore:
    """Remembers when each capability was offered, and how the owner answered."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, slug: str) -> OfferHistory:
        with self._database.read() as session:
            row = session.get(OfferRow, slug) or OfferRow(slug=slug)
            return OfferHistory(is_wanted=row.is_wanted, ignored=row.ignored, quiet_until=row.quiet_until)

    def set(self, slug: str, reception: OfferHistory) -> None:
        with self._database.write() as session:
            session.merge(OfferRow(slug=slug, **vars(reception)))
