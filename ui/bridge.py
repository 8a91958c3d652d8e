"""The one crossing between the window thread and the core: actions go out, results and events come back."""

import logging
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any, Generic, ParamSpec, Self, TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid

from autoclawd.app.declaring import Action
from autoclawd.app.domain.errors import UserError, explain
from autoclawd.app.domain.rights import Origin
from autoclawd.app.events import Bus
from autoclawd.app.registry import Registry

log = logging.getLogger(__name__)

P = ParamSpec("P")
R = TypeVar("R")


class Pending(Generic[R]):
    """An action under way. Its callbacks run on the window thread."""

    def __init__(self, on_error: Callable[[str], object]) -> None:
        self.on_result: Callable[[R], object] = lambda _: None
        self.on_error = on_error
        self.owner: QObject | None = None

    def then(self, callback: Callable[[R], object]) -> Self:
        self.on_result = callback
        return self

    def catch(self, callback: Callable[[str], object]) -> Self:
        self.on_error = callback
        return self

    def unless_deleted(self, owner: QObject) -> Self:
        """For a widget that may be gone by the time of the answer."""
        self.owner = owner
        return self

    @property
    def is_wanted(self) -> bool:
        return self.owner is None or isValid(self.owner)


class Bridge(QObject):
    """Calls actions off the window thread, and brings their results and the core's events back to it.

    Actions that are called before `registry` is ready wait for it.
    """

    happened = Signal(object)
    failed = Signal(str)
    _posted = Signal(object)

    def __init__(self, bus: Bus, registry: "Future[Registry]") -> None:
        super().__init__()
        self._registry = registry
        # Changes are made in the order of the clicks; reads never queue behind them.
        self._changes = ThreadPoolExecutor(1, "change")
        self._others = ThreadPoolExecutor(4, "action")
        self._is_closed = False
        self._posted.connect(self._run_posted, Qt.ConnectionType.QueuedConnection)
        bus.subscribe(lambda event: self.post(partial(self.happened.emit, event)))

    def call(self, action: Action[P, R], /, *positional: P.args, **named: P.kwargs) -> Pending[R]:
        """An action's arguments are all named. `positional` is there only for the type checker."""
        assert not positional, f"Name the arguments of {action.name}."

        def work() -> Any:
            return self._registry.result().call(Origin.OWNER, action.name, named)

        pending: Pending[R] = Pending(self.failed.emit)
        if not self._is_closed:
            (self._changes if action.in_order else self._others).submit(self._perform, action.name, work, pending)
        return pending

    def action_named(self, name: str) -> Action[..., Any] | None:
        """For a name in something that the core has sent, so the registry is ready."""
        return self._registry.result().actions.get(name)

    def compute(self, work: Callable[[], R]) -> Pending[R]:
        """A window's own slow work, such as a layout."""
        pending: Pending[R] = Pending(self.failed.emit)
        if not self._is_closed:
            self._others.submit(self._perform, "compute", work, pending)
        return pending

    def post(self, callback: Callable[[], object]) -> None:
        """From any thread: run this on the window thread."""
        self._posted.emit(callback)

    def close(self) -> None:
        self._is_closed = True
        self._changes.shutdown()
        self._others.shutdown(cancel_futures=True)

    def _run_posted(self, callback: Callable[[], object]) -> None:
        if not self._is_closed:
            callback()

    def _perform(self, name: str, work: Callable[[], R], pending: Pending[R]) -> None:
        try:
            result = work()
        except Exception as error:
            if not isinstance(error, UserError):
                log.exception("The action %s failed", name)
            message = explain(error)
            self.post(lambda: pending.is_wanted and pending.on_error(message))
        else:
            self.post(lambda: pending.is_wanted and pending.on_result(result))
