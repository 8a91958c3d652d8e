"""The events of this feature."""

from autoclawd.app.events import PagePainted as PagePainted
from autoclawd.app.events import ReplayChanged as ReplayChanged
from autoclawd.app.events import RoutinesChanged as RoutinesChanged
from autoclawd.app.events import WebAppChanged as WebAppChanged
