"""For how long after the wake phrase words are still said to AutoClawd."""

from datetime import datetime, timedelta

from autoclawd.app.domain.hot_words import VoiceCommand
from autoclawd.app.hearing.wake_phrase import WakeMatch

# How long after a bare "Hey Dot" the next words may begin.
AWAKE = timedelta(seconds=6)
# An utterance is captured with 0.6 s of quiet around it, so this is a silence of about three seconds.
LONGEST_PAUSE = timedelta(seconds=2.5)
# Otherwise a lively room would go on being addressed for as long as nobody drew breath.
LONGEST_ORDER = timedelta(seconds=30)


class AttentionWindow:
    """Follows the microphone's utterances, so that a pause to think does not end an order."""

    def __init__(self) -> None:
        self._until: datetime | None = None
        self._order_ends: datetime | None = None

    def is_awake(self, moment: datetime) -> bool:
        until = self._until
        return until is not None and moment < until

    def hear(self, address: WakeMatch | None, began: datetime, ended: datetime) -> bool:
        """Take the next utterance, and say whether it is addressed."""
        if address:
            self._order_ends = ended + LONGEST_ORDER
        elif not self.is_awake(began):
            return False
        assert self._order_ends
        if address and address.is_bare:
            self._until = ended + AWAKE
        elif address and address.command not in (None, VoiceCommand.TASK, VoiceCommand.TODO, VoiceCommand.ASK):
            # A command such as "pause" is complete.
            self._until = None
        else:
            self._until = min(ended + LONGEST_PAUSE, self._order_ends)
        return True

    def end(self) -> None:
        self._until = None
