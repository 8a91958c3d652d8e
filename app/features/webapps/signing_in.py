"""Keeps a replay signed in. It signs in when the site asks, and never repeats what the site may already have."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

from playwright.async_api import Error

from autoclawd.app.domain.errors import UserError
from autoclawd.app.features.webapps import elements
from autoclawd.app.features.webapps.inputs import filled
from autoclawd.app.features.webapps.library import secrets_in
from autoclawd.app.features.webapps.matching import candidates
from autoclawd.app.features.webapps.patterns import address_pattern, fits
from autoclawd.app.features.webapps.recorder import page_of
from autoclawd.app.features.webapps.sign_in_steps import first_that_may_submit, is_for_signing_in, sign_in_length
from autoclawd.app.features.webapps.snapshots import PageSnapshot, take_snapshot
from autoclawd.app.features.webapps.step_runner import StepRunner
from autoclawd.app.features.webapps.tab import BrowserTab, explaining_the_browser
from autoclawd.app.features.webapps.targets import LOOK_AGAIN_SECONDS, TargetNotReady
from autoclawd.app.features.webapps.values.routines import BLANK, Routine, RoutineStep, StepAction
from autoclawd.app.features.webapps.values.webapps import site_of
from autoclawd.app.features.webapps.verifier import ReplayDiffers, ReplayUnconfirmed
from autoclawd.app.system import passwords

EXPIRED = "The sign-in has expired."
# Sites lock an account after a few wrong passwords, and a schedule or a list of rows would soon try that many.
REFUSED_SECONDS = 3600
# A page may draw its form for signing in only after it has seemed to be ready.
LATE_FORM_SECONDS = 2

# Does a routine's steps, from the one with this index on.
Attempt = Callable[[int], Awaitable[None]]


class SignInExpired(ReplayDiffers):
    """The replay cannot go on until the owner has signed in, or has looked at what it did."""


class SignInRoutines:
    """Runs each web app's sign-in routine, unless that has lately failed."""

    def __init__(self, find: Callable[[str], Routine | None]) -> None:
        self._find = find
        self._failed_at: dict[str, float] = {}

    async def of(self, webapp_id: str) -> Routine | None:
        return await asyncio.to_thread(self._find, webapp_id)

    def allow_again(self, routine: Routine) -> None:
        self._failed_at.pop(routine.id, None)

    async def run(self, routine: Routine, tab: BrowserTab, patience: float) -> None:
        """It counts as failed until `allow_again`. Where it leads depends on the page that asked, and is not judged."""
        if time.time() - self._failed_at.get(routine.id, 0) < REFUSED_SECONDS:
            raise UserError("It failed a short while ago, and was not tried again, so as not to lock the account.")
        steps = [step for step in filled(routine.steps, routine.inputs) if step.type is not StepAction.EXPECT]
        runner = StepRunner(tab, patience, await asyncio.to_thread(passwords.fetch, secrets_in(steps)))
        # The page that asked may carry a token for this one attempt.
        if not await _is_offered(tab, steps[0]):
            await tab.start_at(routine.url)
        for step in steps:
            if step.secret:
                self._failed_at[routine.id] = time.time()
            await runner.do(step)
        await runner.targets.patiently(lambda: _require_no_password(tab))


