"""The watched folders and the webhooks, each with its grant and what it last started."""

from functools import partial

from PySide6.QtWidgets import QWidget

from autoclawd.app.actions.triggers import triggers_grant, triggers_remove, triggers_revoke, triggers_token
from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.triggers import StandingGrant, Trigger
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.dashboard.agents.card_list import CardList
from autoclawd.ui.dashboard.agents.schedules import OUTCOMES
from autoclawd.ui.dashboard.agents.sections import noted
from autoclawd.ui.dashboard.agents.trigger_sheet import TokenSheet
from autoclawd.ui.glass.controls import ConfirmButton, Switch
from autoclawd.ui.glass.layout import column, frame
from autoclawd.ui.glass.wording import clock, facts, shorten


def _account(trigger: Trigger) -> str:
    last = trigger.last
    files = "any file" if trigger.pattern == "*" else trigger.pattern
    cause = f"When {files} arrives in {trigger.folder}" if trigger.folder else f"On a POST to {trigger.url}"
    granted = "It starts unasked" if trigger.grant is StandingGrant.GRANTED else "It is off"
    outcome = last and last.status and f"Last {clock(last.at, now())}, {OUTCOMES.get(last.status, last.status)}"
    return f"{cause}\n{facts(granted, outcome or 'It has not run yet')}"


class TriggerList(CardList[Trigger]):
    """Lists the triggers, to grant, revoke or delete them."""

    def __init__(self, bridge: Bridge) -> None:
        none_yet = ("No triggers yet", "A trigger starts something when a file arrives, or when its webhook is called.")
        super().__init__(self._card, lambda each: f"{each.name} {_account(each)}", none_yet)
        self._bridge = bridge

    def _card(self, trigger: Trigger) -> QWidget:
        def change(is_on: bool) -> None:
            changing = self._bridge.call(triggers_grant if is_on else triggers_revoke, id=trigger.id)
            changing.unless_deleted(field).catch(refused)

        def refused(error: str) -> None:
            switch.setChecked(not switch.isChecked())
            field.error.say(error)

        def renew() -> None:
            renewing = self._bridge.call(triggers_token, id=trigger.id)
            renewing.unless_deleted(self).then(lambda renewed: TokenSheet(self, renewed).open())

        switch = Switch(f"Let it start {trigger.name} unasked")
        switch.setChecked(trigger.grant is StandingGrant.GRANTED)
        switch.clicked.connect(change)
        field = noted(
            facts(trigger.name, trigger.kind),
            ConfirmButton("Delete", "Delete it?", partial(self._bridge.call, triggers_remove, id=trigger.id)),
            *([] if trigger.folder else [ConfirmButton("New token", "Replace it?", renew)]),
            switch,
            note=_account(trigger),
        )
        field.error.say(shorten(trigger.problem or "", 400))
        return frame(column(field), "card")
