"""The script that the shortcut runs.

pythonw has no console, so a failure to start is shown in a message box and written to a log.
"""

import ctypes
import io
import os
import sys
import traceback
from contextlib import suppress
from pathlib import Path

_ERROR_ICON = 0x10


def _run() -> int:
    try:
        from svmdesk.cli.main import main

        return main()
    except Exception:
        traceback.print_exc()
        return 1


def _show(details: str) -> None:
    log = Path(os.environ.get("LOCALAPPDATA", Path.home()), "svmdesk", "errors.log")
    text = f"svmdesk had to stop. Ctrl+C copies this message.\n\n{details[-1500:]}"
    with suppress(OSError):
        log.parent.mkdir(parents=True, exist_ok=True)
        with log.open("a", encoding="utf-8", errors="replace") as stream:
            print(details, file=stream)
        text += f"\nThe details are in {log}."
    if sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, text, "svmdesk", _ERROR_ICON)


if __name__ == "__main__":
    sys.stderr = errors = io.StringIO()
    status = _run()
    if status and errors.getvalue():
        _show(errors.getvalue())
    sys.exit(status)