class SignInGuard:
    """Stands around the steps of one replay. `begun` says how many of them have been begun."""

    def __init__(
        self, tab: BrowserTab, routine: Routine, sign_ins: SignInRoutines, patience: float, begun: Callable[[], int]
    ) -> None:
        self._tab = tab
        self._begun = begun
        self._routine = routine
        self._sign_ins = sign_ins
        self._patience = patience
        self._own_steps = len(routine.steps) if routine.is_sign_in else sign_in_length(routine.url, routine.steps)
        self._sign_in: Routine | None = None
        self._has_signed_in = False
        # Some sites have a box for signing in on every page.
        self._has_login_box = False

    async def run(self, attempt: Attempt, resumed_at: int | None) -> None:
        if self._own_steps:
            return await self._run_with_its_own_sign_in(attempt, resumed_at)
        self._sign_in = await self._sign_ins.of(self._routine.webapp_id)
        if resumed_at is None:
            await self._tab.settle()
            if await self._is_signed_out(0, is_at_start=True):
                await self._sign_in_again()
        began_at = time.time()
        try:
            await attempt(resumed_at or 0)
        except ReplayUnconfirmed:
            raise
        except UserError:
            if not (self._tab.is_open and await self._is_signed_out(self._begun())):
                raise
            self._require_nothing_sent(self._begun(), began_at)
            await self._sign_in_again()
            await attempt(0)
        if self._sign_in:
            self._sign_ins.allow_again(self._sign_in)

    async def _run_with_its_own_sign_in(self, attempt: Attempt, resumed_at: int | None) -> None:
        skipped = self._own_steps if resumed_at is None and await self._is_signed_in_already() else 0
        if skipped < len(self._routine.steps):
            await attempt(resumed_at or skipped)
        self._sign_ins.allow_again(self._routine)

    async def _is_signed_in_already(self) -> bool:
        steps = self._routine.steps
        await StepRunner(self._tab, self._patience).require_calm()
        deadline = time.monotonic() + min(LATE_FORM_SECONDS, self._patience)
        while True:
            page = await take_snapshot(self._tab)
            if page.asks_password or await _is_offered(self._tab, steps[0]):
                return False
            if self._has_been_sent_on() and not is_for_signing_in(page.address):
                return site_of(page.address) in self._sites_after_signing_in()
            if time.monotonic() > deadline:
                rest = steps[self._own_steps :]
                return self._looks_as_after_signing_in(page) or bool(rest and await _is_offered(self._tab, rest[0]))
            await asyncio.sleep(LOOK_AGAIN_SECONDS)

    def _sites_after_signing_in(self) -> set[str]:
        expects = self._routine.steps[self._own_steps - 1].expects
        return {site_of(self._routine.url), site_of(expects.address if expects else "")}

    def _looks_as_after_signing_in(self, page: PageSnapshot) -> bool:
        taught = [step.expects for step in self._routine.steps[: self._own_steps] if step.expects]
        typed = [step.text for step in self._routine.steps if step.text]
        messages = taught[-1].messages if taught else ()
        return any(fits(message.text, line.text, typed) for message in messages for line in page.lines)

    def _has_been_sent_on(self) -> bool:
        return page_of(self._tab.address) != page_of(self._routine.url)

    async def _is_signed_out(self, begun: int, *, is_at_start: bool = False) -> bool:
        """Where a password may be meant for something else, the replay goes on, or fails in its own words."""
        sign_in = self._sign_in
        is_elsewhere = self._has_been_sent_on()
        if sign_in and is_elsewhere and page_of(self._tab.address) == page_of(sign_in.url):
            return await _is_offered(self._tab, sign_in.steps[0])
        if not (await take_snapshot(self._tab)).asks_password:
            # Some sites ask for the name alone at first. A visitor who is signed in may pass through such an address.
            return not (is_at_start or begun) and is_elsewhere and is_for_signing_in(self._tab.address)
        self._has_login_box |= is_at_start and not is_elsewhere
        if _expects_password(self._routine.steps, begun):
            return False
        if sign_in:
            return await _is_offered(self._tab, next((step for step in sign_in.steps if step.secret), sign_in.steps[0]))
        return is_elsewhere and not self._has_login_box

    def _require_nothing_sent(self, begun: int, since: float) -> None:
        number = first_that_may_submit(self._routine.steps[:begun], address_pattern(self._routine.url, ()))
        if number or any(each.is_own_site for each in self._tab.submissions.since(since)):
            raise SignInExpired(
                f"{EXPIRED} Step {number or max(begun, 1)} may already have reached the site, so nothing was repeated. "
                "Look at the site before you replay it again."
            ) from None

    async def _sign_in_again(self) -> None:
        """Ends at the routine's own address."""
        if not self._sign_in:
            advice = "Sign in on the page and replay it again, or teach a routine that signs in."
            raise SignInExpired(f"{EXPIRED} {advice}") from None
        try:
            if self._has_signed_in:
                raise UserError("The site asked for the password again.")
            self._has_signed_in = True
            with explaining_the_browser():
                await self._sign_ins.run(self._sign_in, self._tab, self._patience)
            await self._tab.start_at(self._routine.url)
            await self._tab.settle()
            if await self._is_signed_out(0, is_at_start=True):
                raise UserError("The site asked for the password again.")
        except UserError as error:
            advice = "Sign in on the page, or teach that routine again."
            raise SignInExpired(f"{EXPIRED} “{self._sign_in.name}” did not renew it. {error} {advice}") from None
        self._sign_ins.allow_again(self._sign_in)


def _expects_password(steps: Sequence[RoutineStep], begun: int) -> bool:
    """A log that was written by hand may type one by position."""
    if expects := steps[max(begun - 1, 0)].expects:
        return expects.asks_password
    return any(step.secret or (step.type is StepAction.TYPE and not step.target) for step in steps)


async def _is_offered(tab: BrowserTab, step: RoutineStep) -> bool:
    """Whether the step's target is on the page now."""
    if not step.target or step.target.role == BLANK:
        return False
    with suppress(Error):
        found = await tab.until_asked(elements.named(tab.page, step.target)) or []
        return any(each.is_shown for each in candidates(step.target, [each.element for each in found]))
    return False


async def _require_no_password(tab: BrowserTab) -> None:
    if (await take_snapshot(tab)).asks_password:
        raise TargetNotReady("The site still asks for a password.")
