import pytest

from autoclawd.app.domain.errors import UserError
from tests.app.hearing.transcripts.files import read

ONE, TWO = "Fix the café page, today.", "It costs 1,200."
TIMED = [(1, 4.5, "Host", ONE), (65, 68.25, "Guest Two", TWO)]
STARTED = [(1, None, "Host", ONE), (65, None, "Guest Two", TWO)]
FIRST, SECOND = "00:00:01.000 --> 00:00:04.500", "00:01:05.000 --> 00:01:08.250"
SUBRIP = f"1\n{FIRST.replace('.', ',')}\nHost: {ONE}\n\n2\n{SECOND.replace('.', ',')}\nGuest Two: {TWO}\n"

FORMS = {
    "zoom.vtt": (f"WEBVTT\n\n1\n{FIRST}\nHost: {ONE}\n\n2\n{SECOND}\nGuest Two: {TWO}\n", TIMED),
    "teams.vtt": (
        f"WEBVTT\n\n3f2a/12-0\n{FIRST}\n<v Host>Fix the café\npage, today.</v>\n\n"
        f"3f2a/13-0\n{SECOND}\n<v Guest Two>{TWO}</v>",
        TIMED,
    ),
    "teams-classic.vtt": (
        f"WEBVTT\n\n0:0:1.0 --> 0:0:4.500\n<v Host>{ONE}</v>\n\n0:1:5.0 --> 0:1:8.250\n<v Guest Two>{TWO}</v>\n",
        TIMED,
    ),
    "styled.vtt": (
        "WEBVTT - A title\nKind: captions\n\nSTYLE\n::cue { color: red }\n\nNOTE made --> by hand\n\n"
        "00:01.000 --> 00:04.500 align:start line:90%\n<v.loud Host>Fix <b>the</b><00:02.000> caf&eacute; page, today."
        f"\n\nNOTE\nmore\n\n{SECOND}\n>> Guest Two:&nbsp;{TWO}\n",
        TIMED,
    ),
    "plain.srt": (SUBRIP, TIMED),
    "WINDOWS.SRT": ("\ufeff" + SUBRIP.replace("\n", "\r\n"), TIMED),
    "styled.srt": (SUBRIP.replace("Host: Fix", '{\\an8}<font color="red">Host: <i>Fix</i></font>'), TIMED),
    "no-blank-lines.srt": (SUBRIP.replace("\n\n", "\n"), TIMED),
    "doubled-line-ends.srt": (SUBRIP.replace("\n", "\r\r\n"), TIMED),
    "empty-cue.srt": (f"0\n00:00:00,000 --> 00:00:01,000\n\n\n{SUBRIP}", TIMED),
    "doubled-line-ends.vtt": (f"WEBVTT\n\n{SUBRIP}".replace("\n", "\n\n"), TIMED),
    "utf-16.srt": (SUBRIP.encode("utf-16"), TIMED),
    "windows-1252.srt": (SUBRIP.encode("cp1252"), TIMED),
    "subrip.txt": (SUBRIP, TIMED),
    "whisper.txt": (f"[{FIRST}]  \x1b[32mHost: {ONE}\x1b[0m\n[{SECOND}]  Guest Two: {TWO}\n", TIMED),
    "zoom.txt": (f"[Host] 00:00:01\n{ONE}\n\n[Guest Two] 00:01:05\n{TWO}\n", STARTED),
    "teams.txt": (f"Host   0:01\n{ONE}\n\nGuest Two   1:05\n{TWO}\n", STARTED),
    "stamped.txt": (f"[00:01] Host: {ONE}\n00:01:05\tGuest Two: {TWO}\n", STARTED),
}


@pytest.mark.parametrize("name", FORMS)
def test_a_transcript_reads_the_same_however_it_was_saved(tmp_path, name):
    content, expected = FORMS[name]
    assert read(tmp_path, name, content) == expected


@pytest.mark.parametrize("text", ["TODO: fix the page", "One more thing: fix it", "10:30 suits me", "a --> b"])
def test_words_that_look_like_a_label_or_a_time_are_kept(tmp_path, text):
    assert read(tmp_path, "a.txt", text) == [(None, None, None, text)]


