"""A connection to PulseAudio, or to PipeWire's pulse server, that never waits long for an answer."""

import time
from collections import Counter
from typing import Any

import pulsectl
from pulsectl._pulsectl import pa

from autoclawd.app.system.linux.pulse_graph import PulseGraph
from autoclawd.app.system.sound import SoundState


class Pulse(pulsectl.Pulse):  # type: ignore[misc]
    """A client of the pulse server that can describe its devices and streams."""

    def __init__(self) -> None:
        super().__init__("AutoClawd", connect=False)
        self._deadline = 0.0
        self._changes: Counter[int] = Counter()
        self._is_stale = True
        self._state = SoundState()

    def survey(self, seconds: float) -> SoundState:
        """Raises TimeoutError or ConnectionError, after which the connection is of no more use."""
        self._deadline = time.monotonic() + seconds
        try:
            if self.connected is None:
                self.connect(autospawn=False)
                self.event_callback_set(self._notice)
                self.event_mask_set("server", "card", "sink", "source", "sink_input", "source_output")
            # Every event from before this question arrives ahead of its answer.
            self.server_info()
            if self._is_stale:
                self._is_stale = False
                self._state = self._read()
        except (pulsectl.PulseError, pa.CallError) as error:
            raise ConnectionError from error
        return self._state

    def _read(self) -> SoundState:
        server = self.server_info()
        graph = PulseGraph(
            server.default_source_name,
            server.default_sink_name,
            {source.index: source for source in self.source_list()},
            {sink.index: sink for sink in self.sink_list()},
            self.source_output_list(),
            self.sink_input_list(),
        )
        self._changes = Counter({stream.index: self._changes[stream.index] for stream in graph.recordings})
        return graph.describe(self._changes)

    def _notice(self, event: Any) -> None:
        self._is_stale = True
        if event.facility == "source_output":
            self._changes[event.index] += 1

    def _pulse_iterate(self, block: bool = True) -> None:
        # pulsectl's own step has no time limit.
        if (left := self._deadline - time.monotonic()) <= 0:
            raise TimeoutError
        with self._pulse_loop() as loop:
            pa.mainloop_prepare(loop, round(left * 1e6))
            pa.mainloop_poll(loop)
            pa.mainloop_dispatch(loop)
