"""Gathers a replay's outputs as its steps are done, and notes what they would give away to an agent."""

import asyncio
from collections.abc import Callable
from dataclasses import replace

from autoclawd.app.domain.exclusions import Exclusions
from autoclawd.app.features.webapps.exposure import exposure_of
from autoclawd.app.features.webapps.live import LivePage
from autoclawd.app.features.webapps.output_files import OutputFiles
from autoclawd.app.features.webapps.reading import OutputReader, site_read
from autoclawd.app.features.webapps.step_runner import StepRunner
from autoclawd.app.features.webapps.tab import BrowserTab
from autoclawd.app.features.webapps.values.outputs import DOWNLOAD, OutputKind, ReplayOutput, unused_name
from autoclawd.app.features.webapps.values.routines import Replay, Routine, RoutineStep, download_names
from autoclawd.app.features.webapps.values.webapps import site_of, strictest


class OutputCollector:
    """Of one replay. One that goes on from a later step begins with the outputs of the earlier steps."""

    def __init__(
        self, live: LivePage, routine: Routine, replay: Replay, files: OutputFiles, exclusions: Callable[[], Exclusions]
    ) -> None:
        self.outputs = {name: replace(output, replay_id=replay.id) for name, output in replay.outputs.items()}
        self.exposure = replay.exposure
        self._live = live
        self._routine = routine
        self._replay = replay
        self._files = files
        self._exclusions = exclusions

    async def read(self, tab: BrowserTab, performer: StepRunner, step: RoutineStep, *, is_last: bool) -> None:
        """Turning a table's pages leaves the page, to which the next step needs to be brought back."""
        taught = self._routine.inputs
        changed = {taught[name].strip().casefold(): value for name, value in self._replay.inputs.items()}
        reader = OutputReader(tab, performer, changed)
        for target in step.reads:
            address = tab.address
            output = await reader.read(target)
            await self._add(tab, target.name, replace(output, site=site_read(tab.page, target.site)), address)
            if (
                output.kind is OutputKind.TABLE
                and tab.address != address
                and not (is_last and target is step.reads[-1])
            ):
                await tab.go(address)
                await performer.require_calm()

    async def keep_downloads(self, tab: BrowserTab) -> None:
        """They take their steps' names in order. One that no step expected is an output too."""
        names = [name for name in download_names(self._routine.steps) if name not in self.outputs]
        for download in tab.saved.copy():
            name = names.pop(0) if names else unused_name(DOWNLOAD, {*self.outputs, *self._routine.outputs})
            file = await asyncio.to_thread(self._files.keep, self._replay.id, download.file)
            site = site_of(download.url if download.url.startswith("http") else download.page)
            await self._add(tab, name, ReplayOutput(kind=OutputKind.FILE, file=file, site=site), download.page)

    async def _add(self, tab: BrowserTab, name: str, output: ReplayOutput, address: str) -> None:
        exposure = await exposure_of(self._live, tab, self._exclusions(), (address, output.site))
        self.exposure = strictest(self.exposure, exposure)
        self.outputs[name] = replace(output, name=name, replay_id=self._replay.id)
