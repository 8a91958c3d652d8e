"""Where the browser keeps its profile and its cookies."""

from autoclawd.app.storage.home_folders import FolderKind, HomeFolder

BROWSER = HomeFolder("browser", FolderKind.NOT_BACKED_UP)
