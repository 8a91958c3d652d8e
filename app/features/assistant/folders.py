"""Each of these has a folder for each chat: for the files that Dot was given, and for what its shell made."""

from autoclawd.app.storage.home_folders import FolderKind, HomeFolder

CHATS = HomeFolder("chats", FolderKind.ROW_FILES)
WORKSPACES = HomeFolder("workspaces", FolderKind.WORKING_FILES)
