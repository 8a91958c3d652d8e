"""What a sentence means, by the small model that ships with the app. See docs/developers/detector.md."""

from autoclawd.app.pipeline.meaning.labels import MeetingBusiness, Relation, SpeechAct, WordRole, WorkKind
from autoclawd.app.pipeline.meaning.reading import Meaning, Reaction, WordSpan, intent_of, meaning_of, reaction_to

__all__ = [
    "Meaning",
    "MeetingBusiness",
    "Reaction",
    "Relation",
    "SpeechAct",
    "WordRole",
    "WordSpan",
    "WorkKind",
    "intent_of",
    "meaning_of",
    "reaction_to",
]
