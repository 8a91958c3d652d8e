"""An output's file as text, for a caller that cannot open files."""

from pathlib import Path

from autoclawd.app.features.webapps.csv_text import as_csv
from autoclawd.app.features.webapps.sheets.delimited import decoded
from autoclawd.app.features.webapps.sheets.files import content_of, grids_in, is_workbook


def text_of(file: Path) -> str:
    """A workbook is its sheets as CSV, each under its name."""
    content = content_of(file)
    if not is_workbook(content):
        return decoded(content)
    return "\n".join(as_csv([(grid.name,), *(line.cells for line in grid.lines)]) for grid in grids_in(content))
