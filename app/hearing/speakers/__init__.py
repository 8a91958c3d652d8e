"""Who is speaking: turns, the owner's voice, and other people's."""
