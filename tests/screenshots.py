"""`python -m tests.screenshots`: photographs the real app for docs/images, on a display of its own.

The speech is synthesised and the API's answers are scripted. It needs ImageMagick, and looks best with the fonts
Inter, JetBrains Mono and Noto Color Emoji.
"""

import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from tests import demo
from tests.fixtures.anthropic_api import AnthropicApi, use
from tests.fixtures.browser import Browser
from tests.fixtures.chore import writes
from tests.fixtures.display import Display
from tests.fixtures.environment import eventually
from tests.fixtures.product import Product, make_project
from tests.fixtures.sound import SoundServer
from tests.fixtures.user import DASHBOARD, PILL, ROOT, User

SETUP = "AutoClawd set-up"
WALLS = {"dark": "#262f4d-#6b4450", "light": "#c9d4ee-#f0d5cc"}
SHOP_TEST = 'from shop.api import ROUTES\n\n\ndef test_products():\n    assert "kettle" in ROUTES["/products"]()\n'
MEETING = """Host: Let's look at the pricing page before the launch.
Designer: Five tiers confused everyone in the last test.
Host: We decided the pricing page will show two tiers.
Designer: Remember that prices include tax in Europe.
Host: We haven't decided whether to offer a yearly plan.
Designer: I'll send the new drawings on Friday.
"""
CHORE = (
    ("Invoice 12", "billing.example/invoices/12", "Invoice 12 is due on Friday"),
    ("Downloads", "billing.example/files", "invoice-12.pdf is ready"),
    ("New entry", "books.example/new", "Printing, 420 EUR"),
    ("Compose", "mail.example/compose", "To the accountant"),
    ("Sent", "mail.example/sent", "Your message was sent"),
)
CAPABILITIES = (
    ("Summarise this table", "📊", "table-summary", "sheets.example"),
    ("Write meeting notes", "📝", "meeting-notes", "calls.example"),
    ("Fix this issue", "🔧", "coding-agent", "issues.example"),
)
FONTS = """<fontconfig><include>/etc/fonts/fonts.conf</include>
<match><test name="family"><string>sans-serif</string></test>
<edit name="family" mode="prepend_first" binding="strong"><string>Inter</string></edit></match>
<match><test name="family"><string>monospace</string></test>
<edit name="family" mode="prepend_first" binding="strong"><string>JetBrains Mono</string></edit></match>
<match target="font"><edit name="rgba"><const>none</const></edit></match></fontconfig>"""


@contextmanager
def studio():
    with (
        tempfile.TemporaryDirectory() as folder,
        AnthropicApi() as api,
        Display() as display,
        SoundServer() as sound,
    ):
        product = Product(Path(folder), api)
        (fonts := product.folder / "fonts.conf").write_text(FONTS)
        product.environment |= {"FONTCONFIG_FILE": str(fonts), "AUTOCLAWD_HEARING__SILENCE_SECONDS": "600"}
        yield User(product, display, sound), api


def fill_the_inbox(user, api):
    product = user.product
    for name in ("shop", "website"):
        files = demo.FILES | {"tests/test_products.py": SHOP_TEST}
        product.act("projects_add", path=make_project(product.folder / name, files))
    product.act("say", text="Remind me to call the dentist tomorrow at nine.")
    api.script = [use("Read", file_path="/etc/os-release")]
    product.act("tasks_add", text="Upgrade the payment library in shop")
    eventually(lambda: product.act("tasks_list", status=["waiting"]))
    api.script, api.silent_from_turn, asked = [use("Read", file_path="shop/api.py")], 1, len(api.requests)
    product.act("tasks_add", text="Fix the flaky login test in website")
    eventually(lambda: len(api.requests) >= asked + 2)
    api.script, api.silent_from_turn = demo.SCRIPT, None


def say_the_task(user):
    user.clicks(PILL, "Turn on")
    eventually(lambda: user.product.act("status")["hearing"]["state"] == "listening")
    user.sound.say(demo.SENTENCE)
    user.waits_for(PILL, "Review")
    user.clicks(PILL, "Review")
    window = eventually(lambda: user.display.window(DASHBOARD))
    user.display.xdotool("windowsize", window, 1160, 812, "windowmove", window, 32, 32, "mousemove", 1590, 890)
    user.waits_for(DASHBOARD, "+ def health():")


