"""What this feature adds to the app."""

from autoclawd.app.feature import Feature


class WhatsAppFeature(Feature):
    """The owner's self-chat, and a bot for the chats that they enable."""


FEATURE = WhatsAppFeature()
