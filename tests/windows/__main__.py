"""Runs the quick tests and those of this folder under Wine, on a private display. Arguments go to pytest."""

import os
import subprocess
import sys
from pathlib import Path

from tests.fixtures.display import Display

ROOT = Path(__file__).parents[2]
# Those of tests/installing read other systems' wheels, with the same result anywhere.
PYTEST = [
    *("python", "-m", "pytest", "-q", "-rfEs", "-p", "no:cacheprovider", "-n", "3", "--dist", "worksteal"),
    *("-m", "quick or not slow", "--ignore", "tests/e2e", "--ignore", "tests/installing"),
]

with Display() as display:
    command = [ROOT / "packaging/wine/inside.sh", "env", "PYTHONUTF8=1", "wine", *PYTEST, *sys.argv[1:]]
    done = subprocess.run(command, cwd=ROOT, env=os.environ | display.environment, stdin=subprocess.DEVNULL)
sys.exit(done.returncode)
