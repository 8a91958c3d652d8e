"""The words that speech is spelled with."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from autoclawd.app.declaring import action
from autoclawd.app.domain.action_hints import CommandGroup, HelpSection
from autoclawd.app.domain.errors import NotFound
from autoclawd.app.domain.rights import Right
from autoclawd.app.domain.vocabulary import TaughtWord

if TYPE_CHECKING:
    from autoclawd.app.storage.taught_words import TaughtWordStore

WORDS = CommandGroup("words", HelpSection.SENSES, "The words that your corrections have taught.")


@action(WORDS, needs=Right.CONFIGURE)
def words_list(taught: TaughtWordStore) -> list[TaughtWord]:
    """List the words that corrections in the Timeline have taught, newest first."""
    return taught.newest()


@action(WORDS, needs=Right.CONFIGURE)
def words_remove(
    taught: TaughtWordStore, *, word: Annotated[str, Field(description="As you corrected it.")]
) -> list[TaughtWord]:
    """Stop using a word that a correction taught. The corrected lines stay as they are."""
    found = {each.meant for each in taught.newest() if each.meant.casefold() == word.casefold()}
    if not found:
        raise NotFound(f"No correction has taught {word[:60]!r}. Run: autoclawd words list")
    taught.remove(found)
    return taught.newest()
