"""Saves, changes and removes routines, and keeps the keyring in step with them."""

from collections.abc import Mapping, Sequence

from autoclawd.app.domain.errors import NotFound
from autoclawd.app.features.webapps.sign_in_steps import only_signs_in
from autoclawd.app.features.webapps.storage.replays import ReplayStore
from autoclawd.app.features.webapps.storage.webapps import RoutineStore, WebAppStore
from autoclawd.app.features.webapps.values.routines import Routine, RoutineStep
from autoclawd.app.features.webapps.values.webapps import WebApp, checked_name
from autoclawd.app.storage.database import Database
from autoclawd.app.system import passwords


def secrets_in(steps: Sequence[RoutineStep]) -> set[str]:
    return {step.secret for step in steps if step.secret}


class RoutineLibrary:
    """The one way to change routines, so that their passwords are kept and deleted with them."""

    def __init__(self, database: Database) -> None:
        self.apps = WebAppStore(database)
        self.routines = RoutineStore(database)
        self.replays = ReplayStore(database)

    def save(self, app: WebApp, name: str, url: str, steps: Sequence[RoutineStep], typed: Mapping[str, str]) -> Routine:
        name = checked_name(name)
        passwords.keep({secret: typed[secret] for secret in secrets_in(steps) & set(typed)})
        routine = self.routines.add(app.id, name, url, steps)
        # A second one may be for another account, and the owner chooses between them.
        if only_signs_in(url, steps) and not self.routines.sign_in_of(app.id):
            return self.routines.mark_sign_in(routine.id, True)
        return routine

    def change(
        self, routine: Routine, name: str | None, url: str | None, steps: Sequence[RoutineStep] | None
    ) -> Routine:
        name = None if name is None else checked_name(name)
        changed = self.routines.change(routine.id, name=name, url=url, steps=steps)
        self.release([routine])
        return changed

    def remove(self, routine: Routine) -> None:
        self.routines.remove(routine.id)
        self.release([routine])

    def remove_app(self, app: WebApp) -> None:
        routines = self.routines.all(app.id)
        self.apps.remove(app.id)
        self.release(routines)

    def release(self, routines: Sequence[Routine]) -> None:
        """Copies of a routine share its passwords."""
        if had := secrets_in([step for each in routines for step in each.steps]):
            passwords.drop(had - secrets_in([step for each in self.routines.all() for step in each.steps]))

    def lack_of(self, id: str) -> str | None:
        """Why a capability cannot replay this routine."""
        try:
            routine = self.routines.get(id)
        except NotFound as error:
            return str(error)
        cure = f"Allow it in Web apps, or run: autoclawd routines grant {routine.id}"
        return None if routine.is_granted else f"Only you may replay the routine {routine.name}. {cure}"
