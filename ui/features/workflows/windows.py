"""What this feature adds to the windows."""

from typing import Any

from autoclawd.ui.contributions import AgentsSection, LoadStartables, StartableKind, TurnTo
from autoclawd.ui.feature import FeatureWindows


class WorkflowsWindows(FeatureWindows):
    """The list of workflows in the Agents tab, and workflows to schedule."""

    def agents_sections(self, turn_to: TurnTo, load_startables: LoadStartables) -> list[AgentsSection]:
        from autoclawd.ui.features.workflows.section import workflows_section

        return [workflows_section(self.state, self.bridge, turn_to, load_startables)]

    def startable_kinds(self) -> list[StartableKind[Any]]:
        from autoclawd.ui.features.workflows.section import STARTABLE_KIND

        return [STARTABLE_KIND]


WINDOWS = WorkflowsWindows
