"""Files as programs save them, and what is read from them."""

import io
import os
import zipfile
from datetime import datetime
from xml.sax.saxutils import escape

from autoclawd.app.hearing.transcripts import read_transcript

SAVED = datetime(2024, 2, 10, 18, 0).astimezone()


def save(folder, name, content, at=SAVED):
    (file := folder / name).parent.mkdir(exist_ok=True)
    file.write_bytes(content.encode() if isinstance(content, str) else content)
    os.utime(file, (at.timestamp(), at.timestamp()))
    return file


def words_in(folder, name, content):
    return next(read_transcript(save(folder, name, content)).batches)


def read(folder, name, content):
    return [(each.start, each.end, each.speaker, each.raw) for each in words_in(folder, name, content)]


def local(moment):
    return f"{moment.astimezone():%Y-%m-%d %H:%M:%S}"


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(content := io.BytesIO(), "w", method) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def document(body):
    return zipped({"word/document.xml": f'<w:document xmlns:w="w"><w:body>{body}</w:body></w:document>'})


def docx(*paragraphs):
    """Word cuts a paragraph into runs anywhere, and lists its tab stops with the same element as a tab."""
    runs = (
        "".join("<w:r><w:br/></w:r>" if each == "\n" else f"<w:r><w:t>{escape(each)}</w:t></w:r>" for each in text)
        for text in paragraphs
    )
    return document("".join(f"<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr>{each}</w:p>" for each in runs))
