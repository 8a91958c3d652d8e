"""What this feature adds to the app."""

from autoclawd.app.feature import Feature


class WebAppsFeature(Feature):
    """Web apps in a browser of our own, and the routines that are taught in them."""


FEATURE = WebAppsFeature()
