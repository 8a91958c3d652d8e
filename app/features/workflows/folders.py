"""Where the user's own workflows are."""

from autoclawd.app.storage.home_folders import FolderKind, HomeFolder

WORKFLOWS = HomeFolder("workflows", FolderKind.USERS_FILES)
