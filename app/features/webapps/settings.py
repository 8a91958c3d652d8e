"""Settings for web apps and their routines."""

from typing import Annotated

from pydantic import Field

from autoclawd.app.settings.restore_rules import (
    BELONGS_TO_MACHINE,
    LOWER_WINS,
)
from autoclawd.app.settings.section import FeatureSection, FeatureSettings, Section, keep_days


class WebAppSettings(Section):
    """Which browser is used, and how long it waits."""

    browser: Annotated[str, BELONGS_TO_MACHINE] = Field(
        "", title="Browser", description="The path of Chrome or Chromium. Empty means the installed one."
    )
    idle_minutes: float = Field(
        5, gt=0, le=1440, title="Stop when idle", description="Minutes unseen and unused before the browser stops."
    )
    wait_seconds: float = Field(
        10, gt=0, le=300, title="Wait for a target", description="Seconds that a replay looks for it before stopping."
    )
    lend_minutes: Annotated[float, LOWER_WINS] = Field(
        30, gt=0, le=1440, title="Lend a page for", description="Minutes that Dot may work a page once you agree."
    )


SETTINGS = FeatureSettings(
    FeatureSection("webapps", "Web apps", WebAppSettings, before="budget"),
    keep={"replay_days": keep_days(90, "Replays", "Days to keep the results of routines.")},
)
