"""The root account's self-chat, which alone speaks for the owner."""
