"""Hearing with no model, with no microphone, with too little CPU, and on battery."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from autoclawd.app.domain.errors import UserError
from autoclawd.app.events import PartialHeard
from autoclawd.app.hearing import backlog, listener, transcription_loop
from autoclawd.app.providers.whisper import Whisper
from tests.fixtures.environment import eventually
from tests.fixtures.speech import hiss, samples, write_wav

GREETING = "Good morning."


class _Hub(BaseHTTPRequestHandler):
    """Serves the files of one model, as far as huggingface_hub needs."""

    def do_HEAD(self):
        self._answer()

    def do_GET(self):
        self.wfile.write(self._answer())

    def _answer(self):
        files, commit = {file.name: file for file in self.server.model.iterdir()}, "1" * 40
        name = self.path.partition("?")[0].rpartition("/")[2]
        if "/resolve/" in self.path:
            body = files[name].read_bytes()
        elif "/tree/" in self.path:
            listed = [{"type": "file", "path": n, "size": f.stat().st_size, "oid": commit} for n, f in files.items()]
            body = json.dumps(listed).encode()
        else:
            body = json.dumps({"id": "a/b", "sha": commit, "siblings": [{"rfilename": n} for n in files]}).encode()
        body = body if self.server.status == 200 else b""
        self.send_response(self.server.status)
        for header, value in {"Content-Length": len(body), "ETag": f'"{commit}"', "X-Repo-Commit": commit}.items():
            self.send_header(header, str(value))
        self.end_headers()
        return body

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(model, tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), _Hub) as hub:
        hub.model, hub.status = model, 503
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{hub.server_port}")
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
        threading.Thread(target=hub.serve_forever, args=(0.02,), daemon=True).start()
        yield hub
        hub.shutdown()


def test_a_failed_download_is_shown_and_goes_on_when_the_hub_is_back(room, hub):
    room.hiss()
    room.core.call("hearing_resume")
    assert "could not be downloaded" in room.shows("No speech model").detail
    assert room.sound.recorded_sources() == set()
    hub.status = 200
    room.shows("Listening")
    assert list(eventually(room.gaps)) == ["No speech model"]


def test_an_import_with_no_model_says_why(core, hub):
    with pytest.raises(UserError, match=r"could not be downloaded.*hearing.model"):
        core.call("hear", files=[write_wav(core.folder / "room.wav", hiss(1))])


def test_a_cpu_that_cannot_keep_up_is_shown_and_the_oldest_speech_becomes_a_gap(room, monkeypatch):
    cpu, transcribe = threading.Event(), Whisper.transcribe
    monkeypatch.setattr(Whisper, "transcribe", lambda *given: cpu.wait(60) and transcribe(*given))
    monkeypatch.setattr(backlog, "MOST_SECONDS", 2)
    monkeypatch.setattr(backlog, "BEHIND_SECONDS", 0.2)
    talk = [part for words in (GREETING, "Good evening.", "Good night.") for part in (samples(words), hiss(1))]
    room.listen()
    assert room.play(write_wav(room.core.folder / "talk.wav", np.concatenate(talk))).wait() == 0
    room.shows("Falling behind")

    cpu.set()
    room.shows("Listening")
    eventually(lambda: len(room.heard()) == 2)
    assert ["morning" in room.heard()[0].raw, "night" in room.heard()[1].raw] == [True, True]
    assert eventually(room.gaps) == {backlog.TOO_SLOW: pytest.approx(1.4, abs=0.6)}


def test_on_battery_partials_are_cut_back_and_nothing_is_lost(room, monkeypatch):
    monkeypatch.setattr(transcription_loop, "PARTIAL_REST_ON_BATTERY_SECONDS", 600)
    room.laptop.on_battery = True
    room.listen()
    room.core.call("hearing_partials", shown=True)
    assert "station" in room.say("The weather was better than we had expected, so we walked to the station.").raw
    assert len([event for event in room.events(PartialHeard) if event.text]) <= 1


def test_an_unplugged_microphone_is_shown_and_is_a_gap_until_it_is_back(room, monkeypatch):
    monkeypatch.setattr(listener, "SHORTEST_GAP_SECONDS", 0)
    room.listen(hearing__microphone="microphone")
    room.sound.unplug("microphone")
    room.shows("No microphone")
    assert room.sound.recorded_sources() == set()
    room.sound.plug_in("microphone")
    room.shows("Listening")
    assert list(eventually(room.gaps)) == ["No microphone"]
