"""The owner's voice, and other people's that the owner chooses to keep."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from autoclawd.app.declaring import action
from autoclawd.app.domain.action_hints import CommandGroup, HelpSection, OptionalArgument
from autoclawd.app.domain.errors import NotFound, UserError
from autoclawd.app.domain.forgetting import OneVoice
from autoclawd.app.domain.rights import Right
from autoclawd.app.domain.text import plain
from autoclawd.app.domain.voices import NAME_CHARACTERS, VoiceStatus, is_a_name

if TYPE_CHECKING:
    from autoclawd.app.archive.forgetter import Forgetter
    from autoclawd.app.setup.voice import VoiceSetup

VOICE = CommandGroup("voice", HelpSection.SENSES, "Enrol your voice, and keep or forget other people's.")


@action(VOICE, needs=Right.CONFIGURE, shows_progress=True)
def voice_enroll(
    setup: VoiceSetup,
    *,
    files: Annotated[
        list[Path] | None, Field(description="Recordings of you alone. Otherwise, the microphone."), OptionalArgument
    ] = None,
) -> VoiceStatus:
    """Learn your voice from about 20 s of any speech. From then on, other voices only propose. No sound is kept."""
    from autoclawd.app.tasks.git import users_name

    setup.enrol(files or [], users_name())
    return setup.status()


@action(VOICE, needs=Right.CONFIGURE, shows_progress=True)
def voice_keep(
    setup: VoiceSetup, *, name: Annotated[str, Field(max_length=NAME_CHARACTERS)], files: list[Path]
) -> VoiceStatus:
    """Keep another person's voice, from recordings of them alone, so that their lines have their name."""
    if not is_a_name(plain(name)):
        raise UserError("Give the person's name. For your own voice, run: autoclawd voice enroll")
    setup.keep(plain(name), files)
    return setup.status()


@action(VOICE, needs=Right.CONFIGURE)
def voice_forget(
    setup: VoiceSetup,
    forgetter: Forgetter,
    *,
    name: Annotated[str | None, Field(description="Whose kept voice. Otherwise, your own."), OptionalArgument] = None,
) -> VoiceStatus:
    """Erase a voice, here and in the backups. Without yours, any voice can start a run again."""
    status = setup.status()
    if name is not None and name.casefold() not in map(str.casefold, status.others):
        raise NotFound(f"No voice is kept for {name[:NAME_CHARACTERS]!r}. Run: autoclawd voice status")
    if name or status.enrolled_at:
        forgetter.forget(OneVoice(name))
    return setup.status()


@action(VOICE, needs=Right.CONFIGURE)
def voice_status(setup: VoiceSetup) -> VoiceStatus:
    """Show whether your voice is enrolled, and whose other voices are kept."""
    return setup.status()


@action(VOICE, needs=Right.CONFIGURE, internal=True)
def voice_offer_answered(setup: VoiceSetup) -> None:
    """Note that someone who upgraded has been offered to enrol, so that they are not asked again."""
    setup.withdraw_offer()
