"""The running core, on a private X server and a private bus."""

import signal
import threading
from contextlib import closing
from datetime import timedelta

import pytest

from autoclawd.app.domain.errors import Forbidden, UserError
from autoclawd.app.domain.rights import Origin
from autoclawd.app.domain.stamps import now
from autoclawd.app.features.surroundings import songs, watchers
from autoclawd.app.hearing.switch import HearingSwitch
from autoclawd.app.storage.observations import ObservationStore
from autoclawd.app.system.linux import clipboard
from autoclawd.app.system.linux.senses import LinuxSenses
from autoclawd.app.system.senses import LONGEST_COPY
from tests.fixtures.core import Core
from tests.fixtures.display import Display
from tests.fixtures.environment import eventually
from tests.fixtures.surroundings import NetworkManager, Player, ScreenSaver, copying_app, private_bus

MARK = {"x-kde-passwordManagerHint": "secret"}


@pytest.fixture
def bus(monkeypatch):
    with private_bus() as address:
        for kind in ("SYSTEM", "SESSION"):
            monkeypatch.setenv(f"DBUS_{kind}_BUS_ADDRESS", address)
        yield address


@pytest.fixture
def core(tmp_path, api, bus, monkeypatch):
    monkeypatch.setattr(watchers, "TICK_SECONDS", 0.05)
    monkeypatch.setattr(watchers, "RETRY_SECONDS", 0.05)
    monkeypatch.setattr(songs, "HEARD_AFTER", timedelta(0))
    core = Core(tmp_path, api)
    yield core
    core.stop()


@pytest.fixture(scope="module")
def desktop():
    with Display(composited=False) as display, copying_app(display.environment["DISPLAY"]) as copy:
        yield display.environment["DISPLAY"], copy


@pytest.fixture
def copy(desktop, monkeypatch):
    monkeypatch.setenv("DISPLAY", desktop[0])
    desktop[1](None)
    return desktop[1]


def switch(core, part, is_on=True):
    core.call("settings_set", key=f"surroundings.{part}", value=is_on)


def kept(core):
    return [each.text for each in core.get(ObservationStore).episodes(now() - timedelta(hours=1), now())]


def is_watching():
    return any(thread.name == "x11 clipboard" for thread in threading.enumerate())


def copy_until_kept(core, copy, word):
    """Nothing tells when the watch has begun, so this copies until something is kept."""
    numbers = iter(range(10_000))
    eventually(lambda: copy(f"{word} {next(numbers)}") or any(each.startswith(word) for each in kept(core)))


def others(core, word):
    return [each for each in kept(core) if not each.startswith(word)]


def looks(watch, times=4):
    return [each for _ in range(times) for each in watch.look(0.1)]


def test_copied_text_is_kept_unless_old_secret_or_long(core, copy):
    copy("from before")
    assert core.call("status").problems == {} and not is_watching()
    switch(core, "clipboard")
    eventually(is_watching)
    copy_until_kept(core, copy, "probe")
    for number, text in enumerate(["password=swordfish", "a " * LONGEST_COPY, " \n"]):
        copy(text)
        copy(good := f"Café 价格 <b>{number}</b>\n\tindented")
        eventually(lambda: good in kept(core))
    assert len(others(core, "probe")) == 3
    assert [hit.kind for hit in eventually(lambda: core.call("search", query="indented"))] == ["clipboard"] * 3


def test_what_was_forgotten_is_not_kept_again(core, copy):
    switch(core, "clipboard")
    copy_until_kept(core, copy, "probe")
    copy("the zebra plan")
    eventually(lambda: "the zebra plan" in kept(core))
    core.call("forget", matching="zebra", yes=True)
    copy("the zebra plan")
    core.stop()
    copy_until_kept(core, copy, "probe again")
    assert others(core, "probe") == []


def test_nothing_copied_in_a_pause_is_kept(core, copy):
    switch(core, "clipboard")
    eventually(is_watching)
    core.call("hearing_pause")
    copy("as the pause began")
    eventually(lambda: not is_watching())
    copy("in the pause")
    core.get(HearingSwitch).resume(now())
    eventually(is_watching)
    copy_until_kept(core, copy, "probe")
    assert others(core, "probe") == []


