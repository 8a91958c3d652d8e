"""Beside the graph: the story to read, the build under way, the draft to review, or what was learned."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QPlainTextEdit, QProgressBar, QWidget

from autoclawd.app.actions.tasks import tasks_cancel
from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.features.learning.actions import learning
from autoclawd.app.features.learning.values import CapabilityDraft, ChoreRecording, RecordingPhase
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.features.learning.review import review_of
from autoclawd.ui.glass.controls import button
from autoclawd.ui.glass.labels import Label, Notice
from autoclawd.ui.glass.layout import column, refill, row, scrolling
from autoclawd.ui.glass.tokens import HEADING, Tone
from autoclawd.ui.state import AppState

_SENT = (
    "This text, your skills' descriptions and your routines' names, sites and fields are all that Claude Code is "
    "sent. Edit it as you like."
)


class BuildPanel(QWidget):
    """Leads a recording from its story through the build to the draft's review."""

    def __init__(self, state: AppState, bridge: Bridge, turn_to: Callable[[str], object]) -> None:
        super().__init__()
        self._state, self._bridge, self._turn_to = state, bridge, turn_to
        self._shown: ChoreRecording | None = None
        self._title = Label(size=HEADING, bold=True)
        self._note = Label(tone=Tone.SECONDARY)
        self._problem = Notice()
        self._busy = QProgressBar(maximum=0, textVisible=False)
        self._busy.setAccessibleName("Working")
        self._story = QPlainTextEdit(tabChangesFocus=True)
        self._story.setAccessibleName("Story")
        self._draft, self._buttons = column(), row()
        self._review = scrolling(column(self._draft, None, margins=(0, 0, 8, 0)))
        self._gap = QWidget()
        body = column(self._story, self._review, self._gap)
        parts = (self._title, self._note, self._problem, self._busy, body, row(None, self._buttons))
        self.setLayout(column(*parts, spacing=10, margins=(20, 16, 20, 16), grow=body))
        for signal in (state.tasks.steps_changed, state.tasks.changed):
            signal.connect(self._show_progress)

    def present(self, recording: ChoreRecording | None) -> None:
        """What the owner has typed stays until the story itself changes."""
        before, self._shown = self._shown, recording
        if recording is None or before is None or (before.id, before.story) != (recording.id, recording.story):
            self._story.setPlainText(recording.story if recording else "")
        self.setVisible(
            recording is not None and recording.phase not in (RecordingPhase.RECORDING, RecordingPhase.RECORDED)
        )
        if recording is None or before is None or (before.id, before.phase) != (recording.id, recording.phase):
            refill(self._draft, [])
            if recording:
                self._lay_out(recording)
        self._show_progress()

    def _lay_out(self, recording: ChoreRecording) -> None:
        phase, id, call = recording.phase, recording.id, self._bridge.call
        self._problem.say(recording.problem, Tone.FAILED if phase is RecordingPhase.TOLD else Tone.WAITING)
        self._busy.setVisible(phase in (RecordingPhase.TELLING, RecordingPhase.BUILDING))
        self._story.setVisible(phase is RecordingPhase.TOLD)
        self._review.setVisible(phase is RecordingPhase.BUILT)
        self._gap.setVisible(phase not in (RecordingPhase.TOLD, RecordingPhase.BUILT))
        match phase:
            case RecordingPhase.TELLING:
                skip = button("Skip", partial(call, learning.learn_tell, id=id, plain=True))
                self._say("Telling the story", "The local model is putting each step into words.", skip)
            case RecordingPhase.TOLD:
                send = button("Send to Claude Code", self._send, "primary")
                self._say("The story", f"Told by {recording.told_by}. {_SENT}" if recording.told_by else _SENT, send)
            case RecordingPhase.BUILDING:
                task = recording.task_ids[-1]
                stop = button("Cancel", partial(call, tasks_cancel, id=task))
                self._say("Building", "", stop, button("Open the task", partial(self._turn_to, f"Inbox/{task}")))
            case RecordingPhase.BUILT:
                self._say("Review", "", self._again(id))
                call(learning.learn_review, id=id).then(partial(self._show_draft, id)).catch(self._problem.say)
            case RecordingPhase.LEARNED:
                workflow = button("Make a workflow", partial(self._make_workflow, id))
                card = button("Show in Agents", partial(self._turn_to, "Agents"), "primary")
                self._say(
                    "Learned", "It is offered when its screen next appears, if screen reading is on.", workflow, card
                )

    def _show_draft(self, id: str, draft: CapabilityDraft) -> None:
        if self._shown and (self._shown.id, self._shown.phase) == (id, RecordingPhase.BUILT):
            accept = partial(self._bridge.call, learning.learn_accept, id=id)
            add = button("Allow and add" if draft.grants or draft.routines else "Add", accept, "primary")
            self._say(draft.capability.name, "", self._again(id), add)
            refill(self._draft, review_of(draft))

    def _show_progress(self) -> None:
        shown = self._shown
        if shown and shown.phase is RecordingPhase.BUILDING:
            task = self._state.tasks.by_id.get(shown.task_ids[-1])
            if task and task.status is TaskStatus.WAITING:
                self._note.say(task.reason, Tone.WAITING)
            else:
                doing = "Mending faults in what it wrote." if shown.was_sent_back else "Writing skills and triggers."
                self._note.say(self._state.tasks.steps.get(shown.task_ids[-1], doing)[:200], Tone.SECONDARY)
            self._busy.setVisible(task is None or task.status.is_active)

    def _say(self, title: str, note: str, *buttons: QWidget) -> None:
        self._title.setText(title)
        self._note.say(note, Tone.SECONDARY)
        refill(self._buttons, list(buttons))

    def _again(self, id: str) -> QWidget:
        return button("Back to the story", partial(self._bridge.call, learning.learn_tell, id=id))

    def _send(self) -> None:
        assert self._shown
        self._bridge.call(learning.learn_build, id=self._shown.id, story=self._story.toPlainText()).catch(
            self._problem.say
        )

    def _make_workflow(self, id: str) -> None:
        self._bridge.call(learning.learn_workflow, id=id).then(lambda _: self._turn_to("Agents/workflows"))
