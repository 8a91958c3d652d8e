"""What this feature adds to the app."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from autoclawd.app.domain.observations import Source
from autoclawd.app.feature import Feature
from autoclawd.app.services import Services

if TYPE_CHECKING:
    from autoclawd.app.loops import Loop
    from autoclawd.app.providers.whisper import Audio
    from autoclawd.app.settings.section import FeatureSettings


class SurroundingsFeature(Feature):
    """Keeps what was copied, where the user was and which songs played."""

    def settings(self) -> FeatureSettings:
        from autoclawd.app.features.surroundings.settings import SETTINGS

        return SETTINGS

    def loops(self, services: Services) -> dict[str, Loop]:
        from autoclawd.app.features.surroundings.watchers import SurroundingsWatchers

        return services.get(SurroundingsWatchers).loops()

    def probes(self) -> dict[str, Callable[..., str]]:
        from autoclawd.app.features.surroundings.watchers import SurroundingsWatchers

        def probe_of(part: str) -> Callable[[Services], str]:
            def probe(services: Services) -> str:
                return services.get(SurroundingsWatchers).probe(part)

            return probe

        parts = {"Clipboard": "clipboard", "Place": "place", "Song": "song", "Songs by sound": "fingerprint"}
        return {name: probe_of(part) for name, part in parts.items()}

    def sound_listener(self, services: Services) -> Callable[[Source, Audio], None]:
        from autoclawd.app.features.surroundings.snippets import SoundSnippets

        return services.get(SoundSnippets).hear


FEATURE = SurroundingsFeature()