def test_marked_text_files_and_text_offered_again_are_not_given(copy, monkeypatch):
    monkeypatch.setattr(clipboard, "HANDOVER_SECONDS", 60)
    copy("from before")
    with closing(LinuxSenses().clipboard()) as watch:
        assert looks(watch) == []
        for text, formats in [
            ("from before", {}),
            ("a.txt", {"x-special/gnome-copied-files": "copy"}),
            ("horse", MARK),
        ]:
            copy(text, formats)
            assert looks(watch) == []
        copy(None)
        copy("horse")
        assert looks(watch) == []
        copy("plain words")
        assert eventually(lambda: looks(watch, 1)) == ["plain words"]


def test_a_huge_copy_or_a_frozen_owner_does_not_hide_the_next(desktop, copy):
    with closing(LinuxSenses().clipboard()) as watch, copying_app(desktop[0]) as other:
        copy("long " * 200_000)
        assert looks(watch) == []
        other("never answered", MARK)
        other.process.send_signal(signal.SIGSTOP)
        copy("the next")
        assert eventually(lambda: looks(watch, 1)) == ["the next"]


def test_arrivals_are_kept_by_name_and_never_by_network(core, bus):
    with NetworkManager(bus) as manager:
        manager.join(b"attic-5G")
        with pytest.raises(UserError, match="switched off"):
            core.call("places_name", name="Home")
        assert core.call("places_list") == [] and manager.questions == 0
        switch(core, "place")
        with pytest.raises(Forbidden):
            core.call("places_name", origin=Origin.AGENT, name="Home")
        assert core.call("places_name", name="Home").is_here
        eventually(lambda: kept(core) == ["Home"])
        core.stop()
        assert core.call("places_list")[0].is_here
        manager.join(b"corp-guest")
        core.call("places_name", name="Office")
        eventually(lambda: kept(core) == ["Home", "Office"])
        backup = core.call("memory_backup")
        core.call("places_remove", name="home")
        assert [place.name for place in core.call("places_list")] == ["Office"]
        switch(core, "place", False)
        core.call("memory_restore", backup=backup, yes=True)
        assert [(each.name, each.is_here) for each in core.call("places_list")] == [("Home", False), ("Office", False)]
    core.stop()
    stored = b"".join(file.read_bytes() for file in core.home.path.rglob("*") if file.is_file())
    assert b"attic" not in stored and b"corp-guest" not in stored


def test_each_problem_is_shown_until_it_is_mended_or_switched_off(core, bus):
    def problems():
        return core.call("status").problems

    switch(core, "place")
    switch(core, "clipboard")
    eventually(lambda: len(problems()) == 2)
    assert "NetworkManager" in problems()["place"] and "X11" in problems()["clipboard"]
    found = {each.name: each for each in core.call("doctor")}
    assert [found[name].ok for name in ("Clipboard", "Place", "Song")] == [False, False, True]
    switch(core, "clipboard", False)
    with NetworkManager(bus):
        eventually(lambda: not problems())
    eventually(problems)


def test_songs_are_kept_and_videos_are_not(core, bus):
    with Player(bus, "firefox.instance_1") as browser, Player(bus, "mpv") as player, Player(bus, "mute"):
        browser.play("My private video", artist="A channel", album="")
        player.play("Paused song", status="Paused")
        switch(core, "song")
        eventually(lambda: player.questions)
        player.play("First Light", **{"xesam:artist": ("s", "Solo"), "mpris:length": ("d", 2e8), "xesam:url": ("i", 1)})
        eventually(lambda: kept(core) == ["First Light — Solo"])
        core.call("forget", all=True, yes=True)
        asked = player.questions
        player.play("First Light", artist="Solo")
        eventually(lambda: player.questions > asked)
        player.play("Noon")
        assert eventually(lambda: kept(core)) == ["Noon — The Larks"]


def test_an_idle_player_is_not_asked_again_and_one_that_quits_is_gone(bus):
    with closing(LinuxSenses().players()) as watch:
        with Player(bus, "mpv") as player:
            player.play("Noon")
            eventually(lambda: watch.look(0.1))
            looks(watch)
            asked = player.questions
            assert len(looks(watch)) == 4 and player.questions == asked
        eventually(lambda: not watch.look(0.1))


def test_the_lock_and_quiet_hours_stop_it_though_the_microphone_is_off(core, copy, bus):
    switch(core, "clipboard")
    eventually(is_watching)
    hours = "-".join(f"{(now() + timedelta(hours=shift)).astimezone():%H:%M}" for shift in (-1, 1))
    core.call("settings_set", key="privacy.quiet_hours", value=hours)
    eventually(lambda: not is_watching())
    core.call("settings_set", key="privacy.quiet_hours", value="")
    eventually(is_watching)
    with ScreenSaver(bus):
        eventually(lambda: not is_watching())
    eventually(is_watching)
