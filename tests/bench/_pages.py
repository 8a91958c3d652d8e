"""Debian's manuals as Chromium paints them while it scrolls, each frame with the lines that its DOM says are on it."""

import io
import os
import shutil
import tempfile
from pathlib import Path
from typing import NamedTuple

from PIL import Image
from playwright.sync_api import sync_playwright

WINDOW = {"width": 1280, "height": 800}
SCROLLS = (0, 137, 53, 311)

DARK = "html { background: white; filter: invert(0.88) hue-rotate(180deg) }"
FAINT = "body * { color: #6e7781 !important }"
TIGHT = "body * { line-height: 1.2 !important }"
COLUMNS = "p, dd, pre { columns: 2; text-align: justify; white-space: pre-line !important }"
HEADER = "h1:first-of-type { position: fixed; inset: 0 0 auto; margin: 0; padding: 12px; background: #dde; z-index: 9 }"
SIDEBAR = ".sphinxsidebar { position: fixed; top: 0; left: 0; margin: 0 !important }"


class Page(NamedTuple):
    """`file` is under usr/share, and `top` is how far down its first frame is."""

    file: str
    top: int
    font: str
    code_font: str
    size: int
    scale: float = 1
    style: str = ""


TUNING = (
    Page("doc/git-doc/git-rebase.html", 5200, "Liberation Serif", "Liberation Mono", 14, style=HEADER),
    Page("doc/git-doc/gittutorial.html", 900, "Liberation Mono", "Liberation Mono", 12, style=DARK + TIGHT),
    Page("doc/sqlite3/datatype3.html", 1500, "Liberation Sans", "Hack", 13, style=COLUMNS),
    Page("doc/sqlite3/wal.html", 1200, "Inter", "Hack", 13, 2),
    Page("doc/python-flask-doc/html/quickstart.html", 2500, "Caladea", "Hack", 18, style=SIDEBAR),
    Page("doc/python-flask-doc/html/config.html", 1500, "Inter", "JetBrains Mono", 15, 2, DARK + SIDEBAR),
    Page("doc/python-requests-doc/html/_modules/requests/sessions.html", 2000, "Lato", "JetBrains Mono", 13, 1, DARK),
    Page("debian-reference/ch01.en.html", 7000, "Lato", "Hack", 12),
    Page("debian-reference/ch02.en.html", 9000, "Inter", "Liberation Mono", 16, 1.5, FAINT),
    Page("debian-reference/ch09.en.html", 4000, "Liberation Serif", "Liberation Mono", 13, 1, DARK + TIGHT),
    Page("doc/python-requests-doc/html/_modules/requests/utils.html", 3000, "Inter", "Hack", 12, 2, DARK + TIGHT),
    Page("doc/python-flask-doc/html/testing.html", 900, "Caladea", "Liberation Mono", 12, 1, FAINT + SIDEBAR),
    Page("doc/postgresql-doc-15/html/explicit-locking.html", 0, "Charis SIL", "Fira Code", 18, 2),
    Page("doc/postgresql-doc-15/html/transaction-iso.html", 500, "Charis SIL", "Fira Code", 13, style=COLUMNS),
    Page("doc/postgresql-doc-15/html/functions-string.html", 600, "Roboto", "DejaVu Sans Mono", 14, style=DARK),
    Page("doc/postgresql-doc-15/html/sql-select.html", 2500, "DejaVu Sans Mono", "DejaVu Sans Mono", 12, 1, TIGHT),
    Page("doc/apache2-doc/manual/en/mod/mod_rewrite.html", 3000, "Open Sans", "Fira Code", 12, style=HEADER),
    Page("doc/apache2-doc/manual/en/logs.html", 1500, "Roboto", "Fira Code", 14, 2, DARK + HEADER),
    Page("doc/apache2-doc/manual/en/caching.html", 1200, "DejaVu Serif", "Nimbus Mono PS", 16, style=FAINT),
    Page("doc/python-pytest-doc/html/how-to/fixtures.html", 3000, "Carlito", "Fira Code", 16, 1.25, SIDEBAR),
    Page("doc/python-pytest-doc/html/how-to/monkeypatch.html", 1800, "Open Sans", "DejaVu Sans Mono", 13, 2, SIDEBAR),
    Page("doc/python-pytest-doc/html/how-to/output.html", 900, "Nimbus Roman", "Fira Code", 15, 1, DARK + SIDEBAR),
)
ASIDE = (
    Page("doc/python-django-doc/html/topics/db/queries.html", 3000, "Cantarell", "Noto Mono", 12, 1, DARK + TIGHT),
    Page("doc/python-django-doc/html/ref/templates/builtins.html", 14000, "Linux Libertine O", "Inconsolata", 15),
    Page("doc/python-django-doc/html/ref/databases.html", 1500, "Cantarell", "mononoki", 13, 2, HEADER),
    Page("doc/python-werkzeug-doc/html/tutorial.html", 2500, "Nimbus Sans", "mononoki", 13, 1, DARK + SIDEBAR),
    Page("doc/python-werkzeug-doc/html/routing.html", 1000, "P052", "Inconsolata", 18, 2, FAINT + SIDEBAR),
    Page("doc/maint-guide/html/dreq.en.html", 1500, "Linux Libertine O", "Noto Mono", 14, 1, DARK + COLUMNS),
    Page("doc/maint-guide/html/dother.en.html", 800, "Noto Mono", "Noto Mono", 12, 2, DARK),
    Page("doc/debian-policy/fhs/fhs-3.0.html", 5000, "Nimbus Sans", "Inconsolata", 12),
    Page("doc/debian-policy/policy.html/ch-relationships.html", 900, "P052", "mononoki", 13, 1, FAINT + HEADER),
    Page("developers-reference/pkgs.html", 4000, "Linux Biolinum O", "Inconsolata", 16, 1.25, TIGHT),
)

