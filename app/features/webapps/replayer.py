"""Replays routines, one at a time in each web app, and records how each went."""

import asyncio
import logging
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from playwright.async_api import Error

from autoclawd.app.domain.errors import UserError, explain
from autoclawd.app.domain.stamps import now
from autoclawd.app.features.webapps import elements
from autoclawd.app.features.webapps.collecting import OutputCollector
from autoclawd.app.features.webapps.exposure import exposure_of
from autoclawd.app.features.webapps.inputs import filled, with_files
from autoclawd.app.features.webapps.library import RoutineLibrary
from autoclawd.app.features.webapps.live import LivePage, LivePages
from autoclawd.app.features.webapps.matching import TargetLost
from autoclawd.app.features.webapps.output_files import OutputFiles
from autoclawd.app.features.webapps.recorder import page_of
from autoclawd.app.features.webapps.signing_in import SignInGuard, SignInRoutines
from autoclawd.app.features.webapps.step_runner import StepRefused, StepRunner
from autoclawd.app.features.webapps.storage.replays import ReplayStore
from autoclawd.app.features.webapps.tab import BrowserTab, explaining_the_browser
from autoclawd.app.features.webapps.targets import PAGE_CHARACTERS, TargetNotReady
from autoclawd.app.features.webapps.values.routines import Replay, ReplayOutcome, Routine, RoutineStep, StepAction
from autoclawd.app.features.webapps.values.webapps import Exposure, PageQuestionKind, PageUse, strictest
from autoclawd.app.features.webapps.verifier import ReplayUnconfirmed, ReplayVerifier

log = logging.getLogger(__name__)

LONGEST_GAP_SECONDS = 2
_BLIND = (StepAction.CLICK, StepAction.KEY, StepAction.TYPE)


def gaps(steps: Sequence[RoutineStep]) -> list[float]:
    """The seconds before each step. With no target to wait for, the recorded pause is all there is."""
    return [
        0 if step.target or step.type not in _BLIND else min(max(step.ts - last.ts, 0) / 1000, LONGEST_GAP_SECONDS)
        for last, step in zip((steps[0], *steps), steps, strict=False)
    ]


class Replayer:
    """Starts, stops and waits for replays."""

    def __init__(
        self, pages: LivePages, library: RoutineLibrary, files: OutputFiles, patience: Callable[[], float]
    ) -> None:
        self._files = files
        self._pages = pages
        self._store = library.replays
        self._sign_ins = SignInRoutines(library.routines.sign_in_of)
        self._patience = patience
        self._running: dict[str, tuple[asyncio.Task[None], asyncio.Event]] = {}

    async def start(self, live: LivePage, routine: Routine, replay: Replay, passwords: Mapping[str, str]) -> None:
        """From `replay.step`, on the page as it is, or with 0, from the routine's own address."""
        if live.use in (PageUse.TEACHING, PageUse.REPLAYING):
            doing = "being taught" if live.use is PageUse.TEACHING else "replaying a routine"
            raise UserError(f"{live.app.name} is {doing}. Wait until that has ended, or stop it.")
        steps = filled(with_files(routine.steps, replay.inputs), replay.inputs)
        live.halted = live.suggested = None
        collector = OutputCollector(live, routine, replay, self._files, self._pages.exclusions)
        attempt = _Attempt(replay, self._store, collector)
        live.use = PageUse.REPLAYING
        live.announce()
        task = self._pages.later(self._replay(live, routine, steps, attempt, passwords))
        self._running[replay.id] = task, attempt.is_over
        task.add_done_callback(lambda _: self._running.pop(replay.id))
        # A task that is cancelled before it has begun stores nothing.
        task.add_done_callback(lambda _: attempt.is_stored.set())
        await attempt.is_stored.wait()

    async def stop(self, id: str) -> None:
        if (running := self._running.get(id)) and not running[1].is_set():
            running[1].set()
            running[0].cancel()
        await self.wait(id)

    async def wait(self, id: str) -> None:
        if running := self._running.get(id):
            await asyncio.wait([running[0]])

    async def _replay(
        self,
        live: LivePage,
        routine: Routine,
        steps: Sequence[RoutineStep],
        attempt: "_Attempt",
        passwords: Mapping[str, str],
    ) -> None:
        picture = b""
        words = ""
        status = ReplayOutcome.FAILED
        reason = ""
        can_be_mended = False
        usual = [each for step in steps if step.expects for each in step.expects.requests if each.is_refused]
        exposure = Exposure.PUBLIC
        has_new_inputs = attempt.replay.inputs != routine.inputs
        try:
            await attempt.note()
            async with self._pages.using(live, at=None if attempt.replay.step else routine.url) as tab:
                new_verifier = partial(ReplayVerifier, tab, steps, self._patience(), has_new_inputs=has_new_inputs)
                verifier = new_verifier()

                async def run_from(first: int) -> None:
                    nonlocal verifier
                    verifier = new_verifier()
                    performer = StepRunner(tab, self._patience(), passwords, usual)
                    with explaining_the_browser():
                        await attempt.run(tab, performer, verifier, steps, first)

                guard = SignInGuard(tab, routine, self._sign_ins, self._patience(), lambda: attempt.begun)
                try:
                    with explaining_the_browser():
                        await guard.run(run_from, attempt.replay.step - 1 if attempt.replay.step else None)
                except UserError as error:
                    error.args = (await verifier.explained(error, is_refusal=isinstance(error, StepRefused)),)
                    picture, words = await _evidence(tab)
                    exposure = await self._exposure(live, tab, verifier)
                    await attempt.collector.keep_downloads(tab)
                    raise
            status = ReplayOutcome.SUCCEEDED
        except ReplayUnconfirmed as doubt:
            status, reason = ReplayOutcome.UNCONFIRMED, str(doubt)
        except asyncio.CancelledError:
            status, reason = (
                ReplayOutcome.STOPPED,
                f"It was stopped at step {max(attempt.replay.step, 1)} of {len(steps)}.",
            )
        except Exception as error:
            if not isinstance(error, UserError):
                log.exception("A replay failed")
            number = attempt.replay.step
            can_be_mended = isinstance(error, TargetLost)
            where = f"Step {number} of {len(steps)}: {steps[number - 1]}." if number else "Before step 1:"
            reason = f"{where} {explain(error)}"
        attempt.is_over.set()
        live.use = None
        live.halted = attempt.replay.id if can_be_mended else None
        live.announce()
        ended = replace(attempt.replay, status=status, reason=reason, ended_at=now(), can_be_mended=can_be_mended)
        ended = replace(
            ended, outputs=attempt.collector.outputs, exposure=strictest(exposure, attempt.collector.exposure)
        )
        await asyncio.shield(asyncio.to_thread(self._store.put, ended, picture, words))

    async def _exposure(self, live: LivePage, tab: BrowserTab, verifier: ReplayVerifier) -> Exposure:
        if not tab.is_open:
            return Exposure.SIGNED_IN
        return await exposure_of(live, tab, self._pages.exclusions(), verifier.quoted_from)


