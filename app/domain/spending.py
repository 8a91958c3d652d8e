"""Money, what left the machine, and how much work needed no click."""

from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum


@dataclass(frozen=True, kw_only=True)
class Spending:
    """One local day. `reserved_usd` is held for work whose cost is not known yet."""

    spent_usd: float
    reserved_usd: float
    cap_usd: float

    @property
    def free_usd(self) -> float:
        return self.cap_usd - self.spent_usd - self.reserved_usd


@dataclass(frozen=True)
class DayCost:
    """All that was spent on one day."""

    day: date
    cost_usd: float


@dataclass(frozen=True)
class CostShare:
    """What one project or task cost. `id` is None for whatever belongs to none."""

    id: str | None
    name: str
    cost_usd: float


@dataclass(frozen=True, kw_only=True)
class SpendingReport:
    """Days come newest first, and projects and tasks dearest first. What cost nothing is left out."""

    today: Spending
    total_usd: float
    days: tuple[DayCost, ...]
    projects: tuple[CostShare, ...]
    tasks: tuple[CostShare, ...]


class SpendingPurpose(StrEnum):
    """Why something left the machine."""

    RUN = "run"
    SPEECH = "speech"
    ANALYSIS = "analysis"
    SEARCH = "search"
    FETCH = "fetch"
    SHELL = "shell"
    MCP = "mcp"
    ANSWER = "answer"
    CHAT = "chat"
    SONG = "song"
    WEBAPP = "webapp"
    WEB_SEARCH = "web_search"
    WEB_PAGE = "web_page"
    WHATSAPP = "whatsapp"
    GUEST = "guest"
    VIDEO = "video"
    PHISHING = "phishing"
    MEND = "mend"
    KEY_TEST = "key_test"
    DOWNLOAD = "download"
    PULL_REQUEST = "pull_request"

    @property
    def what(self) -> str:
        return _SENT[self]

    @property
    def may_carry_words(self) -> bool:
        """Whether anything that was said, seen or typed can be in it."""
        return self not in (SpendingPurpose.KEY_TEST, SpendingPurpose.DOWNLOAD, SpendingPurpose.PHISHING)


_SENT = {
    SpendingPurpose.RUN: "The task, the talk around it, the text then on the screen, and whatever the run read",
    SpendingPurpose.SPEECH: "The sound of what was said",
    SpendingPurpose.ANALYSIS: (
        "Passages of talk and names; for an Ollama of your own, also project notes and open tasks"
    ),
    SpendingPurpose.ANSWER: (
        "A question, and the passages of talk, screen, clipboard, facts and tasks that were found for it"
    ),
    SpendingPurpose.CHAT: "A chat's messages, and whatever its tools read",
    SpendingPurpose.WEB_SEARCH: "Dot's search words",
    SpendingPurpose.WEB_PAGE: "Dot's request for a page",
    SpendingPurpose.SONG: "The fingerprint of twelve seconds of sound, and the time",
    SpendingPurpose.WEBAPP: "A visit to this web app, and whatever was typed or replayed there",
    SpendingPurpose.WHATSAPP: "A WhatsApp message or file",
    SpendingPurpose.GUEST: "A WhatsApp guest's messages to the assistant, and what its tools said of their chat",
    SpendingPurpose.VIDEO: "A request for a video that was linked in a WhatsApp chat",
    SpendingPurpose.PHISHING: "A request for the list of phishing sites",
    SpendingPurpose.MEND: "A routine's steps, and the words of the page where it stopped",
    SpendingPurpose.PULL_REQUEST: "A branch with a task's diff, and its commit message as a pull request",
    SpendingPurpose.KEY_TEST: "Your key, to test it",
    SpendingPurpose.DOWNLOAD: "A request for Ollama, or for its model",
    SpendingPurpose.SEARCH: "A run's search words",
    SpendingPurpose.FETCH: "A run's request for a page",
    SpendingPurpose.SHELL: "Anything that a run's commands sent to this granted host",
    SpendingPurpose.MCP: "A run's call to this MCP server, which may pass it on",
}


@dataclass(frozen=True, kw_only=True)
class OutboundRequest:
    """What went to one place, for one purpose and task, in one local day. `at` is the last of `count` times."""

    at: datetime
    purpose: SpendingPurpose
    what: str
    destination: str
    count: int
    cost_usd: float
    task_id: str | None
    task: str | None
    project: str | None


@dataclass(frozen=True, kw_only=True)
class UnattendedCounts:
    """Of the tasks that a run brought to a diff or a result, those that got there with no click."""

    finished: int
    without_click: int
