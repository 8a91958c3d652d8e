"""In the self-chat, "run NAME" starts a skill, a capability, a workflow or a routine, and is answered with its end."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from pathlib import Path

from autoclawd.app.actions.schedules import job_for
from autoclawd.app.capabilities.starting.starters import Starters
from autoclawd.app.domain.errors import NotFound, UserError
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.schedules import Schedulable, StartArguments
from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.starting import Automation, Outcome, called
from autoclawd.app.domain.tasks import Task
from autoclawd.app.events import Event
from autoclawd.app.features.whatsapp.owner.notices import SUMMARY_CHARACTERS, notice
from autoclawd.app.features.whatsapp.values import IncomingMessage, OutgoingMessage
from autoclawd.app.registry import Registry
from autoclawd.app.services import Services
from autoclawd.app.storage.flags import FlagStore

# An older order waited while AutoClawd was not running, and may no longer be wanted.
ORDER_KEEPS = timedelta(minutes=10)
_FLAG = "whatsapp.awaited"
_ORDER = re.compile(r"(?is)\W*(?:please |(?:can|could|would) you )*(run|re-?play|play|start|do)\b(.+)")
_AFTER_THE_NAME = re.compile(r"(?i):|\n| with |\s(?=[\w-]+=)|\Z")
_LONGEST_NAME = 200
_ENDINGS = {"succeeded": "done", "unconfirmed": "not confirmed", "waiting": "waiting for you"}


@dataclass(frozen=True)
class RunOrder:
    """What an order names, and the words that follow the name. They may be set apart by a colon or a new line."""

    automation: Automation
    rest: str
    is_set_apart: bool

    def arguments(self) -> StartArguments:
        """NAME=VALUE gives an input. Other words are the context or, if set apart, a routine's only input."""
        names = {name.casefold(): name for name in self.automation.inputs}
        choices = "|".join(map(re.escape, names)) or "(?!)"
        context, *pairs = re.split(rf"(?i)(?<![\w-])({choices}) ?=", self.rest)
        values = [value.strip(" ,;\n") for value in pairs[1::2]]
        inputs = {names[name.casefold()]: value for name, value in zip(pairs[::2], values, strict=True)}
        context = context.strip(" ,;\n")
        has_one_input = len(names) == 1 and self.automation.kind is Schedulable.ROUTINE
        if context and self.is_set_apart and has_one_input and not inputs:
            return StartArguments(inputs={self.automation.inputs[0]: context})
        return StartArguments(inputs=inputs, context=context or None)


@dataclass(frozen=True)
class RunOrders:
    """Starts what the owner names, as the owner, and remembers across restarts whose end is still to be told."""

    starters: Starters
    registry: Registry
    flags: FlagStore
    services: Services

    def order_in(self, text: str) -> RunOrder | None:
        """None if it names nothing, as "run the tests in shop" does not."""
        if not (found := _ORDER.fullmatch(text)):
            return None
        verb, words = found.groups()
        # "Do web research" is a task in ordinary words, although a skill has that name.
        known = [
            each for each in self.starters.automations() if verb.lower() == "run" or each.kind is Schedulable.ROUTINE
        ]
        ends = [end for end in _AFTER_THE_NAME.finditer(words) if end.start() <= _LONGEST_NAME]
        for end in reversed(ends):
            match called(words[: end.start()], known):
                case [one]:
                    return RunOrder(one, words[end.end() :], is_set_apart=end[0] in (":", "\n"))
                case [one, *_]:
                    raise UserError(f"Several things have that name. Say which, as in: run {one.kind} {one.id}")
        return None

    def start(self, order: RunOrder, message: IncomingMessage, files: Sequence[Path]) -> OutgoingMessage:
        one = order.automation
        if message.edits or now() - message.at > ORDER_KEEPS:
            cause = "an edit starts nothing" if message.edits else "your message reached me late"
            raise UserError(f"I did not run {one.name}, since {cause}. Send it again if you want that.")
        if files and one.kind is Schedulable.WORKFLOW:
            raise UserError("A file from here can go to a skill or a capability. Start the workflow in Agents.")
        given = replace(order.arguments(), files=list(files) or None)
        job = self.services.call(job_for, kind=one.kind, target=one.id, given=given)
        started = self.registry.call(Origin.OWNER, job.action, job.arguments)
        if isinstance(started, Task):
            return notice(started)
        self._keep([*self._awaited(), [one.kind, one.id, started.id, "running"]])
        return OutgoingMessage(text=f"running: {one.name}")

    def is_news(self, event: Event) -> bool:
        return isinstance(event, tuple(starter.progress for starter in self.starters))

    def news(self) -> Iterator[OutgoingMessage]:
        """Each ending once, and each wait for the owner once."""
        if not (awaited := self._awaited()):
            return
        kept = []
        for kind, id, started, told in awaited:
            try:
                outcome = self.starters.of(kind).outcome(started)
                name = self.starters.of(kind).find(id).name
            except NotFound:
                continue
            if not outcome.is_working and outcome.status != told:
                yield _told(name, outcome)
            if outcome.is_working or outcome.status == "waiting":
                kept.append([kind, id, started, outcome.status])
        if kept != awaited:
            self._keep(kept)

    def _awaited(self) -> list[list[str]]:
        """For each, its kind, its id, the id of what was started, and its status when last looked at."""
        return list(json.loads(self.flags.get(_FLAG) or "[]"))

    def _keep(self, awaited: list[list[str]]) -> None:
        self.flags.set(_FLAG, json.dumps(awaited) if awaited else None)


def _told(name: str, outcome: Outcome) -> OutgoingMessage:
    lines = (f"{_ENDINGS.get(outcome.status, outcome.status)}: {name}", outcome.reason, outcome.result)
    return OutgoingMessage(text="\n".join(filter(None, lines))[:SUMMARY_CHARACTERS])