class _Attempt:
    def __init__(self, replay: Replay, store: ReplayStore, collector: OutputCollector) -> None:
        self.replay = replay
        self.collector = collector
        # How many steps have been begun, in this replay or in the one that it goes on from.
        self.begun = 0
        self.is_stored = asyncio.Event()
        self.is_over = asyncio.Event()
        self._store = store

    async def note(self) -> None:
        """A write that outlived a stop would put `running` back over the result."""
        writing = asyncio.ensure_future(asyncio.to_thread(self._store.put, self.replay))
        try:
            await asyncio.shield(writing)
        finally:
            await asyncio.wait([writing])
            self.is_stored.set()

    async def run(
        self, tab: BrowserTab, performer: StepRunner, verifier: ReplayVerifier, steps: Sequence[RoutineStep], first: int
    ) -> None:
        is_bare = not any(step.target for step in steps)
        pauses = gaps(steps)
        self.begun = first
        began_at = tab.address
        downloads = tab.downloads
        tab.saved.clear()
        if not self.replay.step:
            await performer.require_calm()
        for index in range(first, len(steps)):
            step = steps[index]
            self.replay = replace(self.replay, step=index + 1)
            await self.note()
            await asyncio.sleep(pauses[index])
            began_at = tab.address
            is_needed = await performer.aim(step)
            await verifier.before(index)
            self.begun = index + 1
            await performer.do(step)
            is_answered = any(
                each.type in (StepAction.ACCEPT, StepAction.DISMISS) for each in steps[index + 1 : index + 2]
            )
            if is_bare and not is_answered and tab.question and tab.question.kind is PageQuestionKind.ALERT:
                await tab.answer(accept=True)
            await verifier.after(was_needed=is_needed, picked=performer.targets.records.names)
            await self.collector.read(tab, performer, step, is_last=index == len(steps) - 1)
        performer.targets.require_no_question()
        if expected := sum(step.downloads for step in steps[first:]):
            await performer.targets.patiently(partial(_require_downloads, tab, downloads + expected))
            await performer.require_calm()
        if steps[-1].leaves:
            await performer.targets.patiently(partial(_require_elsewhere, tab, began_at))
            await performer.require_calm()
        verifier.conclude()
        await self.collector.keep_downloads(tab)


async def _require_downloads(tab: BrowserTab, count: int) -> None:
    if tab.downloads < count:
        raise TargetNotReady("A file was downloaded when it was taught, and none came now.")


async def _require_elsewhere(tab: BrowserTab, url: str) -> None:
    if page_of(tab.address) == page_of(url):
        raise TargetNotReady("The browser stayed on this page, and went on to another when it was taught.")


async def _evidence(tab: BrowserTab) -> tuple[bytes, str]:
    with suppress(Error, UserError, TimeoutError):
        if tab.question:
            async with tab.unless_frozen():
                await tab.answer(accept=False)
        return await tab.photograph(), await tab.until_asked(elements.words(tab.page, PAGE_CHARACTERS)) or ""
    return b"", ""
