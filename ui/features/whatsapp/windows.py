"""What this feature adds to the windows."""

from PySide6.QtWidgets import QWidget

from autoclawd.ui.contributions import PrivacyFacts, SettingsPanel, SettingsSection
from autoclawd.ui.feature import FeatureWindows


class WhatsAppWindows(FeatureWindows):
    """Pairing and the bot's chats, in Settings."""

    privacy = PrivacyFacts(
        source="WhatsApp", stored="WhatsApp's bot chats stay for 30 days.", sent="notices and replies through WhatsApp"
    )

    def settings_sections(self) -> list[SettingsSection]:
        panel = SettingsPanel("Install, pair an account, QR code, the bot's chats, people and roles", self._panel)
        advanced = ("per_minute", "pace_seconds", "download_mb", "memory_mb", "phishing_url")
        return [SettingsSection(name="whatsapp", topic="WhatsApp", advanced=advanced, panel=panel)]

    def _panel(self) -> QWidget:
        from autoclawd.ui.features.whatsapp.settings_panel import WhatsAppSetup

        return WhatsAppSetup(self.bridge)


WINDOWS = WhatsAppWindows
