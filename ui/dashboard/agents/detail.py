"""One skill or capability: what it lacks, what it may do, its steps and its history, and a way to run it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from autoclawd.app.actions import capabilities, offers, skills
from autoclawd.app.actions.secrets import secrets_set
from autoclawd.app.declaring import Action
from autoclawd.app.domain.capabilities import Capability
from autoclawd.app.domain.recipes import RecipeKind
from autoclawd.app.domain.skills import Skill
from autoclawd.app.domain.tasks import Task
from autoclawd.ui.bridge import Bridge, Pending
from autoclawd.ui.contributions import AgentDetail, LoadStartables
from autoclawd.ui.dashboard.agents import sections
from autoclawd.ui.dashboard.agents.editors import CapabilityEditor, SkillEditor
from autoclawd.ui.dashboard.agents.installing import InstallSheet
from autoclawd.ui.dashboard.agents.run_form import RunForm
from autoclawd.ui.dashboard.agents.schedule_sheet import open_schedule_sheet
from autoclawd.ui.glass.controls import ConfirmButton, IconButton, button
from autoclawd.ui.glass.emblem import Emblem
from autoclawd.ui.glass.labels import ElidedLabel, Label, Notice
from autoclawd.ui.glass.layout import column, refill, row, scrolling
from autoclawd.ui.glass.tokens import HEADING, SMALL, Tone
from autoclawd.ui.glass.wording import facts
from autoclawd.ui.state import AppState

HISTORY_SHOWN = 20


@dataclass(frozen=True)
class _Actions:
    """Those that skills and capabilities both have."""

    show: Action[..., Any]
    history: Action[..., list[Task]]
    approve: Action[..., Any]
    revoke: Action[..., Any]
    run: Action[..., Task]
    remove: Action[..., Any]


_ACTIONS = {
    RecipeKind.SKILL: _Actions(
        show=skills.skills_show,
        history=skills.skills_history,
        approve=skills.skills_approve,
        revoke=skills.skills_revoke,
        run=skills.skills_run,
        remove=skills.skills_remove,
    ),
    RecipeKind.CAPABILITY: _Actions(
        show=capabilities.capabilities_show,
        history=capabilities.capabilities_history,
        approve=capabilities.capabilities_approve,
        revoke=capabilities.capabilities_revoke,
        run=capabilities.capabilities_run,
        remove=capabilities.capabilities_remove,
    ),
}


class SkillDetail(AgentDetail):
    """Shows one skill or capability in full, to approve, run, edit or schedule it.

    One that `is_on_offer` was opened from its toast, and runs on the screen that the toast was about.
    """

    def __init__(
        self,
        state: AppState,
        bridge: Bridge,
        kind: RecipeKind,
        slug: str,
        turn_to: Callable[[str], object],
        load_startables: LoadStartables,
        is_on_offer: bool,
    ) -> None:
        super().__init__()
        self._state = state
        self._bridge = bridge
        self._turn_to = turn_to
        self._is_on_offer = is_on_offer
        self._load_startables = load_startables
        self._kind, self._slug, self._group = kind, slug, kind.plural
        self._actions = _ACTIONS[kind]
        self._one: Skill | Capability | None = None
        self._tasks: list[Task] | None = None
        self._form: RunForm | None = None
        self._emblem = Emblem()
        self._title = ElidedLabel(slug, size=HEADING, bold=True)
        self._facts = ElidedLabel(size=SMALL)
        self._about = Label(tone=Tone.SECONDARY)
        self._missing = Notice(Tone.WAITING)
        self._error = Notice()
        self._buttons, self._grants, self._forms, self._rest, self._history = row(), *(column() for _ in range(4))
        names = column(self._title, self._facts, spacing=0)
        top = row(IconButton("arrow-left", "Back", self._leave), self._emblem, names, self._buttons, grow=names)
        parts = (self._about, self._missing, self._grants, self._forms, self._rest, self._history)
        area = scrolling(column(*parts, None, margins=(24, 0, 24, 24)))
        self.setLayout(column(column(top, self._error, margins=(16, 20, 24, 4)), area, grow=area))

    def load(self) -> None:
        self._call(self._actions.show, clears=False).then(self._present)
        self._call(self._actions.history, limit=HISTORY_SHOWN, clears=False).then(self._present_history)

    def _call(self, action: Action[..., Any], *, clears: bool = True, **arguments: object) -> Pending[Any]:
        if clears:
            self._error.say("")
        return self._bridge.call(action, slug=self._slug, **arguments).unless_deleted(self).catch(self._error.say)

    def _present(self, one: Skill | Capability) -> None:
        if one == self._one:
            return
        self._one, self._emblem.emoji = one, one.emoji
        is_built_in = isinstance(one, Skill) and one.is_built_in
        if is_built_in:
            kind = "Built-in skill"
        elif isinstance(one, Capability):
            kind = one.category.capitalize()
        else:
            kind = "Skill"
        self._emblem.update()
        self._title.say(one.name)
        self._facts.say(facts(kind, one.slug), Tone.FAINT)
        self._about.say(one.description)
        self._missing.say("\n".join(one.missing))
        run = button("Run" if one.is_approved else "Approve and run", partial(self._run, one), "primary")
        run.setEnabled(one.may_run)
        removing = [] if is_built_in else [ConfirmButton("Delete", "Delete it?", self._remove)]
        refill(self._buttons, [*removing, button("Edit", self._edit), button("Schedule…", self._schedule), run])
        approve = partial(self._call, self._actions.approve, digest=one.digest)
        grants = sections.grants(one, approve, partial(self._call, self._actions.revoke), self._keep_key)
        refill(self._grants, [*sections.packages(one, self._install), *grants])
        if not self._is_on_offer and (self._form is None or self._form.slots != one.inputs):
            self._form = RunForm(self._state, one.inputs)
            refill(self._forms, [self._form])
        offering = [sections.triggers(one, self._offer)] if isinstance(one, Capability) else []
        refill(self._rest, [*sections.steps(one, self._turn_to), *offering])

    def _present_history(self, tasks: list[Task]) -> None:
        if tasks != self._tasks:
            self._tasks = tasks
            refill(self._history, [sections.history(tasks, self._turn_to)])

    def _run(self, one: Skill | Capability) -> None:
        def start(_: object = None) -> None:
            running = (
                self._call(self._actions.run, **self._form.arguments)
                if self._form
                else self._call(offers.offers_accept)
            )
            running.then(self._follow)

        if one.is_approved:
            start()
        else:
            self._call(self._actions.approve, digest=one.digest).then(start)

    def _follow(self, task: Task) -> None:
        if self._is_on_offer:
            self._leave()
        self._turn_to(f"Inbox/{task.id}")

    def _install(self) -> None:
        self._call(skills.skills_install).then(lambda planned: InstallSheet(self, self._bridge, planned).open())

    def _edit(self) -> None:
        if self._kind is RecipeKind.SKILL:
            self._call(skills.skills_text).then(lambda text: SkillEditor(self, self._bridge, self._slug, text).open())
        else:
            self._call(capabilities.capabilities_record).then(
                lambda record: CapabilityEditor(self, self._bridge, record).open()
            )

    def _schedule(self) -> None:
        key = f"{self._kind}/{self._slug}"
        open_schedule_sheet(self, self._state, self._bridge, self._turn_to, self._load_startables, key, self._form)

    def _offer(self, is_wanted: bool) -> None:
        self._call(offers.offers_resume if is_wanted else offers.offers_never)

    def _keep_key(self, name: str, value: Any) -> None:
        self._error.say("")
        self._bridge.call(secrets_set, name=name, value=value).unless_deleted(self).catch(self._error.say)

    def _remove(self) -> None:
        self._call(self._actions.remove).then(lambda _: self._leave())

    def _leave(self) -> None:
        self._turn_to(f"Agents/{self._group}")
