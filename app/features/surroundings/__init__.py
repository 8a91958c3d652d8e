"""The clipboard, the place and the song, as episodes on the timeline."""
