"""WhatsApp in Settings and on the command line."""
