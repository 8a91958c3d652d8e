"""What Claude Code wrote, laid out for the owner to read before it is added."""

from collections.abc import Sequence

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from autoclawd.app.features.learning.values import CapabilityDraft, RoutineChoice
from autoclawd.ui.dashboard.form import heading
from autoclawd.ui.glass.labels import Label
from autoclawd.ui.glass.layout import column, frame
from autoclawd.ui.glass.tokens import SMALL, Tone, monospace

_SHARED = "So may Dot, MCP clients and any voice that says the wake phrase."


def review_of(draft: CapabilityDraft) -> list[QWidget]:
    learned, triggers = draft.capability, draft.capability.triggers
    steps = [
        frame(
            column(
                Label(f"{number}. {step.name}"),
                Label(step.description or step.skill or "", Tone.SECONDARY, SMALL),
                spacing=2,
            )
        )
        for number, step in enumerate(learned.steps, 1)
    ]
    signs = {"In": triggers.apps, "At": triggers.url_patterns, "Showing": (*triggers.ocr_patterns, *triggers.keywords)}
    grants = [Label(each.phrase[0].upper() + each.phrase[1:], Tone.WAITING) for each in draft.grants]
    grants += [Label(f"Replay “{each.name}” with any inputs. {_SHARED}", Tone.WAITING) for each in draft.routines]
    parts: dict[str, Sequence[QWidget]] = {
        "It cannot": [Label(each, Tone.WAITING) for each in draft.cannot],
        "Claude Code says": [Label(draft.summary, Tone.SECONDARY)] if draft.summary else [],
        "Steps": steps,
        "It may": grants or [Label("Nothing beyond its own folder", Tone.SECONDARY)],
        "Offered": [Label(f"{how} {', '.join(each)}", Tone.SECONDARY) for how, each in signs.items() if each],
        **{f"{'New routine' if each.is_new else 'Routine'}: {each.name}": _routine(each) for each in draft.routines},
        **{f"New skill: {slug}": [_source(slug, text)] for slug, text in draft.skills.items()},
    }
    sections = (
        frame(column(heading(title), *items, spacing=6, margins=(0, 8, 0, 0)))
        for title, items in parts.items()
        if items
    )
    return [Label(learned.description, Tone.SECONDARY), *sections]


def _routine(routine: RoutineChoice) -> list[QWidget]:
    steps = "\n".join(f"{number}. {step}" for number, step in enumerate(routine.steps, 1))
    return [Label(f"It starts at {routine.url}", Tone.FAINT, SMALL), Label(steps, Tone.SECONDARY, SMALL)]


def _source(slug: str, text: str) -> QWidget:
    view = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
    view.setPlainText(text)
    view.setFont(monospace())
    view.setAccessibleName(f"The skill {slug}")
    view.setFixedHeight(180)
    return view
