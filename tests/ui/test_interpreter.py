"""In a process of its own, because the settings are those of the whole interpreter."""

import json
import subprocess
import sys

_AFTER_TUNING = """
import gc, json, linecache, weakref
from autoclawd.ui.interpreter import tune_for_windows
tune_for_windows()
import email.mime.text
gc.collect()
frozen = gc.get_freeze_count()

class Cycle:
    pass

cycle = Cycle()
cycle.itself = cycle
left = weakref.ref(cycle)
gc.collect()
del cycle
gc.collect()
print(json.dumps([[name for name in linecache.cache if "mime" in name], frozen > 0, left() is None]))
"""


def test_imports_leave_no_source_in_memory_and_later_garbage_is_still_collected():
    sources, is_frozen, is_collected = json.loads(subprocess.check_output([sys.executable, "-c", _AFTER_TUNING]))
    assert sources == [] and is_frozen and is_collected
