"""The parent's end of the pipes to one child process."""

import itertools
import json
import subprocess
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from autoclawd.app.domain.errors import UserError

Json = dict[str, Any]


class AccountOffline(UserError):
    """The account has no connection now, so the request may be tried again later."""

    def __init__(self) -> None:
        super().__init__("That WhatsApp account is not connected. `autoclawd whatsapp status` says why.")


class SendRejected(UserError):
    """WhatsApp did not take the request."""


class ChildPipe:
    """Sends orders to an account's child process, and reads its answers and its news."""

    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        self.process = process
        self._lock = threading.Lock()
        self._numbers = itertools.count()
        self._asked: dict[int, Future[Json]] = {}
        self._is_closed = False

    def order(self, **order: object) -> None:
        assert self.process.stdin
        # If it has died, `news` is about to end.
        with self._lock, suppress(OSError, ValueError):
            self.process.stdin.write(json.dumps(order).encode() + b"\n")
            self.process.stdin.flush()

    def ask(self, do: str, seconds: float, **details: object) -> Any:
        number = next(self._numbers)
        answer = self._asked[number] = Future[Json]()
        try:
            if self._is_closed:
                raise AccountOffline
            self.order(do=do, number=number, **details)
            found = answer.result(seconds)
        except TimeoutError:
            raise SendRejected("WhatsApp did not answer in time. Check the network, and try again.") from None
        finally:
            del self._asked[number]
        if not found:
            raise AccountOffline
        if "error" in found:
            raise SendRejected(f"WhatsApp refused that ({found['error']}). Try again later.")
        return found["result"]

    def news(self) -> Iterator[Json]:
        """Until the child has ended. Answers go to whoever asked."""
        assert self.process.stdout and self.process.stdin
        try:
            for line in self.process.stdout:
                # The last one is cut short if the child was killed while writing it.
                if not line.endswith(b"\n"):
                    break
                if (told := json.loads(line))["news"] != "answer":
                    yield told
                elif answer := self._asked.get(told["number"]):
                    answer.set_result(told)
        finally:
            self._is_closed = True
            for answer in list(self._asked.values()):
                if not answer.done():
                    answer.set_result({})
            self.process.kill()
            with self._lock, suppress(OSError):
                self.process.stdin.close()
