"""The events of this feature."""

from autoclawd.app.events import WhatsAppChanged as WhatsAppChanged
from autoclawd.app.events import WhatsAppQueued as WhatsAppQueued
