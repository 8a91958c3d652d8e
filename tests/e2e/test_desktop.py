"""The desktop app with a virtual microphone, a real pointer and a real keyboard."""

from tests import demo
from tests.fixtures.display import WIDTH, Display
from tests.fixtures.environment import eventually
from tests.fixtures.product import make_project
from tests.fixtures.review_harness import contents
from tests.fixtures.user import DASHBOARD, MENU, PILL, TASK_BOX, TOAST, User


def test_a_spoken_task_becomes_a_diff_that_one_click_applies_and_one_takes_back(product, api, display, sound):
    api.script, api.delay_seconds = demo.SCRIPT, 0.3
    product.environment["AUTOCLAWD_HEARING__SILENCE_SECONDS"] = "600"
    project = make_project(product.folder / "shop", demo.FILES)
    before, user = contents(project), User(product, display, sound)
    with user.at_the_app():
        user.clicks_the_pill()
        user.clicks(DASHBOARD, "Add a project")
        user.enters(DASHBOARD, "Project folder", str(project))
        user.waits_for(DASHBOARD, "Clear tasks run by themselves")
        user.clicks(PILL, "Turn on")
        user.waits_for(DASHBOARD, "Listening")

        sound.say(demo.SENTENCE)
        user.waits_for(PILL, "to the shop project")
        user.waits_for(PILL, "Cancel")
        user.waits_for(PILL, "Review")
        assert "Add a health check" in user.texts(PILL)
        assert contents(project) == before

        user.clicks(PILL, "Review")
        user.waits_for(DASHBOARD, "+ def health():")
        assert user.sees(DASHBOARD, "Overheard on the microphone")
        user.clicks(PILL, "Apply")
        user.waits_for(PILL, "Applied")
        api_after = demo.API.replace("import products", "import ping, products") + demo.HEALTH
        assert (project / "shop/api.py").read_bytes() == api_after.encode()
        assert (project / "tests/test_health.py").read_bytes() == demo.TEST.encode()

        user.clicks(DASHBOARD, "Undo")
        user.waits_for(DASHBOARD, "Undone")
        assert contents(project) == before
        user.finds_no_flaw()


def test_transcribing_copies_the_words_and_the_pill_tells_the_truth_about_the_microphone(product, display, sound):
    product.environment["AUTOCLAWD_HEARING__SILENCE_SECONDS"] = "600"
    user = User(product, display, sound)
    with user.at_the_app():
        user.clicks(PILL, "Turn on")
        user.clicks_the_pill(button=3)
        user.clicks(MENU, "Mode")
        user.clicks(MENU, "Transcribe")
        eventually(lambda: product.act("status")["hearing"]["state"] == "listening")
        sound.say(demo.SENTENCE)
        eventually(lambda: "project" in product.act("transcript"))
        user.clicks(PILL, "Copy")
        assert "health check to the shop project" in eventually(lambda: user.ask("clipboard")).lower()
        assert product.act("tasks_list") == []

        user.presses("ctrl+alt+shift+h")
        user.waits_until_gone(PILL, "health check")
        user.presses("ctrl+alt+shift+h")
        user.waits_for(PILL, "health check")
        user.clicks(PILL, "Clear")
        user.waits_until_gone(PILL, "health check")

        user.presses("ctrl+alt+shift+p")
        user.waits_for(PILL, "Paused")
        eventually(lambda: "microphone" not in sound.recorded_sources())
        user.clicks(PILL, "Resume")
        eventually(lambda: "microphone" in sound.recorded_sources())

        sound.unplug("microphone")
        user.waits_for(PILL, "No microphone")
        user.clicks(PILL, "Choose")
        user.waits_for(DASHBOARD, "Speech model")


