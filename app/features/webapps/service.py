"""Builds the parts of web apps. Playwright is loaded only once a page is wanted."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.exclusions import Exclusions
from autoclawd.app.domain.forgetting import Everything, Expired, ForgetRequest
from autoclawd.app.domain.pictures import Picture
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.stamps import new_id, now
from autoclawd.app.events import Bus, Event, StopRequested
from autoclawd.app.features.webapps.folders import BROWSER
from autoclawd.app.features.webapps.library import RoutineLibrary, secrets_in
from autoclawd.app.features.webapps.output_files import OutputFiles
from autoclawd.app.features.webapps.settings import WebAppSettings
from autoclawd.app.features.webapps.values.routines import Replay, ReplayOutcome, Routine, RoutineStep
from autoclawd.app.features.webapps.values.webapps import Exposure, WebApp
from autoclawd.app.ledger import Ledger
from autoclawd.app.loops import AsyncThread, once
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.home import Home, remove
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.system import passwords
from autoclawd.app.system.browsers import browser_program

if TYPE_CHECKING:
    from autoclawd.app.features.webapps.driver import PageDriver
    from autoclawd.app.features.webapps.live import LivePage
    from autoclawd.app.features.webapps.step_repair import StepRepairer
    from autoclawd.app.features.webapps.teaching import GestureListener


class WebAppService:
    """What actions use to reach web apps: the library always, and the browser once a page is wanted."""

    def __init__(
        self,
        *,
        home: Home,
        database: Database,
        settings: SettingsFile,
        ledger: Ledger,
        environment: Mapping[str, str],
        host: AsyncThread,
        bus: Bus,
    ) -> None:
        self.library = RoutineLibrary(database)
        self.files = OutputFiles(home)
        self.gesture_listener: GestureListener | None = None
        self._home = home
        self._settings = settings
        self._driver: PageDriver | None = None

        def build() -> "PageDriver":
            from autoclawd.app.features.webapps.driver import PageDriver

            self._driver = PageDriver(
                home=home,
                settings=settings,
                exclusions=self.exclusions,
                library=self.library,
                ledger=ledger,
                environment=environment,
                host=host,
                publish=bus.publish,
                gesture_listener=lambda: self.gesture_listener,
            )
            bus.subscribe(self._notice)
            return self._driver

        self.driver = once(build)
        for replay in self.library.replays.running():
            reason = f"AutoClawd ended during step {max(replay.step, 1)} of {replay.steps}."
            self.library.replays.put(replace(replay, status=ReplayOutcome.STOPPED, reason=reason, ended_at=replay.at))

    def view(self, app: WebApp) -> WebApp:
        live = self._driver and self._driver.pages.pages.get(app.id)
        return replace(live.view, is_granted=app.is_granted) if live else app

    def exclusions(self) -> Exclusions:
        return Exclusions(sites=self._settings.current.screen.excluded_sites)

    def grant(self, id: str, is_granted: bool) -> WebApp:
        app = self.library.apps.grant(id, is_granted)
        if self._driver and (live := self._driver.pages.pages.get(app.id)):
            self._driver.run(self._driver.pages.renew(live, app))
        return self.view(app)

    def exposure(self, app: WebApp) -> Exposure:
        """Of its page as it is now. One that is closed stays closed."""
        if self.exclusions().has_url(app.url):
            return Exposure.EXCLUDED
        if self._driver and (live := self._driver.pages.pages.get(app.id)) and live.tab:
            return self._driver.run(self._driver.exposure(live))
        return Exposure.PUBLIC

    def photograph_for_agent(self, id: str) -> Picture:
        """Even the refusal to take a picture may quote the page, as when a dialog is open."""
        app = self.view(self.library.apps.get(id))
        driver = self.driver()
        if not self.exclusions().has_url(app.url):
            driver.run(driver.pages.open(self.live(app.id)))
        self.exposure(app).require_shown(app)
        picture, exposure = driver.run(driver.photograph(self.live(app.id)))
        exposure.require_shown(self.view(self.library.apps.get(app.id)))
        return picture

    def may_quote(self, replay: Replay) -> bool:
        """Whether an agent may read its reason and its outputs."""
        return self.exposure_in(replay).may_be_shown(self.view(self.library.apps.get(replay.webapp_id)))

    def require_shown(self, replay: Replay) -> None:
        self.exposure_in(replay).require_shown(self.view(self.library.apps.get(replay.webapp_id)))

    def exposure_in(self, replay: Replay) -> Exposure:
        """A site may have been excluded since."""
        app = self.library.apps.get(replay.webapp_id)
        routine = self.library.routines.get(replay.routine_id)
        addresses = (app.url, routine.url, *(each.site for each in replay.outputs.values()))
        return Exposure.EXCLUDED if any(map(self.exclusions().has_url, addresses)) else replay.exposure

    def live(self, id: str) -> "LivePage":
        pages = self.driver().pages
        return pages.pages.get(id) or pages.of(self.library.apps.get(id))

    def replay(self, routine: Routine, origin: Origin, inputs: dict[str, str], halted: Replay | None = None) -> Replay:
        """After a `halted` one, it goes on from that one's step and with its outputs."""
        replay = Replay(
            id=new_id(),
            routine_id=routine.id,
            routine=routine.name,
            webapp_id=routine.webapp_id,
            origin=origin,
            at=now(),
            steps=len(routine.steps),
            inputs=inputs,
        )
        if halted:
            replay = replace(replay, step=halted.step, outputs=halted.outputs, exposure=halted.exposure)
            self.files.copy(halted.id, replay.id)
        known = passwords.fetch(secrets_in(routine.steps))
        driver = self.driver()
        driver.run(driver.replayer.start(self.live(routine.webapp_id), routine, replay, known))
        return replay

    def ended(self, replay: Replay, *, stop: bool = False) -> Replay:
        if replay.status is not ReplayOutcome.RUNNING:
            return replay
        driver = self.driver()
        driver.run((driver.replayer.stop if stop else driver.replayer.wait)(replay.id))
        return self.library.replays.get(replay.id)

    def repairer(self, replay_id: str) -> "StepRepairer":
        from autoclawd.app.features.webapps.step_repair import StepRepairer

        replay = self.library.replays.get(replay_id)
        return StepRepairer(
            self.driver(), self.live(replay.webapp_id), self.library.routines.get(replay.routine_id), replay
        )

    def edit(self, routine: Routine, name: str | None, url: str | None, steps: Sequence[RoutineStep] | None) -> Routine:
        if steps and routine.last_replay and routine.last_replay.status is ReplayOutcome.RUNNING:
            raise UserError(f"{routine.name} is being replayed. Wait until that has ended, or stop it.")
        if steps and self._driver:
            self._driver.run(self._driver.pages.release(self.live(routine.webapp_id)))
        return self.library.change(routine, name, url, steps)

    @contextmanager
    def forgetting(self, request: ForgetRequest) -> Iterator[None]:
        """Around the erasing of rows: what is in the keyring, in the browser or not yet saved goes with them."""
        routines = self.library.routines.all()
        if not isinstance(request, Expired):
            for replay in self.library.replays.running():
                self.ended(replay, stop=True)
        yield
        self.library.release(routines)
        if self._driver and not isinstance(request, Expired):
            self._driver.run(self._driver.forget(request, {app.id for app in self.library.apps.all()}))
        if isinstance(request, Everything):
            remove(BROWSER.within(self._home))

    def remove_routine(self, routine: Routine) -> None:
        if routine.last_replay:
            self.ended(routine.last_replay, stop=True)
        self.library.remove(routine)
        self.files.remove_all_but(self.library.replays.ids)

    def remove(self, app: WebApp) -> None:
        for replay in self.library.replays.running():
            if replay.webapp_id == app.id:
                self.ended(replay, stop=True)
        self.library.remove_app(app)
        self.files.remove_all_but(self.library.replays.ids)
        if self._driver:
            self._driver.run(self._driver.pages.remove(app.id))

    def _notice(self, event: Event) -> None:
        # Before the loops are joined, since one may be waiting for a replay.
        if isinstance(event, StopRequested):
            self.driver().close()


def probe_browser(settings: SettingsFile) -> str:
    return f"{browser_program(settings.of(WebAppSettings).browser)}, for web apps. It was not started."
