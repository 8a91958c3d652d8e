"""Real sound and real fingerprints. A loopback server stands in for Shazam."""

import json
import threading
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
from shazamio.misc import ShazamUrl

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.stamps import now
from autoclawd.app.features.surroundings import fingerprints
from autoclawd.app.features.surroundings.shazam import recognise
from autoclawd.app.storage.observations import ObservationStore
from tests.fixtures.environment import eventually
from tests.fixtures.speech import RATE, hiss, samples, write_wav

MATCH = {"matches": [{"id": "1"}], "track": {"title": "First Light", "subtitle": "The Larks"}}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(self.server.status)
        self.end_headers()
        self.wfile.write(self.server.answer.encode())

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def shazam(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.status, server.answer = [], 200, json.dumps(MATCH)
        monkeypatch.setattr(ShazamUrl, "SEARCH_FROM_FILE", f"http://127.0.0.1:{server.server_port}/tag")
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        yield server
        server.shutdown()


def tune(seconds):
    pitches = np.repeat(440 * 2 ** (np.random.default_rng(0).integers(0, 12, 4 * seconds) / 12), RATE // 4)
    return (0.2 * np.sin(2 * np.pi * np.cumsum(pitches) / RATE)).astype(np.float32)


def test_talk_and_a_quiet_room_are_not_taken_for_music():
    talk = samples("We should add a health endpoint to the shop. Then we can move the pricing page to Thursday.")
    assert [fingerprints.may_be_music(each) for each in (tune(3), talk, hiss(3))] == [True, False, False]


def test_a_song_in_the_room_is_one_episode_and_each_fingerprint_is_in_the_ledger(room, shazam, tmp_path, monkeypatch):
    monkeypatch.setattr(fingerprints, "SNIPPET_SECONDS", 1)
    monkeypatch.setattr(fingerprints, "SHORTEST_REST", timedelta(0))
    core = room.core
    core.call("settings_set", key="surroundings.fingerprint", value=True)
    assert room.sound.recorded_sources() == set()
    core.call("hearing_resume")
    with room.sound.play(write_wav(tmp_path / "tune.wav", tune(90))) as player:
        eventually(lambda: len(shazam.requests) >= 2)
        player.terminate()
    core.call("settings_set", key="surroundings.fingerprint", value=False)
    episodes = core.get(ObservationStore).episodes(now() - timedelta(hours=1), now())
    assert [(each.text, each.source_name) for each in episodes] == [("First Light — The Larks", "Shazam")]
    eventually(lambda: [each.count for each in core.call("spending_sent")] == [len(shazam.requests)])
    assert shazam.requests[0]["signature"]["uri"].startswith("data:audio/vnd.shazam.sig")


@pytest.mark.parametrize("answer", ['{"matches": []}', "[]", '{"track": {"title": 1}}'])
def test_an_answer_without_a_song_is_a_miss(shazam, answer):
    shazam.answer, hosts = answer, []
    assert (recognise(tune(2), hosts.append, threading.Event()), hosts) == (None, ["127.0.0.1"])


@pytest.mark.parametrize(("status", "answer", "said"), [(429, "", "status 429"), (200, "<html>", "no answer")])
def test_a_failure_is_one_line_after_one_try(shazam, status, answer, said):
    shazam.status, shazam.answer = status, answer
    with pytest.raises(UserError, match=said):
        recognise(tune(2), lambda host: None, threading.Event())
    assert len(shazam.requests) == 1


def test_without_the_extra_it_says_what_to_install(core, monkeypatch):
    monkeypatch.setattr(fingerprints, "find_spec", lambda name: None)
    core.call("settings_set", key="surroundings.fingerprint", value=True)
    assert "EXTRAS=fingerprint" in eventually(lambda: core.call("status").problems.get("fingerprint"))
