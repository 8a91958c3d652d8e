"""Every setting that this app has, the core's and its features', and the checking of values against them."""

import difflib
import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, get_origin

from pydantic import Field, ValidationError, create_model
from pydantic.fields import FieldInfo

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.text import is_unicode
from autoclawd.app.settings import Settings
from autoclawd.app.settings.privacy import KeepSettings
from autoclawd.app.settings.restore_rules import OnRestore
from autoclawd.app.settings.section import USERS_WORDS, FeatureSection, FeatureSettings

ENVIRONMENT_PREFIX = "AUTOCLAWD_"

# For each key, its value and a phrase that says where the value was given.
Given = dict[str, tuple[Any, str]]


class BadValue(UserError):
    """A setting exists, but cannot have the value that it was given."""


@dataclass(frozen=True)
class SettingDeclaration:
    """One setting, as the form, the reference and the environment know it."""

    section: str
    name: str
    field: FieldInfo

    @property
    def key(self) -> str:
        return f"{self.section}.{self.name}"

    @property
    def variable(self) -> str:
        return f"{ENVIRONMENT_PREFIX}{self.section}__{self.name}".upper()

    @property
    def restore_rule(self) -> OnRestore | None:
        return next((each for each in self.field.metadata if isinstance(each, OnRestore)), None)

    @property
    def has_users_words(self) -> bool:
        return USERS_WORDS in self.field.metadata

    def value_in(self, settings: Settings) -> Any:
        return getattr(getattr(settings, self.section), self.name)


class SettingsSchema:
    """Joins the features' settings to the core's. `titles` and `declarations` are in the order of the form."""

    def __init__(self, features: Iterable[FeatureSettings]) -> None:
        sections = _sections(tuple(features))
        fields: dict[str, Any] = {each.name: (each.model, Field(default_factory=each.model)) for each in sections}
        self.model: type[Settings] = create_model("AllSettings", __base__=Settings, **fields)
        self.titles = {each.name: each.title for each in sections}
        self.declarations = {
            f"{section.name}.{name}": SettingDeclaration(section.name, name, field)
            for section in sections
            for name, field in _in_form_order(section)
        }

    def declared(self, key: str, where: str = "") -> SettingDeclaration:
        if key not in self.declarations:
            close = difflib.get_close_matches(key, self.declarations, n=1)
            cure = f"Did you mean {close[0]}?" if close else "`autoclawd settings list` names them all."
            raise UserError(f"There is no setting {key!r}{where}. {cure}")
        return self.declarations[key]

    def validated(self, given: Given) -> Settings:
        sections: dict[str, dict[str, Any]] = {}
        for key, (value, where) in given.items():
            setting = self.declared(key, where)
            if get_origin(setting.field.annotation) is tuple:
                value = _listed(value)
            if not is_unicode(value):
                raise BadValue(f"{key}{where} is not valid Unicode. Give it in UTF-8.")
            # Pydantic would read true as 1.
            if isinstance(value, bool) and setting.field.annotation is not bool:
                raise BadValue(f"{key}{where} cannot be {value}. {setting.field.description}")
            sections.setdefault(setting.section, {})[setting.name] = value
        try:
            return self.model.model_validate(sections)
        except ValidationError as error:
            fault = error.errors()[0]
            key = ".".join(map(str, fault["loc"][:2]))
            value, where = given[key]
            is_pattern = fault["type"] == "string_pattern_mismatch"
            cure = self.declarations[key].field.description if is_pattern else f"{fault['msg']}."
            raise BadValue(f"{key}{where} cannot be {repr(value)[:60]}. {cure}") from None

    def as_written(self, key: str, value: Any) -> Any:
        """A valid value, in the form that the file has."""
        setting = self.declared(key)
        written = self.validated({key: (value, "")}).model_dump(mode="json")
        return written[setting.section][setting.name]


def _sections(features: tuple[FeatureSettings, ...]) -> list[FeatureSection]:
    limits: dict[str, Any] = {name: (float, field) for each in features for name, field in each.keep.items()}
    keep = create_model("AllKeepSettings", __base__=KeepSettings, **dict(sorted(limits.items())))
    sections = []
    for name, field in Settings.model_fields.items():
        sections += [each.section for each in features if each.section and each.section.before == name]
        model: Any = keep if name == "keep" else field.annotation
        sections.append(FeatureSection(name, field.title or name, model))
    return sections


def _in_form_order(section: FeatureSection) -> list[tuple[str, FieldInfo]]:
    """The limit for closed tasks stays last, after those that features add."""
    return sorted(section.model.model_fields.items(), key=lambda item: item[0] == "task_days")


def _listed(value: Any) -> Any:
    """A list, which may be written with commas or as JSON. An empty item means nothing."""
    if isinstance(value, str):
        text = value
        value = [item.strip() for item in text.split(",")]
        with suppress(ValueError, RecursionError):
            value = json.loads(text) if text.lstrip().startswith("[") else value
    return [item for item in value if item != ""] if isinstance(value, list | tuple) else value
