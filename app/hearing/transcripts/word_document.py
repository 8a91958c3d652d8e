"""The text of a Word document (.docx), as Teams, Meet and Otter export their transcripts."""

from pathlib import Path
from typing import IO, NoReturn
from xml.parsers import expat

from autoclawd.app.domain import limits
from autoclawd.app.domain.errors import UserError
from autoclawd.app.domain.imports import UnknownKindOfFile
from autoclawd.app.hearing.transcripts.archives import open_archive, read_member

_MARKS = {"br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}
# A paragraph's tab stops, text that has been moved elsewhere, and the copy of a text box that is kept for old programs.
_UNSEEN = {"pPr", "moveFrom", "Fallback"}


def text_of(path: Path, file: IO[bytes]) -> str:
    with open_archive(path, file) as archive:
        # Word for the web sometimes calls it document2.xml.
        bodies = [each for each in archive.infolist() if Path(each.filename).match("word/document*.xml")]
        if not bodies:
            raise UnknownKindOfFile.at(path)
        body = read_member(path, archive, bodies[0], limits.DOCUMENT_BYTES)
    try:
        text = _BodyText(path).read(body)
    except (expat.ExpatError, LookupError, ValueError):
        raise UserError(f"{path} is damaged. Export it again.") from None
    if len(text) > limits.TRANSCRIPT_BYTES:
        raise UserError(f"{path} is over the limit of {limits.TRANSCRIPT_BYTES // 10**6} MB of text. Split it up.")
    return text


class _BodyText:
    """Gathers the text as the XML streams past, a line for each paragraph."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._open: list[str] = []
        self._parts: list[str] = []

    def read(self, body: IO[bytes]) -> str:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._characters
        parser.StartDoctypeDeclHandler = self._refuse_entities
        parser.Parse(body.read(), True)
        return "".join(self._parts)

    def _start(self, name: str, _attributes: object) -> None:
        if len(self._open) >= limits.DOCUMENT_DEPTH:
            raise UserError(
                f"{self._path} is nested over the limit of {limits.DOCUMENT_DEPTH} levels. Save it as text."
            )
        self._open.append(name.rpartition(":")[2])
        self._add(_MARKS.get(self._open[-1], ""))

    def _end(self, _name: str) -> None:
        if self._open.pop() == "p":
            self._add("\n")

    def _characters(self, text: str) -> None:
        if self._open[-1] == "t":
            self._add(text)

    def _add(self, text: str) -> None:
        if text and _UNSEEN.isdisjoint(self._open):
            self._parts.append(text)

    def _refuse_entities(self, *_declaration: object) -> NoReturn:
        """Word declares none, and they can make a small document unfold into a huge one."""
        raise expat.ExpatError