_FONTS = """<fontconfig><include>/etc/fonts/fonts.conf</include><dir>{fonts}</dir></fontconfig>"""
_STYLE = """
body, body * {{ font-family: "{0.font}" !important }}
pre, pre *, code, code *, tt {{ font-family: "{0.code_font}" !important }}
body *:not(h1, h2, h3, h1 *, h2 *, h3 *) {{ font-size: {0.size}px !important }}
{0.style}
"""
# A word counts if it is wholly in the window and nothing lies over it.
_LINES = """() => {
  const lines = [], texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), range = new Range();
  let last = null;
  for (let node; (node = texts.nextNode()); ) {
    const parent = node.parentElement;
    if (!parent.checkVisibility({visibilityProperty: true, opacityProperty: true})) continue;
    for (const word of node.data.matchAll(/[^\\s-]+-*|-+/g)) {
      range.setStart(node, word.index);
      range.setEnd(node, word.index + word[0].length);
      const [box, more] = range.getClientRects();
      if (!box || more || box.top < 0 || box.bottom > innerHeight) continue;
      const corners = [[box.left + 1, box.top + 2], [box.right - 1, box.bottom - 2]];
      if (!corners.every(at => parent.contains(document.elementFromPoint(...at)))) continue;
      const gap = last && Math.abs(box.bottom - last.bottom) < box.height / 2 ? box.left - last.right : Infinity;
      if (Math.abs(gap) < box.height) lines[lines.length - 1] += (gap > 1 ? " " : "") + word[0];
      else lines.push(word[0]);
      last = box;
    }
  }
  return lines;
}"""


def rendered(share, pages):
    """Yields each page's frames, as pairs of a picture and its lines."""
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        fonts = Path(folder, "fonts.conf")
        fonts.write_text(_FONTS.format(fonts=share / "fonts"))
        environment = os.environ | {"FONTCONFIG_FILE": str(fonts), "HOME": folder}
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), env=environment)
        for page in pages:
            with browser.new_context(viewport=WINDOW, device_scale_factor=page.scale, offline=True) as context:
                tab = context.new_page()
                tab.goto((share / page.file).as_uri())
                tab.add_style_tag(content=_STYLE.format(page))
                tab.evaluate(f"scrollTo(0, {page.top})")
                frames = []
                for distance in SCROLLS:
                    tab.evaluate(f"scrollBy(0, {distance})")
                    frames.append((Image.open(io.BytesIO(tab.screenshot())), tab.evaluate(_LINES)))
            yield frames
