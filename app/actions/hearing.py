"""The microphone, and what is shown of it."""

from __future__ import annotations

from datetime import timedelta
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from autoclawd.app.declaring import action
from autoclawd.app.domain.action_hints import CommandGroup, HelpSection
from autoclawd.app.domain.hearing import Gap
from autoclawd.app.domain.rights import Origin, Right
from autoclawd.app.domain.sound import InputDevice
from autoclawd.app.domain.stamps import now
from autoclawd.app.events import Publish, SessionEnded
from autoclawd.app.services import Process

if TYPE_CHECKING:
    from autoclawd.app.hearing.dictation import Dictation
    from autoclawd.app.hearing.kept_audio import KeptAudio
    from autoclawd.app.hearing.presence import Presence
    from autoclawd.app.hearing.sound import SoundDevices
    from autoclawd.app.hearing.switch import HearingSwitch
    from autoclawd.app.storage.gaps import GapStore
    from autoclawd.app.storage.settings_file import SettingsFile

HEARING = CommandGroup("hearing", HelpSection.SENSES, "Control the microphone.")


@action(HEARING, needs=Right.PROPOSE, for_agents=True, in_order=True)
def hearing_pause(
    hearing: HearingSwitch,
    origin: Origin,
    *,
    minutes: Annotated[int | None, Field(ge=1, le=525_600, description="Resume by itself after this long.")] = None,
) -> None:
    """Close the microphone. The pause lasts across a restart."""
    until = now() + timedelta(minutes=minutes) if minutes else None
    hearing.pause(until, may_shorten=origin.may(Right.CONFIGURE))


@action(HEARING, needs=Right.CONFIGURE, in_order=True)
def hearing_resume(settings: SettingsFile, hearing: HearingSwitch) -> None:
    """Switch the microphone on, and end any pause."""
    if not settings.current.hearing.enabled:
        settings.set("hearing.enabled", True)
    hearing.resume(now())


@action(HEARING, needs=Right.PROPOSE, in_order=True)
def hearing_clear(publish: Publish) -> None:
    """End the session, which clears the pill's transcript. What was heard stays stored."""
    publish(SessionEnded())


@action(HEARING, needs=Right.CONFIGURE, in_order=True)
def hearing_talk(process: Process, hearing: HearingSwitch, *, held: bool) -> None:
    """Press or release push-to-talk. What is said meanwhile counts as the owner's, even during a pause."""
    process.require_app()
    hearing.talk(held, now())


@action(HEARING, needs=Right.CONFIGURE, in_order=True)
def hearing_dictate(process: Process, dictation: Dictation, *, held: bool) -> None:
    """Press or release the dictation key. What is said meanwhile is typed into the app in front, and makes no task."""
    process.require_app()
    dictation.hold(held)


@action(HEARING, needs=Right.CONFIGURE, internal=True, in_order=True)
def hearing_partials(process: Process, hearing: HearingSwitch, *, shown: bool) -> None:
    """Say whether words are on show as they are spoken. They are decoded only while they are."""
    process.require_app()
    hearing.shows_partials = shown


@action(HEARING, needs=Right.READ)
def hearing_microphones(sound: SoundDevices) -> list[InputDevice]:
    """List the microphones, for the setting hearing.microphone."""
    return sound.microphones()


@action(HEARING, needs=Right.READ)
def hearing_gaps(gaps: GapStore, *, limit: Annotated[int, Field(ge=1, le=5000)] = 50) -> list[Gap]:
    """List the newest stretches in which hearing was meant to be on, and sound was lost."""
    return gaps.newest(limit)


@action(HelpSection.SENSES, needs=Right.CONFIGURE)
def presenting(process: Process, presence: Presence, *, on: bool) -> None:
    """Hide the pill's words and hold toasts, or show them again."""
    process.require_app()
    presence.present(on)


@action(HelpSection.MEMORY, needs=Right.APPROVE)
def play(kept_audio: KeptAudio, hearing: HearingSwitch, sound: SoundDevices, *, id: str) -> None:
    """Play an utterance back, if its sound was kept."""
    audio = kept_audio.load(id)
    with hearing.playing_back():
        sound.play(audio)
