"""An exchange while it is being answered: each change is announced, and each step stored."""

import threading
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from autoclawd.app.domain.chat import ModelReply, ToolCall, ToolResult
from autoclawd.app.domain.stamps import new_id
from autoclawd.app.events import Publish
from autoclawd.app.features.assistant.events import ExchangeChanged
from autoclawd.app.features.assistant.storage.threads import ThreadStore
from autoclawd.app.features.assistant.values.threads import (
    ChatRound,
    Exchange,
    ExchangeEnding,
    ToolStep,
    ToolStepStatus,
)


class ExchangeDraft:
    """Gathers Dot's answer and its tool steps as they arrive."""

    def __init__(self, exchange: Exchange, threads: ThreadStore, publish: Publish) -> None:
        self.exchange = exchange
        self.stop = threading.Event()
        self.ended = threading.Event()
        self._threads = threads
        self._publish = publish
        self._is_round_written = True
        self._is_gone = False

    def write(self, piece: str) -> None:
        if self._is_round_written:
            self.exchange = replace(self.exchange, rounds=(*self.exchange.rounds, ChatRound()))
            self._is_round_written = False
        self._amend_round(text=self.exchange.rounds[-1].text + _valid(piece))
        self._announce()

    def note(self, label_of: Callable[[str], str], step: ModelReply | ToolCall | ToolResult) -> None:
        match step:
            case ModelReply():
                self.write("")
                self._is_round_written = True
            case ToolCall(_, name, arguments):
                begun = ToolStep(
                    id=new_id(), tool=_valid(name), label=label_of(name), arguments=_valid(arguments or {})
                )
                self._amend_round(steps=(*self.exchange.rounds[-1].steps, begun))
            case ToolResult(_, text, is_error):
                failure = ToolStepStatus.ASKED if self.exchange.steps[-1].card_id else ToolStepStatus.FAILED
                self.amend_step(status=failure if is_error else ToolStepStatus.DONE, result=_valid(text))
        self._keep()

    def amend_step(self, **changes: Any) -> None:
        *before, last = self.exchange.rounds[-1].steps
        self._amend_round(steps=(*before, replace(last, **changes)))

    def end(self, ending: ExchangeEnding, reason: str = "") -> None:
        self.exchange = replace(self.exchange, ending=ending, reason=reason)
        self._keep()

    def drop(self) -> None:
        """It was removed or forgotten. Those who wait for it hear only that it has ended."""
        self._is_gone = True
        self.stop.set()

    def _amend_round(self, **changes: Any) -> None:
        *before, last = self.exchange.rounds
        self.exchange = replace(self.exchange, rounds=(*before, replace(last, **changes)))

    def _keep(self) -> None:
        if not self._threads.keep(self.exchange):
            self.drop()
        self._announce()

    def _announce(self) -> None:
        if not self._is_gone:
            self._publish(ExchangeChanged(self.exchange))
        elif self.exchange.ending:
            self.exchange = replace(self.exchange, text="", attachments=(), rounds=(), ending=ExchangeEnding.STOPPED)
            self._publish(ExchangeChanged(self.exchange))


def _valid(value: Any) -> Any:
    """A model can write half of a surrogate pair, which nothing can store."""
    match value:
        case str():
            return value.encode(errors="replace").decode()
        case list():
            return list(map(_valid, value))
        case dict():
            return {_valid(key): _valid(each) for key, each in value.items()}
    return value
