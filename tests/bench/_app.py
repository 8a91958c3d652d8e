"""The installed program on a throwaway home, and ways to watch it from outside."""

import json
import resource
import tempfile
import threading
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

from tests.fixtures.anthropic_api import AnthropicApi
from tests.fixtures.display import Display
from tests.fixtures.environment import eventually
from tests.fixtures.product import Product
from tests.fixtures.sound import SoundServer
from tests.fixtures.user import User


@contextmanager
def fresh_product():
    with tempfile.TemporaryDirectory(prefix="autoclawd-bench-") as folder, AnthropicApi() as api:
        product = Product(Path(folder).resolve(), api)
        # The tests fix the language and search by words. A benchmark measures the defaults.
        del product.environment["AUTOCLAWD_HEARING__LANGUAGE"]
        del product.environment["AUTOCLAWD_SEARCH__MODEL"]
        yield product


@contextmanager
def at_a_desktop():
    """A user with a private display and sound server. The app is not started yet."""
    with fresh_product() as product, Display() as display, SoundServer() as sound:
        yield User(product, display, sound)


@contextmanager
def following(product):
    """The desktop app. Gives its process, and its events."""
    with product.running(desktop=True) as app:
        yield app, events_of(product)


def events_of(product):
    """A growing list of (moment, event), from the app that is running."""
    events = []
    request = urllib.request.Request(
        f"{product.home.instance().url}/api/events", headers={"Authorization": f"Bearer {product.home.token()}"}
    )
    threading.Thread(target=_collect, args=(urllib.request.urlopen(request), events), daemon=True).start()
    return events


@contextmanager
def listening(product):
    """As `following`, with the microphone open."""
    product.json("hearing", "resume")
    with following(product) as (app, events):
        eventually(lambda: product.act("status")["hearing"]["state"] in ("listening", "impaired"))
        yield app, events


def _collect(response, events):
    with response:
        for line in response:
            if line.startswith(b"data: "):
                events.append((time.time(), json.loads(line.removeprefix(b"data: "))))


def children_cpu():
    """CPU seconds of the processes that have ended so far."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
