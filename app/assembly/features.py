"""The one list of features. Each name is a folder in `app/features`, and in `ui/features` if it has windows."""

from importlib import import_module

from autoclawd.app.feature import Features

NAMES: tuple[str, ...] = (
    "surroundings",
    "speaking",
    "meetings",
    "whatsapp",
    "webapps",
    "assistant",
    "workflows",
    "learning",
)

FEATURES = Features(tuple(import_module(f"autoclawd.app.features.{name}.feature").FEATURE for name in NAMES))
