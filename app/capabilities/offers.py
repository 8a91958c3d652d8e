"""Offers a capability when its screen appears, once a visit, and less often each time that it is ignored."""

import threading
from dataclasses import replace
from datetime import datetime, timedelta

from autoclawd.app.capabilities.launcher import LaunchRequest, SkillLauncher
from autoclawd.app.capabilities.library import SkillLibrary
from autoclawd.app.domain.capabilities import OfferHistory
from autoclawd.app.domain.errors import NotFound
from autoclawd.app.domain.screen import ScreenView
from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.tasks import Task
from autoclawd.app.events import (
    Bus,
    CapabilityOffered,
    Event,
    Forgotten,
    HearingChanged,
    LibraryChanged,
    PresentingChanged,
    Publish,
    ScreenSeen,
)
from autoclawd.app.loops import turns
from autoclawd.app.storage.offers import OfferStore
from autoclawd.app.storage.settings_file import SettingsFile


class CapabilityOffers:
    """Watches the screen for capabilities' triggers, and decides when one is worth offering."""

    def __init__(
        self, library: SkillLibrary, launcher: SkillLauncher, store: OfferStore, settings: SettingsFile, bus: Bus
    ) -> None:
        self._library = library
        self._launcher = launcher
        self._store = store
        self._settings = settings
        self._bus = bus
        self._lock = threading.Lock()
        self._newest: ScreenView | None = None
        self._is_presenting = self._is_learning = False
        self._last_at: datetime | None = None
        # Those whose screen has been showing since an offer was made on it.
        self._visiting: set[str] = set()
        # By slug, the screen that each unanswered offer was made on. It is never stored unless it is accepted.
        self._open: dict[str, ScreenView] = {}
        bus.subscribe(self._notice)

    def loop(self, publish: Publish, stop: threading.Event) -> None:
        with self._bus.alarm(ScreenSeen) as alarm:
            for _ in turns(alarm, stop):
                if view := self._newest:
                    self.consider(view)

    def consider(self, view: ScreenView) -> None:
        settings = self._settings.current.offers
        if not settings.enabled or self._is_presenting or self._is_learning:
            return
        with self._lock:
            matched = self._library.matching(view)
            self._visiting &= {each.slug for each in matched}
            if self._last_at and timedelta() <= view.at - self._last_at < timedelta(seconds=settings.gap_seconds):
                return
            for slug in (each.slug for each in matched if each.slug not in self._visiting):
                reception = self._store.get(slug)
                if reception.allows_offer(view.at) and (chosen := self._library.capability(slug)).may_run:
                    self._store.set(slug, reception.offered(view.at, self._cool_down))
                    self._visiting = {each.slug for each in matched}
                    self._last_at = view.at
                    self._open[slug] = view
                    return self._bus.publish(CapabilityOffered(chosen))

    def accept(self, slug: str, order: LaunchRequest) -> Task:
        with self._lock:
            if (view := self._open.get(slug)) is None:
                raise NotFound(f"{slug[:100]!r} is not on offer. Run it with: autoclawd capabilities run SLUG")
            task = self._launcher.run(self._library.capability(slug), replace(order, view=view))
            self._open.pop(slug, None)
            self._store.set(slug, replace(self._store.get(slug), ignored=0))
            return task

    def ignore(self, slug: str) -> None:
        with self._lock:
            if self._open.pop(slug, None):
                self._store.set(slug, self._store.get(slug).passed_over(now(), self._cool_down))

    def want(self, slug: str, *, is_wanted: bool) -> None:
        with self._lock:
            self._open.pop(slug, None)
            self._store.set(slug, OfferHistory(is_wanted=is_wanted))
        self._bus.publish(LibraryChanged())

    @property
    def _cool_down(self) -> timedelta:
        return timedelta(minutes=self._settings.current.offers.cool_down_minutes)

    def _notice(self, event: Event) -> None:
        match event:
            case ScreenSeen(view):
                self._newest = view
            case PresentingChanged(is_presenting):
                self._is_presenting = is_presenting
            case HearingChanged(status):
                self._is_learning = status.is_learning
            case Forgotten():
                self._newest = None
                self._open = {}
