"""A meeting to import, and ways to read its notes."""

from datetime import timedelta

from autoclawd.app.domain.stamps import now

DECISION = "We decided to keep the yearly plan at ninety euros."
MINE = "I'll add a health endpoint to the shop project by Friday."
ASKED_OF_ME = "Robin, can you remove the coupon banner from the shop project?"
THEIRS = "I'll send the signed contract to the printers tomorrow."
QUESTION = "We still haven't decided whether students get a discount."
PLANNING = (
    ("Noor", "Good morning, can everyone hear me?"),
    ("Robin", "Yes, loud and clear."),
    ("Noor", "The pricing page confused most visitors in last week's usability test."),
    ("Kim", "Visitors could not tell the monthly price from the yearly price on that page."),
    ("Noor", DECISION),
    ("Robin", MINE),
    ("Kim", "The weather here is dreadful."),
    ("Noor", ASKED_OF_ME),
    ("Kim", THEIRS),
    ("Noor", QUESTION),
    ("Robin", "Thanks everyone, see you next time."),
)


def imported(core, lines=PLANNING, name="transcript.vtt", **options):
    """The meeting's id."""
    stamp = "00:{0:02}:{1:02}.000".format
    cues = (
        f"{stamp(*divmod(10 * n, 60))} --> {stamp(*divmod(10 * n + 6, 60))}\n{who}: {words}"
        for n, (who, words) in enumerate(lines)
    )
    (core.folder / name).write_text("\n\n".join(["WEBVTT", *cues]) + "\n")
    core.call("hear", files=[core.folder / name], **{"at": now() - timedelta(hours=1)} | options)
    return core.call("meetings_list")[0].id


def item_on(notes, words):
    [item] = [item for item in notes.items if words in item.quote or words in item.text]
    return item


def shown(core, words, id="last"):
    return item_on(core.call("meetings_show", id=id), words)
