"""What a feature declares. The core knows a feature only through these hooks, and each exists for a present use."""

from collections.abc import Iterator


class Feature:
    """The base of the class in each `features/NAME/feature.py`.

    Every command loads that file, so it imports little at the top, and a hook imports what it needs when it is called.
    """

    # The features whose code this one imports.
    needs: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        """That of its folders."""
        return type(self).__module__.split(".")[-2]


class Features:
    """The features of this app, in the order of their list."""

    def __init__(self, features: tuple[Feature, ...]) -> None:
        self._features = features

    def __iter__(self) -> Iterator[Feature]:
        return iter(self._features)
