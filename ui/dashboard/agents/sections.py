"""The parts of a skill's or a capability's page."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from autoclawd.app.domain.capabilities import Capability
from autoclawd.app.domain.grants import Access
from autoclawd.app.domain.skills import Readiness, Skill
from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.tasks import Task
from autoclawd.ui.dashboard.form import FormRow, line_edit, section
from autoclawd.ui.glass import wording
from autoclawd.ui.glass.controls import Switch, button
from autoclawd.ui.glass.labels import Chip, Label
from autoclawd.ui.glass.layout import Item
from autoclawd.ui.glass.tokens import Tone, monospace


def noted(title: str, *controls: Item, note: str = "", command: str | None = None) -> FormRow:
    code = Label(command, Tone.SECONDARY) if command else None
    if code:
        code.setFont(monospace())
    return FormRow(title, *controls, note=note, wide=code)


def link(text: str, name: str, on_click: Callable[[], object]) -> QWidget:
    """One of several with the same text, which `name` tells apart for a screen reader."""
    made = button(text, on_click, "link")
    made.setAccessibleName(f"{text} {name}")
    return made


def packages(one: Skill | Capability, install: Callable[[], object]) -> list[QWidget]:
    """One that only gives a program is left out while nothing is missing, since that program may be on the PATH."""
    if not isinstance(one, Skill):
        return []
    names = [each.name for each in one.packages if one.missing or not each.programs]
    if not names:
        return []
    look = "primary" if one.readiness is Readiness.NEEDS_PACKAGES else ""
    installing = button("Install…", install, look, compact=True)
    return [
        section("Packages", [noted(", ".join(names), installing, note="They go into a folder for this skill alone.")])
    ]


def grants(
    one: Skill | Capability,
    approve: Callable[[], object],
    revoke: Callable[[], object],
    keep: Callable[[str, str], object],
) -> list[QWidget]:
    """`keep` is given a key's name and its value."""
    if not one.grants:
        return []
    fields = []
    for request in one.grants:
        controls: list[Item] = []
        if request.access is Access.KEY and any(f" {request.target} " in lack for lack in one.missing):
            controls = _key_entry(request.target, partial(keep, request.target))
        fields.append(noted(request.phrase[:1].upper() + request.phrase[1:], *controls))
    if one.is_approved:
        answer = noted("Approved", button("Revoke", revoke, "link"), note="An edit to what it does asks again.")
    else:
        note = "It does not run until you approve these. You are asked once."
        answer = noted("Not approved", button("Approve", approve, compact=True), note=note)
    return [section("It may" if one.is_approved else "It wants to", [*fields, answer])]


def _key_entry(name: str, keep: Callable[[str], object]) -> list[Item]:
    edit = line_edit(name)
    edit.setEchoMode(QLineEdit.EchoMode.Password)
    edit.setPlaceholderText("Paste it, for the system keyring")
    edit.returnPressed.connect(lambda: keep(edit.text()))
    return [edit, button("Keep", lambda: keep(edit.text()), compact=True)]


def steps(one: Skill | Capability, turn_to: Callable[[str], object]) -> list[QWidget]:
    if isinstance(one, Skill):
        outputs = ", ".join(each.name for each in one.outputs)
        fields = [noted("Command", command=one.invocation)] if one.invocation else []
        fields += [noted(title, note=text) for title, text in (("Makes", outputs), ("Folder", str(one.folder))) if text]
        return [section("About", fields)]
    fields = [
        noted(
            f"{number}. {step.name}",
            note=wording.facts(step.description, step.routine and f"Replays {step.routine}"),
            command=step.invocation,
        )
        for number, step in enumerate(one.steps, 1)
    ]
    fields += [
        noted(f"With the skill {slug}", button("Read", partial(turn_to, f"Agents/skill/{slug}"), "link"))
        for slug in one.all_skills
    ]
    return [section("Steps", fields)] if fields else []


def triggers(capability: Capability, on_switch: Callable[[bool], object]) -> QWidget:
    switch = Switch("Offer it")
    switch.setChecked(capability.is_offered)
    switch.clicked.connect(on_switch)
    of = capability.triggers
    kinds = {"Apps": of.apps, "Sites": of.url_patterns, "Text on the screen": of.ocr_patterns, "Keywords": of.keywords}
    fields = [noted(title, note=", ".join(words)) for title, words in kinds.items() if words]
    note = (
        "A toast, when the screen is being read and matches." if fields else "It has no triggers. Edit it to add some."
    )
    return section("Offered on", [*fields, noted("Offer it", switch, note=note)])


def history(tasks: Sequence[Task], turn_to: Callable[[str], object]) -> QWidget:
    fields = [
        noted(
            wording.facts(wording.clock(task.created_at, now()), task.project, f"${task.cost_usd:.2f}"),
            Chip(*wording.standing(task)),
            button("Open", partial(turn_to, f"Inbox/{task.id}"), "link"),
            note=wording.shorten(task.reason or "".join(run.summary for run in task.runs[-1:]), 160),
        )
        for task in tasks
    ]
    return section("History", fields or [noted("It has not run yet.")])
