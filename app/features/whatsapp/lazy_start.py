"""Until there is an account, nothing else of WhatsApp is even imported."""

from __future__ import annotations

import threading
from dataclasses import dataclass
from typing import TYPE_CHECKING

from autoclawd.app.events import Bus, Forgotten, Publish
from autoclawd.app.features.whatsapp.events import WhatsAppChanged
from autoclawd.app.features.whatsapp.storage.accounts import AccountStore
from autoclawd.app.loops import turns
from autoclawd.app.services import Lazy

if TYPE_CHECKING:
    from autoclawd.app.features.whatsapp.loops import WhatsAppLoops


@dataclass(frozen=True)
class LazyStart:
    """Waits for the first account, and then runs WhatsApp's loops."""

    accounts: AccountStore
    loops: Lazy[WhatsAppLoops]
    bus: Bus

    def loop(self, publish: Publish, stop: threading.Event) -> None:
        # Restoring a backup, which may bring accounts, ends with `Forgotten`.
        with self.bus.alarm(WhatsAppChanged, Forgotten) as alarm:
            has_account = any(self.accounts.all() for _ in turns(alarm, stop))
        if has_account:
            self.loops().loop(publish, stop)
