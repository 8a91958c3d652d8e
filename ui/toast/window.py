"""Toasts: a diff is ready, a run needs you, a reminder, an offer, or a failure. One at a time; the rest wait."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta

from PySide6.QtCore import QEvent, QRect, QRectF, QSize, QTimer, Signal
from PySide6.QtGui import QEnterEvent, QGuiApplication, QPainter, QPaintEvent

from autoclawd.app.actions.tasks import tasks_snooze
from autoclawd.app.domain.lifecycle import TaskStatus
from autoclawd.app.domain.projects import APPLY_OFFER
from autoclawd.app.domain.stamps import now
from autoclawd.app.domain.tasks import Task
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.contributions import Click, ReviewRequest, Suggestion, UncertainOutcome
from autoclawd.ui.feature import FeatureWindows
from autoclawd.ui.glass.controls import IconButton, button
from autoclawd.ui.glass.floating import GlassWindow
from autoclawd.ui.glass.labels import ElidedLabel, Label
from autoclawd.ui.glass.layout import column, frame, row
from autoclawd.ui.glass.placement import room_around, top_right
from autoclawd.ui.glass.task_strip import TaskStrip
from autoclawd.ui.glass.tokens import CARD_RADIUS, FLOATING_WIDTH, SMALL, Tone, colour
from autoclawd.ui.glass.wording import facts, has_result, offers_apply, standing, verdict
from autoclawd.ui.native.platform import WindowSystem
from autoclawd.ui.state import AppState
from autoclawd.ui.toast.suggestion import SuggestionCard

SHOWN_MS, SUGGESTED_MS, TICK_MS = 8000, 5000, 100
GAP = 12
MOST_WAITING = 20
MISSED_AFTER = timedelta(minutes=2)

_HEADINGS = {
    TaskStatus.REVIEW: ("A diff is ready", Tone.SECONDARY),
    TaskStatus.WAITING: ("A run needs you", Tone.WAITING),
    TaskStatus.FAILED: ("A run failed", Tone.FAILED),
    TaskStatus.DONE: ("It changed nothing", Tone.SECONDARY),
}


def _heading(task: Task) -> tuple[str, Tone]:
    if has_result(task):
        return "An answer is ready" if task.is_question else "A result is ready", Tone.ACCENT
    if task.status is TaskStatus.APPLIED:
        return f"Apply diffs in {task.project} without asking?", Tone.ACCENT
    if task.status is TaskStatus.REVIEW and task.may_continue:
        return standing(task)
    if task.status is TaskStatus.REVIEW and task.check:
        headline, tone = verdict(task.check)
        if task.check.changed_check:
            changed = "the check"
        elif task.check.changed_tests:
            changed = "tests"
        else:
            changed = ""
        return facts(headline, f"the diff changes {changed}" if changed else "a diff to review"), tone
    return _HEADINGS[task.status]


@dataclass(frozen=True)
class _Reminder:
    """It stays until it is answered, and gives way to other toasts meanwhile."""

    task_id: str


class Toasts(GlassWindow):
    """Shows one toast at a time. `pill` is the place to keep clear of; `is_on_show` says if a task is in view."""

    changed = Signal()

    def __init__(
        self,
        state: AppState,
        bridge: Bridge,
        desktop: WindowSystem,
        open_task: Callable[[str], object],
        pill: Callable[[], QRect],
        is_on_show: Callable[[Task], bool],
        features: Sequence[FeatureWindows],
    ) -> None:
        super().__init__("AutoClawd toast", CARD_RADIUS, state, desktop)
        self._bridge = bridge
        self._open_task = open_task
        self._pill = pill
        self._is_on_show = is_on_show
        self._waiting: deque[Task | str] = deque(maxlen=MOST_WAITING)
        self._shown: Task | str | _Reminder | Suggestion | ReviewRequest | None = None
        self._features = features
        self._request: ReviewRequest | None = None
        self._suggested: Suggestion | None = None
        self._left_ms = 0
        self._clock = QTimer(self, interval=TICK_MS)
        self._clock.timeout.connect(self._tick)
        self._heading = ElidedLabel(size=SMALL, bold=True)
        self._message = Label(tone=Tone.SECONDARY)
        self._message.setContentsMargins(16, 0, 16, 14)
        self._strip = TaskStrip(bridge, self._open)
        self._strip.layout().setContentsMargins(16, 0, 12, 12)  # type: ignore[union-attr]
        self._strip.setFixedHeight(64)
        top = row(self._heading, None, IconButton("close", "Close", self._close), margins=(16, 8, 8, 0))
        self._review_button = button("Review", self._review, "primary", compact=True)
        self._asking = frame(row(None, self._review_button, margins=(16, 0, 12, 12)))
        self._news = frame(column(top, self._message, self._asking, self._strip, spacing=0))
        self._card = SuggestionCard()
        self._card.answered.connect(self._answer)
        self.glass.setLayout(column(self._news, self._card, spacing=0))
        state.tasks.task_changed.connect(self._notice)
        state.hearing_changed.connect(self._hold_or_release)
        state.tasks.reminders_changed.connect(self._move_on)
        for feature in features:
            feature.changed.connect(self._move_on)
        state.forgotten.connect(self._move_on)
        bridge.failed.connect(self.tell)
        self._move_on()

    @property
    def task_id(self) -> str | None:
        """Of the task that is on show."""
        match self._shown:
            case Task(id=id) | _Reminder(task_id=id):
                return id
        return None

    def tell(self, message: str) -> None:
        """The answer to a click that has just been made, so it goes first."""
        if isinstance(self._shown, Task | str) and self._shown != message:
            self._waiting.appendleft(self._shown)
        self._waiting.appendleft(message)
        self._next()

    def suggest(self, suggestion: Suggestion) -> None:
        """It is about the present moment, so only the newest waits, and only for the toast that is on show."""
        self._suggested = suggestion
        self._move_on()

    def request(self, request: ReviewRequest) -> None:
        """It gives way to all other toasts, and comes back until it is answered."""
        self._request = request
        self._move_on()

    def reposition(self) -> None:
        room = room_around(QGuiApplication.primaryScreen().geometry().center())
        # While the window is hidden, nothing else brings the layout up to date.
        self._news.layout().activate()  # type: ignore[union-attr]
        wrapped = self.glass.heightForWidth(FLOATING_WIDTH)
        height = wrapped if wrapped > 0 else self.glass.sizeHint().height()
        body = top_right(room, QSize(FLOATING_WIDTH, height))
        if body.intersects(self._pill().adjusted(-GAP, -GAP, GAP, GAP)):
            body.moveTop(self._pill().bottom() + 1 + GAP)
        self.place(body)

    def enterEvent(self, event: QEnterEvent) -> None:
        self._clock.stop()

    def leaveEvent(self, event: QEvent) -> None:
        if self._left_ms > 0:
            self._clock.start()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        bar = self._bar()
        bar.setWidth(bar.width() * self._left_ms / (SUGGESTED_MS if isinstance(self._shown, Suggestion) else SHOWN_MS))
        with QPainter(self) as painter:
            painter.fillRect(bar, colour(Tone.ACCENT))

    def _bar(self) -> QRectF:
        glass = QRectF(self.glass.geometry())
        return QRectF(glass.left() + CARD_RADIUS, glass.bottom() - 2, glass.width() - 2 * CARD_RADIUS, 2)

    def _notice(self, before: Task | None, task: Task) -> None:
        has_ended = before and before.status.is_active and task.status in _HEADINGS
        has_offer = before and offers_apply(task) and not offers_apply(before)
        if (has_ended or has_offer) and not self._is_on_show(task):
            self._waiting.append(task)
        self._move_on()

    def _move_on(self) -> None:
        if isinstance(self._shown, Suggestion):
            return
        if not isinstance(self._shown, Task | str) or self._is_stale(self._shown):
            self._next()

    def _is_stale(self, item: Task | str) -> bool:
        return isinstance(item, Task) and self._state.tasks.status_of(item.id) is not item.status

    def _hold_or_release(self) -> None:
        if self._state.is_presenting and isinstance(self._shown, Task | str):
            self._waiting.appendleft(self._shown)
        if self._state.is_presenting or self._shown is None:
            self._next()

    def _review(self) -> None:
        if isinstance(self._shown, ReviewRequest):
            self._shown.review()
        self._close()

    def _close(self) -> None:
        if isinstance(self._shown, ReviewRequest):
            self._shown.dismiss()
            self._request = None if self._shown is self._request else self._request
        if isinstance(self._shown, _Reminder):
            self._bridge.call(tasks_snooze, id=self._shown.task_id, minutes=0)
        else:
            self._next()

    def _answer(self, reply: Click) -> None:
        reply()
        self._next()

    def _take_next(self) -> Task | str | _Reminder | Suggestion | ReviewRequest | None:
        if self._suggested and not (self._waiting and isinstance(self._waiting[0], str)):
            return self._suggested
        while self._waiting:
            item = self._waiting.popleft()
            if not self._is_stale(item):
                return item
        requests = filter(None, (feature.review_request() for feature in self._features))
        return next(requests, None) or next(map(_Reminder, self._state.tasks.reminders), self._request)

    def _next(self) -> None:
        self._shown = shown = None if self._state.is_presenting else self._take_next()
        self._suggested = None
        self.changed.emit()
        is_suggestion = isinstance(shown, Suggestion)
        if isinstance(shown, Task | str):
            self._left_ms = SHOWN_MS
        elif is_suggestion:
            self._left_ms = SUGGESTED_MS
        else:
            self._left_ms = 0
        self._news.setVisible(not is_suggestion)
        self._card.setVisible(is_suggestion)
        is_held = self.isVisible() and is_suggestion and self.underMouse()
        if self._left_ms and not is_held:
            self._clock.start()
        else:
            self._clock.stop()
        self._strip.setVisible(not isinstance(shown, str | ReviewRequest))
        self._asking.setVisible(isinstance(shown, ReviewRequest))
        self._message.say(shown[:400] if isinstance(shown, str) else "")
        match shown:
            case None:
                return self.hide()
            case Task():
                self._heading.say(*_heading(shown))
                self._message.say(APPLY_OFFER if offers_apply(shown) else "")
                self._strip.present(shown, has_heading=True)
            case _Reminder(id):
                is_missed = now() - self._state.tasks.reminders[id] > MISSED_AFTER
                more = len(self._state.tasks.reminders) - 1
                heading = facts("Missed reminder" if is_missed else "Reminder", f"{more} more" if more else "")
                self._heading.say(heading, Tone.ACCENT)
                self._strip.present(self._state.tasks.by_id[id], is_reminder=True)
            case ReviewRequest():
                self._review_button.setText(shown.label)
                self._review_button.setAccessibleName(shown.label)
                self._heading.say(shown.heading, Tone.WAITING)
                self._message.say(shown.message)
            case Suggestion():
                self._card.present(shown)
            case UncertainOutcome():
                self._heading.say("That may not have worked", Tone.WAITING)
            case str():
                self._heading.say("That did not work", Tone.FAILED)
        self.reposition()
        self.show()
        self.update()

    def _tick(self) -> None:
        self._left_ms -= TICK_MS
        self.update(self._bar().toAlignedRect())
        if self._left_ms <= 0:
            if isinstance(self._shown, Suggestion):
                self._answer(self._shown.ignore)
            else:
                self._next()

    def _open(self, id: str) -> None:
        self._open_task(id)
        self._close()
