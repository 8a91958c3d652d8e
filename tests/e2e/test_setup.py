"""The first run, and coming back after a crash."""

import psutil

from tests import demo
from tests.fixtures.environment import KEY, eventually
from tests.fixtures.product import make_project
from tests.fixtures.user import MENU, PILL, User

SETUP = "AutoClawd set-up"


def as_a_new_user(product):
    for name in ("AUTOCLAWD_STARTUP__SETUP", "AUTOCLAWD_STARTUP__AT_LOGIN", "ANTHROPIC_API_KEY"):
        del product.environment[name]
    product.environment["XDG_CONFIG_HOME"] = str(product.folder / "config")
    return product.folder / "config/autostart"


def test_set_up_leads_from_a_new_home_to_a_spoken_task(product, api, display, sound):
    user, autostart = User(product, display, sound), as_a_new_user(product)
    api.first_statuses = [401]
    with user.at_the_app():
        user.waits_for(SETUP, "without their consent")
        assert product.act("settings_get", key="startup.setup") is True
        display.focus(display.window(SETUP))
        user.presses("Return")
        user.waits_for(SETUP, "Linux asks for no permission")

        user.clicks(SETUP, "Microphone")
        assert not sound.recorded_sources()
        user.clicks(SETUP, "Test the microphone")
        user.waits_for(SETUP, "Listening. Say:")
        sound.say(demo.SENTENCE)
        user.waits_for(SETUP, "Microphone, done")
        user.waits_for(PILL, "Microphone off")
        assert product.act("logs")["utterances"] == []

        user.clicks(SETUP, "Anthropic key")
        user.enters(SETUP, "Paste the key", "sk-ant-wrong")
        user.waits_for(SETUP, "refused that key")
        user.enters(SETUP, "Paste the key", KEY)
        user.waits_for(SETUP, "Accepted. The key is held only until")
        user.clicks(SETUP, "Continue")
        user.waits_for(SETUP, "for a day with three hours of talk")
        user.clicks(SETUP, "Skip")
        user.waits_for(SETUP, "Claude Code")
        user.clicks(SETUP, "First project")
        user.enters(SETUP, "The path of a folder", str(make_project(product.folder / "shop", demo.FILES)))
        user.waits_for(SETUP, "First project, done")
        product.act("projects_set", project="shop", autonomy="suggest")
        user.clicks(SETUP, "Continue")
        user.clicks(SETUP, "Turn the microphone on")
        user.waits_for(SETUP, "Listening")
        sound.say(demo.SENTENCE)
        user.waits_for(SETUP, "First task, done")
        assert "Add a health check" in user.texts(SETUP)
        user.finds_no_flaw()

        user.clicks(SETUP, "Continue")
        assert not autostart.exists()
        user.clicks(SETUP, "Start at login")
        eventually(lambda: list(autostart.glob("*.desktop")))
        user.clicks(SETUP, "Finish")
        user.waits_until_gone(SETUP)
        eventually(lambda: product.act("settings_get", key="startup.setup") is False)
        user.clicks_the_pill(button=3)
        user.clicks(MENU, "Set-up")
        user.waits_for(SETUP, "First task, done")


def guardian_of(pid):
    def is_guardian(child):
        try:
            return "autoclawd.app.system.guardian" in child.cmdline()
        except psutil.Error:
            return False

    return eventually(lambda: next(filter(is_guardian, psutil.Process(pid).children()), None))


def test_with_start_at_login_a_crash_starts_the_app_again_and_quit_does_not(product):
    as_a_new_user(product)
    product.home.settings.write_text("[startup]\nat_login = true\n")
    with product.running() as first:
        guardian_of(first.pid)
        first.kill()
    second = psutil.Process(
        eventually(lambda: (held := product.home.instance()) and held.pid != first.pid and held.pid)
    )
    try:
        guardian = guardian_of(second.pid)
        assert guardian.environ()["AUTOCLAWD_CRASHES"] == "1"
    finally:
        second.terminate()
    eventually(lambda: not guardian.is_running() and product.home.instance() is None)
