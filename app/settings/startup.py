"""Settings for what starts with the session, and with the app."""

from typing import Annotated

from pydantic import Field

from autoclawd.app.settings.restore_rules import (
    PRESENT_WINS,
)
from autoclawd.app.settings.section import Section


class StartupSettings(Section):
    """What starts at login, and what starts with the app."""

    at_login: bool = Field(
        False, title="Start at login", description="It also starts again after a crash. Quit stays quit."
    )
    setup: bool = Field(
        True, title="Show set-up", description="At the next start. This switches itself off once you close its window."
    )
    ollama: bool = Field(
        False, title="Start Ollama", description="With AutoClawd, unless it is running already, and end it on Quit."
    )
    ollama_releases: Annotated[str, PRESENT_WINS] = Field(
        "https://github.com/ollama/ollama/releases/latest/download",
        pattern=r"^https?://\S+$",
        title="Ollama's downloads",
        description="The https:// address that set-up installs Ollama from. Change it for a mirror or one version.",
    )
