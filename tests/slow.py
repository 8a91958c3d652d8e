"""Which tests `make quick` leaves out. Most are known by what they use, and the rest have `@pytest.mark.slow`."""

import inspect

# A desktop, a sound server, Whisper, Chromium, and the program as a process of its own.
SLOW_FIXTURES = {"display", "launch", "sound", "model", "visitor", "product"}
# To script Anthropic's API, or to wait for a run with one of these methods of `Core`, is to start Claude Code.
CLAUDE_CODE_NAMES = {"script", "run", "then", "settled"}


def is_slow(test):
    if test.get_closest_marker("quick"):
        return False
    if test.path.parent.name == "e2e" or SLOW_FIXTURES & set(test.fixturenames):
        return True
    return "api" in test.fixturenames and bool(CLAUDE_CODE_NAMES & _names_in(test.function))


def _names_in(function):
    return set(inspect.unwrap(function).__code__.co_names)
