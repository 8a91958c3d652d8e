"""Who said each line of a meeting, as far as that is known."""

import re
from collections import Counter
from collections.abc import Sequence

from autoclawd.app.domain.observations import Observation, Source
from autoclawd.app.domain.voices import OWNER_ID, OWNER_LABEL, is_a_name, is_the_owners_name
from autoclawd.app.features.meetings.values import OTHERS


class MeetingSpeakers:
    """In a call whose voices are not told apart, the microphone is the owner and system audio is the others."""

    def __init__(self, heard: Sequence[Observation], owner_names: Sequence[str]) -> None:
        self._owner_names = owner_names
        self._is_a_call = any(line.source is Source.SYSTEM_AUDIO for line in heard)
        words = Counter[str | None]()
        for line in heard:
            words[self.of(line)] += len(line.text.split())
        self.people = tuple(name for name, _ in words.most_common() if name)
        self.owner = next((self.of(line) for line in heard if self.is_owners(line)), None)

    def of(self, line: Observation) -> str | None:
        if line.speaker:
            return line.speaker
        if self.is_owners(line):
            return OWNER_LABEL
        return OTHERS if line.source is Source.SYSTEM_AUDIO else None

    def is_owners(self, line: Observation) -> bool:
        if line.source is Source.SYSTEM_AUDIO or line.is_owner is False:
            return False
        if line.speaker_id == OWNER_ID or line.source is Source.TYPED:
            return True
        if line.speaker:
            return line.source is Source.FILE and self._is_owners_name(line.speaker)
        return self._is_a_call and line.voice is None

    def is_owner(self, person: str) -> bool:
        return person == self.owner or self._is_owners_name(person)

    def called(self, name: str) -> str | None:
        """The one person who is known by this name, or by it as their first."""
        known = [*self.people, *([] if self.owner and is_a_name(self.owner) else self._owner_names[:1])]
        same = {each for each in known if name.casefold() in (each.casefold(), each.casefold().partition(" ")[0])}
        return same.pop() if len(same) == 1 else None

    def _is_owners_name(self, name: str) -> bool:
        return is_the_owners_name(re.sub(r"\s*\(.*\)$", "", name), self._owner_names)
