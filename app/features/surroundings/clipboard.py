"""Which copied texts are kept."""

import re
from collections.abc import Sequence
from datetime import datetime

from autoclawd.app.domain.observations import ObservationKind
from autoclawd.app.domain.secrets import looks_secret
from autoclawd.app.storage.observations import ObservationStore
from autoclawd.app.system.senses import LONGEST_COPY, digest

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


class ClipboardHistory:
    """Stores copied texts as observations, except those that must not be kept."""

    def __init__(self, observations: ObservationStore) -> None:
        self._observations = observations
        # It outlasts forgetting, so that an app that offers the same text again does not bring it back.
        self._last = ""

    def notice(self, copies: Sequence[str], at: datetime) -> None:
        for copied in copies:
            text = _UNPRINTABLE.sub("", copied).strip()
            if text and len(text) <= LONGEST_COPY and digest(text) != self._last and not looks_secret(text):
                self._observations.note(ObservationKind.CLIPBOARD, text, at)
                self._last = digest(text)
