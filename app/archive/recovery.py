"""At a start, finishes whatever the last process was killed in."""

from autoclawd.app.archive.drafts import drop_drafts
from autoclawd.app.archive.forgetter import Forgetter, LeftInBackups
from autoclawd.app.archive.restoring import Restorer
from autoclawd.app.storage.home import Home


def finish_interrupted(home: Home, restorer: Restorer, forgetter: Forgetter) -> dict[str, str]:
    """Gives the problems for the status."""
    drop_drafts(home)
    restorer.finish()
    try:
        forgetter.finish()
    except LeftInBackups as error:
        return {"backups": f"A forgetting that was cut off has been finished. {error}"}
    return {}
