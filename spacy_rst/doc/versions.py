"""Versions of the stored formats. Older data is upgraded, and only newer data is refused."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..errors import RstError

Stored = dict[str, Any]


@dataclass(frozen=True)
class Versions:
    """The version history of one stored format.

    To change the format, append to `upgrades` a function that turns the last version into the new
    one.

    subject: what messages call the data.
    upgrades: the steps from version 1 to 2, from 2 to 3, and so on.
    """

    subject: str
    upgrades: tuple[Callable[[Stored], Stored], ...] = ()

    @property
    def current(self) -> int:
        """The number of the newest version."""
        return len(self.upgrades) + 1

    def stamped(self, stored: Stored) -> Stored:
        """Return a copy of the data that is marked with the current version."""
        return {**stored, "version": self.current}

    def upgraded(self, stored: Stored) -> Stored:
        """Return the data in the current version's format.

        Raises RstError if its "version" is missing, invalid or newer than the current one.
        """
        version = stored.get("version")
        if not isinstance(version, int) or version < 1:
            raise RstError(f'{self.subject} has no valid "version", but {version!r}.')
        if version > self.current:
            raise RstError(
                f"{self.subject} has format version {version}, and this spacy-rst reads up to "
                f"version {self.current}. Upgrade spacy-rst."
            )
        for upgrade in self.upgrades[version - 1 :]:
            stored = upgrade(stored)
        return stored
