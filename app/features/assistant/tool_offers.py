"""Which actions Dot has for tools, and how far it can trust what each gives back."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from autoclawd.app.domain.rights import Origin


class ToolGroup(StrEnum):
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
    ToolGroup.MEMORY: r"remember|decid|decision|fact|timeline|yesterday|meeting|conversation",
    ToolGroup.TASKS: r"task|to-?do|project|diff|apply|undo|\brun\b|cancel",
    ToolGroup.AUTOMATIONS: r"capabilit|workflow|skill|schedul|automat",
    ToolGroup.WEB_APPS: r"web ?app|routine|replay|click|\bsite\b|\bform\b",
    ToolGroup.SCREEN: r"screen|window|select|looking at|cursor",
    ToolGroup.FILES: r"file|csv|zip|script|shell|command|calculat|convert",
    ToolGroup.STATS: r"stat|spen[dt]|cost|budget",
}


@dataclass(frozen=True)
class ToolOffer:
    """`starts` marks a run or a replay, which the owner's own request confirms while there is no outside text.

    With `fields`, the model gets only those, and they are the owner's unless their record has another origin.
    Without, the result is outside text, unless it `is_ours`: figures, or what the model itself just wrote.
    `without` names arguments that the model may not give.
    """

    kit: ToolGroup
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
    "search": ToolOffer(ToolGroup.BASIC, "Searching memory", "kind text at speaker origin conversation_id"),
    "todos_list": ToolOffer(ToolGroup.BASIC, "Listing todos", _TASK),
    "todos_add": ToolOffer(ToolGroup.BASIC, "Adding a todo", _TASK, is_ours=True),
    "web_search": ToolOffer(ToolGroup.BASIC, "Searching the web"),
    "web_read": ToolOffer(ToolGroup.BASIC, "Reading a page"),
    "transcript": ToolOffer(ToolGroup.MEMORY, "Reading the latest talk"),
    "timeline_show": ToolOffer(ToolGroup.MEMORY, "Reading the timeline"),
    "timeline_conversation": ToolOffer(ToolGroup.MEMORY, "Reading a conversation"),
    "world_list": ToolOffer(ToolGroup.MEMORY, "Reading the world model", "kind text project at superseded_by"),
    "world_add": ToolOffer(ToolGroup.MEMORY, "Noting a fact", "id kind project", is_ours=True),
    "projects_list": ToolOffer(ToolGroup.TASKS, "Listing projects", "id name autonomy"),
    "tasks_list": ToolOffer(ToolGroup.TASKS, "Listing tasks", _TASK),
    "tasks_show": ToolOffer(ToolGroup.TASKS, "Reading a task"),
    "tasks_diff": ToolOffer(ToolGroup.TASKS, "Reading a diff"),
    "tasks_result": ToolOffer(ToolGroup.TASKS, "Reading a result"),
    "tasks_add": ToolOffer(ToolGroup.TASKS, "Starting a task", _TASK, starts=True),
    "tasks_run": ToolOffer(ToolGroup.TASKS, "Running a task", _TASK, starts=True),
    "tasks_apply": ToolOffer(ToolGroup.TASKS, "Applying a task", _TASK),
    "tasks_undo": ToolOffer(ToolGroup.TASKS, "Undoing a task", _TASK),
    "tasks_dismiss": ToolOffer(ToolGroup.TASKS, "Dismissing a task", _TASK),
    "tasks_cancel": ToolOffer(ToolGroup.TASKS, "Cancelling a task", _TASK),
    "todos_update": ToolOffer(ToolGroup.TASKS, "Changing a todo", _TASK),
    "todos_done": ToolOffer(ToolGroup.TASKS, "Ticking off a todo", _TASK),
    "capabilities_list": ToolOffer(ToolGroup.AUTOMATIONS, "Listing capabilities", _NAMED),
    "capabilities_run": ToolOffer(
        ToolGroup.AUTOMATIONS, "Running a capability", _TASK, without="files after", starts=True
    ),
    "workflows_list": ToolOffer(ToolGroup.AUTOMATIONS, "Listing workflows", _NAMED),
    "workflows_run": ToolOffer(
        ToolGroup.AUTOMATIONS, "Running a workflow", _WORKFLOW_RUN, without="files", starts=True
    ),
    "workflows_history": ToolOffer(ToolGroup.AUTOMATIONS, "Following workflows", _WORKFLOW_RUN),
    "skills_list": ToolOffer(ToolGroup.AUTOMATIONS, "Listing skills", _NAMED),
    "skills_run": ToolOffer(ToolGroup.AUTOMATIONS, "Running a skill", _TASK, without="files after", starts=True),
    "schedules_list": ToolOffer(ToolGroup.AUTOMATIONS, "Listing schedules"),
    "webapps_list": ToolOffer(ToolGroup.WEB_APPS, "Listing web apps", _WEB_APP),
    "webapps_add": ToolOffer(ToolGroup.WEB_APPS, "Adding a web app", _WEB_APP),
    "webapps_screenshot": ToolOffer(ToolGroup.WEB_APPS, "Looking at a web app"),
    "webapps_grant": ToolOffer(ToolGroup.WEB_APPS, "Asking to see a web app", _WEB_APP),
    "routines_list": ToolOffer(ToolGroup.WEB_APPS, "Listing routines", "id webapp_id name inputs"),
    "routines_replay": ToolOffer(ToolGroup.WEB_APPS, "Replaying a routine", _REPLAY, without="wait", starts=True),
    "replays_show": ToolOffer(ToolGroup.WEB_APPS, "Following a replay", _REPLAY, without="wait"),
    "webapps_lend": ToolOffer(ToolGroup.WEB_APPS, "Asking to work a web app", _WEB_APP),
    "webapps_see": ToolOffer(ToolGroup.WEB_APPS, "Looking at the page", works_a_page=True),
    "webapps_click": ToolOffer(ToolGroup.WEB_APPS, "Clicking", works_a_page=True),
    "webapps_type": ToolOffer(ToolGroup.WEB_APPS, "Typing", works_a_page=True),
    "webapps_press": ToolOffer(ToolGroup.WEB_APPS, "Pressing a key", works_a_page=True),
    "webapps_scroll": ToolOffer(ToolGroup.WEB_APPS, "Scrolling", works_a_page=True),
    "webapps_back": ToolOffer(ToolGroup.WEB_APPS, "Going back", works_a_page=True),
    "webapps_answer": ToolOffer(ToolGroup.WEB_APPS, "Answering the page", works_a_page=True),
    "routines_save": ToolOffer(ToolGroup.WEB_APPS, "Saving a routine", "id name", without="log"),
    "screen_read": ToolOffer(ToolGroup.SCREEN, "Reading the screen"),
    "screen_capture": ToolOffer(ToolGroup.SCREEN, "Taking a screenshot"),
    "screen_cursor": ToolOffer(ToolGroup.SCREEN, "Reading round the pointer"),
    "screen_selection": ToolOffer(ToolGroup.SCREEN, "Reading the selection"),
    "status": ToolOffer(ToolGroup.STATS, "Checking the status", "is_running hearing screen tasks spending"),
    "spending_show": ToolOffer(ToolGroup.STATS, "Adding up spending", "today total_usd days projects"),
    "tasks_unattended": ToolOffer(ToolGroup.STATS, "Counting finished tasks", is_ours=True),
}
