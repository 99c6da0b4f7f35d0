"""Commands are known by id, whatever their titles."""

import pytest
from PySide6.QtCore import QObject

from svmdesk.view.commands.registry import Command, Commands


def test_two_commands_cannot_share_an_id(qapp):
    owner = QObject()
    commands = Commands(owner)
    commands.add(Command("go", "Go", list))
    with pytest.raises(ValueError, match="go"):
        commands.add(Command("go", "Leave", list))


def test_commands_follow_the_state_of_the_workspace(user):
    assert not user.find("Undo").isEnabled()
    assert not user.find("Flip class").isEnabled()
    assert user.find("System").isChecked()
    user.do("Select all")
    user.do("Flip class")
    assert user.find("Undo").text().startswith("&Undo flip ")
    user.do("Undo")
    user.do("New")
    assert not user.find("Predict a table").isEnabled()
    assert user.find("Snap to grid").isChecked()
