"""Settings in force: the environment over `settings.toml` over the defaults."""

import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from autoclawd.app.domain.errors import Damaged, UserError
from autoclawd.app.events import Publish, SettingsChanged
from autoclawd.app.settings import S
from autoclawd.app.settings.schema import ENVIRONMENT_PREFIX, BadValue, Given, SettingsSchema
from autoclawd.app.storage.home import write_atomically
from autoclawd.app.storage.migrations.released_settings import FEATURE_KEYS, FEATURE_SECTIONS


class _BadValueInFile(BadValue, Damaged):
    pass


def _without_deleted_features(given: Given, schema: SettingsSchema) -> Given:
    """Their settings are passed over. Any other unknown key is a slip, and is refused later."""
    sections = FEATURE_SECTIONS - schema.titles.keys()
    keys = FEATURE_KEYS - schema.declarations.keys()
    return {key: each for key, each in given.items() if key not in keys and key.partition(".")[0] not in sections}


def _overrides(environment: Mapping[str, str], schema: SettingsSchema) -> Given:
    for setting in schema.declarations.values():
        slip = setting.variable.replace("__", "_")
        if slip in environment:
            raise UserError(f"{slip} is not a setting. Did you mean {setting.variable}, with two underscores?")
    given: Given = {
        name.removeprefix(ENVIRONMENT_PREFIX).lower().replace("__", "."): (value, f" (from {name})")
        for name, value in environment.items()
        if name.startswith(ENVIRONMENT_PREFIX) and "__" in name
    }
    return _without_deleted_features(given, schema)


def _read(path: Path) -> tomlkit.TOMLDocument:
    try:
        return tomlkit.parse(path.read_text("utf-8-sig"))
    except FileNotFoundError:
        return tomlkit.document()
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    except TOMLKitError as error:
        raise UserError(f"{path} is not valid TOML: {error}. Mend that line.") from None


def _given_in(path: Path, schema: SettingsSchema) -> Given:
    where = f" (in {path})"
    given: Given = {}
    for section, table in _read(path).unwrap().items():
        if isinstance(table, dict):
            given |= {f"{section}.{name}": (value, where) for name, value in table.items()}
        else:
            given[section] = table, where
    return _without_deleted_features(given, schema)


def store(path: Path, schema: SettingsSchema, key: str, value: Any) -> None:
    """Write one valid value, whatever else the file holds. Comments and other edits are kept."""
    setting = schema.declared(key)
    document = _read(path)
    section = document.setdefault(setting.section, tomlkit.table())
    if not isinstance(section, dict):
        raise UserError(f"{setting.section} is not a section in {path}. Write it as [{setting.section}].")
    section[setting.name] = schema.as_written(key, value)
    write_atomically(path.resolve(), tomlkit.dumps(document).encode())


class SettingsFile:
    """Holds the settings in force, and writes a change to `settings.toml`."""

    def __init__(self, path: Path, environment: Mapping[str, str], publish: Publish, schema: SettingsSchema) -> None:
        self.schema = schema
        self.keys = tuple(schema.declarations)
        self._path = path
        self._publish = publish
        self._lock = threading.Lock()
        self._overrides = _overrides(environment, schema)
        try:
            self.current = schema.validated(_given_in(path, schema) | self._overrides)
        except UserError as error:
            # If the environment is at fault, this says so instead.
            schema.validated(self._overrides)
            kind = _BadValueInFile if isinstance(error, BadValue) else Damaged
            raise kind(f"{error} Or run `autoclawd repair`.") from None

    def of(self, kind: type[S]) -> S:
        """A feature's section, as it is now."""
        return self.current.of(kind)

    def get(self, key: str) -> Any:
        return self.schema.declared(key).value_in(self.current)

    def written(self) -> frozenset[str]:
        """The keys that the file gives, as against those that have their defaults."""
        return frozenset(_given_in(self._path, self.schema))

    def variable(self, key: str) -> str | None:
        """The environment variable that decides this setting, if one does."""
        return self.schema.declared(key).variable if key in self._overrides else None

    def set(self, key: str, value: Any) -> None:
        if variable := self.variable(key):
            raise UserError(f"{variable} decides {key}. Unset it and restart AutoClawd to change that.")
        with self._lock:
            given = _given_in(self._path, self.schema) | {key: (value, "")} | self._overrides
            changed = self.schema.validated(given)
            store(self._path, self.schema, key, value)
            self.current = changed
        self._publish(SettingsChanged(key))
