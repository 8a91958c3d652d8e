"""Makes the notes of a live meeting once it has ended and its last words have been written down."""

import logging
import threading
from dataclasses import dataclass
from datetime import timedelta

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.observations import PipelineStage, Source
from autoclawd.app.domain.stamps import now
from autoclawd.app.events import Bus, Publish
from autoclawd.app.features.meetings.events import MeetingEnded, NotesReady
from autoclawd.app.features.meetings.maker import NotesMaker
from autoclawd.app.features.meetings.store import MeetingStore
from autoclawd.app.features.meetings.values import Meeting, MeetingStatus
from autoclawd.app.hearing.backlog import SpeechBacklog
from autoclawd.app.loops import turns
from autoclawd.app.services import Lazy

log = logging.getLogger(__name__)

# The devices hand over what they hold a moment after they are let go.
LAST_WORDS = timedelta(seconds=2)
LONGEST_ANALYSIS = timedelta(minutes=2)


@dataclass(frozen=True)
class NotesLoop:
    """An import's notes wait until they are asked for."""

    store: MeetingStore
    maker: Lazy[NotesMaker]
    backlog: SpeechBacklog
    bus: Bus

    def loop(self, publish: Publish, stop: threading.Event) -> None:
        waiting = {each.id for each in self.store.newest(MeetingStatus.DUE) if each.is_live}
        ended = self.bus.subscribed(lambda event: waiting.add(event.id) if isinstance(event, MeetingEnded) else None)
        with ended, self.bus.alarm(MeetingEnded) as alarm:
            for turn in turns(alarm, stop):
                for id in list(waiting):
                    try:
                        if not self._is_all_heard(self.store.get(id)):
                            turn.next_in = 1
                            continue
                        self.maker().choose(id)
                        publish(NotesReady(id))
                        self.maker().write(id)
                    except UserError as error:
                        log.info("A meeting's notes were left for later: %s", type(error).__name__)
                    waiting.discard(id)

    def _is_all_heard(self, meeting: Meeting) -> bool:
        assert meeting.ended_at
        speech = (each for source in Source for each in self.backlog.untranscribed(source))
        if now() - meeting.ended_at < LAST_WORDS or any(each.at <= meeting.ended_at for each in speech):
            return False
        if now() - meeting.ended_at > LONGEST_ANALYSIS:
            return True
        return all(line.stage is PipelineStage.ANALYSED for line in self.store.lines(meeting))
