"""A child process that records what every app plays, through ScreenCaptureKit."""

import queue
import threading
from contextlib import suppress
from typing import Any

from autoclawd.app.system.children import end_with_parent
from autoclawd.app.system.macos.capture_kit import RECORDING_PANE, awaited
from autoclawd.app.system.macos.responsible_app import allow_in
from autoclawd.app.system.sound_pipe import refuse, relay

_RATE = 16_000


def _receiver(chunks: "queue.Queue[bytes]", stopped: threading.Event) -> Any:
    import CoreMedia
    import objc
    import ScreenCaptureKit
    from Foundation import NSObject

    protocols = [objc.protocolNamed("SCStreamOutput"), objc.protocolNamed("SCStreamDelegate")]

    class AutoClawdSoundReceiver(NSObject, protocols=protocols):  # type: ignore[misc, call-arg]
        """The delegate to which ScreenCaptureKit hands sound and errors."""

        def stream_didOutputSampleBuffer_ofType_(self, stream: Any, samples: Any, kind: int) -> None:
            if kind != ScreenCaptureKit.SCStreamOutputTypeAudio:
                return
            if (block := CoreMedia.CMSampleBufferGetDataBuffer(samples)) is not None:
                size = CoreMedia.CMBlockBufferGetDataLength(block)
                status, data = CoreMedia.CMBlockBufferCopyDataBytes(block, 0, size, None)
                if status == 0:
                    with suppress(queue.Full):
                        chunks.put_nowait(bytes(data))

        def stream_didStopWithError_(self, stream: Any, error: Any) -> None:
            stopped.set()

    return AutoClawdSoundReceiver.alloc().init()


def _record() -> None:
    import CoreMedia
    import Quartz
    import ScreenCaptureKit as kit

    # The request shows the system's prompt the first time only.
    if not (Quartz.CGPreflightScreenCaptureAccess() or Quartz.CGRequestScreenCaptureAccess()):
        raise PermissionError
    (content,) = awaited(kit.SCShareableContent.getShareableContentWithCompletionHandler_)
    if not content.displays():
        return refuse("macOS records it only while a display is awake.")
    everything = kit.SCContentFilter.alloc().initWithDisplay_excludingWindows_(content.displays()[0], [])

    configuration = kit.SCStreamConfiguration.alloc().init()
    configuration.setCapturesAudio_(True)
    configuration.setSampleRate_(_RATE)
    configuration.setChannelCount_(1)
    # A stream always has pictures, so they are made as small and as rare as can be.
    configuration.setWidth_(2)
    configuration.setHeight_(2)
    configuration.setMinimumFrameInterval_(CoreMedia.CMTimeMake(1, 1))

    chunks: queue.Queue[bytes] = queue.Queue(500)
    stopped = threading.Event()
    receiver = _receiver(chunks, stopped)
    stream = kit.SCStream.alloc().initWithFilter_configuration_delegate_(everything, configuration, receiver)
    for kind in (kit.SCStreamOutputTypeScreen, kit.SCStreamOutputTypeAudio):
        is_added, _ = stream.addStreamOutput_type_sampleHandlerQueue_error_(receiver, kind, None, None)
        if not is_added:
            raise PermissionError
    awaited(stream.startCaptureWithCompletionHandler_)
    relay(chunks, _RATE, 1, lambda: not stopped.is_set())


def main() -> None:
    end_with_parent()
    try:
        _record()
    except (PermissionError, queue.Empty):
        refuse(allow_in(RECORDING_PANE))


if __name__ == "__main__":
    main()
