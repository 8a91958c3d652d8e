"""Settings for web apps and their routines."""

from pydantic import Field

from autoclawd.app.settings.section import Section


class WebAppSettings(Section):
    browser: str = Field("", title="Browser", description="The path of Chrome or Chromium. Empty, it is looked for.")
    idle_minutes: float = Field(
        5, gt=0, le=1440, title="Stop when idle", description="Minutes unseen and unused before the browser stops."
    )
    wait_seconds: float = Field(
        10, gt=0, le=300, title="Wait for a target", description="Seconds that a replay looks for it before stopping."
    )
    lend_minutes: float = Field(
        30, gt=0, le=1440, title="Lend a page for", description="Minutes that Dot may work a page once you agree."
    )
