"""The events of this feature."""

from autoclawd.app.events import WorkflowProgressed as WorkflowProgressed
