"""The words or the picture in a file or a page."""

import io
import logging
import re
from urllib.parse import urljoin

from autoclawd.app.domain.decoding import decode
from autoclawd.app.domain.errors import UserError

TEXT_CHARACTERS = 200_000
PDF_PAGES = 200
# Providers scale anything larger down to this.
PICTURE_PIXELS = 1568
_PICTURE = re.compile(rb"\x89PNG\r\n|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP", re.DOTALL)


def text_of(content: bytes, name: str, encoding: str | None = None) -> str:
    """Of text in any usual encoding, or of a PDF. Anything else has none."""
    if content.startswith(b"%PDF-"):
        return _pdf_text(content, name)
    text = decode(content, encoding).text
    return "" if "\0" in text else re.sub(r"\r\n?", "\n", text)[:TEXT_CHARACTERS]


def _pdf_text(content: bytes, name: str) -> str:
    import pypdf

    # Its warnings quote the document.
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    text = ""
    try:
        for page in pypdf.PdfReader(io.BytesIO(content)).pages[:PDF_PAGES]:
            if len(text := f"{text}{page.extract_text()}\n\n") > TEXT_CHARACTERS:
                break
    except (pypdf.errors.PyPdfError, pypdf.errors.DependencyError, ValueError, LookupError, TypeError, AttributeError):
        raise UserError(f"{name} is a damaged or locked PDF. Print it to a new PDF, and use that.") from None
    return text.strip()[:TEXT_CHARACTERS].encode(errors="replace").decode()


def as_jpeg(content: bytes, name: str) -> bytes | None:
    """Upright, small enough for any provider, and without the place where it was taken. None for other files."""
    if not _PICTURE.match(content):
        return None
    from autoclawd.app.screen.pictures import flattened

    flat = flattened(io.BytesIO(content), name)
    flat.thumbnail((PICTURE_PIXELS, PICTURE_PIXELS))
    saved = io.BytesIO()
    flat.save(saved, "JPEG", quality=88)
    return saved.getvalue()


def page_text(html: bytes, url: str, encoding: str | None) -> tuple[str, str]:
    """The title, and the page as Markdown with whole links."""
    from bs4 import BeautifulSoup
    from markdownify import MarkdownConverter

    page = BeautifulSoup(html, "html.parser", from_encoding=encoding)
    title = page.title.get_text(" ", strip=True) if page.title else ""
    for unwanted in page.select("title, script, style, template, noscript, svg, img, nav, footer, [hidden]"):
        unwanted.extract()
    try:
        for link in page.select("a[href]"):
            link.attrs = {"href": urljoin(url, str(link["href"]))}
        converter = MarkdownConverter(heading_style="atx", escape_asterisks=False, escape_underscores=False)
        text = converter.convert_soup(page.main or page)
    except (RecursionError, ValueError):
        text = page.get_text(" ")
    return title, re.sub(r"\n\s*\n", "\n\n", text).strip()[:TEXT_CHARACTERS]
