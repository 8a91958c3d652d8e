"""The chats with Dot as Markdown, for an export."""

from collections.abc import Iterator

from autoclawd.app.domain.text import escaped
from autoclawd.app.features.assistant.storage.threads import ThreadStore
from autoclawd.app.storage.database import Database


def chats_as_markdown(database: Database) -> Iterator[str]:
    threads = ThreadStore(database)
    yield "# Chats with Dot"
    for thread in reversed(threads.newest(None)):
        yield f"\n## {escaped(thread.title)}"
        for each in threads.exchanges(thread.id):
            if not each.card_id:
                yield f"\n{each.at.astimezone():%Y-%m-%d %H:%M}\n\n> {escaped(each.text)}"
            yield from (f"\n{escaped(line)}" for line in each.answer.splitlines() if line.strip())
