"""Builds the parts that forget, export, back up and restore."""

from functools import partial

from autoclawd.app.archive.backups import Backups
from autoclawd.app.archive.drafts import drop_drafts
from autoclawd.app.archive.export import export
from autoclawd.app.archive.forgetter import Forgetter, LeftInBackups
from autoclawd.app.archive.preview import ForgetPreviewer
from autoclawd.app.archive.restoring import Restorer
from autoclawd.app.archive.retention import Retention
from autoclawd.app.services import Services
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.home import Home


class Archive:
    """The parts that forget, export, back up and restore."""

    def __init__(
        self,
        home: Home,
        database: Database,
        services: Services,
    ) -> None:
        self._home = home
        self.export = partial(export, home, database)
        self.backups, self.previewer = services.get(Backups), services.get(ForgetPreviewer)
        self.restorer, self.forgetter = services.get(Restorer), services.get(Forgetter)
        self.retention = services.get(Retention)

    def recover(self) -> dict[str, str]:
        """Finish whatever the last process was killed in. Gives the problems for the status."""
        drop_drafts(self._home)
        self.restorer.finish()
        try:
            self.forgetter.finish()
        except LeftInBackups as error:
            return {"backups": f"A forgetting that was cut off has been finished. {error}"}
        return {}
