"""Tasks that are written on the screen. A screen is full of other people's orders, so only marked ones count."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import timedelta

from autoclawd.app.domain.observations import Observation, Source
from autoclawd.app.domain.secrets import REDACTED
from autoclawd.app.domain.stamps import now
from autoclawd.app.pipeline.finder import TaskFinder
from autoclawd.app.pipeline.intake import TaskIntake
from autoclawd.app.pipeline.spotting import UNSURE, SpottedLine
from autoclawd.app.pipeline.talk import Sentence
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.storage.tasks import TaskStore

# More at once is a list of search results, or somebody else's file.
MOST_AT_ONCE = 3
MOST_A_DAY = 10
_MARKED = re.compile(
    r"(?:^[\d\W]{0,12}|\s(?:#|//|--) ?)(?:TODO|FIXME|(?i:to[ -]?do|action item|follow[ -]up))(?:\(\w+\))? ?:[ \t]*"
    r"(\S+(?: \S+){2,40})$",
    re.MULTILINE,
)


def written_tasks(text: str) -> list[str]:
    found = (each[1].removesuffix("*/").removesuffix("-->").strip() for each in _MARKED.finditer(text))
    return [each for each in found if REDACTED not in each]


@dataclass(frozen=True)
class ScreenTasks:
    """Proposes tasks from lines on the screen that are marked as things to do."""

    finder: Callable[[], TaskFinder]
    intake: TaskIntake
    tasks: TaskStore
    settings: SettingsFile

    def consider(self, stored: list[Observation]) -> None:
        """They wait in the digest, and interrupt nobody."""
        found = [(seen, words) for seen in stored for words in written_tasks(seen.text)]
        if len(found) > MOST_AT_ONCE or not self.settings.current.screen.propose_tasks:
            return
        for seen, words in found:
            sentence = Sentence(text=words, quotes=((seen.id, words),), observation=seen, origin=seen.origin)
            proposal = replace(self.finder().describe([sentence], SpottedLine(0, (0,), UNSURE)), confidence=UNSURE)
            with self.tasks.transaction():
                has_room = self.tasks.count_from(Source.SCREEN, now() - timedelta(days=1)) < MOST_A_DAY
                # Joining its twin would lower that task's origin.
                if has_room and not self.intake.twin(proposal):
                    self.intake.add(replace(proposal, is_doubtful=True))
