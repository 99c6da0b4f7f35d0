"""`user_path.py add|remove FOLDER` edits the user's PATH, which NSIS itself could truncate."""

import sys


def edited(path: str, folder: str, is_wanted: bool) -> str:
    """Return `path` with the folder added if `is_wanted`, and otherwise with it removed."""
    entries = path.split(";") if path else []
    others = [entry for entry in entries if entry.rstrip("\\").lower() != folder.lower()]
    if not is_wanted:
        return ";".join(others)
    return ";".join([*entries, folder]) if others == entries else path


if __name__ == "__main__" and sys.platform == "win32":
    import winreg

    action, folder = sys.argv[1:]
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
        try:
            before, kind = winreg.QueryValueEx(key, "Path")
        except FileNotFoundError:
            before, kind = "", winreg.REG_EXPAND_SZ
        if after := edited(before, folder, action == "add"):
            winreg.SetValueEx(key, "Path", 0, kind, after)
        elif before:
            winreg.DeleteValue(key, "Path")
