"""WhatsApp: the accounts, the owner's self-chat, and the bot for chats that the owner enables."""
