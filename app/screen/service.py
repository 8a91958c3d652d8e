"""What the rest of the app asks of the screen."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.observations import ObservationKind, Source
from autoclawd.app.domain.screen import SAID_OVER
from autoclawd.app.domain.tasks import Quote, Task, TaskMode
from autoclawd.app.events import Bus, StopRequested, WorkProgressed
from autoclawd.app.screen.reader_process import ScreenReaderProcess
from autoclawd.app.screen.watcher import ScreenWatcher
from autoclawd.app.services import Environment
from autoclawd.app.storage.observations import ObservationStore
from autoclawd.app.storage.settings_file import SettingsFile

TASK_CHARACTERS = 8000


def _was_said_at_this_machine(quote: Quote) -> bool:
    """What is typed on a phone has the name of its source."""
    return quote.source is Source.MICROPHONE or (quote.source is Source.TYPED and quote.source_name is None)


def _ends_of(text: str) -> str:
    """A page says what it is at the top, and a terminal has its error at the bottom."""
    return (
        text if len(text) <= TASK_CHARACTERS else f"{text[: TASK_CHARACTERS // 2]}\n…\n{text[-TASK_CHARACTERS // 2 :]}"
    )


class Screen:
    """Reading the screen on request, and keeping what it showed with a task."""

    def __init__(
        self,
        watcher: ScreenWatcher,
        observations: ObservationStore,
        settings: SettingsFile,
        environment: Environment,
        bus: Bus,
    ) -> None:
        self._watcher = watcher
        self._observations = observations
        self._settings = settings
        self._environment = environment
        self._bus = bus

    def go_with(self, task: Task) -> None:
        """Keeps what was showing while a new task was said or typed. It is no evidence, so the origin stays."""
        said = next(filter(_was_said_at_this_machine, task.quotes[::-1]), None)
        if said and task.mode is not TaskMode.USER and self._settings.current.screen.with_tasks:
            view = self._watcher.recent.at(said.at)
            if view and view.text and not self._observations.screen_under([said.observation]):
                text = _ends_of(view.text)
                session = SAID_OVER + said.observation
                self._observations.note_screen(ObservationKind.SCREEN, text, replace(view, at=said.at), session)

    def probe(self) -> str:
        if reason := self._watcher.reason_not_to_read():
            return f"{reason.summary}."
        with closing(ScreenReaderProcess(self._environment)) as reader:
            if problem := reader.ask("shortfall"):
                raise UserError(problem)
        return "Windows can be read."

    def look(self, images: list[Path]) -> list[str]:
        """The text of each, as frames of one screen. Nothing is stored."""
        with (
            closing(ScreenReaderProcess(self._environment)) as reader,
            self._bus.subscribed(lambda event: reader.interrupt() if isinstance(event, StopRequested) else None),
        ):
            texts = []
            for image in images:
                texts.append(reader.ask("image", image))
                self._bus.publish(WorkProgressed("Reading images", len(texts) / len(images)))
            return texts
