"""Each switch of a project is stored apart from the others."""

from itertools import product

import pytest
from analyses import document_of
from datasets import LI_HANG

from svmdesk.data.project import Project
from svmdesk.data.view_state import ViewState
from svmdesk.formats.saved.project import load_project, save_project


@pytest.mark.parametrize(("hard", "standardize", "balanced"), [*product([False, True], repeat=3)])
def test_every_setting_comes_back(tmp_path, hard, standardize, balanced):
    saved = {"hard": hard, "C": 0.25, "standardize": standardize, "balanced": balanced}
    save_project(tmp_path / "work.svmdesk", Project(document_of(LI_HANG, **saved)))
    settings = load_project(tmp_path / "work.svmdesk").document.settings
    assert {name: getattr(settings, name) for name in saved} == saved


@pytest.mark.parametrize(("equal_axes", "snap"), [*product([False, True], repeat=2)])
def test_every_switch_of_the_view_comes_back(tmp_path, equal_axes, snap):
    view = ViewState(equal_axes=equal_axes, snap=snap)
    save_project(tmp_path / "work.svmdesk", Project(document_of(LI_HANG), view))
    assert load_project(tmp_path / "work.svmdesk").view == view