def dress(user, theme, title=DASHBOARD):
    from Xlib import X, Xatom, display

    user.product.act("settings_set", key="appearance.theme", value=theme)
    wall = ["convert", "-size", "1600x900", "-define", "gradient:angle=135", f"gradient:{WALLS[theme]}", "-depth", "8"]
    pixels = subprocess.run([*wall, "bgra:-"], check=True, capture_output=True).stdout
    connection = display.Display(user.display.environment["DISPLAY"])
    root = connection.screen().root
    pixmap, line = root.create_pixmap(1600, 900, 24), 1600 * 4
    pen = pixmap.create_gc()
    for top in range(0, 900, 30):
        pixmap.put_image(pen, 0, top, 1600, 30, X.ZPixmap, 24, 0, pixels[top * line : (top + 30) * line])
    root.change_property(connection.intern_atom("_XROOTPMAP_ID"), Xatom.PIXMAP, 32, [pixmap.id])
    # The window manager's title bar is not the app's.
    window, hints = int(user.display.window(title)), connection.intern_atom("_MOTIF_WM_HINTS")
    connection.create_resource_object("window", window).change_property(hints, hints, 32, [2, 0, 0, 0, 0])
    connection.set_close_down_mode(X.RetainPermanent)
    connection.sync()
    connection.close()
    user.display.xdotool("sleep", 0.5, "windowmove", window, 32, 32)
    time.sleep(2)


def photograph(user, name, *area):
    user.ask("screenshot", path := ROOT / f"docs/images/{name}.png", *area)
    subprocess.run(["mogrify", "-strip", "-define", "png:compression-level=9", path], check=True)


def inbox():
    with studio() as (user, api), user.at_the_app():
        fill_the_inbox(user, api)
        say_the_task(user)
        for theme in WALLS:
            dress(user, theme)
            photograph(user, f"inbox-{theme}", 0, 0, 1600, 876)
        left, top, width, height = user.pill()
        photograph(user, "pill", left - 16, top - 16, width + 32, height + 32)


def first_start():
    with studio() as (user, _):
        del user.product.environment["AUTOCLAWD_STARTUP__SETUP"]
        with user.at_the_app():
            user.waits_for(SETUP, "without their consent")
            dress(user, "light", SETUP)
            photograph(user, "setup", 32, 32, *user.display.geometry(user.display.window(SETUP))[2:])


def photograph_page(user, page, words, theme="dark"):
    user.opens(page)
    window = user.display.window(DASHBOARD)
    user.display.xdotool("windowsize", window, 1160, 700, "mousemove", 1590, 890)
    dress(user, theme)
    user.waits_for(DASHBOARD, words)
    time.sleep(1)
    photograph(user, page.lower().replace(" ", "-"), 32, 32, 1160, 700)


def memory():
    with studio() as (user, _), user.at_the_app():
        (meeting := user.product.folder / "pricing.txt").write_text(MEETING)
        user.product.act("hear", files=[meeting])
        photograph_page(user, "Timeline", "two tiers", "light")


def learning():
    with studio() as (user, api), Browser(user.display) as browser, user.at_the_app():
        act, api.script = user.product.act, writes()
        id = act("learn_start", name="File an invoice")["id"]
        for title, address, body in CHORE:
            host, _, path = address.partition("/")
            browser.show(body, title=title, host=host, path=f"/{path}")
            eventually(lambda body=body: any(body in step["text"] for step in act("learn_show", id=id)["steps"]))
        act("learn_tell", id=id, plain=True)
        act("learn_build", id=id)
        photograph_page(user, "Canvas", "Allow and add")
        act("learn_accept", id=id)
        for name, emoji, skill, site in CAPABILITIES:
            steps = [{"name": name, "skill": skill}]
            record = {"slug": skill, "name": name, "emoji": emoji, "category": "automation", "subWorkflows": steps}
            about = act("skills_show", slug=skill)["description"]
            act("capabilities_save", record=record | {"description": about, "triggers": {"urlPatterns": [site]}})
        photograph_page(user, "Agents", "File an invoice")


if __name__ == "__main__":
    first_start()
    inbox()
    memory()
    learning()
