"""The events of this feature."""

from autoclawd.app.events import EnoughRecorded as EnoughRecorded
from autoclawd.app.events import HabitNoticed as HabitNoticed
from autoclawd.app.events import RecordingChanged as RecordingChanged
from autoclawd.app.events import StoryRequested as StoryRequested
