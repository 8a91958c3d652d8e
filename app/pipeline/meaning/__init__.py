"""What a sentence means, by the small model that ships with the app. See docs/detector.md."""

from autoclawd.app.pipeline.meaning.labels import Act, Relation, Role, Work
from autoclawd.app.pipeline.meaning.reading import Meaning, Reaction, Span, intent_of, meaning_of, reaction_to

__all__ = ["Act", "Meaning", "Reaction", "Relation", "Role", "Span", "Work", "intent_of", "meaning_of", "reaction_to"]
