"""What this feature adds to the app."""

from autoclawd.app.feature import Feature


class WorkflowsFeature(Feature):
    """Ordered lists of skills, capabilities and routines."""


FEATURE = WorkflowsFeature()
