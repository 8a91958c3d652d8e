"""Builds the parts that keep, match and run skills and capabilities."""

from collections.abc import Mapping

from autoclawd import resources
from autoclawd.app.capabilities.index_file import IndexFile
from autoclawd.app.capabilities.launcher import SkillLauncher
from autoclawd.app.capabilities.library import SkillLibrary
from autoclawd.app.capabilities.offers import CapabilityOffers
from autoclawd.app.capabilities.records import parse_capability
from autoclawd.app.capabilities.skill_folders import SkillFolders
from autoclawd.app.events import Bus
from autoclawd.app.features.webapps.storage.webapps import RoutineStore
from autoclawd.app.storage.approvals import ApprovalStore
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.home import Home
from autoclawd.app.storage.offers import OfferStore
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.storage.tasks import TaskStore
from autoclawd.app.system.keys import Keys


class Capabilities:
    def __init__(
        self,
        *,
        home: Home,
        database: Database,
        settings: SettingsFile,
        keys: Keys,
        environment: Mapping[str, str],
        bus: Bus,
    ) -> None:
        approvals, receptions = ApprovalStore(database), OfferStore(database)
        self.library = SkillLibrary(
            approvals=approvals,
            receptions=receptions,
            routines=RoutineStore(database),
            folders=SkillFolders(home.skills, resources.SKILLS),
            index=IndexFile(home.capabilities / "index.json", parse_capability),
            keys=keys,
            environment=environment,
            publish=bus.publish,
        )
        self.launcher = SkillLauncher(home=home, library=self.library, approvals=approvals, tasks=TaskStore(database))
        self.offers = CapabilityOffers(self.library, self.launcher, receptions, settings, bus)
