"""Stopping the voice."""

from __future__ import annotations

from typing import TYPE_CHECKING

from autoclawd.app.declaring import action
from autoclawd.app.domain.action_hints import CommandGroup, HelpSection
from autoclawd.app.domain.rights import Right
from autoclawd.app.services import Process

if TYPE_CHECKING:
    from autoclawd.app.features.speaking.announcer import Announcer

SPEAKING = CommandGroup("speaking", HelpSection.SENSES, "Answers and reminders that are said aloud.")


@action(SPEAKING, needs=Right.CONFIGURE)
def speaking_stop(process: Process, announcer: Announcer) -> None:
    """Stop what is being said, and drop what waits to be."""
    process.require_app()
    announcer.hush()
