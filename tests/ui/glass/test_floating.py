from autoclawd.ui.native.platform import this_desktop
from tests.fixtures.offscreen import on_screen, until
from tests.fixtures.user import PILL, TOAST


def test_floating_windows_ask_to_be_left_out_of_captures_before_they_show_until_that_is_switched_off(core, monkeypatch):
    def note(_, window, is_hidden):
        asked.setdefault(window.windowTitle(), []).append((is_hidden, window.isVisible()))

    asked = {}
    monkeypatch.setattr(type(this_desktop()), "hide_from_capture", note)
    with on_screen(core) as screen:
        screen.toasts.tell("The folder has gone.")
        assert asked[PILL][0] == asked[TOAST][0] == (True, False)

        core.call("settings_set", key="privacy.hide_from_screen_shares", value=False)
        until(lambda: asked[PILL][-1] == asked[TOAST][-1] == (False, True))
