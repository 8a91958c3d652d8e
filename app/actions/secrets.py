"""Keys that skills need. A run sees one only by grant."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from pydantic import Field, SecretStr

from autoclawd.app.declaring import action
from autoclawd.app.domain.action_hints import CommandGroup, HelpSection
from autoclawd.app.domain.grants import Access
from autoclawd.app.domain.limits import checked_text
from autoclawd.app.domain.rights import Right
from autoclawd.app.system.keys import KeySource

if TYPE_CHECKING:
    from autoclawd.app.capabilities.library import SkillLibrary
    from autoclawd.app.system.keys import Keys

SECRETS = CommandGroup("secrets", HelpSection.AUTOMATION, "Keys for skills, in the system keyring.")

Name = Annotated[str, Field(description="Its environment variable, such as SLACK_BOT_TOKEN.")]


@dataclass(frozen=True)
class SkillSecret:
    """A key that skills may ask for and where it is kept, without its value."""

    name: str
    source: KeySource | None


@action(SECRETS, needs=Right.CONFIGURE)
def secrets_list(library: SkillLibrary, keys: Keys) -> list[SkillSecret]:
    """Show which keys skills and capabilities ask for, and where each comes from. Keys are never shown."""
    grants = [grant for each in (*library.skills(), *library.capabilities()) for grant in each.grants]
    names = sorted({grant.target for grant in grants if grant.access is Access.KEY})
    return [SkillSecret(name, keys.source(name)) for name in names]


@action(SECRETS, needs=Right.CONFIGURE)
def secrets_set(keys: Keys, *, name: Name, value: SecretStr) -> SkillSecret:
    """Keep a skill's key in the system keyring."""
    from autoclawd.app.tasks.requests import require_grantable_key

    require_grantable_key(name)
    keys.keep(name, checked_text(value.get_secret_value(), "The key"))
    return SkillSecret(name, keys.source(name))


@action(SECRETS, needs=Right.CONFIGURE)
def secrets_remove(keys: Keys, *, name: Name) -> SkillSecret:
    """Remove a skill's key from the system keyring."""
    keys.drop(name)
    return SkillSecret(name, keys.source(name))
