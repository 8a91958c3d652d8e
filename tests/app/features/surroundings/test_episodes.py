"""When a song or a place becomes an episode. Time is an argument."""

from contextlib import closing
from dataclasses import replace
from datetime import timedelta

import pytest

from autoclawd.app.assembly.features import FEATURES
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.stamps import now
from autoclawd.app.features.surroundings.places import Arrivals, PlaceNames
from autoclawd.app.features.surroundings.songs import SongHistory, is_song
from autoclawd.app.storage.database import Database
from autoclawd.app.storage.flags import FlagStore
from autoclawd.app.storage.home import Home
from autoclawd.app.storage.observations import ObservationStore
from autoclawd.app.storage.settings_file import SettingsFile
from autoclawd.app.system.senses import PolledClipboard, Track
from tests.fixtures.core import give_a_database

SONG = Track(player="mpv", title="First Light", artist="The Larks", album="Dawn", seconds=200)
NEXT = replace(SONG, title="Noon")
HOME, OFFICE, CAFE = [b"attic"], [b"corp \xff"], [b"free wifi"]


class Day:
    def __init__(self, home, database):
        self.observations, self.flags = ObservationStore(database), FlagStore(database)
        self.names = PlaceNames(SettingsFile(home.settings, {}, lambda event: None, FEATURES.settings_schema))
        self.start = self.clock = now()

    def arrivals(self):
        return Arrivals(self.names, self.observations, self.flags)

    def show(self, part, *states, seconds=30):
        for state in states:
            for _ in range(0, seconds, 5):
                part.notice(state, self.clock)
                self.clock += timedelta(seconds=5)

    @property
    def episodes(self):
        return [each.text for each in self.observations.episodes(self.start, self.clock)]


@pytest.fixture
def day(tmp_path):
    home = Home.open(tmp_path)
    give_a_database(home)
    with closing(Database(home.database, lambda event: None)) as database:
        day = Day(home, database)
        day.names.give("Home", HOME)
        day.names.give("Office", OFFICE)
        yield day


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"player": "firefox"}, True),
        ({"album": "", "address": "file:///music/a.FLAC"}, True),
        ({"album": "", "address": "https://video.example/watch?v=1"}, False),
        ({"artist": " "}, False),
        ({"address": "file:///films/a.mkv"}, False),
        ({"address": "https://open.spotify.com/episode/1"}, False),
        ({"address": "spotify:ad:1"}, False),
        ({"seconds": 3600}, False),
        ({"is_video": True}, False),
    ],
)
def test_videos_podcasts_and_adverts_are_not_songs(changes, expected):
    assert is_song(replace(SONG, **changes)) is expected


def test_a_song_is_one_episode_across_pauses_and_a_restart(day):
    songs = SongHistory(day.observations)
    day.show(songs, [SONG], [], [SONG])
    day.show(SongHistory(day.observations), [SONG])
    day.show(songs, [], seconds=3600)
    day.show(songs, [SONG])
    assert day.episodes == ["First Light — The Larks"]


def test_a_skipped_song_is_no_episode_and_one_played_again_later_is(day):
    songs = SongHistory(day.observations)
    day.show(songs, [NEXT], seconds=5)
    day.show(songs, [SONG], [NEXT], [SONG])
    assert [each.partition(" —")[0] for each in day.episodes] == ["First Light", "Noon", "First Light"]


def test_two_players_at_once_give_one_episode_each(day):
    day.show(SongHistory(day.observations), [SONG, NEXT], [NEXT, SONG, replace(SONG, player="firefox")])
    assert len(day.episodes) == 2


def test_only_arriving_at_a_named_place_is_an_episode(day):
    day.show(day.arrivals(), HOME, [], HOME, OFFICE, CAFE, OFFICE)
    assert day.episodes == ["Home", "Office", "Office"]


def test_a_restart_is_an_arrival_only_after_leaving(day):
    day.show(day.arrivals(), HOME)
    day.show(day.arrivals(), [], HOME, CAFE)
    assert day.episodes == ["Home"]
    day.show(day.arrivals(), HOME)
    assert day.episodes == ["Home", "Home"]


def test_long_without_wifi_is_leaving_but_sleep_is_not(day):
    day.show(arrivals := day.arrivals(), HOME)
    day.clock += timedelta(hours=8)
    day.show(arrivals, [], HOME)
    assert day.episodes == ["Home"]
    day.show(arrivals, [], HOME, seconds=1200)
    assert day.episodes == ["Home", "Home"]


def test_a_place_may_have_several_networks_and_be_renamed(day):
    assert day.names.give(" home\n", CAFE) == "Home"
    day.names.give("Büro, 2 = B", OFFICE)
    day.show(day.arrivals(), HOME, CAFE, OFFICE)
    assert day.episodes == ["Home", "Büro, 2 = B"]
    assert [(each.name, each.networks) for each in day.names.all([])] == [("Büro, 2 = B", 1), ("Home", 2)]


@pytest.mark.parametrize(("name", "networks"), [(" ", HOME), ("x" * 61, HOME), ("Park", [])])
def test_a_place_needs_a_name_and_a_network(day, name, networks):
    with pytest.raises(UserError, match=r"1 to 60|no Wi-Fi"):
        day.names.give(name, networks)


def test_a_polled_clipboard_gives_only_new_and_settled_copies():
    counts, reads = iter([1, 1, 2, 2, 3, 3, 3, 3]), iter([None, ["torn"], ["whole"]])
    clipboard = PolledClipboard(lambda: next(counts), lambda: next(reads))
    assert [clipboard.look(0) for _ in range(5)] == [[], [], [], ["whole"], []]
