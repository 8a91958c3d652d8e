"""Someone who uses a site's live page through the same actions as the Web apps tab."""

from autoclawd.app.features.webapps.service import WebAppService
from autoclawd.app.features.webapps.values.routines import ReplayOutcome


class Visitor:
    """Selectors only tell it where to put the pointer. The product sees nothing but gestures."""

    def __init__(self, core, url):
        self.core, self.id = core, core.call("webapps_add", url=url).id
        self._parts = core.get(WebAppService)
        self.opens(url)

    @property
    def app(self):
        return next(each for each in self.core.call("webapps_list") if each.id == self.id)

    def call(self, verb, **arguments):
        return self.core.call(f"webapps_{verb}", id=self.id, **arguments)

    def on_page(self, work):
        """The result of an async function of the product's own tab."""
        return self._parts.driver().run(work(self._parts.live(self.id).tab))

    def opens(self, url):
        self.call("go", to=url)

    def place_of(self, selector, frame=None):
        async def centre(tab):
            element = (tab.page.frame_locator(frame) if frame else tab.page).locator(selector).first
            await element.scroll_into_view_if_needed()
            box = await element.bounding_box()
            return {"x": round(box["x"] + box["width"] / 2), "y": round(box["y"] + box["height"] / 2)}

        return self.on_page(centre)

    def makes(self, *gestures):
        copied = self.call("touch", gestures={"all": gestures})
        self.on_page(lambda tab: tab.settle())
        return copied

    def clicks(self, selector, frame=None):
        self.clicks_at(**self.place_of(selector, frame))

    def clicks_at(self, **place):
        self.makes({"kind": "down", **place}, {"kind": "up", **place})

    def types(self, text):
        self.makes(*({"kind": "text", "text": letter} for letter in text))

    def presses(self, *keys):
        return self.makes(*({"kind": "key", "key": key} for key in keys))

    def saves(self, name="Routine", **arguments):
        return self.core.call("routines_save", webapp=self.id, name=name, **arguments)

    def replays(self, routine, **arguments):
        return self.core.call("routines_replay", id=routine.id, wait=True, **arguments)

    def succeeds_at(self, routine, **arguments):
        replay = self.replays(routine, **arguments)
        assert (replay.status, replay.reason) == (ReplayOutcome.SUCCEEDED, ""), replay.reason
