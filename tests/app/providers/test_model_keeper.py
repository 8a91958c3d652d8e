"""Models leave memory when they are unused, and the memory goes back to the system."""

import subprocess
import sys
import time

import pytest
from tokenizers import Tokenizer

from autoclawd.app.events import Bus, HearingRequested
from autoclawd.app.providers.model_keeper import UNUSED_SECONDS, UNUSED_SECONDS_IN_TALK, ModelKeeper
from autoclawd.app.providers.on_demand import OnDemand
from autoclawd.app.providers.whisper_loading import read_tokenizer

_FREED_ON_A_THREAD = """
import psutil, threading
from autoclawd.app.system.free_memory import give_back_free_memory, use_one_heap
def work():
    for _ in range(3):
        b"x" * 25_000_000
use_one_heap()
before = psutil.Process().memory_info().rss
thread = threading.Thread(target=work)
thread.start()
thread.join()
give_back_free_memory()
print(psutil.Process().memory_info().rss - before)
"""


def test_a_model_is_loaded_once_and_again_for_another_source():
    model = OnDemand(lambda name: [name])
    assert not model.is_loaded
    assert model.get("base") is model.get("base")
    assert model.get("small") == ["small"]


def test_a_model_outlasts_a_lull_in_talk_but_use_alone_does_not_keep_it():
    bus, model = Bus(), OnDemand(lambda name: [name])
    keeper = ModelKeeper(bus, [model], [], lambda: False)

    def is_kept_after(seconds):
        model.get("base")
        keeper.sweep(time.monotonic() + seconds)
        return model.is_loaded

    assert is_kept_after(0) and not is_kept_after(UNUSED_SECONDS + 1)
    bus.publish(HearingRequested())
    assert is_kept_after(UNUSED_SECONDS + 1) and not is_kept_after(UNUSED_SECONDS_IN_TALK + 1)


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems may take the pages back later.")
def test_what_a_thread_has_freed_goes_back_to_the_system():
    assert int(subprocess.check_output([sys.executable, "-c", _FREED_ON_A_THREAD])) < 5_000_000


def test_the_tokenizer_that_is_read_in_steps_is_the_librarys_own(model):
    file = model / "tokenizer.json"
    is_same = read_tokenizer(file).to_str() == Tokenizer.from_file(str(file)).to_str()
    assert is_same
