import json
from datetime import UTC, datetime

import pytest

from autoclawd.app.hearing.transcripts import read_transcript
from tests.app.hearing.transcripts.files import docx, local, read, save, words_in

ONE, TWO = "The café opens at 10:30", "Good: it’s paid for."
SAID = [(4, None, "Host", ONE), (65, None, "Guest Two", TWO)]
MEET_END = "Transcription ended after 00:01:30\n\nThis editable transcript was computer generated and might be wrong."
TEAMS = (
    *("Roof repairs-20240209_140000-Meeting Recording", "February 9, 2024, 7:00PM", "1m 30s"),
    *("\nHost started transcription", f"\nHost   0:04\n{ONE}", f"\nGuest Two   1:05\n{TWO}"),
    "\nHost stopped transcription",
)
# Each with its title and its beginning.
MEETINGS = {
    "teams.docx": (docx(*TEAMS), "2024-02-09 14:00:00"),
    "teams.txt": ("\n".join(TEAMS), "2024-02-09 14:00:00"),
    "otter.txt": (
        "Roof repairs\nFri, Feb 09, 2024 2:00PM • 1:30\nSUMMARY KEYWORDS\ncafé, paid\nSPEAKERS\nHost, Guest Two\n\n"
        f"Host  0:04  \n{ONE}\n\nGuest Two  1:05  \n{TWO}\n\nTranscribed by https://otter.ai\n",
        "2024-02-09 14:00:00",
    ),
    "meet.txt": (
        f"Feb 9, 2024\nRoof repairs - Transcript\n00:00:04\n \nHost: {ONE}\n \n00:01:05\n \nGuest Two: {TWO}\n"
        + MEET_END,
        "2024-02-09 12:00:00",
    ),
    "meet.md": (
        f"# 📖 Transcript\n\nFeb 9, 2024\n\n## Roof repairs \\- Transcript\n\n### 00:00:04 {{#00:00:04}}\n\n"
        f"**Host:** {ONE}  \n\n### **00:01:05**\n\n**Guest Two:** {TWO}\n\n### {MEET_END}",
        "2024-02-09 12:00:00",
    ),
    "2024-02-09 14.00.00 Roof repairs 81234567890/captions.txt": (
        f"Host | 00:04\n{ONE}\nGuest Two | 01:05\n{TWO}",
        "2024-02-09 14:00:00",
    ),
}


@pytest.mark.parametrize("name", MEETINGS)
def test_a_meeting_keeps_its_speakers_times_and_title_and_loses_its_header_and_footer(tmp_path, name):
    content, began = MEETINGS[name]
    opened = read_transcript(save(tmp_path, name, content))
    assert (read(tmp_path, name, content), opened.title, local(opened.began)) == (SAID, "Roof repairs", began)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r", "\r\r\n", "\n\n"])
def test_windows_and_editors_change_nothing(tmp_path, encoding, line_end):
    assert read(tmp_path, "a.txt", MEETINGS["otter.txt"][0].replace("\n", line_end).encode(encoding)) == SAID


def test_the_older_meet_form_begins_before_its_first_time_and_a_paragraph_keeps_its_speaker(tmp_path):
    content = (
        "Roof (2024-02-09 14:00 GMT+1) - Transcript\nAttendees\nHost, Guest Two\nTranscript\n"
        f"This editable transcript was computer generated.\nHost: {ONE}\n00:05:00\nGuest Two: {TWO}\nIn full.\n"
        "Meeting ended after 00:06:00 👋"
    )
    assert read(tmp_path, "a.txt", content) == [
        (0, None, "Host", ONE),
        (300, None, "Guest Two", TWO),
        (300, None, "Guest Two", "In full."),
    ]
    assert read_transcript(tmp_path / "a.txt").began == datetime(2024, 2, 9, 13, tzinfo=UTC)


@pytest.mark.parametrize("between", ["  \n", "  "])
def test_granolas_notes_are_not_speech_and_its_date_has_no_year(tmp_path, between):
    content = (
        "Meeting Title: Roof repairs\nDate: Dec 9\nMeeting participants: Host\nWe have to get a quote.\n\n"
        f"Transcript:\n \nMe: {ONE}{between}Them: {TWO}"
    )
    opened = read_transcript(save(tmp_path, "a.txt", content))
    assert [(each.speaker, each.raw) for each in next(opened.batches)] == [("Me", ONE), ("Them", TWO)]
    assert (opened.title, local(opened.began)) == ("Roof repairs", "2023-12-09 12:00:00")
    assert opened.warnings == ("The notes above the transcript in a.txt were left out.",)


def test_the_older_teams_form_has_its_speaker_on_a_line_and_pads_no_number(tmp_path):
    content = docx(f"0:0:2.90 --> 0:0:4.480\nGuest, Two (Sales)\n{ONE}", f"0:1:5.0 --> 0:1:8.5\nhost\n{TWO}")
    assert read(tmp_path, "a.docx", content) == [(2.09, 4.48, "Guest, Two (Sales)", ONE), (65, 68.005, "host", TWO)]


