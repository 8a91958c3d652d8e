"""Where the browser keeps its profile and its cookies, and where replays keep their outputs' files."""

from autoclawd.app.storage.home_folders import FolderKind, HomeFolder

BROWSER = HomeFolder("browser", FolderKind.NOT_BACKED_UP)
OUTPUTS = HomeFolder("outputs", FolderKind.ROW_FILES)
