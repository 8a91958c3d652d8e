"""The way back from a damaged database or settings file. What is damaged is set aside whole, never deleted."""

import codecs
import re
import sqlite3
import tomllib
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import tomlkit

from autoclawd.app.domain.errors import Damaged, UserError
from autoclawd.app.domain.stamps import now
from autoclawd.app.settings.schema import SettingsSchema
from autoclawd.app.storage.database import explaining_faults, suspicion_of
from autoclawd.app.storage.home import Home, unused, write_atomically
from autoclawd.app.storage.home_folders import HomeFolders
from autoclawd.app.storage.settings_file import SettingsFile

_STATEMENT = re.compile(r"^(?=[ \t]*(?:\[\w|[\w.]+[ \t]*=))", re.MULTILINE)
# The line that was lost may have been an exclusion, or the quiet hours.
_SWITCHES = ("hearing.enabled", "screen.enabled")


def repair(home: Home, schema: SettingsSchema, folders: HomeFolders) -> list[str]:
    """Says what it did. The caller holds the home's lock."""
    return list(filter(None, (_repair_settings(home, schema), _repair_database(home, folders))))


def check_if_suspected(database: Path) -> None:
    """Damage that was met at work stops the next start, once, so that the way back is offered."""
    if suspicion_of(database).exists():
        suspicion_of(database).unlink()
        if not _is_whole(database):
            raise Damaged(
                f"Part of the database {database} is damaged. Start again to go on with what can be read, "
                "or run `autoclawd repair` to set it aside."
            )


def _is_whole(database: Path) -> bool:
    try:
        with explaining_faults(database), closing(sqlite3.connect(database)) as connection:
            return connection.execute("PRAGMA quick_check").fetchall() == [("ok",)]
    except Damaged:
        return False


def _repair_database(home: Home, folders: HomeFolders) -> str | None:
    if not home.database.exists() or _is_whole(home.database):
        return None
    aside = Home(unused(home.backups, f"damaged-{now():%Y%m%d-%H%M%S}"))
    aside.path.mkdir(parents=True)
    # These go by the database's ids, which a new one would give out again. It moves last, so a crash is repaired anew.
    for path in (*folders.named_by_ids(home), *home.path.glob(f"{home.database.name}-*"), home.database):
        if path.exists():
            path.rename(aside.path / path.name)
    suspicion_of(home.database).unlink(missing_ok=True)
    done = f"The damaged database is now in {aside.path}, and AutoClawd begins an empty one."
    if backups := sorted(home.backups.glob("autoclawd-backup-*")):
        return f"{done} Bring back {backups[-1]} with Restore in Settings, or with `autoclawd memory restore`."
    return done


def _repair_settings(home: Home, schema: SettingsSchema) -> str | None:
    with suppress(Damaged):
        SettingsFile(home.settings, {}, lambda event: None, schema)
        return None
    content = home.settings.read_bytes()
    encoding = "utf-16" if content.startswith(codecs.BOM_UTF16) else "utf-8-sig"
    kept = _readable(content.decode(encoding, "replace"), schema)
    # A default could erase what the lost line had kept for longer.
    limits = (key for key, each in schema.declarations.items() if each.section == "keep" and each.field.default)
    document: dict[str, dict[str, Any]] = {}
    for key, value in (dict.fromkeys(limits, 0) | kept | dict.fromkeys(_SWITCHES, False)).items():
        setting = schema.declared(key)
        document.setdefault(setting.section, {})[setting.name] = value
    aside = unused(home.path, "settings damaged", ".toml")
    write_atomically(aside, content)
    write_atomically(home.settings.resolve(), tomlkit.dumps(document).encode())
    return (
        f"The damaged settings are now in {aside}. Of them, {len(kept)} could be read, and are kept. The microphone "
        "and the screen are off, and what has no limit under Keep is kept for ever. Look them over in Settings."
    )


def _readable(text: str, schema: SettingsSchema) -> dict[str, Any]:
    """Each setting that is valid by itself."""
    kept = {}
    section = ""
    for statement in _STATEMENT.split(text):
        if header := re.match(r"\s*\[(\w+)", statement):
            section = header[1]
            continue
        with suppress(tomllib.TOMLDecodeError):
            for name, value in tomllib.loads(statement).items():
                with suppress(UserError):
                    kept[f"{section}.{name}"] = schema.as_written(f"{section}.{name}", value)
    return kept
