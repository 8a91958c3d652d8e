"""What this feature adds to the windows."""

from PySide6.QtWidgets import QWidget

from autoclawd.ui.contributions import PrivacyFacts, SettingsSection
from autoclawd.ui.feature import FeatureWindows


class WhatsAppWindows(FeatureWindows):
    """Pairing and the bot's chats, in Settings."""

    privacy = PrivacyFacts(
        source="WhatsApp", stored="WhatsApp's bot chats stay for 30 days.", sent="notices and replies through WhatsApp"
    )

    def settings_sections(self) -> list[SettingsSection]:
        return [SettingsSection(name="whatsapp", panel=self._panel)]

    def _panel(self) -> QWidget:
        from autoclawd.ui.features.whatsapp.settings_panel import WhatsAppSetup

        return WhatsAppSetup(self.bridge)


WINDOWS = WhatsAppWindows
