"""What a picture of a page, or its words, would give away to an agent."""

import asyncio
from collections.abc import Iterable
from urllib.parse import urlsplit

from playwright.async_api import Error

from autoclawd.app.domain.exclusions import Exclusions
from autoclawd.app.features.webapps import elements
from autoclawd.app.features.webapps.live import LivePage
from autoclawd.app.features.webapps.tab import BrowserTab
from autoclawd.app.features.webapps.values.webapps import Exposure, domain_of, site_of


def is_excluded(live: LivePage, tab: BrowserTab, exclusions: Exclusions, earlier: Iterable[str] = ()) -> bool:
    """One frame of an excluded site is enough."""
    return any(map(exclusions.has_url, (live.app.url, *earlier, *(frame.url for frame in tab.page.frames))))


async def exposure_of(live: LivePage, tab: BrowserTab, exclusions: Exclusions, earlier: Iterable[str] = ()) -> Exposure:
    """Of the page as it is, and of those that were at the `earlier` addresses."""
    addresses = [each for each in (*earlier, tab.address) if each.startswith("http")]
    if is_excluded(live, tab, exclusions, addresses):
        return Exposure.EXCLUDED
    if not await _may_hold_a_sign_in(tab, addresses):
        return Exposure.PUBLIC
    return Exposure.SIGNED_IN if all(_is_at_home(live, each) for each in addresses) else Exposure.ELSEWHERE


async def _may_hold_a_sign_in(tab: BrowserTab, addresses: Iterable[str]) -> bool:
    """Nothing tells a sign-in's cookie from another, so all count. So does a page that cannot be asked."""
    if tab.submissions.has_credentials or tab.question:
        return True
    frames = elements.frames_of(tab.page)
    domains = {domain_of(each) for each in (*addresses, *(frame.url for frame in frames))}
    try:
        async with asyncio.timeout(elements.ANSWER_SECONDS):
            cookies = await tab.page.context.cookies()
        if any(domain_of(f"//{each['domain'].lstrip('.')}") in domains for each in cookies):
            return True
        answers = await tab.until_asked(_remembering(tab))
    except (Error, TimeoutError):
        return True
    return answers is None or any(answers)


async def _remembering(tab: BrowserTab) -> list[bool]:
    return [await elements.ask(frame, "remembers") for frame in elements.frames_of(tab.page)]


def _is_at_home(live: LivePage, address: str) -> bool:
    """All web apps share the browser's sign-ins, so a link must not carry the consent to another."""
    own = (urlsplit(live.app.url).hostname or "").removeprefix("www.")
    return site_of(address) in live.sites or (urlsplit(address).hostname or "").endswith(f".{own}")
