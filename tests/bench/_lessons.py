"""Teaches routines on MiniWoB++ pages, and replays them."""

import re
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from tests.app.features.webapps.visitor import Visitor
from tests.bench import _miniwob
from tests.fixtures.anthropic_api import AnthropicApi
from tests.fixtures.core import Core
from tests.fixtures.keyrings import keyring_in_memory
from tests.fixtures.web import Site

# From the keystroke-level model of Card, Moran and Newell: a practised user who never stops to think.
POINTING_SECONDS, KEY_SECONDS = 1.1, 0.2


class Lesson:
    """One problem, taught by gestures, and written down by coordinates as well."""

    def __init__(self, visitor, site, kind, seed, *, is_paced=False):
        self._is_paced = is_paced
        self._visitor, self._site, self._kind, self._seed = visitor, site, kind, seed
        self._path, self._events, self.clicked = f"/miniwob/{kind}.html", [], []
        self._serve()
        visitor.opens(site.url + self._path)
        visitor.on_page(lambda tab: tab.page.wait_for_function("window.atFirst"))
        query = visitor.on_page(lambda tab: tab.page.inner_text("#query"))
        visitor.call("teach")
        began = time.perf_counter()
        for verb, what in _miniwob.SOLUTIONS[kind](query, re.findall('"(.*?)"', query)):
            getattr(self, f"_{verb}")(what)
        self.seconds = time.perf_counter() - began
        assert self._is_solved(), f"{kind} {seed} was not solved in teaching"
        self.routine = visitor.saves(kind)
        log = {"version": 1, "startUrl": site.url + self._path, "events": self._events}
        self.by_coordinates = visitor.core.call("routines_add", webapp=visitor.id, name=kind, log=log)

    def replay(self, routine, **plan):
        """The replay, whether the page took it for a solution, and the seconds that it took."""
        self._serve(**plan)
        began = time.perf_counter()
        return self._visitor.replays(routine), self._is_solved(), time.perf_counter() - began

    def wrong_clicks(self):
        """For its first and its last click, if that is on something that is there from the start."""
        clicks = [place for place, step in enumerate(self.routine.steps) if step.type == "click"]
        for count, element in {0: self.clicked[0], len(clicks) - 1: self.clicked[-1]}.items():
            for harm in ("gone", "doubled") if element >= 0 else ():
                replay, _, _ = self.replay(self.routine, isChanged=True, **{harm: element})
                yield replay.status != "failed" or self._site.heard.count("press") > count, f"{harm}: {replay.reason}"

    def _serve(self, **plan):
        self._site.pages[self._path], self._site.heard = _miniwob.page(self._kind, seed=self._seed, **plan), []

    def _is_solved(self):
        return "reward 1" in self._site.heard

    def _clicks(self, selector):
        place, number = self._visitor.place_of(selector), "element => atFirst.indexOf(element)"
        self.clicked.append(self._visitor.on_page(lambda tab: tab.page.locator(selector).first.evaluate(number)))
        self._paced(POINTING_SECONDS, {"type": "click", **place}, {"kind": "down", **place}, {"kind": "up", **place})

    def _types(self, text):
        for letter in text:
            self._paced(KEY_SECONDS, {"type": "type", "text": letter}, {"kind": "text", "text": letter})

    def _paced(self, seconds, event, *gestures):
        """What the product takes is part of that time, and not added to it."""
        due = time.perf_counter() + seconds
        self._visitor.makes(*gestures)
        self._events.append(event | {"ts": 150 * len(self._events)})
        time.sleep(max(0, due - time.perf_counter()) if self._is_paced else 0)


@contextmanager
def classroom():
    """Gives a function that teaches a lesson."""
    with (
        tempfile.TemporaryDirectory() as folder,
        AnthropicApi() as api,
        Site({"/": ""}, _miniwob.folder()) as site,
        keyring_in_memory(),
    ):
        core = Core(Path(folder), api)
        core.environment["AUTOCLAWD_WEBAPPS__WAIT_SECONDS"] = "1"
        try:
            yield partial(Lesson, Visitor(core, site.url), site)
        finally:
            core.stop()
