"""Settings for what is noticed besides talk and the screen."""

from typing import Annotated

from pydantic import Field

from autoclawd.app.features.surroundings.values import NamedNetwork
from autoclawd.app.settings.restore_rules import (
    NEVER_SWITCHED_ON,
)
from autoclawd.app.settings.section import USERS_WORDS, FeatureSection, FeatureSettings, Section, readable_by


class SurroundingsSettings(Section):
    """Which of the clipboard, songs and places are kept."""

    clipboard: Annotated[bool, NEVER_SWITCHED_ON] = Field(
        False, title="Clipboard", description="Keep copied text, unless it is marked as a secret or looks like one."
    )
    song: Annotated[bool, NEVER_SWITCHED_ON] = Field(
        False, title="Songs", description="Keep the title and artist of what your player plays."
    )
    fingerprint: Annotated[bool, NEVER_SWITCHED_ON] = Field(
        False, title="Songs by sound", description="Send Shazam a fingerprint when what is heard may be music."
    )
    place: Annotated[bool, NEVER_SWITCHED_ON] = Field(
        False, title="Places", description="Keep arrivals at the Wi-Fi networks that you have named."
    )
    places: Annotated[tuple[Annotated[str, readable_by(NamedNetwork.parse)], ...], USERS_WORDS] = Field(
        (), title="Named places", description="Written by `autoclawd places name`."
    )


SETTINGS = FeatureSettings(FeatureSection("surroundings", "Surroundings", SurroundingsSettings, before="keep"))