@pytest.mark.parametrize("text", ["Keep it when x < 3 and y > 2", "Go from a --> b", "2024", "NOTE the date"])
def test_words_that_look_like_markup_are_kept_in_a_cue(tmp_path, text):
    assert read(tmp_path, "a.srt", f"1\n{FIRST}\n{text}\n\n2\n{SECOND}\n{text}\n") == [
        (1, 4.5, None, text),
        (65, 68.25, None, text),
    ]


def test_each_voice_in_a_cue_keeps_its_own_words(tmp_path):
    content = f"WEBVTT\n\n{FIRST}\n<v Host>{ONE}</v>\n<v Guest Two>{TWO}</v>\n"
    assert read(tmp_path, "a.vtt", content) == [(1, 4.5, "Host", ONE), (1, 4.5, "Guest Two", TWO)]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", " \n\n", "holds no words"),
        ("a.vtt", "WEBVTT\n", "no cues"),
        ("a.srt", "Just words.", "rename it to end in .txt"),
        ("a.srt", SUBRIP.replace("00:01:08,250", "00:01"), "damaged times on line 6"),
        ("a.srt", SUBRIP[: SUBRIP.rindex(" -->")], "damaged times on line 6"),
        pytest.param("a.txt", "Встреча завтра".encode("cp1251"), "with the encoding UTF-8", id="another code page"),
        pytest.param("a.txt", ONE.encode("utf-16-le"), "with the encoding UTF-8", id="no byte order mark"),
        pytest.param("a.txt", "word " * 2001, "line over the limit of 10,000", id="long line"),
        pytest.param("a.txt", "word\n" * 1_000_001, "over the limit of 5 MB", id="large file"),
    ],
)
def test_a_file_that_cannot_be_read_in_full_is_refused_with_the_cause(tmp_path, name, content, message):
    with pytest.raises(UserError, match=message):
        read(tmp_path, name, content)


def test_a_speakers_name_is_the_same_however_its_accents_were_saved(tmp_path):
    assert read(tmp_path, "a.vtt", f"WEBVTT\n\n{FIRST}\n<v Zoe\u0308>Hello.\n") == [(1, 4.5, "Zo\xeb", "Hello.")]


def test_rolling_captions_give_each_line_once_even_one_that_was_said_twice(tmp_path):
    lines, content, above = ["fold it over", "and again", "and again", "like so"], "WEBVTT\n", " "
    for n, line in enumerate(lines):
        timed = line.replace(" ", f"<00:00:0{n}.500><c> ", 1) + "</c>"
        content += f"\n00:0{n}.000 --> 00:0{n}.990 align:start\n{above}\n{timed}\n"
        content += f"\n00:0{n}.990 --> 00:0{n + 1}.000 align:start\n{line}\n \n"
        above = line
    assert read(tmp_path, "a.vtt", content) == [(n, n + 0.99, None, line) for n, line in enumerate(lines)]


def test_a_line_that_ordinary_subtitles_repeat_is_kept(tmp_path):
    content = "".join(f"{n + 1}\n00:00:0{n},000 --> 00:00:0{n + 1},000\nNo.\n\n" for n in range(3))
    assert len(read(tmp_path, "a.srt", content)) == 3


def test_a_very_long_turn_is_cut_between_sentences(tmp_path):
    said = [raw for *_, raw in read(tmp_path, "a.txt", f"{ONE} " * 500)]
    assert (len(said), " ".join(said), said[0][-6:]) == (2, " ".join([ONE] * 500), "today.")


@pytest.mark.parametrize("stamp", ["00:01 - 01:05", "0:01–1:05", "1.00s -> 65.00s", "00:01.000 --> 01:05.000"])
def test_a_span_of_time_before_a_line_is_not_speech(tmp_path, stamp):
    assert read(tmp_path, "a.txt", f"[{stamp}]  {ONE}\n") == [(1, 65, None, ONE)]
