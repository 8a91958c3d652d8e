"""Written answers as a line that is fit to be heard."""

import re

from autoclawd.app.domain.answers import CITATION, Answer
from autoclawd.app.domain.secrets import REDACTED
from autoclawd.app.domain.text import plain

# About half a minute. Nothing is heard meanwhile, so it does not go on for long.
MOST_CHARACTERS = 450
_MORE = "The rest is on the screen."
_CODE = re.compile(r"```.*?(?:```|$)", re.DOTALL)
_LINK = re.compile(r"\[([^\]\n]*)\]\([^)\s]*\)")
_ADDRESS = re.compile(r"https?://([^/\s]+)\S*")
_MARKS = re.compile(r"^\s*(?:[-*+>]|#+)\s+|[*`|]", re.MULTILINE)


def answer_aloud(answer: Answer) -> str:
    """With no model to write an answer, the pill shows passages, and the best of them is read."""
    if answer.only_quotes and answer.passages:
        return aloud(f"The closest thing I have is: {answer.passages[0].text}")
    return aloud(answer.answer or answer.note)


def aloud(written: str) -> str:
    text = CITATION.sub("", _LINK.sub(r"\1", _CODE.sub("\n", written.replace(REDACTED, "a secret"))))
    lines = (plain(line) for line in _MARKS.sub("", _ADDRESS.sub(r"\1", text)).replace("_", " ").splitlines())
    text = re.sub(r" ([.,])", r"\1", " ".join(line if line[-1] in ".,!?:;" else f"{line}." for line in lines if line))
    if len(text) <= MOST_CHARACTERS:
        return text
    start = text[:MOST_CHARACTERS]
    whole = re.match(r".*[.!?](?= )", start)
    return f"{whole[0] if whole else start.rpartition(' ')[0] + '.'} {_MORE}"
