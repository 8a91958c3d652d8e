"""Settings for the toast that offers a capability."""

from pydantic import Field

from autoclawd.app.settings.section import Section


class OfferSettings(Section):
    """How often a toast may offer a capability."""

    enabled: bool = Field(True, title="Offer to automate", description="A toast, when a capability's screen appears.")
    cool_down_minutes: float = Field(
        10,
        ge=0,
        le=10_080,
        title="Cool-down",
        description="Minutes before the same offer. Ignoring it quadruples this.",
    )
    gap_seconds: float = Field(30, ge=0, le=86_400, title="Gap", description="Seconds between any two offers.")
