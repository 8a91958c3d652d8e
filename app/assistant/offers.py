"""Which actions Dot has for tools, and how far it can trust what each gives back."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from autoclawd.app.domain.rights import Origin


class Kit(StrEnum):
    """A small model is shown the first, and the others only as they are needed."""

    BASIC = "basic"
    MEMORY = "memory"
    TASKS = "tasks"
    AUTOMATIONS = "automations"
    WEB_APPS = "web_apps"
    SCREEN = "screen"
    FILES = "files"
    STATS = "stats"


# Words in the owner's message that bring a kit out at once, which saves a round.
CUES = {
    Kit.MEMORY: r"remember|decid|decision|fact|timeline|yesterday|meeting|conversation",
    Kit.TASKS: r"task|to-?do|project|diff|apply|undo|\brun\b|cancel",
    Kit.AUTOMATIONS: r"capabilit|workflow|skill|schedul|automat",
    Kit.WEB_APPS: r"web ?app|routine|replay|click|\bsite\b|\bform\b",
    Kit.SCREEN: r"screen|window|select|looking at|cursor",
    Kit.FILES: r"file|csv|zip|script|shell|command|calculat|convert",
    Kit.STATS: r"stat|spen[dt]|cost|budget",
}


@dataclass(frozen=True)
class Offer:
    """`starts` marks a run or a replay, which the owner's own request confirms while there is no outside text.

    With `fields`, the model gets only those, and they are the owner's unless their record has another origin.
    Without, the result is outside text, unless it `is_ours`: figures, or what the model itself just wrote.
    `without` names arguments that the model may not give.
    """

    kit: Kit
    label: str
    fields: str = ""
    without: str = ""
    starts: bool = False
    is_ours: bool = False
    works_a_page: bool = False

    def shown(self, result: Any) -> Any:
        if isinstance(result, list):
            return list(map(self.shown, result))
        if not (self.fields and isinstance(result, dict)):
            return result
        return {name: result[name] for name in self.fields.split() if result.get(name) not in (None, "", [], {})}

    def is_outside(self, result: Any) -> bool:
        if self.is_ours or result is None:
            return False
        if isinstance(result, list):
            return any(map(self.is_outside, result))
        # The reason for a failure may quote a page or a run.
        return not self.fields or "reason" in self.shown(result) or result.get("origin", "owner") != Origin.OWNER


_TASK = "id title status mode project due"
_NAMED = "slug name description inputs"
_WORKFLOW_RUN = "id name status step reason created_at"
_WEB_APP = "id name url is_lent is_granted"
_REPLAY = "id routine status step steps reason"

OFFERS = {
    "search": Offer(Kit.BASIC, "Searching memory", "kind text at speaker origin conversation_id"),
    "todos_list": Offer(Kit.BASIC, "Listing todos", _TASK),
    "todos_add": Offer(Kit.BASIC, "Adding a todo", _TASK, is_ours=True),
    "web_search": Offer(Kit.BASIC, "Searching the web"),
    "web_read": Offer(Kit.BASIC, "Reading a page"),
    "transcript": Offer(Kit.MEMORY, "Reading the latest talk"),
    "timeline_show": Offer(Kit.MEMORY, "Reading the timeline"),
    "timeline_conversation": Offer(Kit.MEMORY, "Reading a conversation"),
    "world_list": Offer(Kit.MEMORY, "Reading the world model", "kind text project at superseded_by"),
    "world_add": Offer(Kit.MEMORY, "Noting a fact", "id kind project", is_ours=True),
    "projects_list": Offer(Kit.TASKS, "Listing projects", "id name autonomy"),
    "tasks_list": Offer(Kit.TASKS, "Listing tasks", _TASK),
    "tasks_show": Offer(Kit.TASKS, "Reading a task"),
    "tasks_diff": Offer(Kit.TASKS, "Reading a diff"),
    "tasks_result": Offer(Kit.TASKS, "Reading a result"),
    "tasks_add": Offer(Kit.TASKS, "Starting a task", _TASK, starts=True),
    "tasks_run": Offer(Kit.TASKS, "Running a task", _TASK, starts=True),
    "tasks_apply": Offer(Kit.TASKS, "Applying a task", _TASK),
    "tasks_undo": Offer(Kit.TASKS, "Undoing a task", _TASK),
    "tasks_dismiss": Offer(Kit.TASKS, "Dismissing a task", _TASK),
    "tasks_cancel": Offer(Kit.TASKS, "Cancelling a task", _TASK),
    "todos_update": Offer(Kit.TASKS, "Changing a todo", _TASK),
    "todos_done": Offer(Kit.TASKS, "Ticking off a todo", _TASK),
    "capabilities_list": Offer(Kit.AUTOMATIONS, "Listing capabilities", _NAMED),
    "capabilities_run": Offer(Kit.AUTOMATIONS, "Running a capability", _TASK, without="files after", starts=True),
    "workflows_list": Offer(Kit.AUTOMATIONS, "Listing workflows", _NAMED),
    "workflows_run": Offer(Kit.AUTOMATIONS, "Running a workflow", _WORKFLOW_RUN, without="files", starts=True),
    "workflows_history": Offer(Kit.AUTOMATIONS, "Following workflows", _WORKFLOW_RUN),
    "skills_list": Offer(Kit.AUTOMATIONS, "Listing skills", _NAMED),
    "skills_run": Offer(Kit.AUTOMATIONS, "Running a skill", _TASK, without="files after", starts=True),
    "schedules_list": Offer(Kit.AUTOMATIONS, "Listing schedules"),
    "webapps_list": Offer(Kit.WEB_APPS, "Listing web apps", _WEB_APP),
    "webapps_add": Offer(Kit.WEB_APPS, "Adding a web app", _WEB_APP),
    "webapps_screenshot": Offer(Kit.WEB_APPS, "Looking at a web app"),
    "webapps_grant": Offer(Kit.WEB_APPS, "Asking to see a web app", _WEB_APP),
    "routines_list": Offer(Kit.WEB_APPS, "Listing routines", "id webapp_id name inputs"),
    "routines_replay": Offer(Kit.WEB_APPS, "Replaying a routine", _REPLAY, without="wait", starts=True),
    "replays_show": Offer(Kit.WEB_APPS, "Following a replay", _REPLAY, without="wait"),
    "webapps_lend": Offer(Kit.WEB_APPS, "Asking to work a web app", _WEB_APP),
    "webapps_see": Offer(Kit.WEB_APPS, "Looking at the page", works_a_page=True),
    "webapps_click": Offer(Kit.WEB_APPS, "Clicking", works_a_page=True),
    "webapps_type": Offer(Kit.WEB_APPS, "Typing", works_a_page=True),
    "webapps_press": Offer(Kit.WEB_APPS, "Pressing a key", works_a_page=True),
    "webapps_scroll": Offer(Kit.WEB_APPS, "Scrolling", works_a_page=True),
    "webapps_back": Offer(Kit.WEB_APPS, "Going back", works_a_page=True),
    "webapps_answer": Offer(Kit.WEB_APPS, "Answering the page", works_a_page=True),
    "routines_save": Offer(Kit.WEB_APPS, "Saving a routine", "id name", without="log"),
    "screen_read": Offer(Kit.SCREEN, "Reading the screen"),
    "screen_capture": Offer(Kit.SCREEN, "Taking a screenshot"),
    "screen_cursor": Offer(Kit.SCREEN, "Reading round the pointer"),
    "screen_selection": Offer(Kit.SCREEN, "Reading the selection"),
    "status": Offer(Kit.STATS, "Checking the status", "is_running hearing screen tasks spending"),
    "spending_show": Offer(Kit.STATS, "Adding up spending", "today total_usd days projects"),
    "tasks_unattended": Offer(Kit.STATS, "Counting finished tasks", is_ours=True),
}
