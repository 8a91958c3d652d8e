"""Speaking on Windows, through SAPI."""

from collections.abc import Callable

import comtypes
import comtypes.client

from autoclawd.app.domain.errors import UserError
from autoclawd.app.system.system_voice import LOOK_SECONDS

_ASYNC, _PURGE_BEFORE_SPEAK, _IS_NOT_XML = 1, 2, 16


class SapiVoice:
    """SAPI's default voice."""

    def say(self, text: str, is_interrupted: Callable[[], bool]) -> None:
        comtypes.CoInitializeEx()
        try:
            _speak(text, is_interrupted)
        except (comtypes.COMError, OSError) as error:
            raise UserError(
                "Windows could not speak. Choose a voice in Settings > Time & language > Speech."
            ) from error
        finally:
            comtypes.CoUninitialize()


def _speak(text: str, is_interrupted: Callable[[], bool]) -> None:
    # A dynamic object needs no generated module, which a packaged app could not write.
    voice = comtypes.client.CreateObject("SAPI.SpVoice", dynamic=True)
    voice.Speak(text, _ASYNC | _IS_NOT_XML)
    while not voice.WaitUntilDone(round(1000 * LOOK_SECONDS)):
        if is_interrupted():
            voice.Speak("", _PURGE_BEFORE_SPEAK)
            return
