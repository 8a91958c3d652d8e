"""Moments that a real browser gives only by chance: an answer together with a Stop, and no answer at all."""

import asyncio
from types import SimpleNamespace

import pytest

from autoclawd.app.features.webapps import elements, screencast
from autoclawd.app.features.webapps.tab import BrowserTab


async def never(*_):
    await asyncio.Event().wait()


def page_that(answers):
    frame = SimpleNamespace(url="http://shop.example/", is_detached=lambda: False, evaluate=answers)
    return SimpleNamespace(on=lambda *_: None, frames=[frame], wait_for_load_state=lambda _: asyncio.sleep(0))


def test_a_stop_that_arrives_with_the_pages_answer_is_not_lost():
    async def replay():
        async def answer(*_):
            asking.cancel()

        asking = asyncio.ensure_future(elements.ask(page_that(answer).frames[0], "pending"))
        await asyncio.wait([asking])
        return asking.cancelled()

    assert asyncio.run(replay())


def test_a_stop_at_any_moment_of_waiting_for_the_page_ends_the_wait():
    async def is_stopped(turns):
        tab = BrowserTab(page_that(None), *[lambda: None] * 4)
        tab.question = object()
        settling = asyncio.ensure_future(tab.settle())
        for _ in range(turns):
            await asyncio.sleep(0)
        was_running = settling.cancel()
        await asyncio.wait([settling])
        return settling.cancelled() == was_running

    assert [turns for turns in range(10) if not asyncio.run(is_stopped(turns))] == []


def test_a_page_that_never_answers_is_given_up_on(monkeypatch):
    for module in (elements, screencast):
        monkeypatch.setattr(module, "ANSWER_SECONDS", 0.01)
    page = page_that(never)
    page.close = never
    page.context = SimpleNamespace(new_cdp_session=never)

    async def use():
        tab = BrowserTab(page, *[lambda: None] * 4)
        await tab.watch(True)
        await tab.close()
        await elements.handle_of(SimpleNamespace(evaluate_handle=never), "element", 1)

    with pytest.raises(TimeoutError):
        asyncio.run(use())
