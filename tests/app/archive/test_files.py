"""Words are found in files as people save them, or the file is named as one that could not be searched."""

import gzip
import io
import tarfile
import zipfile
from email.message import EmailMessage

import pypdf
import pytest
from PIL import Image
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from autoclawd.app.archive.forget_scope import search_for
from autoclawd.app.domain.forgetting import Phrase

LINE = "Dear all,\r\nRenée owes us 5000 for the café, and she will pay on Friday.\r\n"


def zipped(files):
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return saved.getvalue()


def tarred(content):
    with tarfile.open(fileobj=(saved := io.BytesIO()), mode="w:gz") as archive:
        member = tarfile.TarInfo("a.txt")
        member.size = len(content)
        archive.addfile(member, io.BytesIO(content))
    return saved.getvalue()


def office(name, markup):
    return zipped({"[Content_Types].xml": "<Types/>", "word/styles.xml": "<a>Mark</a>", name: markup})


def pdf(text, password=None):
    writer, stream = pypdf.PdfWriter(), DecodedStreamObject()
    page = writer.add_blank_page(200, 200)
    font = DictionaryObject(
        {NameObject("/Subtype"): NameObject("/Type1"), NameObject("/BaseFont"): NameObject("/Courier")}
    )
    fonts = DictionaryObject({NameObject("/F"): font})
    page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
    stream.set_data(f"BT /F 9 Tf ({text}) Tj ET".encode())
    page.replace_contents(stream.flate_encode())
    if password:
        writer.encrypt(password, algorithm="RC4-128")
    writer.write(saved := io.BytesIO())
    return saved.getvalue()


def mail():
    message = EmailMessage()
    message.set_content(LINE, cte="base64")
    return bytes(message)


def picture():
    Image.new("RGB", (4, 4)).save(saved := io.BytesIO(), "PNG")
    return saved.getvalue()


def finding(tmp_path, phrase, content):
    (file := tmp_path / "file").write_bytes(content)
    found = search_for(Phrase(phrase)).file(file)
    return getattr(found, "reason", found)


SAVED = {
    **{encoding: LINE.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-be", "cp1252", "mac-roman")},
    "late": b"Nothing here.\n" * 30_000 + LINE.encode(),
    "json": b'{"note": "Dear all,\\nRen\\u00e9e owes us"}',
    "html": b"<p>Ren&eacute;e&nbsp;owes us</p>",
    "short": "Renée;5".encode("cp1252"),
    "emoji": "Renée: 😂😂🙈🙈 ✔✔ §§¤¤ ░▒▓░▒▓".encode(),
    "damaged": "Renée owes us €".encode()[:-1],
    "utf-32": LINE.encode("utf-32"),
    "rtf": rb"{\rtf1\ansi{\fonttbl{\f0 Mark;}}Dear all,\par {\b Ren\'e9e} owes us}",
    "docx": office("word/document.xml", "<w:p><w:t>Hi</w:t></w:p><w:p><w:r><w:t>Re</w:t></w:r><w:t>née</w:t></w:p>"),
    "xlsx": office("xl/sharedStrings.xml", "<si><t>Name</t></si><si><t>Renée</t></si><si><t>Sum</t></si>"),
    "doc": bytes.fromhex("d0cf11e0a1b11ae1") + bytes(500) + LINE.encode("utf-16-le") + b"\xff" * 500,
    "pdf": pdf("Renee owes us"),
    "zip": zipped({"inner.zip": zipped({"a.txt": LINE})}),
    "gzip": gzip.compress(LINE.encode()),
    "tar": tarred(LINE.encode()),
    "mail": mail(),
}


@pytest.mark.parametrize("kind", SAVED)
def test_a_word_is_found_however_the_file_was_saved(tmp_path, kind):
    assert finding(tmp_path, "Renée", SAVED[kind]) is True
    assert finding(tmp_path, "Mark", SAVED[kind]) is not True


@pytest.mark.parametrize(
    "content",
    [
        b"<p>I don&#8217;t</p>",
        b'"I don\\u2019t"',
        rb"{\rtf1 I don\rquote t, I don\'92t}",
        b"Content-Transfer-Encoding: quoted-printable\n\nI don=E2=80=99t",
        "I don’t know".encode("cp1252"),
    ],
)
def test_an_escaped_apostrophe_does_not_end_a_word(tmp_path, content):
    assert finding(tmp_path, "Don", content) is not True


@pytest.mark.parametrize(("word", "encoding"), [("Иван", "koi8_r"), ("Łukasz", "iso8859_2"), ("田中", "shift_jis")])
def test_a_word_is_found_in_an_old_code_page(tmp_path, word, encoding):
    assert finding(tmp_path, word, f"{word};5".encode(encoding)) is True


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (picture(), "is a picture"),
        (zipped({"a.png": picture()}), "has a picture in it"),
        (pdf(""), "has pages with no text, as a scan has"),
        (pdf("Renee", "secret"), "is damaged or locked"),
        (SAVED["docx"][:100], "is damaged or locked"),
        (bytes(range(256)) * 9, "is in a format that AutoClawd cannot read whole"),
    ],
    ids=range(6),
)
def test_a_file_that_cannot_be_searched_says_why(tmp_path, content, reason):
    assert finding(tmp_path, "Renée", content) == reason
