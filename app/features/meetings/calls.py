"""When other apps' use of the microphone is a call."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime, timedelta

# A shorter use is a test of the microphone. A shorter break is a change of device.
BEGINS_AFTER = timedelta(seconds=3)
ENDS_AFTER = timedelta(seconds=10)


@dataclass
class CallTracker:
    """Follows the apps that hold the microphone. `calls` are those whose call is under way, oldest first."""

    calls: list[str] = field(default_factory=list)
    _first_seen: dict[str, datetime] = field(default_factory=dict)
    _last_seen: dict[str, datetime] = field(default_factory=dict)

    def see(self, apps: Collection[str], moment: datetime) -> list[str]:
        """Returns those whose call has just begun."""
        self._last_seen |= dict.fromkeys(apps, moment)
        self.calls = [app for app in self.calls if moment - self._last_seen[app] < ENDS_AFTER]
        self._first_seen = {app: self._first_seen.get(app, moment) for app in apps}
        begun = [app for app in apps if app not in self.calls and moment - self._first_seen[app] >= BEGINS_AFTER]
        self.calls += begun
        return begun
