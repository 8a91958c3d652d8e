"""The library's filters, installing, and triggers, in the Agents tab."""

from PySide6.QtWidgets import QComboBox

from tests.fixtures.library import write_skill
from tests.fixtures.offscreen import until
from tests.fixtures.user import DASHBOARD


def choose(screen, window, name, value):
    choice = screen.find(window, name, QComboBox)
    choice.setCurrentIndex(choice.findData(value))
    choice.activated.emit(choice.currentIndex())


def test_a_skill_is_filtered_by_its_state_and_its_packages_are_shown_before_they_are_installed(core, screen):
    write_skill(core.home.skills, "deck", "description: Makes slides.", files={"make.py": "import made_up"})
    screen.windows.open_page("Agents/skills")
    screen.waits_for(DASHBOARD, "Meeting notes")
    choose(screen, DASHBOARD, "Show", "needs-packages")
    screen.waits_until_gone(DASHBOARD, "Meeting notes")
    screen.waits_for(DASHBOARD, "Makes slides. · It needs made-up")

    screen.windows.open_page("Agents/skill/deck")
    screen.clicks(DASHBOARD, "Install…")
    screen.waits_for("Packages for deck", "guessed from an import in make.py")
    screen.clicks("Packages for deck", "Install made-up")
    screen.clicks("Packages for deck", "Install")
    screen.waits_for(DASHBOARD, "You left out made-up")


def test_a_webhook_is_made_with_its_token_and_switched_off(core, screen):
    screen.windows.open_page("Agents/triggers")
    screen.clicks(DASHBOARD, "New trigger")
    choose(screen, "New trigger", "Choose what to start", "skill/meeting-notes")
    choose(screen, "New trigger", "When", "webhook")
    screen.clicks("New trigger", "Add it")
    screen.waits_for("The webhook's token", "Authorization: Bearer")
    screen.waits_for(DASHBOARD, "It starts unasked")
    screen.clicks(DASHBOARD, "Let it start Meeting notes unasked")
    until(lambda: core.call("triggers_list")[0].grant == "none")
