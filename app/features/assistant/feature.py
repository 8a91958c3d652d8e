"""What this feature adds to the app."""

from autoclawd.app.feature import Feature


class AssistantFeature(Feature):
    """Dot, the chat assistant, and the cards on which an agent asks the owner for more."""


FEATURE = AssistantFeature()
