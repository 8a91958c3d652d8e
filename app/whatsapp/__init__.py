"""The import path that users' chat commands are written against. The feature is in `features/whatsapp`."""
