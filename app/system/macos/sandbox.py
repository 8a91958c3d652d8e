"""A command that sees the system's programs and one folder: no home, no network, no other process."""

from collections.abc import Sequence
from pathlib import Path

# The last rule that matches decides. Not every sysctl is allowed, since one gives other processes' environments.
_PROFILE = """(version 1)
(deny default)
(allow process-exec process-fork)
(allow process-info* (target same-sandbox))
(allow signal (target same-sandbox))
(allow sysctl-read (sysctl-name-prefix "hw.") (sysctl-name-prefix "machdep.cpu.") (sysctl-name-prefix "kern.os")
    (sysctl-name "kern.argmax" "kern.hostname" "kern.maxfilesperproc" "kern.usrstack64" "kern.version"))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
(allow file-read-metadata)
(allow file-read* file-map-executable
    (literal "/") (subpath "/bin") (subpath "/sbin") (subpath "/usr") (subpath "/System") (subpath "/opt/homebrew")
    (subpath "/Library/Apple") (subpath "/Library/Developer") (subpath "/Library/Frameworks")
    (subpath "/Applications/Xcode.app") (subpath "/private/var/select") (subpath "/private/var/db/dyld")
    (subpath "/private/var/db/timezone") (subpath "/private/etc")
    (literal "/dev/random") (literal "/dev/urandom") (literal "/dev/zero"))
(deny file-read-data (subpath "/System/Volumes/Data") (subpath "/private/etc/ssh")
    (subpath "/usr/local/etc") (subpath "/usr/local/var") (subpath "/opt/homebrew/etc") (subpath "/opt/homebrew/var"))
(allow file-read* file-write-data (literal "/dev/null") (subpath "/dev/fd"))
(allow file-read* file-write* file-map-executable (subpath (param "FOLDER")))
(deny file-write-unlink (literal (param "FOLDER")))
"""


def confined(command: Sequence[str], folder: Path, readable: Sequence[Path] = ()) -> list[str]:
    places = {f"READABLE{number}": place for number, place in enumerate(readable)}
    rules = "".join(f'(allow file-read* file-map-executable (subpath (param "{name}")))\n' for name in places)
    defined = (
        word for name, place in {"FOLDER": folder, **places}.items() for word in ("-D", f"{name}={place.resolve()}")
    )
    return ["/usr/bin/sandbox-exec", *defined, "-p", _PROFILE + rules, *command]
