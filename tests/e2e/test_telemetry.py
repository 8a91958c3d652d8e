"""Behind a recording proxy, the app asks only for the hosts that docs/reference/privacy.md lists for its work."""

import subprocess
import sys
import threading
import time

from autoclawd.app.providers import embeddings
from autoclawd.app.settings.models import SearchSettings
from tests import demo
from tests.fixtures.anthropic_api import use
from tests.fixtures.environment import eventually, inherited
from tests.fixtures.product import make_project
from tests.fixtures.recording_proxy import RecordingProxy
from tests.fixtures.speech import samples, write_wav
from tests.fixtures.web import Site

FORM = '<form method="post"><input name="email" autofocus><input type="password" name="word"><input name="town"></form>'
# onnxruntime's first report leaves about ten seconds after it is loaded.
WATCHED_SECONDS = 15


def test_hearing_searching_running_and_replaying_reach_nobody(product, api):
    product.json("setup", "speech")
    embeddings.download(SearchSettings().model, threading.Event())
    del product.environment["AUTOCLAWD_SEARCH__MODEL"]
    api.script = [use("Bash", command="echo 2 > app.py")]
    with RecordingProxy() as proxy, Site({"/": FORM}) as site:
        product.environment |= proxy.variables
        with product.running():
            product.act("hear", files=[write_wav(product.folder / "talk.wav", samples(demo.SENTENCE))])
            loaded_at = time.monotonic()
            product.act("projects_add", path=make_project(product.folder / "shop"))
            task = product.act("tasks_add", text="Raise the version in the shop project")
            webapp = product.act("webapps_add", url=site.url)
            log = {"version": 1, "events": [{"ts": 0, "type": "type", "text": "a@example.invalid"}]}
            routine = product.act("routines_add", webapp=webapp["id"], name="Fill", log=log)
            assert product.act("routines_replay", id=routine["id"], wait=True)["step"] == 1
            eventually(lambda: product.act("tasks_show", id=task["id"])["status"] == "review")
            assert product.act("search", query="version")
            time.sleep(max(0, loaded_at + WATCHED_SECONDS - time.monotonic()))
    assert proxy.hosts == []


def test_a_missing_model_is_asked_of_its_hub_alone(product):
    with RecordingProxy() as proxy:
        product.environment |= proxy.variables | {"HF_ENDPOINT": "https://huggingface.co"}
        product.environment |= {"XDG_CACHE_HOME": str(product.folder), "HF_HOME": str(product.folder)}
        assert product.run("setup", "speech").returncode == 1
    assert set(proxy.hosts) == {"huggingface.co"}


def test_a_child_that_loads_onnxruntime_writes_no_device_id(tmp_path):
    variables = inherited() | {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
    program = "from autoclawd.app.hearing.voice_detector import VoiceDetector; VoiceDetector()"
    with RecordingProxy() as proxy:
        subprocess.run([sys.executable, "-c", program], env=variables | proxy.variables, check=True)
    assert (list(tmp_path.iterdir()), proxy.hosts) == ([], [])
