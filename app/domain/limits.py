"""Input past these limits is refused before any work is done on it."""

from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.text import is_unicode, plain

RECORDING_HOURS = 12
SOUND_TRACKS = 8
TRANSCRIPT_BYTES = 5_000_000
TRANSCRIPT_HOURS = 1_000
# The XML of a Word document, unpacked, and how deeply its elements lie within each other.
DOCUMENT_BYTES = 50_000_000
DOCUMENT_DEPTH = 100
ARCHIVE_FILES = 50_000
TEXT_CHARACTERS = 10_000
FACT_CHARACTERS = 2_000
ATTACHMENTS = 10
ATTACHMENT_BYTES = 20_000_000
SKILL_CHARACTERS = 200_000
FRONT_MATTER_CHARACTERS = 20_000
SKILL_FILES = 500
SKILL_BYTES = 20_000_000
INSTALL_SECONDS = 600
CLONE_BYTES = 300_000_000
CLONE_FILES = 20_000
CLONE_SECONDS = 300
WATCHED_FILES = 10_000
TRIGGER_STARTS_AN_HOUR = 120
INPUTS = 50
HANDED_FILES = 500
SEARCHED_FOLDERS = 20_000
INDEX_BYTES = 5_000_000
IMAGE_PIXELS = 50_000_000
# Windows cannot place a moment outside these in the local time zone.
# Windows has no local time before 1970, and Python looks a day to either side of the moment that it converts.
YEARS = range(1971, 3000)
PROJECT_FILES = 100_000
PROJECT_BYTES = 2_000_000_000


def checked_text(text: str, what: str = "The text") -> str:
    """Typed or received text, stripped, once it is known to fit."""
    if len(text) > TEXT_CHARACTERS:
        raise UserError(f"{what} is over the limit of {TEXT_CHARACTERS:,} characters. Split it up.")
    if not plain(text):
        raise UserError(f"{what} is empty. Write a few words.")
    if not is_unicode(text):
        raise UserError(f"{what} is not valid Unicode. Send it as UTF-8.")
    return text.strip()
