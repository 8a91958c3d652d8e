"""Authority follows origin: where an input came from decides what it may cause."""

from enum import StrEnum


class Right(StrEnum):
    """What an action requires of its caller's origin."""

    READ = "read"
    PROPOSE = "propose"
    RUN = "run"
    APPROVE = "approve"
    CONFIGURE = "configure"


class Origin(StrEnum):
    """Most trusted first. `UNRECOGNISED` is talk that was not taken for the owner's, once their voice is enrolled."""

    OWNER = "owner"
    ADDRESSED = "addressed"
    OVERHEARD = "overheard"
    AGENT = "agent"
    UNRECOGNISED = "unrecognised"
    OBSERVED = "observed"
    GUEST = "guest"

    def may(self, right: Right) -> bool:
        return right in _RIGHTS[self]


# Overheard talk has no standing right to run: `choose_mode` lets it when both task and project are certain.
_RIGHTS = {
    Origin.OWNER: set(Right),
    Origin.ADDRESSED: {Right.READ, Right.PROPOSE, Right.RUN},
    Origin.OVERHEARD: {Right.PROPOSE},
    Origin.AGENT: {Right.READ, Right.PROPOSE},
    Origin.UNRECOGNISED: {Right.PROPOSE},
    Origin.OBSERVED: {Right.PROPOSE},
    Origin.GUEST: set(),
}


def lowest(*origins: Origin) -> Origin:
    """The origin of something derived from all of these."""
    return max(origins, key=list(Origin).index)
