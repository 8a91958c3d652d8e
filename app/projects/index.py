"""One project's index."""

from dataclasses import dataclass

from autoclawd.app.projects.activity import ProjectActivity
from autoclawd.app.projects.contents import ProjectContents


@dataclass(frozen=True)
class ProjectIndex:
    """All that is known of a project at one moment."""

    contents: ProjectContents
    activity: ProjectActivity