def test_the_pill_snaps_collapses_and_remembers_without_taking_the_focus(product, display):
    user = User(product, display)
    with display.another_app() as editor:
        with user.at_the_app():
            eventually(lambda: user.pill() == (WIDTH - 256, 56, 240, 44))
            user.drags_the_pill(-500, 260)
            eventually(lambda: user.pill() == (WIDTH - 756, 316, 240, 44))
            user.drags_the_pill(-(WIDTH - 756) + 50, 0)
            eventually(lambda: user.pill() == (16, 316, 240, 44))
            user.clicks_the_pill(times=2)
            eventually(lambda: user.pill() == (16, 316, 28, 28))
            assert display.xdotool("getwindowfocus") == editor
            assert display.window(DASHBOARD) is None
        with user.at_the_app():
            eventually(lambda: user.pill() == (16, 316, 28, 28))
            user.clicks_the_pill(times=2)
            eventually(lambda: user.pill() == (16, 316, 240, 44))
            assert display.xdotool("getwindowfocus") == editor


def test_with_no_compositor_a_typed_task_ends_in_a_toast_that_waits_for_the_presentation(product, api):
    api.script = demo.SCRIPT
    project = make_project(product.folder / "shop", demo.FILES)
    with Display(composited=False) as display, (user := User(product, display)).at_the_app() as app:
        product.act("projects_add", path=project)
        product.act("presenting", on=True)
        user.waits_for(PILL, "Presenting")
        # Hotkeys are bound a moment after the pill is up.
        eventually(lambda: user.presses("ctrl+alt+shift+k") or user.sees(TASK_BOX, "Task"))
        user.enters(TASK_BOX, "Task", "Add a health check to the shop project")
        eventually(lambda: product.act("tasks_list", status=["review"]))
        user.clicks_the_pill(times=2)
        eventually(lambda: user.pill()[2] == 28)
        assert display.window(TOAST) is None

        user.holds_toasts()
        user.presses("ctrl+alt+shift+h")
        user.waits_for(TOAST, "A diff is ready")
        _, top, _, height = user.pill()
        assert display.geometry(eventually(lambda: display.window(TOAST)))[1] > top + height
        user.clicks(TOAST, "Apply")
        eventually((project / "tests/test_health.py").exists)
        user.waits_until_gone(TOAST)

        user.clicks_the_pill(button=3)
        user.clicks(MENU, "Quit")
        assert app.wait(30) == 0


def test_the_form_stores_a_setting_refuses_a_bad_one_and_markup_stays_text(product, display):
    marked = "Remind me to read <b>the</b> <img src=x> &amp; notes"
    user = User(product, display)
    with user.at_the_app():
        user.opens("Settings")
        user.presses("Tab Down")
        user.waits_for(DASHBOARD, "Speech model")
        user.clicks(DASHBOARD, "Models and keys")
        user.waits_for(DASHBOARD, "ANTHROPIC_API_KEY gives it")
        user.clicks(DASHBOARD, "General")
        user.clicks(DASHBOARD, "Light")
        eventually(lambda: product.act("settings_get", key="appearance.theme") == "light")
        user.enters(DASHBOARD, "Search settings", "quiet hours")
        user.enters(DASHBOARD, "Quiet hours", "teatime")
        eventually(lambda: sum("22:00-07:00" in text for text in user.texts(DASHBOARD)) == 2)
        assert product.act("settings_get", key="privacy.quiet_hours") == ""
        user.finds_no_flaw()

        user.clicks(DASHBOARD, "Inbox")
        user.enters(DASHBOARD, "Add a task", marked)
        user.waits_for(DASHBOARD, f"“{marked}”")
        assert user.ask("rich text") == []
        user.clicks(DASHBOARD, "Logs")
        user.waits_for(DASHBOARD, marked)


def test_the_demo_reaches_a_diff_with_no_microphone_and_no_key(product, display):
    del product.environment["ANTHROPIC_API_KEY"], product.environment["ANTHROPIC_BASE_URL"]
    user = User(product, display)
    with user.at_the_app(demo=True):
        user.waits_for(PILL, "Demo")
        user.waits_for(PILL, "Review")
        user.finds_no_flaw()
        user.clicks(PILL, "Apply")
        user.waits_for(PILL, "Applied")
