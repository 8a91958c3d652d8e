"""Which of a backup's settings are restored. Where one protects the user, the stricter of the two values wins."""

import json
import math
from collections.abc import Callable
from datetime import date, datetime, timedelta
from typing import Any
from urllib.parse import urlsplit

from autoclawd.app.domain.quiet_hours import QuietHours
from autoclawd.app.providers.ollama import is_local
from autoclawd.app.storage.settings_file import SettingsFile, as_written

# Gives the stricter of the present value and the backup's.
Rule = Callable[[Any, Any], Any]


def _present(ours: Any, theirs: Any) -> Any:
    return ours


def _either(ours: Any, theirs: Any) -> Any:
    return tuple(dict.fromkeys((*theirs, *ours)))


def _shorter(ours: float, theirs: float) -> float:
    """0 is for ever."""
    return min(ours, theirs, key=lambda days: days or math.inf)


def _rarer(ours: float, theirs: float) -> float:
    """0 is never."""
    return max(ours, theirs, key=lambda minutes: minutes or math.inf)


def _quieter(ours: str, theirs: str) -> str:
    """Two stretches cannot both be kept, so the backup's is taken only if it covers all of the present one."""
    if not (ours and theirs):
        return ours or theirs
    now, then = QuietHours.parse(ours), QuietHours.parse(theirs)
    start = datetime.combine(date(2000, 1, 1), then.start)
    begins, ends, length = (
        (datetime.combine(start, each) - start) % timedelta(1) for each in (now.start, now.end, then.end)
    )
    return theirs if begins < ends <= length else ours


# A restore never switches these on, not even in a new home.
_WATCHING = (
    "hearing.enabled",
    "hearing.system_audio",
    "screen.enabled",
    "screen.private_windows",
    "surroundings.clipboard",
    "surroundings.song",
    "surroundings.fingerprint",
    "surroundings.place",
)
_ALWAYS: dict[str, Rule] = {
    **dict.fromkeys(_WATCHING, min),
    **dict.fromkeys(("screen.excluded_apps", "screen.excluded_sites"), _either),
    # These belong to the machine.
    **dict.fromkeys(("server.host", "server.allowed_hosts", "webapps.browser"), _present),
}
_ONCE_USED: dict[str, Rule] = {
    **dict.fromkeys(("screen.with_tasks", "screen.propose_tasks", "learning.notice_habits"), min),
    **dict.fromkeys(("privacy.pause_when_locked", "privacy.hide_in_full_screen", "whatsapp.paused"), max),
    **dict.fromkeys(("budget.run_usd", "budget.day_usd", "budget.guest_usd", "whatsapp.per_minute"), min),
    **dict.fromkeys(("privacy.keep_audio_days", "chat.card_minutes", "webapps.lend_minutes"), min),
    **dict.fromkeys(("assistant.unlisted_input_usd", "assistant.unlisted_output_usd"), max),
    **dict.fromkeys(("chat.search_url", "whatsapp.phishing_url", "startup.ollama_releases"), _present),
    "privacy.quiet_hours": _quieter,
    "screen.screenshot_minutes": _rarer,
    "whatsapp.notify": lambda *both: min(both, key=["none", "own", "all"].index),
    "analysis.starts_tasks": lambda *both: min(both, key=["never", "cloud", "always"].index),
    "whatsapp.digest_at": lambda ours, theirs: ours and theirs,
}
# A provider, its address and its model decide together where words go, so they are restored together or not at all.
_SERVICES = (
    ("speech.provider", "speech.url", "speech.model"),
    ("analysis.provider", "analysis.url", "analysis.model"),
    ("assistant.provider", "assistant.url", "assistant.model"),
    ("runs.provider", None, "runs.ollama_model"),
)


def settings_to_restore(ours: SettingsFile, theirs: SettingsFile, *, is_new: bool) -> tuple[dict[str, Any], list[str]]:
    """The values to set, and a sentence for each of the backup's that is not taken.

    The defaults of a new home are nobody's choice, so there only what has been set counts against the backup.
    """
    chosen = ours.written()
    wanted = {key: theirs.get(key) for key in ours.keys}
    for key, value in wanted.items():
        rule = _ALWAYS.get(key) or (_ONCE_USED.get(key) if key in chosen or not is_new else None)
        # A default must not erase what the backup had kept for longer.
        if key.startswith("keep.") and key in chosen:
            rule = _shorter
        wanted[key] = rule(ours.get(key), value) if rule else value
    for service in _SERVICES:
        keys = list(filter(None, service))
        is_decided = not is_new or not chosen.isdisjoint(keys)
        if is_decided and not _destinations(theirs, *service) <= _destinations(ours, *service):
            wanted |= {key: ours.get(key) for key in keys}
    changes, kept = {}, []
    for key, value in wanted.items():
        if ours.variable(key):
            continue
        if value != ours.get(key):
            changes[key] = as_written(key, value)
        if value != theirs.get(key):
            kept.append(_sentence(key, value, theirs.get(key)))
    return changes, kept


def _destinations(settings: SettingsFile, provider: str, url: str | None, model: str) -> set[str]:
    """Where words go, besides this machine."""
    address = settings.get(url) if url else ""
    places = {address} if address and not is_local(urlsplit(address).hostname or "") else set()
    if settings.get(provider) not in ("local", "auto", "ollama", "none"):
        places.add(f"{settings.get(provider)} {address}")
    if settings.get(model).endswith((":cloud", "-cloud")):
        places.add("Ollama's cloud")
    return places


def _sentence(key: str, value: Any, theirs: Any) -> str:
    if _ALWAYS.get(key) is _either:
        return f"{key} keeps {', '.join(each for each in value if each not in theirs)}, which the backup lacks."
    ours, backups = (json.dumps(as_written(key, each), ensure_ascii=False) for each in (value, theirs))
    return f"{key} stays {ours}. The backup has {backups}."
