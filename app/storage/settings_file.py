"""Settings in force: the environment over `settings.toml` over the defaults."""

import difflib
import json
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, get_origin

import tomlkit
from pydantic import ValidationError
from tomlkit.exceptions import TOMLKitError

from autoclawd.app.domain.errors import Damaged, UserError
from autoclawd.app.domain.text import is_unicode
from autoclawd.app.events import Publish, SettingsChanged
from autoclawd.app.settings import DECLARATIONS, ENVIRONMENT_PREFIX, SettingDeclaration, Settings
from autoclawd.app.storage.home import write_atomically

# For each key, its value and a phrase that says where the value was given.
Given = dict[str, tuple[Any, str]]


class BadValue(UserError):
    pass


class _BadValueInFile(BadValue, Damaged):
    pass


def _declared(key: str, where: str = "") -> SettingDeclaration:
    if key not in DECLARATIONS:
        close = difflib.get_close_matches(key, DECLARATIONS, n=1)
        cure = f"Did you mean {close[0]}?" if close else "`autoclawd settings list` names them all."
        raise UserError(f"There is no setting {key!r}{where}. {cure}")
    return DECLARATIONS[key]


def _listed(value: Any) -> Any:
    """A list, which may be written with commas or as JSON. An empty item means nothing."""
    if isinstance(value, str):
        text, value = value, [item.strip() for item in value.split(",")]
        with suppress(ValueError, RecursionError):
            value = json.loads(text) if text.lstrip().startswith("[") else value
    return [item for item in value if item != ""] if isinstance(value, list | tuple) else value


def _validated(given: Given) -> Settings:
    sections: dict[str, dict[str, Any]] = {}
    for key, (value, where) in given.items():
        setting = _declared(key, where)
        if get_origin(setting.field.annotation) is tuple:
            value = _listed(value)
        if not is_unicode(value):
            raise BadValue(f"{key}{where} is not valid Unicode. Give it in UTF-8.")
        # Pydantic would read true as 1.
        if isinstance(value, bool) and setting.field.annotation is not bool:
            raise BadValue(f"{key}{where} cannot be {value}. {setting.field.description}")
        sections.setdefault(setting.section, {})[setting.name] = value
    try:
        return Settings.model_validate(sections)
    except ValidationError as error:
        fault = error.errors()[0]
        key = ".".join(map(str, fault["loc"][:2]))
        value, where = given[key]
        is_pattern = fault["type"] == "string_pattern_mismatch"
        cure = DECLARATIONS[key].field.description if is_pattern else f"{fault['msg']}."
        raise BadValue(f"{key}{where} cannot be {repr(value)[:60]}. {cure}") from None


def _overrides(environment: Mapping[str, str]) -> Given:
    for setting in DECLARATIONS.values():
        if (slip := setting.variable.replace("__", "_")) in environment:
            raise UserError(f"{slip} is not a setting. Did you mean {setting.variable}, with two underscores?")
    return {
        name.removeprefix(ENVIRONMENT_PREFIX).lower().replace("__", "."): (value, f" (from {name})")
        for name, value in environment.items()
        if name.startswith(ENVIRONMENT_PREFIX) and "__" in name
    }


def _read(path: Path) -> tomlkit.TOMLDocument:
    try:
        return tomlkit.parse(path.read_text("utf-8-sig"))
    except FileNotFoundError:
        return tomlkit.document()
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    except TOMLKitError as error:
        raise UserError(f"{path} is not valid TOML: {error}. Mend that line.") from None


def _given_in(path: Path) -> Given:
    where = f" (in {path})"
    given: Given = {}
    for section, table in _read(path).unwrap().items():
        if isinstance(table, dict):
            given |= {f"{section}.{name}": (value, where) for name, value in table.items()}
        else:
            given[section] = table, where
    return given


def as_written(key: str, value: Any) -> Any:
    """A valid value, in the form that the file has."""
    setting = _declared(key)
    return _validated({key: (value, "")}).model_dump(mode="json")[setting.section][setting.name]


def store(path: Path, key: str, value: Any) -> None:
    """Write one valid value, whatever else the file holds. Comments and other edits are kept."""
    setting, document = _declared(key), _read(path)
    if not isinstance(section := document.setdefault(setting.section, tomlkit.table()), dict):
        raise UserError(f"{setting.section} is not a section in {path}. Write it as [{setting.section}].")
    section[setting.name] = as_written(key, value)
    write_atomically(path.resolve(), tomlkit.dumps(document).encode())


class SettingsFile:
    keys = tuple(DECLARATIONS)

    def __init__(self, path: Path, environment: Mapping[str, str], publish: Publish) -> None:
        self._path = path
        self._publish = publish
        self._lock = threading.Lock()
        self._overrides = _overrides(environment)
        try:
            self.current = _validated(_given_in(path) | self._overrides)
        except UserError as error:
            # If the environment is at fault, this says so instead.
            _validated(self._overrides)
            kind = _BadValueInFile if isinstance(error, BadValue) else Damaged
            raise kind(f"{error} Or run `autoclawd repair`.") from None

    def get(self, key: str) -> Any:
        return _declared(key).value_in(self.current)

    def written(self) -> frozenset[str]:
        """The keys that the file gives, as against those that have their defaults."""
        return frozenset(_given_in(self._path))

    def variable(self, key: str) -> str | None:
        """The environment variable that decides this setting, if one does."""
        return _declared(key).variable if key in self._overrides else None

    def set(self, key: str, value: Any) -> None:
        setting = _declared(key)
        if self.variable(key):
            raise UserError(f"{setting.variable} decides {key}. Unset it and restart AutoClawd to change that.")
        with self._lock:
            changed = _validated(_given_in(self._path) | {key: (value, "")} | self._overrides)
            store(self._path, key, value)
            self.current = changed
        self._publish(SettingsChanged(key))
