"""Answers to the toast that offers a capability."""

from autoclawd.app.actions.context import Context
from autoclawd.app.domain.capabilities import Capability
from autoclawd.app.domain.rights import Right
from autoclawd.app.domain.tasks import Task
from autoclawd.app.registry import action


@action(needs=Right.APPROVE)
def offers_accept(context: Context, slug: str) -> Task:
    """Run a capability that is on offer, with the screen that it was offered on."""
    from autoclawd.app.capabilities.launcher import LaunchRequest

    return context.capabilities().offers.accept(slug, LaunchRequest(origin=context.origin))


@action(needs=Right.APPROVE)
def offers_ignore(context: Context, slug: str) -> None:
    """Pass over an offer, so that the next comes later."""
    context.capabilities().offers.ignore(slug)


@action(needs=Right.CONFIGURE)
def offers_never(context: Context, slug: str) -> Capability:
    """Never offer this capability. It can still be run."""
    return _want(context, slug, is_wanted=False)


@action(needs=Right.CONFIGURE)
def offers_resume(context: Context, slug: str) -> Capability:
    """Offer this capability again, with no wait."""
    return _want(context, slug, is_wanted=True)


def _want(context: Context, slug: str, *, is_wanted: bool) -> Capability:
    parts = context.capabilities()
    parts.offers.want(parts.library.capability(slug).slug, is_wanted=is_wanted)
    return parts.library.capability(slug)