@pytest.mark.parametrize(
    "name", ["Guest | Firm", "guest two", "Guest (@two)", "Guest mobile", "Guest - Design", "+1 555 0100", "Li (a: b)"]
)
def test_zoom_lets_people_call_themselves_anything(tmp_path, name):
    lines = [f"Host: {ONE}", f"{name}: {TWO}"]
    content = "WEBVTT\n" + "".join(f"\n00:0{n}.000 --> 00:0{n}.500\n{line}\n" for n, line in enumerate(lines))
    assert [(each.speaker, each.raw) for each in words_in(tmp_path, "a.vtt", content)] == [("Host", ONE), (name, TWO)]


@pytest.mark.parametrize(
    "lines",
    [
        ["Buy milk", "Lunch   12:30", "Call the bank"],
        ["When shall we meet?", "10:30", "Fine."],
        ["See you at 10:30", "Bring the keys."],
        ["3/4/24 10:30 - fed the cat", "3/5/24 10:30 - fed it again"],
        ["()" * 60],
        ["One more thing: fix it", "And another thing: test it"],
    ],
)
def test_notes_that_resemble_a_format_lose_nothing(tmp_path, lines):
    assert read(tmp_path, "a.txt", "\n".join(lines)) == [(None, None, None, " ".join(line.split())) for line in lines]


@pytest.mark.parametrize(
    ("name", "first", "last", "began"),
    [
        ("a.txt", "14:02:11", "14:12:11", "2024-02-10 14:02:11"),
        ("a.txt", "2:02:11 PM", "2:12:11 PM", "2024-02-10 14:02:11"),
        ("a.txt", "21:00:00", "21:10:00", "2024-02-09 21:00:00"),
        ("a.txt", "23:55:00", "00:05:00", "2024-02-09 23:55:00"),
        ("2024-01-05 13.58.00 Roof 81234567890/a.txt", "14:02:11", "14:12:11", "2024-01-05 14:02:11"),
        (
            "2024-01-05 23.58.00 Roof 81234567890/meeting_saved_closed_caption.txt",
            "00:02:11",
            "00:12:11",
            "2024-01-06 00:02:11",
        ),
    ],
)
def test_zooms_captions_give_the_time_of_day(tmp_path, name, first, last, began):
    opened = read_transcript(save(tmp_path, name, f"[Host] {first}\n{ONE}\n\n[Guest Two] {last}\n{TWO}\n"))
    one, two = next(opened.batches)
    assert (local(opened.began), one.start, two.start) == (began, 0, 600)


@pytest.mark.parametrize(
    ("name", "title", "began"),
    [
        ("transcript (2).vtt", "", "2024-02-10 17:00:00"),
        ("Roof_repairs.en.vtt", "Roof repairs", "2024-02-10 17:00:00"),
        ("Roof 2024-02-10.vtt", "Roof", "2024-02-10 17:00:00"),
        ("Roof 5 January 2024_otter_ai.vtt", "Roof", "2024-01-05 12:00:00"),
        ("Roof 2024-02-10 17-30-00.vtt", "Roof", "2024-02-10 17:00:00"),
        ("Plan for 2024-03-01.vtt", "Plan for", "2024-02-10 17:00:00"),
        ("GMT20240105-090000_Recording.transcript.vtt", "", local(datetime(2024, 1, 5, 9, tzinfo=UTC))),
    ],
)
def test_an_hours_talk_is_dated_by_its_name_and_never_ends_after_it_was_saved(tmp_path, name, title, began):
    opened = read_transcript(save(tmp_path, name, f"WEBVTT\n\n59:00.000 --> 1:00:00.000\n{ONE}"))
    assert (opened.title, local(opened.began)) == (title, began)


SEGMENTS = [{"start": 1.5, "end": 3, "text": f" {ONE}"}, {"start": 65, "end": 68.25, "text": ' "No", he said.'}]
WHISPERS = {
    "whisper.json": json.dumps({"text": "", "segments": SEGMENTS, "language": "en"}),
    "segments.json": json.dumps(SEGMENTS, indent=2),
    "transformers.json": json.dumps(
        {"chunks": [{"timestamp": [each["start"], each["end"]], "text": each["text"]} for each in SEGMENTS]}
    ),
    "cpp.json": json.dumps(
        {
            "transcription": [
                {"offsets": {"from": each["start"] * 1000, "to": each["end"] * 1000}, "text": each["text"]}
                for each in SEGMENTS
            ]
        }
    ),
    "whisper.tsv": f'start\tend\ttext\n1500\t3000\t{ONE}\n65000\t68250\t"No", he said.\n',
    "spreadsheet.txt": "Notes\n\nStart\tEnd\tText\t\n"
    f'1,500\t3,000\t{ONE}\t\n\t\t\n65,000\t68,250\t"""No"", he said."\n',
    "cpp.csv": f'start,end,text\n1500,3000," {ONE}"\n65000,68250," ""No"", he said."\n',
    "seconds.csv": f'text;start;end\n{ONE};1,5;3\n"""No"", he said.";65;68,25\n',
    "youtube.sbv": f'0:00:01.500,0:00:03.000\n{ONE}\n\n0:01:05.000,0:01:08.250\n"No",\nhe said.\n',
}


@pytest.mark.parametrize("name", WHISPERS)
def test_whispers_results_and_subviewer_keep_their_times(tmp_path, name):
    assert read(tmp_path, name, WHISPERS[name]) == [(1.5, 3, None, ONE), (65, 68.25, None, '"No", he said.')]
