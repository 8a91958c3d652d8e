"""Keys that skills need. A run sees one only by grant."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field, SecretStr

from autoclawd.app.actions.context import Context
from autoclawd.app.domain.grants import Access
from autoclawd.app.domain.limits import checked_text
from autoclawd.app.domain.rights import Right
from autoclawd.app.registry import action
from autoclawd.app.system.keys import KeySource

Name = Annotated[str, Field(description="Its environment variable, such as SLACK_BOT_TOKEN.")]


@dataclass(frozen=True)
class SkillSecret:
    name: str
    source: KeySource | None


@action(needs=Right.CONFIGURE)
def secrets_list(context: Context) -> list[SkillSecret]:
    """Show which keys skills and capabilities ask for, and where each comes from. Keys are never shown."""
    library = context.capabilities().library
    grants = [grant for each in (*library.skills(), *library.capabilities()) for grant in each.grants]
    names = sorted({grant.target for grant in grants if grant.access is Access.KEY})
    return [SkillSecret(name, context.keys.source(name)) for name in names]


@action(needs=Right.CONFIGURE)
def secrets_set(context: Context, name: Name, value: SecretStr) -> SkillSecret:
    """Keep a skill's key in the system keyring."""
    from autoclawd.app.tasks.requests import require_grantable_key

    require_grantable_key(name)
    context.keys.keep(name, checked_text(value.get_secret_value(), "The key"))
    return SkillSecret(name, context.keys.source(name))


@action(needs=Right.CONFIGURE)
def secrets_remove(context: Context, name: Name) -> SkillSecret:
    """Remove a skill's key from the system keyring."""
    context.keys.drop(name)
    return SkillSecret(name, context.keys.source(name))
