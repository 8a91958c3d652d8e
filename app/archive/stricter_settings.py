"""Which of a backup's settings are restored. Where one protects the user, the stricter of the two values wins."""

import json
from typing import Any
from urllib.parse import urlsplit

from autoclawd.app.providers.ollama import is_local
from autoclawd.app.settings.restore_rules import LISTS_JOIN, shorter_limit
from autoclawd.app.settings.schema import SettingsSchema
from autoclawd.app.storage.settings_file import SettingsFile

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
        rule = ours.schema.declared(key).restore_rule
        # A default must not erase what the backup had kept for longer.
        if key.startswith("keep.") and key in chosen:
            wanted[key] = shorter_limit(ours.get(key), value)
        elif rule and (rule.always or key in chosen or not is_new):
            wanted[key] = rule.stricter(ours.get(key), value)
    for service in _SERVICES:
        keys = list(filter(None, service))
        is_decided = not is_new or not chosen.isdisjoint(keys)
        if is_decided and not _destinations(theirs, *service) <= _destinations(ours, *service):
            wanted |= {key: ours.get(key) for key in keys}
    changes = {}
    kept = []
    for key, value in wanted.items():
        if ours.variable(key):
            continue
        if value != ours.get(key):
            changes[key] = ours.schema.as_written(key, value)
        if value != theirs.get(key):
            kept.append(_sentence(ours.schema, key, value, theirs.get(key)))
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


def _sentence(schema: SettingsSchema, key: str, value: Any, theirs: Any) -> str:
    if schema.declared(key).restore_rule is LISTS_JOIN:
        return f"{key} keeps {', '.join(each for each in value if each not in theirs)}, which the backup lacks."
    ours, backups = (json.dumps(schema.as_written(key, each), ensure_ascii=False) for each in (value, theirs))
    return f"{key} stays {ours}. The backup has {backups}."
