"""Builds the parts that forget, export, back up and restore."""

from functools import partial

from autoclawd.app.archive.backups import Backups
from autoclawd.app.archive.drafts import drop_drafts
from autoclawd.app.archive.export import export
from autoclawd.app.archive.forgetter import Forgetter, LeftInBackups
from autoclawd.app.archive.preview import ForgetPreviewer
from autoclawd.app.archive.restoring import Restorer
from autoclawd.app.archive.retention import Retention
from autoclawd.app.events import Publish
from autoclawd.app.features.webapps.service import WebAppService
from autoclawd.app.hearing.forgotten import ForgottenSpeech
from autoclawd.app.memory.parts import Memory
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.home import Home
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.tasks.workshop import Workshop


class Archive:
    """The parts that forget, export, back up and restore."""

    def __init__(
        self,
        home: Home,
        database: Database,
        settings: SettingsFile,
        memory: Memory,
        forgotten_speech: ForgottenSpeech,
        workshop: Workshop,
        webapps: WebAppService,
        publish: Publish,
    ) -> None:
        self._home = home
        self.export = partial(export, home, database)
        self.backups = backups = Backups(home=home, database=database)
        self.previewer = ForgetPreviewer(home=home, database=database, settings=settings, backups=backups)
        self.restorer = Restorer(
            home=home, database=database, settings=settings, workshop=workshop, backups=backups, publish=publish
        )
        self.forgetter = Forgetter(
            home=home,
            database=database,
            settings=settings,
            memory=memory,
            forgotten_speech=forgotten_speech,
            workshop=workshop,
            webapps=webapps,
            backups=backups,
            restorer=self.restorer,
            publish=publish,
        )
        self.retention = Retention(
            home=home, database=database, settings=settings, backups=backups, forgetter=self.forgetter
        )

    def recover(self) -> dict[str, str]:
        """Finish whatever the last process was killed in. Gives the problems for the status."""
        drop_drafts(self._home)
        self.restorer.finish()
        try:
            self.forgetter.finish()
        except LeftInBackups as error:
            return {"backups": f"A forgetting that was cut off has been finished. {error}"}
        return {}
