"""The one offer to enrol, for someone who set AutoClawd up before it knew voices."""

from collections.abc import Callable

from autoclawd.app.actions.voice import voice_offer_answered, voice_status
from autoclawd.app.domain.voices import VoiceStatus
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.contributions import ReviewRequest
from autoclawd.ui.toast.window import Toasts


def offer_enrolment(bridge: Bridge, toasts: Toasts, open_page: Callable[[str], object]) -> None:
    def offer(status: VoiceStatus) -> None:
        if status.is_on_offer:
            toasts.request(
                ReviewRequest(
                    heading="AutoClawd can now learn your voice",
                    message="Then only you can start a run by speaking. It takes 20 seconds, now or later in Settings.",
                    label="Learn my voice",
                    review=lambda: open_page("Settings/Voice"),
                    dismiss=lambda: bridge.call(voice_offer_answered),
                )
            )

    bridge.call(voice_status).then(offer)
