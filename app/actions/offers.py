"""Answers to the toast that offers a capability."""

from __future__ import annotations

from typing import TYPE_CHECKING

from autoclawd.app.declaring import action
from autoclawd.app.domain.action_hints import CommandGroup, HelpSection
from autoclawd.app.domain.capabilities import Capability
from autoclawd.app.domain.rights import Origin, Right
from autoclawd.app.domain.tasks import Task

if TYPE_CHECKING:
    from autoclawd.app.capabilities.library import SkillLibrary
    from autoclawd.app.capabilities.offers import CapabilityOffers

OFFERS = CommandGroup("offers", HelpSection.AUTOMATION, "Answer the toast that offers a capability.")


@action(OFFERS, needs=Right.APPROVE, internal=True, starts_run=True)
def offers_accept(offers: CapabilityOffers, origin: Origin, *, slug: str) -> Task:
    """Run a capability that is on offer, with the screen that it was offered on."""
    from autoclawd.app.capabilities.launcher import LaunchRequest

    return offers.accept(slug, LaunchRequest(origin=origin))


@action(OFFERS, needs=Right.APPROVE, internal=True)
def offers_ignore(offers: CapabilityOffers, *, slug: str) -> None:
    """Pass over an offer, so that the next comes later."""
    offers.ignore(slug)


@action(OFFERS, needs=Right.CONFIGURE)
def offers_never(offers: CapabilityOffers, library: SkillLibrary, *, slug: str) -> Capability:
    """Never offer this capability. It can still be run."""
    return _want(offers, library, slug, is_wanted=False)


@action(OFFERS, needs=Right.CONFIGURE)
def offers_resume(offers: CapabilityOffers, library: SkillLibrary, *, slug: str) -> Capability:
    """Offer this capability again, with no wait."""
    return _want(offers, library, slug, is_wanted=True)


def _want(offers: CapabilityOffers, library: SkillLibrary, slug: str, *, is_wanted: bool) -> Capability:
    offers.want(library.capability(slug).slug, is_wanted=is_wanted)
    return library.capability(slug)
