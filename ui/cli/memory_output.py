"""The timeline, the world model and forgetting, for people to read."""

from collections.abc import Callable
from typing import Any

from rich.console import Console

from autoclawd.app.actions.archive import forget
from autoclawd.app.actions.digest import Digest
from autoclawd.app.actions.world import ProfileChange
from autoclawd.app.assembly.features import FEATURES
from autoclawd.app.domain.forgetting import ForgetPreview, Restored, in_words
from autoclawd.app.domain.memory import ConversationDetail, Day, Fact
from autoclawd.ui.cli.printing import Json, line, records, table, text


def _day(day: Json) -> None:
    rows = [(each["started_at"], each["id"], f"{each['title']} ({each['lines']:,})") for each in day["conversations"]]
    rows += [(each["at"], each["id"], f"{each['kind']}: {each['text'][:80]}") for each in day["episodes"]]
    rows += [(each["at"], "", f"{each['seconds']:.0f} s not heard: {each['cause']}") for each in day["gaps"]]
    rows += [(each["at"], "", f"people: {', '.join(each['names'].values())}") for each in day["people"]]
    line(day["day"], "bold")
    table(
        [(at[11:16], id, " ".join(what.split())) for at, id, what in sorted(rows)] or [("", "", "Nothing was stored.")]
    )
    line(f"Before that: --day {day['earlier']}" if day["earlier"] else "", "dim")


def _talk(talk: Json) -> None:
    line(talk["conversation"]["title"], "bold")
    line(talk["conversation"]["summary"], "dim")
    table((each["id"], each["at"][11:19], each["speaker"], each["text"]) for each in talk["utterances"])
    drawn = [(each["id"], each["kind"], each["text"]) for each in talk["facts"]]
    if drawn := drawn + [(each["id"], "task", each["title"]) for each in talk["tasks"]]:
        line("")
        table(drawn)


def _facts(facts: list[Json]) -> None:
    marked = [each | {"kind": "superseded" if each["superseded_by"] else each["kind"]} for each in facts]
    records(marked, "id", "kind", "project", "text")


def _digest(digest: Json) -> None:
    for part, words in (("decisions", "text"), ("results", "title"), ("best", "title")):
        line("Possible tasks" if part == "best" else part.capitalize(), "bold")
        records(digest[part], "id", "project", words)
    if rest := len(digest["possible"]) - len(digest["best"]):
        line(f"{rest:,} more: autoclawd tasks list --status possible", "dim")


def show_preview(preview: Json, *, as_warning: bool = False) -> None:
    console = Console(stderr=as_warning, soft_wrap=True, highlight=False)
    for item, sample in zip(preview["items"], preview["samples"], strict=False):
        kind = f"{item['kind']}, in a backup" if item["is_only_in_backup"] else item["kind"]
        console.print(text(f"{item['at'][:16].replace('T', ' ')}  {kind:<10}  ", "dim") + text(sample))
    if 0 < len(preview["samples"]) < preview["total"]:
        more = "`autoclawd memory preview` lists the others, with --offset or --limit."
        console.print(text(f"That is {len(preview['samples']):,} of {preview['total']:,}, newest first. {more}", "dim"))
    console.print(text(f"To forget: {in_words(preview['counts'], FEATURES.forgetting.nouns)}.", "bold"))
    for note in (*preview["notes"], *(f"Left: {each}" for each in preview["left"])):
        console.print(text(note, "yellow"))


def _restored(restored: Json) -> None:
    """Only the folder goes to standard output, where a script can take it."""
    console = Console(stderr=True, soft_wrap=True)
    for each in restored["kept"]:
        console.print(text(f"Kept: {each}", "yellow"))
    console.print(text("Restored. What it replaced is in:"))
    line(restored["replaced"])


VIEWS: dict[object, Callable[[Any], None]] = {
    Day: _day,
    ConversationDetail: _talk,
    Fact: lambda fact: _facts([fact]),
    list[Fact]: _facts,
    Digest: _digest,
    ProfileChange: lambda told: line(told["reply"]),
    ForgetPreview: show_preview,
    forget: lambda counts: line(f"Forgotten: {in_words(counts, FEATURES.forgetting.nouns)}."),
    Restored: _restored,
}
