"""Tries a skill's imports in its new environment. That runs the packages' code, and so happens in a sandbox."""

import json
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from autoclawd.app.system.platform import Platform

SECONDS = 180
_PROBE = """
import importlib, json, sys
failed = []
for name in sys.argv[1:]:
    try:
        try:
            importlib.import_module(name)
        except ImportError:
            module, _, member = name.rpartition(".")
            getattr(importlib.import_module(module), member)
    except BaseException:
        failed.append(name)
print("\\n" + json.dumps(failed))
"""


def failing_imports(names: Sequence[str], python: Path, platform: Platform) -> list[str]:
    """`names` are modules or their members. Where there is no sandbox, none is tried."""
    if not names or platform.sandbox_problem():
        return []
    prefix = python.resolve().parents[1]
    readable = (python.parents[1], prefix / "bin", prefix / "lib")
    with tempfile.TemporaryDirectory(prefix="autoclawd-imports-", ignore_cleanup_errors=True) as scratch:
        command = platform.confined([str(python), "-I", "-B", "-c", _PROBE, *names], Path(scratch), readable)
        variables = {"PATH": "/usr/bin:/bin", "HOME": scratch}
        try:
            done = subprocess.run(command, cwd=scratch, env=variables, capture_output=True, timeout=SECONDS, check=True)
            failed = json.loads(done.stdout.splitlines()[-1])
            return [name for name in names if name in failed]
        except (subprocess.SubprocessError, ValueError, IndexError, TypeError):
            return list(names)
