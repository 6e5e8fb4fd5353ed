"""Versions of the stored formats. Older data is upgraded, and only newer data is refused."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..errors import RstError

Stored = dict[str, Any]


@dataclass(frozen=True)
class Versions:
    """To change a format, append the step that turns the last version into the new one."""

    subject: str  # as a message names the data
    upgrades: tuple[Callable[[Stored], Stored], ...] = ()

    @property
    def current(self) -> int:
        return len(self.upgrades) + 1

    def stamped(self, stored: Stored) -> Stored:
        return {**stored, "version": self.current}

    def upgraded(self, stored: Stored) -> Stored:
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
