import re
import threading
from pathlib import Path

from autoclawd.app.domain.errors import UserError
from autoclawd.app.events import HealthChanged
from autoclawd.app.loops import supervise, turns


class Waits(threading.Event):
    """Notes how long it is asked to wait, and stops the loop at the ninth time."""

    def __init__(self):
        super().__init__()
        self.seconds = []

    def wait(self, timeout):
        self.seconds.append(timeout)
        return len(self.seconds) == 9


def test_a_failing_loop_is_started_again_with_back_off_until_it_is_stopped():
    stop = Waits()
    supervise("broken", lambda publish, stop: 1 / 0, lambda event: None, stop)
    assert stop.seconds == [1, 2, 4, 8, 16, 32, 60, 60, 60]


def test_a_failure_is_shown_until_the_loop_is_started_again():
    faults, events = [UserError("Plug it in.")], []

    def loop(publish, stop):
        if faults:
            raise faults.pop()

    supervise("capture", loop, events.append, Waits())
    assert events == [HealthChanged("capture", "Plug it in."), HealthChanged("capture", None)]


class Alarm(threading.Event):
    """Fails where a real one would sleep for good."""

    def wait(self, timeout=None):
        assert self.is_set() or timeout is not None


def test_a_stop_that_comes_just_before_the_alarm_is_lowered_ends_the_turns():
    stop = threading.Event()

    class Raced(Alarm):
        def clear(self):
            stop.set()
            self.set()
            super().clear()

    assert list(turns(Raced(), stop)) == []


def test_a_stop_that_an_inner_loop_takes_ends_the_outer_one():
    alarm, stop = Alarm(), threading.Event()
    for _ in turns(alarm, stop):
        for _ in turns(alarm, stop):
            stop.set()
            alarm.set()


def test_an_alarm_during_a_turn_brings_another_and_so_does_a_time():
    alarm, stop = Alarm(), threading.Event()
    each = turns(alarm, stop)
    next(each)
    alarm.set()
    next(each).next_in = 0
    assert next(each).next_in is None


def test_no_loop_lowers_its_own_alarm():
    for file in (Path(__file__).parents[2] / "app").rglob("*.py"):
        source = file.read_text(encoding="utf-8")
        for name in re.findall(r"\.alarm\(.*?\) as (\w+)", source):
            assert f" {name}.clear()" not in source, f"{file} should use turns()"
