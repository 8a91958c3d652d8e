"""Takes the menus and headers of a site out of the text of recorded steps."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from autoclawd.app.features.learning.values import RecordedStep

# The labels of menus and buttons are neither sentences nor figures.
_SENTENCE_OR_FIGURE = re.compile(r"\d|[.!?。](\s|$)")
_TOGGLE = re.compile(r"\[[x ]\] ")


def without_navigation(steps: Sequence[RecordedStep]) -> list[RecordedStep]:
    """Leaves out the lines that several pages of a site share. Where something was done, less still is kept."""
    pages: dict[tuple[str, str], set[object]] = defaultdict(set)
    for step in steps:
        for line in step.text.splitlines():
            pages[step.place, line].add(step.urls[-1] if step.urls else step.title)
    acted_in = {step.place for step in steps if step.actions}

    def trimmed(step: RecordedStep) -> RecordedStep:
        lines = [line for line in step.text.splitlines() if len(pages[step.place, line]) == 1]
        if step.place in acted_in:
            lines = [line for line in lines if _adds_to_actions(line, step)]
        return replace(step, text="\n".join(lines))

    return list(map(trimmed, steps))


def _adds_to_actions(line: str, step: RecordedStep) -> bool:
    is_entered = any(each.value and line.endswith(each.value) for each in step.actions)
    is_in_title = line in (step.title or "")
    return bool(_SENTENCE_OR_FIGURE.search(line)) and not (is_entered or is_in_title or _TOGGLE.match(line))
