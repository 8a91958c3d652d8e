"""A day, and a conversation, with all that belongs to each."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from autoclawd.app.domain.errors import NotFound
from autoclawd.app.domain.memory import ConversationDetail, Day, TimelinePosition
from autoclawd.app.domain.observations import ObservationKind
from autoclawd.app.storage.conversations import ConversationStore
from autoclawd.app.storage.facts import FactStore
from autoclawd.app.storage.gaps import GapStore
from autoclawd.app.storage.observations import ObservationStore
from autoclawd.app.storage.tasks import TaskStore


def bounds_of(day: date) -> tuple[datetime, datetime]:
    """From local midnight to the next, however long the day is."""
    return datetime.combine(day, time()).astimezone(), datetime.combine(day + timedelta(days=1), time()).astimezone()


@dataclass(frozen=True)
class Timeline:
    """Gathers what happened on a day or in a conversation, for the dashboard to show."""

    conversations: ConversationStore
    observations: ObservationStore
    tasks: TaskStore
    facts: FactStore
    gaps: GapStore

    def day(self, day: date) -> Day:
        since, until = bounds_of(day)
        earlier, later = self.conversations.around(since, until)
        return Day(
            day=day,
            conversations=tuple(self.conversations.between(since, until)),
            episodes=tuple(self.observations.episodes(since, until)),
            people=tuple(self.facts.encounters(since, until)),
            gaps=tuple(self.gaps.between(since, until)),
            earlier=earlier.date() if earlier else None,
            later=later.date() if later else None,
        )

    def locate(self, id: str) -> TimelinePosition:
        found = self.observations.get(id)
        began = self.conversations.get(found.conversation_id).started_at if found.conversation_id else found.at
        first = self.observations.in_session(found.session)[0] if found.kind is ObservationKind.SCREEN else found
        return TimelinePosition(
            id=found.id, day=began.date(), conversation_id=found.conversation_id, episode_id=first.id
        )

    def talk(self, id: str) -> ConversationDetail:
        """By its own id, or by that of one of its utterances."""
        try:
            conversation = self.conversations.get(id)
        except NotFound:
            if not id.isdecimal():
                raise
            conversation = self.conversations.get(self.observations.get(id).conversation_id or id)
        heard = self.observations.in_conversation(conversation.id)
        return ConversationDetail(
            conversation=conversation,
            utterances=tuple(heard),
            tasks=tuple(self.tasks.citing([line.id for line in heard])),
            facts=tuple(fact for fact in self.facts.from_conversation(conversation.id) if fact.text),
        )
