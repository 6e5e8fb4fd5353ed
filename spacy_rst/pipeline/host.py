"""What a `Pretrained` component knows about its host, the pipeline that it stands in."""

from typing import Any

from spacy.language import Language
from spacy.pipeline.transition_parser import Parser

BOUND_BY_SENTENCES = {"token.is_sent_start", "doc.ents"}  # as a parser and NER declare themselves


class HostAware:
    """A mixin that lets a component find the components after it.

    `add_pipe(source=...)` tells a component nothing of its new host. But whenever a pipeline
    changes, spaCy empties `listener_map` and calls `find_listeners` with each later component. So
    this class implements spaCy's protocol for listeners, only to record those calls.
    """

    host: Language  # the pipeline that made it
    listener_map: dict[str, list[Any]]
    listeners = listening_components = ()

    def find_listeners(self, component: Any) -> None:
        """Record a component that comes later in the pipeline."""
        self.listener_map.setdefault("later", []).append(component)

    def add_listener(self, listener: Any, component_name: str) -> None:
        """Do nothing, since no component listens to this one."""

    def remove_listener(self, listener: Any, component_name: str) -> bool:
        """Return False, since there is no listener to remove."""
        return False

    def later_components(self) -> list[Any]:
        """Return the components that run after this one.

        In the pipeline that made this component, they are the enabled ones. If it has been sourced
        into another, they are those that `find_listeners` recorded.
        """
        shown = self.listener_map.get("later", [])
        if any(self._name_in_host(component) is None for component in shown):
            return shown
        enabled: list[Any] = [component for _, component in self.host.pipeline]
        return enabled[enabled.index(self) + 1 :] if self in enabled else []

    def is_bound_by_sentences(self, component: Any) -> bool:
        """Tell whether preset sentences constrain the component, as they do a parser or NER."""
        if (name := self._name_in_host(component)) is None:
            return isinstance(component, Parser)
        return not BOUND_BY_SENTENCES.isdisjoint(self.host.get_pipe_meta(name).assigns)

    def _name_in_host(self, component: Any) -> str | None:
        return next((name for name, own in self.host.components if own is component), None)
