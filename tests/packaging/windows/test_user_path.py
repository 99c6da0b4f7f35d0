"""The setup's changes to the user's PATH."""

import pytest
from windows.user_path import edited


@pytest.mark.parametrize("path", ["", r"C:\a", r"%HOME%\a;;C:\b;"])
def test_the_users_path_gains_the_folder_once_and_is_restored(path):
    added = edited(path, r"C:\Apps\bin", True)
    assert added.split(";")[-1] == r"C:\Apps\bin"
    assert edited(added, r"c:\apps\BIN", True) == added
    assert edited(added, r"C:\Apps\bin", False) == path
