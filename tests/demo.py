"""`make demo`: the main job with no microphone and no key, on a throwaway home and a sample project.

The speech is synthesised and the API's answers are scripted. Whisper, Claude Code, the sandbox and the
windows are real.
"""

import os
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

import numpy as np

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.sound import InputDevice
from autoclawd.app.hearing.sound import SoundDevices
from autoclawd.app.system.platform import this_platform
from autoclawd.ui.desktop import run_desktop
from tests.fixtures import speech
from tests.fixtures.anthropic_api import AnthropicApi, Say, use
from tests.fixtures.product import Product, make_project

SENTENCE = "We need to add a health check to the shop project."
BLOCK_SECONDS = 0.1

API = '''"""The shop's routes."""

from shop.db import products

ROUTES = {}


def route(path):
    return lambda handler: ROUTES.setdefault(path, handler)


@route("/products")
def list_products():
    return products()
'''
DB = 'def products():\n    return ["kettle", "teapot"]\n\n\ndef ping():\n    return True\n'
FILES = {"shop/__init__.py": "", "shop/api.py": API, "shop/db.py": DB}
HEALTH = '\n\n@route("/health")\ndef health():\n    return {"status": "ok" if ping() else "down"}\n'
TEST = 'from shop.api import ROUTES\n\n\ndef test_health_is_ok():\n    assert ROUTES["/health"]() == {"status": "ok"}\n'
SCRIPT = [
    use("Read", file_path="shop/api.py"),
    use("Edit", file_path="shop/api.py", old_string="import products", new_string="import ping, products"),
    use("Edit", file_path="shop/api.py", old_string="return products()\n", new_string=f"return products()\n{HEALTH}"),
    use("Write", file_path="tests/test_health.py", content=TEST),
    Say("Added GET /health, which checks the database, and a test for it."),
]


class ScriptedSound(SoundDevices):
    """A quiet room in which the sentence is said once, in real time."""

    def __init__(self):
        super().__init__(this_platform())
        room = speech.hiss(BLOCK_SECONDS)
        talk = np.concatenate([speech.hiss(2.5), speech.samples(SENTENCE)])
        self._talk = iter(np.array_split(talk, len(talk) // len(room)))
        self._room = cycle([room])

    def microphones(self):
        return [InputDevice("demo", "Scripted speech", is_default=True)]

    def microphone(self, wanted, stop, is_at_rest=None):
        due = time.monotonic()
        while not stop.wait(max(0, due - time.monotonic())):
            block = next(self._talk, next(self._room))
            due += len(block) / speech.RATE
            yield block

    def is_playing(self):
        return False


def main():
    print("Preparing the demo. The first time, it downloads a voice and a speech model.")
    sound = ScriptedSound()
    with tempfile.TemporaryDirectory(prefix="autoclawd-demo-") as folder, AnthropicApi(SCRIPT) as api:
        api.delay_seconds = 1
        product = Product(Path(folder).resolve(), api)
        # So that the words and the task are still on the pill when a slow machine has finished the run.
        product.environment["AUTOCLAWD_HEARING__SILENCE_SECONDS"] = "120"
        project = make_project(product.folder / "shop", FILES)
        product.json("projects", "add", project)
        product.json("hearing", "resume")
        for name in [name for name in os.environ if name.startswith(("ANTHROPIC_", "CLAUDE", "AUTOCLAWD_"))]:
            del os.environ[name]
        os.environ.update(product.environment)
        print(f"Watch the pill, top right. The sample project is {project}. Quit from the pill's menu, or with Ctrl-C.")
        return run_desktop(sound=sound, banner="Demo")


if __name__ == "__main__":
    try:
        sys.exit(main())
    except UserError as error:
        sys.exit(str(error))
