"""From a click on the live page in the Web apps tab until the tab has painted the page's answer."""

import tempfile
import time
from pathlib import Path
from statistics import median

from tests.bench import at_most
from tests.fixtures.web import Site

CLICKS = 30
PAGE = f"""<body style="margin:0;background:white" onclick="style.background = ++self.n % 2 ? 'black' : 'white'">
<script>n = 0</script><p style="height:720px;margin:0 700px 0 0;color:grey">{"Some words to draw. " * 150}"""


def run(data):
    from PySide6.QtCore import QPoint, Qt
    from PySide6.QtTest import QTest

    from autoclawd.ui.features.webapps.view import PageView
    from tests.bench._dashboard import dashboard, wait_for

    with (
        tempfile.TemporaryDirectory() as folder,
        Site({"/": PAGE}) as site,
        dashboard(Path(folder), is_app=True) as (core, _, window),
    ):
        app = core.call("webapps_add", url=site.url)
        window.turn_to("Web apps")
        view = window.findChild(PageView)
        wait_for(lambda: core.call("webapps_list")[0].state == "ready" and not view.image.isNull())

        def is_dark():
            return view.image.pixelColor(1000, 400).lightness() < 128

        def click():
            QTest.qWait(300)
            was_dark, began = is_dark(), time.perf_counter()
            QTest.mouseClick(view, Qt.MouseButton.LeftButton, pos=QPoint(200, 200))
            wait_for(lambda: is_dark() != was_dark)
            view.repaint()
            return 1000 * (time.perf_counter() - began)

        yield at_most("click to repaint, median", median(click() for _ in range(CLICKS)), 150, " ms", 0)
        core.call("webapps_teach", id=app.id)
        yield at_most("the same while teaching", median(click() for _ in range(CLICKS)), 150, " ms", 0)
