"""An output's file as text, for a caller that cannot open files."""

from pathlib import Path

from autoclawd.app.features.webapps.sheets.delimited import decoded
from autoclawd.app.features.webapps.sheets.files import content_of


def text_of(file: Path) -> str:
    return decoded(content_of(file))
