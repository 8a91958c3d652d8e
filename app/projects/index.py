"""One project's index."""

from dataclasses import dataclass

from autoclawd.app.projects.activity import Activity
from autoclawd.app.projects.contents import Contents


@dataclass(frozen=True)
class ProjectIndex:
    """All that is known of a project at one moment."""

    contents: Contents
    activity: Activity
