"""Making a workflow by hand, or changing one."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from PySide6.QtWidgets import QLineEdit, QWidget

from autoclawd.app.domain.schedules import Schedulable
from autoclawd.app.domain.skills import SkillSlot
from autoclawd.app.features.workflows.actions.workflows import workflows_save
from autoclawd.app.features.workflows.values.workflows import Workflow, WorkflowStep, WorkflowStepKind
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.contributions import Startable
from autoclawd.ui.dashboard.agents.editors import WIDE, Sheet
from autoclawd.ui.dashboard.agents.ordered import OrderedCard, OrderedCards
from autoclawd.ui.dashboard.form import FormRow, heading, section
from autoclawd.ui.glass.controls import Choice, Switch, TextField, button
from autoclawd.ui.glass.labels import ElidedLabel, Label
from autoclawd.ui.glass.layout import column, frame, refill, row, scrolling
from autoclawd.ui.glass.tokens import SMALL, Tone
from autoclawd.ui.state import AppState

_ADVICE = (
    "Each step is given the inputs, and the words and files of the steps before it. "
    "In a value, {{name}} is an input, {{previous}} the last step's words, and {{step1.total}} a routine's output."
)


def _text(prompt: str, text: str, width: int = 0) -> QLineEdit:
    edit = TextField(prompt)
    edit.setText(text)
    edit.setCursorPosition(0)
    if width:
        edit.setFixedWidth(width)
    return edit


class _Input(OrderedCard):
    def __init__(self, slot: SkillSlot) -> None:
        super().__init__()
        self._name = _text("Input's name", slot.name, 120)
        self._about = _text("What it is", slot.description)
        self._default = _text("Default", slot.default or "", 100)
        self._required = Switch("Required")
        self._required.setChecked(slot.is_required)
        self.top = row(
            self._name, self._about, self._default, ElidedLabel("Required", Tone.FAINT, SMALL), self._required
        )
        self.setLayout(self.top)

    @property
    def slot(self) -> SkillSlot:
        default = self._default.text().strip() or None
        return SkillSlot(self._name.text().strip(), self._about.text(), self._required.isChecked(), default)


class _Step(OrderedCard):
    def __init__(self, step: WorkflowStep, startables: Mapping[str, Startable]) -> None:
        super().__init__()
        self._step, key = step, f"{step.kind}/{step.target}"
        # One that is not in the library now must not be lost by saving.
        missing = Startable(Schedulable(step.kind), step.target, step.target)
        self._startables = {**startables, key: startables.get(key, missing)} if step.target else startables
        self._choice = Choice("Choose what it does")
        self._values = column(spacing=4)
        self._edits = dict[str, QLineEdit]()
        self._choice.offer({key: each.label for key, each in self._startables.items()}, key)
        self._choice.activated.connect(lambda _: self._offer({}))
        self._instructions = _text("Instructions for this step", step.instructions)
        self.top = row(self._choice, grow=self._choice)
        self.setLayout(column(self.top, self._instructions, self._values))
        self._offer(step.inputs)

    @property
    def step(self) -> WorkflowStep:
        if not (chosen := self._startables.get(self._choice.currentData())):
            return self._step
        return WorkflowStep(
            kind=WorkflowStepKind(chosen.kind),
            target=chosen.id,
            name=self._step.name if chosen.id == self._step.target else chosen.name,
            instructions=self._instructions.text(),
            inputs={name: edit.text() for name, edit in self._edits.items() if edit.text().strip()},
        )

    def _offer(self, values: Mapping[str, str]) -> None:
        chosen = self._startables.get(self._choice.currentData())
        slots = {each.name: each for each in (chosen.inputs if chosen else ())}
        slots |= {name: SkillSlot(name) for name in values if name not in slots}
        self._instructions.setHidden(bool(chosen and chosen.kind is Schedulable.ROUTINE))
        self._edits, rows = {}, list[QWidget]()
        for name, slot in slots.items():
            edit = self._edits[name] = _text(f"Value of {name}", values.get(name, ""))
            edit.setPlaceholderText(slot.description or slot.default or "")
            label = ElidedLabel(name, Tone.SECONDARY)
            label.setFixedWidth(110)
            rows.append(frame(row(label, edit, margins=(4, 0, 0, 0), grow=edit)))
        refill(self._values, rows)


class WorkflowEditor(Sheet):
    """Edits a workflow's steps and inputs in a form. With no `workflow`, it makes a new one."""

    def __init__(
        self,
        parent: QWidget,
        state: AppState,
        bridge: Bridge,
        workflow: Workflow | None,
        startables: Mapping[str, Startable],
        saved: Callable[[Workflow], object],
    ) -> None:
        blank = WorkflowStep(kind=WorkflowStepKind.SKILL, target="")
        self._bridge, self._saved = bridge, saved
        self._workflow = was = workflow or Workflow(name="", steps=(blank,))
        usable = {key: each for key, each in startables.items() if each.kind is not Schedulable.WORKFLOW}
        self._name = _text("Name", was.name)
        self._emoji = _text("Emoji", was.emoji, 70)
        self._about = _text("Description", was.description)
        self._context = _text("Context", was.context, WIDE)
        self._project = Choice("Project")
        self._project.setFixedWidth(WIDE)
        names = filter(None, (*(each.name for each in state.projects), was.project))
        self._project.offer({"": "No project"} | {name: name for name in names}, was.project or "")
        self._inputs = OrderedCards[_Input]("input", is_movable=False)
        self._steps = OrderedCards[_Step]("step")
        running = [
            FormRow("Context", self._context, note="What every step should know."),
            FormRow("Project", self._project, note="A run can choose another."),
        ]
        parts = (
            *(row(self._name, self._emoji), self._about, 8, heading("Steps"), Label(_ADVICE, Tone.FAINT, SMALL)),
            *(self._steps, row(button("Add a step", lambda: self._steps.add(_Step(blank, usable)), "link"), None)),
            *(8, heading("Inputs"), self._inputs),
            row(
                button("Add an input", lambda: self._inputs.add(_Input(SkillSlot("", is_required=True))), "link"), None
            ),
        )
        body = scrolling(column(*parts, section("It runs with", running), None, margins=(0, 0, 8, 0)))
        super().__init__(parent, "Edit the workflow" if workflow else "New workflow", body, "Save", self._save)
        for slot in was.inputs:
            self._inputs.add(_Input(slot))
        for step in was.steps:
            self._steps.add(_Step(step, usable))

    def _save(self) -> None:
        edited = replace(
            self._workflow,
            name=self._name.text(),
            emoji=self._emoji.text(),
            description=self._about.text(),
            context=self._context.text(),
            project=self._project.currentData() or None,
            inputs=tuple(each.slot for each in self._inputs.items if each.slot.name),
            steps=tuple(each.step for each in self._steps.items),
        )
        self.close_after(self._bridge.call(workflows_save, workflow=edited), self._saved)
