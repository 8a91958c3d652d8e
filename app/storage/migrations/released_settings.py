"""The settings that features have had in a release. Like their tables, they outlast a feature that is deleted."""

FEATURE_SECTIONS = frozenset({"surroundings", "learning", "chat", "webapps", "whatsapp"})
FEATURE_KEYS = frozenset({"keep.chat_days", "keep.replay_days", "keep.whatsapp_days"})
