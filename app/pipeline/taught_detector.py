"""The detector as this user has taught it, by accepting, dismissing and "make this a task"."""

from autoclawd.app.domain.observations import Source
from autoclawd.app.domain.tasks import Task
from autoclawd.app.pipeline.spotting import Lesson, Spotter
from autoclawd.app.storage.lessons import LessonStore


class TaughtDetector:
    """Records the user's verdicts on tasks, and gives a detector that heeds them."""

    def __init__(self, lessons: LessonStore) -> None:
        self._lessons = lessons
        self._taught: tuple[list[tuple[str, bool]], Spotter] | None = None

    def detector(self) -> Spotter:
        lessons = self._lessons.newest()
        taught = self._taught
        if taught is None or taught[0] != lessons:
            taught = self._taught = lessons, Spotter([Lesson(*each) for each in lessons])
        return taught[1]

    def learn(self, task: Task, *, is_task: bool) -> None:
        """From the longest of the words that were heard. Typed ones never pass the detector."""
        heard = [quote for quote in task.quotes if quote.source is not Source.TYPED]
        if quote := max(heard, key=lambda quote: len(quote.text), default=None):
            self._lessons.add(quote.observation, quote.text, is_task)
