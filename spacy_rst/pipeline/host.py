"""What a ready-made component knows of the pipeline that it stands in."""

from typing import Any

from spacy.language import Language
from spacy.pipeline.transition_parser import Parser

BOUND_BY_SENTENCES = {"token.is_sent_start", "doc.ents"}  # as a parser and NER declare themselves


class HostAware:
    """`add_pipe(source=...)` tells a component nothing of its new host. But whenever a pipeline
    changes, spaCy empties `listener_map` and shows `find_listeners` each later component.
    """

    host: Language  # the pipeline that made it
    listener_map: dict[str, list[Any]]
    listeners = listening_components = ()

    def find_listeners(self, component: Any) -> None:
        self.listener_map.setdefault("later", []).append(component)

    def add_listener(self, listener: Any, component_name: str) -> None:
        """Nothing listens to it."""

    def remove_listener(self, listener: Any, component_name: str) -> bool:
        return False

    def later_components(self) -> list[Any]:
        shown = self.listener_map.get("later", [])
        if any(self._name_in_host(component) is None for component in shown):
            return shown
        enabled: list[Any] = [component for _, component in self.host.pipeline]
        return enabled[enabled.index(self) + 1 :] if self in enabled else []

    def is_bound_by_sentences(self, component: Any) -> bool:
        if (name := self._name_in_host(component)) is None:
            return isinstance(component, Parser)
        return not BOUND_BY_SENTENCES.isdisjoint(self.host.get_pipe_meta(name).assigns)

    def _name_in_host(self, component: Any) -> str | None:
        return next((name for name, own in self.host.components if own is component), None)
