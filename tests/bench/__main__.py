"""`make bench ARGS="[--data DIR] [--minutes N] [NAME...]"`: each figure beside its target.

The status is 1 if one is missed.
"""

import argparse
import importlib
import os
import pkgutil
import sys
import time
import traceback
from pathlib import Path

from tests import bench
from tests.bench import Row, Skipped
from tests.fixtures.environment import inherited

_VERDICTS = {True: "ok", False: "MISS", None: ""}


def benchmarks():
    names = [each.name for each in pkgutil.iter_modules(bench.__path__) if not each.name.startswith("_")]
    modules = {name: importlib.import_module(f"{bench.__name__}.{name}") for name in names}
    return {name: module for name, module in modules.items() if hasattr(module, "run")}


def report(name, module, options):
    """Whether it ran without a fault and missed no target."""
    print(f"{name}: {(module.__doc__ or '').partition(chr(10))[0]}", flush=True)
    began, is_well = time.monotonic(), True
    length = {"minutes": options.minutes} if options.minutes and hasattr(module, "MINUTES") else {}
    try:
        for row in (Row(*each) for each in module.run(options.data, **length)):
            verdict = _VERDICTS[row.is_met]
            print(f"  {verdict:4}  {row.figure:62}  {row.value!s:>12}  {row.target or ''}".rstrip(), flush=True)
            is_well &= verdict != "MISS"
    except Skipped as reason:
        print(f"  skipped: {reason}")
    except Exception:  # noqa: BLE001
        traceback.print_exc()
        is_well = False
    print(f"  ({time.monotonic() - began:.0f} s)\n", flush=True)
    return is_well


def main():
    # As in the tests, nothing reaches this machine's keys, microphone or screen.
    allowed = inherited()
    os.environ.clear()
    os.environ.update(allowed, PULSE_SERVER="unix:/nonexistent")
    found = benchmarks()
    parser = argparse.ArgumentParser(prog="python -m tests.bench", description=__doc__)
    parser.add_argument(
        "--data", type=lambda path: Path(path).resolve(), metavar="DIR", help="see docs/reference/performance.md"
    )
    parser.add_argument("--minutes", type=int, help="how long one that runs in real time lasts")
    usual = [name for name, module in found.items() if not hasattr(module, "MINUTES")]
    choice = f"any of {', '.join(found)}; by default, all but those that take --minutes"
    parser.add_argument("names", nargs="*", metavar="NAME", help=choice)
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in found]:
        parser.error(f"there is no benchmark {unknown[0]}. Choose from {', '.join(found)}.")
    if options.data and not options.data.is_dir():
        parser.error(f"{options.data} is not a folder.")
    results = [report(name, found[name], options) for name in options.names or usual]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
