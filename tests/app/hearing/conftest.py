import threading
from contextlib import ExitStack, suppress

import pytest

from autoclawd.app.events import HearingChanged, UtteranceHeard
from autoclawd.app.hearing import presence
from autoclawd.app.hearing.wake_phrase import find_address
from autoclawd.app.providers.whisper_files import ensure_model
from autoclawd.app.settings.hearing import HearingSettings, VoiceSettings
from autoclawd.app.system.linux.platform import Linux
from tests.fixtures.environment import eventually
from tests.fixtures.speech import hiss, write_wav


@pytest.fixture(scope="session")
def model():
    return ensure_model(HearingSettings().model, lambda fraction: None, threading.Event())


class Laptop(Linux):
    """Its lock and its plug are in the test's hands. tests/app/system covers how the real ones are read."""

    locked = on_battery = False

    def is_locked(self):
        return self.locked

    def is_on_battery(self):
        return self.on_battery


class Room:
    """The core, listening to a PulseAudio microphone. Like any real one, that hisses."""

    def __init__(self, core, sound, stack):
        self.core, self.sound, self._stack = core, sound, stack
        self.laptop = core.options["platform"] = Laptop()

    def play(self, path, sink="microphone_feed"):
        player = self._stack.enter_context(self.sound.play(path, sink))
        self._stack.callback(player.kill)
        return player

    def hiss(self, sink="microphone_feed"):
        file = self.core.folder / "hiss.wav"
        return self.play(file if file.exists() else write_wav(file, hiss(120)), sink)

    def listen(self, **settings):
        self.hiss()
        self.set(**settings)
        self.core.call("hearing_resume")
        self.shows("Listening")

    def set(self, **settings):
        for key, value in settings.items():
            self.core.call("settings_set", key=key.replace("__", "."), value=value)

    @property
    def status(self):
        return self.core.call("status").hearing

    def shows(self, summary):
        try:
            return eventually(lambda: (status := self.status).summary.startswith(summary) and status)
        except AssertionError:
            raise AssertionError(f"{self.status} is not {summary!r}") from None

    def events(self, kind):
        return [event for event in list(self.core.events) if isinstance(event, kind)]

    def summaries(self):
        return [event.status.summary for event in self.events(HearingChanged)]

    def heard(self):
        return [event.utterance for event in self.events(UtteranceHeard)]

    def say(self, text, sink="microphone_feed"):
        """The utterance that is stored for it."""
        before = len(self.heard())
        self.sound.say(text, sink)
        return eventually(lambda: self.heard()[before:])[0]

    def command(self, text, deed=None):
        """Whisper hears a word or two differently with each ripple of the hiss, so like anyone, this says it again."""
        for _ in range(4):
            before = len(self.heard())
            self.sound.say(text)
            with suppress(AssertionError):
                heard = eventually(lambda before=before: self.heard()[before:], 30)[0]
                address = find_address(heard.raw, VoiceSettings())
                if address and (address.deed is deed if deed else address.is_bare):
                    return heard
        raise AssertionError(f"{text!r} was heard as {[each.raw for each in self.heard()]}")

    def gaps(self):
        return {gap.cause: gap.seconds for gap in self.core.call("hearing_gaps")}


@pytest.fixture
def room(core, sound, model, monkeypatch):
    for name, value in sound.environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(presence, "POLL_SECONDS", 0.1)
    with ExitStack() as stack:
        yield Room(core, sound, stack)
        core.stop()
