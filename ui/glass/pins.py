"""Pinning a project, as the pill and the tray both offer it."""

from functools import partial

from autoclawd.app.actions.projects import projects_pin, projects_unpin
from autoclawd.ui.bridge import Bridge
from autoclawd.ui.glass.menus import Popup
from autoclawd.ui.state import AppState


def fill_with_pins(menu: Popup, state: AppState, bridge: Bridge) -> None:
    menu.note("Tasks that name no project are for")
    for project in state.projects:
        menu.entry(project.name, partial(bridge.call, projects_pin, project=project.id), project.is_pinned)
    menu.addSeparator()
    menu.entry("Whichever fits the talk", partial(bridge.call, projects_unpin), state.pinned is None)
