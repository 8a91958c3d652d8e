"""Which tests `make quick` leaves out. Most are known by what they use, and the rest have `@pytest.mark.slow`."""

# A desktop, a sound server, Whisper, Chromium, and the program or a WhatsApp account as a process of its own.
SLOW_FIXTURES = {"display", "launch", "sound", "model", "visitor", "product", "phone"}
# The methods of `Core` that wait for Claude Code.
WAITING_FOR_A_RUN = {"run", "then", "settled"}


def is_slow(test):
    return test.path.parent.name == "e2e" or bool(SLOW_FIXTURES & set(test.fixturenames)) or _starts_claude_code(test)


def _starts_claude_code(test):
    code = test.function.__code__
    scripts_the_api = "script" in code.co_names and "api" in code.co_varnames + code.co_cellvars
    return scripts_the_api or ("core" in test.fixturenames and bool(WAITING_FOR_A_RUN & set(code.co_names)))
