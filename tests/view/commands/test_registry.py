"""Commands are known by id, whatever their titles."""

import pytest
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QToolButton

from svmdesk.model.learning.machine import Settings
from svmdesk.view.commands.registry import Command, Commands
from svmdesk.view.menus import file_menu
from svmdesk.view.picture.canvas.gestures import Tool
from svmdesk.workspace.opening import Example


def test_an_example_named_like_a_tool_leaves_the_tool_alone(new_user, monkeypatch):
    monkeypatch.setattr(file_menu, "EXAMPLES", [Example("Circle", "xor.csv", Settings())])
    user = new_user()
    buttons = user.window.findChildren(QToolButton)
    user.press(next(button for button in buttons if button.text() == "Circle"))
    assert user.canvas.tool is Tool.CIRCLE
    assert user.workspace.name == "Example: Overlapping"
    user.do("Examples", "Circle")
    assert user.workspace.name == "Example: Circle"
    assert user.find("Tools", "Select").isChecked()
    assert not user.find("Tools", "Circle").isChecked()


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
    assert user.find("Edit", "Python") is user.find("Export", "Python")
    user.do("Undo")
    user.do("New")
    assert not user.find("Predict").isEnabled()
    assert user.find("Snap to grid").isChecked()
