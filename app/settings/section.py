"""What every section of the settings shares."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

# In `Annotated`, this marks a setting that the user words themselves. Forgetting names it if it has the words.
USERS_WORDS = object()


class Section(BaseModel):
    """The base of each table in `settings.toml`, whose fields are its settings."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True, allow_inf_nan=False)


@dataclass(frozen=True)
class FeatureSection:
    """A feature's own section, which is listed just `before` the core's section of that name."""

    name: str
    title: str
    model: type[Section]
    before: str = "startup"


@dataclass(frozen=True)
class FeatureSettings:
    """What a feature adds to the settings: a section, and `keep_days` fields for the section `keep`."""

    section: FeatureSection | None = None
    keep: Mapping[str, Any] = field(default_factory=dict)


def keep_days(default: float, title: str, description: str) -> Any:
    return Field(default, ge=0, le=18_000, title=title, description=f"{description} 0 is for ever.")


def readable_by(parse: Callable[[str], object]) -> AfterValidator:
    """For text with a syntax of its own. It may be empty, and is stored as it was written."""

    def check(text: str) -> str:
        if text:
            parse(text)
        return text

    return AfterValidator(check)
