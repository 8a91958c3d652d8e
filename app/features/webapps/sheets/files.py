"""Opens a file of rows, by what is in it and not by its name."""

from pathlib import Path

from autoclawd.app.domain.errors import UserError
from autoclawd.app.features.webapps.sheets.delimited import decoded, grids_in_text
from autoclawd.app.features.webapps.sheets.grid import FILE_BYTES, Grid

# A zip archive, and the container of .xls files and of workbooks that have a password.
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def content_of(file: Path) -> bytes:
    if not file.is_file():
        raise UserError(f"There is no file at {file}.")
    try:
        with file.open("rb") as opened:
            content = opened.read(FILE_BYTES + 1)
    except OSError as error:
        raise UserError(f"{file} could not be read: {error.strerror}.") from None
    if len(content) > FILE_BYTES:
        raise UserError(f"{file.name} is over the limit of {FILE_BYTES // 10**6} MB. Split it up.")
    return content


def is_workbook(content: bytes) -> bool:
    return content.startswith(_WORKBOOKS)


def grids_in(content: bytes) -> list[Grid]:
    if is_workbook(content):
        from autoclawd.app.features.webapps.sheets.workbook import grids_in_workbook

        return grids_in_workbook(content)
    return grids_in_text(decoded(content))
