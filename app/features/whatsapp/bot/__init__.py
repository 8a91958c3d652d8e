"""The bot: dispatch, chat commands, and what a chat can switch on."""
