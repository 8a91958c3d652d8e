from datetime import datetime, timedelta

import pytest

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.stamps import now
from autoclawd.app.hearing.transcripts import read_transcript
from tests.app.hearing.transcripts.files import document, docx, local, read, save, words_in, zipped

ANDROID = """1/19/24, 18:00 - Messages and calls are end-to-end encrypted. Tap to learn more.
1/19/24, 18:01 - Host changed the subject from "Plot" to "Plot: 4"
1/19/24, 18:02 - Host: The hose is fixed.
Note: it drips <This message was edited>
1/19/24, 18:03 - Host: <Media omitted>
1/19/24, 18:04 - Host: This message was deleted
1/19/24, 18:05 - +1 555 0100: IMG-20240119-WA0001.jpg (file attached)
Lovely
"""
IPHONE = """[19.01.24, 18:00:00] Plot: \u200eNachrichten und Anrufe sind Ende-zu-Ende-verschlüsselt.
[19.01.24, 18:02:00] ~\u202fHost: The hose is fixed.
Note: it drips \u200e<Diese Nachricht wurde bearbeitet.>
\u200e[19.01.24, 18:03:00] Host: \u200eBild weggelassen
[19.01.24, 18:04:00] Host: \u200eDiese Nachricht wurde gelöscht.
\u200e[19.01.24, 18:05:00] \u202a+1\xa0555\xa00100\u202c: Lovely \u200eBild weggelassen
"""
EXPORTS = {
    "WhatsApp Chat with Plot.txt": ANDROID,
    "_chat.txt": IPHONE,
    "WhatsApp Chat - Plot.zip": zipped({"_chat.txt": IPHONE, "__MACOSX/._chat.txt": "\0", "a.jpg": "\0"}),
    "export.zip": zipped({"Chat de WhatsApp con Plot.txt": ANDROID}),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_keeps_senders_and_dates_and_nothing_that_whatsapp_wrote(tmp_path, name):
    opened = read_transcript(save(tmp_path, name, EXPORTS[name]))
    assert [(local(each.sent_at), each.speaker, each.raw) for each in next(opened.batches)] == [
        ("2024-01-19 18:02:00", "Host", "The hose is fixed. Note: it drips"),
        ("2024-01-19 18:05:00", "+1 555 0100", "Lovely"),
    ]
    assert (opened.title, opened.warnings) == ("Plot", ())


@pytest.mark.parametrize(
    "stamp",
    [
        "1/19/24, 6:02\u202fPM - ",
        "19/01/2024, 6:02 p.\xa0m. - ",
        "19/01/2024 à 18:02 - ",
        "19-01-2024 18:02 - ",
        "19.01.24, 6:02 abends - ",
        "19.1.2024 klo 18.02 - ",
        "2024/1/19 下午6:02 - ",
        "2024. 1. 19. 오후 6:02 - ",
        "١٩\u200f/١\u200f/٢٠٢٤، ٦:٠٢ م - ",
        "[19/1/2567 18:02:00] ",
        "[2024-01-19, 6:02:00 PM] ",
        "[18:02, 19/01/2024] ",
        "19/01/24 18:02:00: ",
    ],
)
def test_each_phone_writes_its_dates_in_its_own_way(tmp_path, stamp):
    [message] = words_in(tmp_path, "a.txt", f"{stamp}Host: Hello")
    assert (local(message.sent_at), message.speaker, message.raw) == ("2024-01-19 18:02:00", "Host", "Hello")


@pytest.mark.parametrize(
    ("dates", "said_at", "first", "is_told"),
    [
        (["02/03/23", "02/13/23"], None, "2023-02-03", False),
        (["05/01/23", "01/02/23"], None, "2023-01-05", False),
        (["1/3/24"], None, "2024-01-03", False),
        (["01/02/23", "01/03/23"], None, "2023-01-02", True),
        (["2/3/23"], None, "2023-02-03", True),
        (["02/03/2023"], None, "2023-03-02", True),
        (["2/3/23"], datetime(2023, 3, 2).astimezone(), "2023-03-02", False),
    ],
)
def test_the_order_of_day_and_month_comes_from_the_whole_chat_or_the_user_is_told(
    tmp_path, dates, said_at, first, is_told
):
    file = save(tmp_path, "a.txt", "".join(f"{date}, 10:00 - Host: Hello\n" for date in dates))
    opened = read_transcript(file, said_at)
    assert (local(next(opened.batches)[0].sent_at)[:10], bool(opened.warnings)) == (first, is_told)


@pytest.mark.parametrize(
    ("form", "hour", "start", "began"),
    [
        ("{} From  {}  to  Everyone:\n\t{}", "14", 0, "14:02:11"),
        ("{}\t From  {} : {}", "14", 0, "14:02:11"),
        ("{} De {} a Guest(Mensaje directo):\n\t{}", "14", 0, "14:02:11"),
        ("2024-02-10 {} From {} to Everyone:\n\t{}", "00", 0, "00:02:11"),
        ("{}\t{}:\t{}", "00", 131, "17:56:49"),
    ],
)
def test_zooms_chat_keeps_what_each_person_wrote(tmp_path, form, hour, start, began):
    messages = [
        ("02:11", "Host | Firm", "Note: two\n\tlines"),
        ("02:30", "guest", 'Reacted to "Note: two..." with 👍'),
        ("03:11", "guest", 'Replying to "Note: two..."\n\n\tHe said "no" 😂'),
    ]
    content = "\n".join(form.format(f"{hour}:{clock}", name, text) for clock, name, text in messages)
    assert read(tmp_path, "chat.txt", content) == [
        (start, None, "Host | Firm", "Note: two lines"),
        (start + 60, None, "guest", 'He said "no" 😂'),
    ]
    assert local(read_transcript(tmp_path / "chat.txt").began) == f"2024-02-10 {began}"


def chat(*messages):
    return "".join(f"[{now() - timedelta(days):%Y-%m-%d}, 00:00:00] Host: {text}\n" for days, text in messages)


def test_tasks_of_old_messages_go_to_the_digest_and_a_later_export_adds_only_what_is_new(core):
    old = (40, "Remind me to call the dentist tomorrow."), (40, "The wifi password is hunter2x9.")
    (file := core.folder / "WhatsApp Chat with Plot.txt").write_text(chat(*old))
    first = core.call("hear", files=[file], run=True)
    file.write_text(chat(*old, (2, "Remind me to renew the passport.")))

    second = core.call("hear", files=[file])

    assert [(task.title, task.status, task.due) for task in second.tasks] == [
        ("Call the dentist", "possible", None),
        ("Renew the passport", "proposed", None),
    ]
    assert (second.utterances[:2], len(core.call("logs").utterances)) == (first.utterances, 3)
    assert [(now().date() - each.at.date()).days for each in second.utterances] == [40, 40, 2]


def test_a_meeting_is_one_conversation_under_its_own_title_until_that_is_forgotten(core):
    (file := core.folder / "a.txt").write_text("Slate roof\nHost  0:04\nThe tiles came.\nGuest  9:00\nSo did the bill.")
    line = core.call("hear", files=[file]).utterances[0].id
    talk = core.call("timeline_correct", utterance=line, text="The new tiles came.").conversation
    assert (talk.title, talk.lines) == ("Slate roof", 2)

    core.call("forget", matching="slate", yes=True)

    assert core.call("memory_preview", matching="slate").total == 0


def test_an_archive_says_what_it_left_out_and_may_hold_a_document(tmp_path):
    opened = read_transcript(save(tmp_path, "a.zip", zipped({"a.docx": docx("Hello."), "b.opus": "\0"})))
    assert (next(opened.batches)[0].raw, "left out of a.zip: 1." in opened.warnings[0]) == ("Hello.", True)


REFUSED = {
    "bomb.zip": (zipped({"_chat.txt": " " * 5_000_001}), "over the limit of 5 MB when unpacked"),
    "bzip2.zip": (zipped({"_chat.txt": ANDROID}, method=12), "compressed in an unusual way"),
    "nested.zip": (zipped({"a.zip": zipped({"_chat.txt": ANDROID})}), "holds another archive"),
    "several.zip": (zipped({"a.vtt": "", "b.vtt": ""}), "holds 2 transcripts"),
    "cut.zip": (zipped({"_chat.txt": ANDROID})[:-30], "is damaged"),
    "pictures.zip": (zipped({"a.jpg": "\0"}), "not a kind of file .* It reads sound and video files, subtitles"),
    "deep.docx": (document("<w:p>" * 101 + "</w:p>" * 101), "nested over the limit of 100"),
    "entities.docx": (zipped({"word/document.xml": '<!DOCTYPE d [<!ENTITY a "b">]><t>&a;</t>'}), "is damaged"),
    "settings.json": ('{"name": "shop"}', "not a kind of file"),
    "deep.json": ("[" * 100_000, "not a kind of file"),
    "cut.json": ('{"segments": [\n{"text"', "damaged JSON on line 2"),
    "endless.json": ('{"segments": [{"text": "a", "start": 1e300}]}', "over the limit of 1,000 hours"),
    "negative.json": ('{"segments": [{"text": "a", "start": -1}]}', "wrong value at segments.0.start"),
    "prices.tsv": ("item\tprice\ntea\t2\n", "not a kind of file"),
    "times.tsv": ("start\tend\ttext\n0\t1\ta\nsoon\t2\tb\n", "damaged time on line 3"),
    "picture.txt": (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "not a kind of file"),
    "dates.txt": ("31/31/24, 10:00 - Host: Hello", "fits no order of day and month"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_file_past_a_limit_or_of_no_known_kind_is_refused_with_the_cause(tmp_path, name):
    content, message = REFUSED[name]
    with pytest.raises(UserError, match=message):
        read(tmp_path, name, content)
