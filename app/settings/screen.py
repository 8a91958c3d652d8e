"""Settings for reading the screen."""

from typing import Annotated

from pydantic import Field

from autoclawd.app.domain.exclusions import PASSWORD_MANAGERS, VAULT_SITES, Site
from autoclawd.app.settings.restore_rules import (
    LISTS_JOIN,
    LOWER_WINS,
    NEVER_SWITCHED_ON,
    OnRestore,
    longer_interval,
)
from autoclawd.app.settings.section import USERS_WORDS, Section, readable_by


class ScreenSettings(Section):
    """Whether the screen is read, what never is, and what its text is used for."""

    enabled: Annotated[bool, NEVER_SWITCHED_ON] = Field(
        False, title="Read the screen", description="The text of the window in front."
    )
    excluded_apps: Annotated[tuple[str, ...], LISTS_JOIN, USERS_WORDS] = Field(
        PASSWORD_MANAGERS, title="Apps never read", description="Each is a name, or whole words of one."
    )
    excluded_sites: Annotated[tuple[Annotated[str, readable_by(Site.parse)], ...], LISTS_JOIN, USERS_WORDS] = Field(
        VAULT_SITES, title="Sites never read", description="A host with its subdomains, and perhaps a path."
    )
    private_windows: Annotated[bool, NEVER_SWITCHED_ON] = Field(
        False, title="Private windows", description="Read a browser's private windows too."
    )
    with_tasks: Annotated[bool, LOWER_WINS] = Field(
        True, title="Give it to tasks", description="A run gets the text that was showing when its task was said."
    )
    propose_tasks: Annotated[bool, LOWER_WINS] = Field(
        True, title="Propose tasks", description="From a TODO or an action item that appears. It never runs by itself."
    )
    screenshot_minutes: Annotated[float, OnRestore(longer_interval)] = Field(
        0, ge=0, le=1440, title="Screenshots", description="Minutes between pictures of the window in front. 0 is none."
    )
