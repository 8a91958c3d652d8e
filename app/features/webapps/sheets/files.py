"""Opens a file of rows, by what is in it and not by its name."""

from pathlib import Path

from autoclawd.app.domain.errors import UserError
from autoclawd.app.features.webapps.sheets.grid import FILE_BYTES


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
