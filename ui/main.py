"""The entry point. With no arguments it is the desktop app; a command never imports Qt."""

import gc
import logging
import sys
from contextlib import suppress

from autoclawd.app.domain.errors import UserError, explain
from autoclawd.app.system.free_memory import use_one_heap


def _desktop() -> int:
    from autoclawd.ui.interpreter import tune_for_windows

    tune_for_windows()
    from autoclawd.ui.desktop import run_desktop

    return run_desktop()


def _log(error: Exception) -> None:
    from autoclawd.app.storage.home import Home
    from autoclawd.app.system.logs import logging_to

    with suppress(UserError, OSError), logging_to(Home.open().logs):
        logging.getLogger("autoclawd.ui.main").error("AutoClawd ended on a fault", exc_info=error)


def main() -> None:
    # With no handler at all, logging prints tracebacks on standard error.
    logging.getLogger().addHandler(logging.NullHandler())
    # Start-up makes many objects and no garbage, and collecting during it costs a fifth of its time.
    # Most commands are over before they have made this many.
    gc.set_threshold(300_000)
    use_one_heap()
    try:
        if not sys.argv[1:]:
            sys.exit(_desktop())
        from autoclawd.ui.cli.commands import run_command

        run_command(sys.argv[1:], _desktop)
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:  # noqa: BLE001
        print(explain(error), file=sys.stderr)
        if not isinstance(error, UserError):
            _log(error)
        sys.exit(1)
    finally:
        # Nothing is left to tidy, so the collector need not go through everything once more at exit.
        gc.freeze()


if __name__ == "__main__":
    main()
