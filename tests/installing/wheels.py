"""The pinned packages of other systems. uv caches what it downloads, and what is unpacked is kept beside that."""

import hashlib
import os
import re
import subprocess
from pathlib import Path

import platformdirs
from filelock import FileLock

ROOT = Path(__file__).parents[2]
PINS = ROOT / "packaging/constraints.txt"
CACHE = platformdirs.user_cache_path("autoclawd") / "test-wheels"


def uv(*arguments, cwd=ROOT):
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "14.4"}
    command = [ROOT / ".uv/bin/uv", "--quiet", *arguments]
    return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, check=False)


def unpacked_for_macos(prefix):
    """A folder with the pinned packages whose names begin so."""
    pins = re.findall(rf"(?m)^{prefix}\S+", PINS.read_text())
    folder = CACHE / hashlib.sha256(" ".join(pins).encode()).hexdigest()[:16]
    CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(CACHE / "lock"):
        if not folder.exists():
            system = ("--python-platform", "aarch64-apple-darwin", "--python-version", "3.12")
            draft = folder.with_suffix(".draft")
            done = uv("pip", "install", "--target", draft, *system, "--only-binary", ":all:", "--no-deps", *pins)
            assert done.returncode == 0, done.stderr
            draft.rename(folder)
    return folder
