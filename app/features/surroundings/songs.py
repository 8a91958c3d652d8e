"""Which of the things that players play are songs, and when one becomes an episode."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta

from autoclawd.app.domain.observations import ObservationKind
from autoclawd.app.domain.text import plain
from autoclawd.app.storage.observations import ObservationStore
from autoclawd.app.system.senses import Track, digest

HEARD_AFTER = timedelta(seconds=10)
LONGEST_SONG = timedelta(minutes=20)
_LONGEST_NAME = 200
_SOUND_FILE = re.compile(r"file:.*\.(mp3|flac|ogg|oga|opus|m4a|aac|wav|aiff?|wma|ape|wv)$", re.IGNORECASE)
_NO_MUSIC = re.compile(r"\.(mkv|mp4|m4v|avi|mov|webm|wmv|m4b)$|spotify(\.com/|:)(ad|episode)[/:]", re.IGNORECASE)


def is_song(track: Track) -> bool:
    """A browser gives a video's channel as its artist, but only music sites give an album."""
    return (
        bool(plain(track.title) and plain(track.artist))
        and bool(plain(track.album) or _SOUND_FILE.match(track.address))
        and not (track.is_video or _NO_MUSIC.search(track.address))
        and track.seconds <= LONGEST_SONG.total_seconds()
    )


def _words(track: Track) -> str:
    return f"{plain(track.title)[:_LONGEST_NAME]} — {plain(track.artist)[:_LONGEST_NAME]}"


class SongHistory:
    """It holds only digests, which outlast forgetting, so that a forgotten song that plays on is not stored again."""

    def __init__(self, observations: ObservationStore) -> None:
        self._observations = observations
        self._since: dict[str, datetime] = {}
        self._noted: set[str] = set()

    @property
    def is_playing(self) -> bool:
        return bool(self._since)

    def notice(self, playing: Sequence[Track], at: datetime) -> None:
        songs = {digest(_words(track)): track for track in playing if is_song(track)}
        self._since = {song: self._since.get(song, at) for song in songs}
        for song, since in self._since.items():
            if at - since >= HEARD_AFTER:
                self.keep(songs[song], since)

    def keep(self, track: Track, at: datetime) -> None:
        words = _words(track)
        song = digest(words)
        if song in self._noted:
            return
        # The newest episode tells of a song that plays on across a restart.
        last = self._observations.latest(ObservationKind.SONG)
        if not (last and last.raw == words and at - last.at < LONGEST_SONG):
            self._observations.note(ObservationKind.SONG, words, at, plain(track.player))
        self._noted = (self._noted & self._since.keys()) | {song}
