import pytest

from tests.fixtures.chat_api import ChatApi, Writes
from tests.fixtures.pages import Pages


class Talk:
    """The owner's side of one thread. A script's entries are text to write, or a tool and its arguments."""

    def __init__(self, core, model):
        self.core, self.model, self.thread = core, model, None

    def script(self, *entries):
        self.model.script += [
            Writes(each) if isinstance(each, str) else Writes(calls=[each]) if isinstance(each, tuple) else each
            for each in entries
        ]

    def say(self, text, *entries, action="chat_send", **options):
        self.script(*entries)
        exchange = self.core.call(action, text=text, thread=self.thread, **options)
        self.thread = exchange.thread_id
        return exchange

    def shown(self):
        return self.core.call("chat_show", id=self.thread)

    @property
    def tools(self):
        return {each["function"]["name"] for each in self.model.requests[-1]["tools"]}


@pytest.fixture
def site():
    with Pages() as site:
        yield site


@pytest.fixture
def dot(core, site):
    with ChatApi() as model:
        core.environment |= model.chosen() | {
            "AUTOCLAWD_ANALYSIS__PROVIDER": "none",
            "AUTOCLAWD_CHAT__SEARCH_URL": f"{site.url}/html/",
        }
        yield Talk(core, model)
        core.stop()


def result(title, url, snippet="", kind="web-result"):
    return f"""<div class="result results_links {kind}"><h2 class="result__title">
        <a class="result__a" href="{url}">{title}</a></h2><a class="result__snippet">{snippet}</a></div>"""
