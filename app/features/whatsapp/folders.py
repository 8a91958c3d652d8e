"""Where the pairings, the media on their way in or out, and the user's own chat commands are."""

from autoclawd.app.storage.home_folders import FolderKind, HomeFolder

WHATSAPP = HomeFolder("whatsapp", FolderKind.NOT_BACKED_UP)
IN_TRANSIT = HomeFolder("whatsapp/in-transit", FolderKind.NOT_BACKED_UP)
COMMANDS = HomeFolder("commands", FolderKind.USERS_FILES, old_backups_lack_it=True)
