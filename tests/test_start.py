import gc
import sys
from types import ModuleType

import pytest

from spacy_rst._start import MANY_MODULES, paused_gc


def made_while_importing(modules, monkeypatch):
    with paused_gc():
        for number in range(modules):
            monkeypatch.setitem(sys.modules, f"made_up_{number}", ModuleType("made_up"))
        return []


@pytest.mark.parametrize(("modules", "is_old"), [(0, False), (MANY_MODULES + 1, True)])
def test_only_a_first_load_ages_its_objects(modules, is_old, monkeypatch):
    gc.collect()
    monkeypatch.setattr(gc, "get_freeze_count", lambda: 0)  # some Pythons freeze their own objects
    made = made_while_importing(modules, monkeypatch)
    assert any(other is made for other in gc.get_objects(2)) == is_old
    assert gc.isenabled()


def test_what_a_program_froze_stays_frozen(monkeypatch):
    gc.freeze()
    try:
        made_while_importing(MANY_MODULES + 1, monkeypatch)
        assert gc.get_freeze_count()
    finally:
        gc.unfreeze()
