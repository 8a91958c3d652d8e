"""Looks at the page around each step of a replay, and says whether the job was done."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import unquote_plus

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.forgetting import letters
from autoclawd.app.features.webapps import verdicts
from autoclawd.app.features.webapps.expecting import caused, is_the_job, picked_in, typed_in
from autoclawd.app.features.webapps.snapshots import PageSnapshot, take_snapshot
from autoclawd.app.features.webapps.tab import BrowserTab
from autoclawd.app.features.webapps.targets import LOOK_AGAIN_SECONDS
from autoclawd.app.features.webapps.values.expectations import Expectation, PageLineKind
from autoclawd.app.features.webapps.values.routines import RoutineStep, StepAction
from autoclawd.app.features.webapps.verdicts import ObservedEffects, ReplayFinding, Severity

NO_SIGN = "The page gave no sign of whether it took the last step. Add a check of what it should say."
BLIND = "Step {} clicked by position, and nothing shows that it met the right thing. Add a check, or teach it again."


class ReplayDiffers(UserError):
    """A step did not go as it did in teaching. The message already has the page's words."""


class ReplayUnconfirmed(UserError):
    """Every step was done, but nothing shows that the job was."""


class ReplayVerifier:
    """Of one replay, whose `steps` have their inputs filled in. A doubt does not stop it, but is no success."""

    def __init__(self, tab: BrowserTab, steps: Sequence[RoutineStep], patience: float, *, has_new_inputs: bool) -> None:
        self._tab = tab
        self._steps = steps
        self._patience = patience
        self._has_new_inputs = has_new_inputs
        self._numbered = {step.expects.number: step for step in steps if step.expects}
        taught = [step.expects for step in steps if step.expects]
        self._known = list(dict.fromkeys(line for each in taught for line in (*each.messages, *each.standing)))
        self._last = max((n for n, step in enumerate(steps) if step.type is not StepAction.EXPECT), default=-1)
        self._index = self._first_unsent = 0
        self._before = self._after = PageSnapshot()
        self._claimed_until = time.time()
        self._filled: list[str] = []
        self._picked: list[str] = []
        self._doubt = ""
        # Clicks by position, by number: those that nothing has borne out yet, and those that sent a change.
        self._blind: list[int] = []
        self._stray: list[int] = []
        # The addresses of the pages whose words are in what it has reported.
        self.quoted_from: set[str] = set()
        self._has_evidence = self._may_be_settled = False

    async def before(self, index: int) -> None:
        """A form whose fields are not as they were in teaching is not sent."""
        self._index = index
        expects = self._steps[index].expects
        deadline = time.monotonic() + self._patience
        is_fresh = self._after.document and time.time() - self._after.at < LOOK_AGAIN_SECONDS
        self._before = self._after.unchanged() if is_fresh else await take_snapshot(self._tab, self._after)
        while expects and (fault := self._field_fault(expects)):
            if time.monotonic() > deadline:
                raise UserError(fault)
            await asyncio.sleep(LOOK_AGAIN_SECONDS)
            self._before = await take_snapshot(self._tab, self._before)

    async def after(self, *, was_needed: bool, picked: Sequence[str]) -> None:
        """A step is not needed if its box was already as it should be. `picked` names what inputs led to."""
        self._picked = [*picked, *picked_in(self._steps[: self._index + 1])]
        step = self._steps[self._index]
        deadline = time.monotonic() + self._patience
        while True:
            seen = await self._look()
            is_judged = was_needed and not self._tab.question and self._is_judged(step, seen)
            findings = list(self._findings(step, seen)) if is_judged else []
            worst = max(findings, key=lambda each: each.severity, default=None)
            if not (worst and step.expects) or worst.severity is Severity.REFUSAL or time.monotonic() > deadline:
                break
            await asyncio.sleep(2 * LOOK_AGAIN_SECONDS)
        if worst:
            self._report(worst, seen)
        self._note(step, seen, is_judged=is_judged)
        self._note_blind_click(step, seen)

    def conclude(self) -> None:
        unproven = self._stray or self._blind
        doubt = self._doubt or (BLIND.format(unproven[0]) if unproven else "")
        if doubt or not self._has_evidence:
            raise ReplayUnconfirmed(f"Every step was done, but it is not known whether it worked. {doubt or NO_SIGN}")

    async def explained(self, error: UserError, *, is_refusal: bool) -> str:
        """The failure of a step, with whatever the page has to say about it."""
        if isinstance(error, ReplayDiffers | ReplayUnconfirmed) or not self._tab.is_open:
            return str(error)
        seen = await self._look()
        earlier = self._steps[self._index - 1].expects if self._index else None
        is_signed_out = seen.after.asks_password and not (earlier and earlier.asks_password)
        is_signed_out &= not any(step.secret for step in self._steps)
        parts = (str(error), verdicts.SIGNED_OUT * is_signed_out, seen.quotation(only_marked=not is_refusal))
        return " ".join(filter(None, parts))

    def _field_fault(self, expects: Expectation) -> str:
        return verdicts.field_fault(expects, self._numbered, self._before, has_new_inputs=self._has_new_inputs)

    async def _look(self) -> ObservedEffects:
        self._after = await take_snapshot(self._tab, self._before)
        step = self._steps[self._index]
        submissions = self._tab.submissions
        typed = [*typed_in(self._steps[: self._index + 1]), *self._filled]
        return ObservedEffects(
            before=self._before,
            after=self._after,
            sent=caused(step, self._before, submissions.since(max(self._before.at, self._claimed_until)), typed),
            unclaimed=submissions.since(self._claimed_until),
            typed=[*typed, *self._picked],
            known=self._known,
        )

    def _is_judged(self, step: RoutineStep, seen: ObservedEffects) -> bool:
        if step.type is StepAction.EXPECT:
            return False
        if not step.expects:
            return self._index == self._last or bool(seen.sent)
        # What a page sends while a value is entered depends on the pace. It counts only if nothing else saves it.
        later = [each.expects for each in self._steps[self._index + 1 :] if each.expects]
        is_entering = step.type in (StepAction.TYPE, StepAction.CHOOSE) and not any(
            each.is_form for each in step.expects.requests
        )
        is_draft = is_entering and any(each.requests or each.fields for each in later)
        return self._index == self._last or (bool(step.expects.requests) and not is_draft)

    def _findings(self, step: RoutineStep, seen: ObservedEffects) -> list[ReplayFinding]:
        if not step.expects:
            return list(verdicts.unaided(seen, self._entered(seen), step, self._steps[self._index + 1 :]))
        findings = list(verdicts.compared(self._without_removed(step.expects), seen))
        refused = [each for each in step.expects.requests if each.is_refused and each.is_the_job]
        if self._index == self._last and refused and len(refused) == len(step.expects.requests):
            findings.append(ReplayFinding(Severity.DOUBT, "The site refused this step when it was taught."))
        return findings

    def _without_removed(self, expects: Expectation) -> Expectation:
        return replace(expects, fields=tuple(each for each in expects.fields if each.set_by in self._numbered))

    def _entered(self, seen: ObservedEffects) -> list[str]:
        """What an ordinary field still holds may only have served to pick something, as from suggestions."""
        if not any(is_the_job(each, seen.typed) for each in seen.sent):
            return []
        steps = [each for each in self._steps[self._first_unsent : self._index] if each.type is StepAction.TYPE]
        kept = letters(seen.before.text + "".join(each.value for each in seen.before.fields if not each.is_rich))
        rich = [each.value for each in seen.before.fields if each.is_rich and each.value in self._filled]
        texts = [text for text in typed_in(steps) if letters(text) not in kept or seen.sent[-1].may_carry(text)]
        return [*texts, *rich]

    def _report(self, finding: ReplayFinding, seen: ObservedEffects) -> None:
        text = f"{finding.text} {seen.quotation()}".strip()
        self.quoted_from.add(seen.after.address)
        if finding.severity > Severity.DOUBT:
            raise ReplayDiffers(text)
        if not self._doubt:
            self._doubt = f"Step {self._index + 1}: {text}"
            self._may_be_settled = self._index == self._last and not finding.is_about_values

    def _note_blind_click(self, step: RoutineStep, seen: ObservedEffects) -> None:
        """A wrong link leads somewhere too, and a wrong button is accepted. Only the typed text or a check tells."""
        typed = typed_in(self._steps[: self._index + 1])
        address = letters(unquote_plus(seen.after.address)) if seen.after.address != seen.before.address else ""
        was_sent = any(each.may_carry(text) for each in seen.sent for text in typed)
        was_looked_up = any(letters(text) and letters(text) in address for text in typed)
        if step.type is StepAction.EXPECT:
            self._blind = []
            self._stray = []
        elif was_sent or was_looked_up:
            self._blind = []
        elif step.type is StepAction.CLICK and not (step.target or step.expects):
            (self._stray if seen.sent else self._blind).append(self._index + 1)

    def _note(self, step: RoutineStep, seen: ObservedEffects, *, is_judged: bool) -> None:
        """Entering something calls for new evidence, unless the routine ends with that."""
        if seen.after.document == seen.before.document:
            changed = [each for each in seen.after.fields if each not in seen.before.fields]
            self._filled += [each.value for each in changed if each.value and each.role not in ("checkbox", "radio")]
        else:
            self._first_unsent = self._index + 1
        if is_judged:
            self._claimed_until = seen.after.at
            self._first_unsent = self._index + 1
        is_entering = step.type in (StepAction.TYPE, StepAction.CHOOSE) or step.checked is not None
        is_last = self._index == self._last
        if step.type is StepAction.EXPECT:
            # The owner's own check speaks for the last step.
            self._has_evidence = True
            self._doubt = "" if self._may_be_settled else self._doubt
        elif is_judged and (seen.sent or (step.expects and step.expects.requests)):
            self._has_evidence = True
        elif is_entering:
            self._has_evidence = is_last and step.target is not None
        elif step.leaves or step.downloads or step.type is StepAction.GO or seen.has_moved:
            self._has_evidence = True
        elif step.type is StepAction.SCROLL or (step.type is StepAction.KEY and step.key.endswith("Tab")):
            # Moving about asks nothing of the site.
            self._has_evidence |= all(each.type is step.type for each in self._steps)
        elif is_last and step.expects:
            is_focusing = step.type is StepAction.CLICK and step.target is not None and step.target.role == "textbox"
            self._has_evidence |= step.expects.changes_page or bool(step.expects.messages) or is_focusing
        elif is_last:
            self._has_evidence |= any(line.kind is PageLineKind.SUCCESS for line in seen.unknown())
