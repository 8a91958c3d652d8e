"""Until there is an account, nothing else of WhatsApp is even imported."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from autoclawd.app.events import Bus, Forgotten, Publish
from autoclawd.app.features.whatsapp.events import WhatsAppChanged
from autoclawd.app.features.whatsapp.storage.accounts import AccountStore
from autoclawd.app.loops import turns

if TYPE_CHECKING:
    from autoclawd.app.features.whatsapp.service import WhatsAppService


def loop(
    accounts: AccountStore, parts: Callable[[], "WhatsAppService"], bus: Bus, publish: Publish, stop: threading.Event
) -> None:
    # Restoring a backup, which may bring accounts, ends with `Forgotten`.
    with bus.alarm(WhatsAppChanged, Forgotten) as alarm:
        has_account = any(accounts.all() for _ in turns(alarm, stop))
    if has_account:
        parts().loop(publish, stop)
