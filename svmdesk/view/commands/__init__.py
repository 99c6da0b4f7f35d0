"""The registry of commands, and the code that builds menus, toolbars and shortcuts from it."""
