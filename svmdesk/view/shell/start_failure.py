"""Reports that Qt failed to start, in a system dialog if there is no terminal to print to."""

import os
import subprocess
import sys
from contextlib import suppress
from textwrap import fill

_MAX_CAUSE_LENGTH = 1200  # about as many characters as a plain dialog can show
_LINE_LENGTH = 90  # xmessage does not wrap lines
_APPLE_ALERT = (
    'on run given\ndisplay alert "svmdesk" message (item 1 of given) as critical\nend run'
)
# Commands to try in order, with the text as their last argument. On Windows, the script that the
# shortcut runs shows what we print to stderr.
_DIALOGS: dict[str, list[tuple[str, ...]]] = {
    "darwin": [("osascript", "-e", _APPLE_ALERT)],
    "linux": [
        ("zenity", "--error", "--title=svmdesk", "--no-markup", "--text"),
        ("kdialog", "--title", "svmdesk", "--error"),
        ("xmessage", "-center", "-title", "svmdesk"),
        ("notify-send", "--urgency=critical", "svmdesk"),
    ],
}


def report_start_failure(cause: str) -> None:
    text = (
        "svmdesk cannot open its window, because Qt did not start:\n\n"
        f"{cause.strip()[:_MAX_CAUSE_LENGTH]}\n\n"
        "Install any library that is named above, or install svmdesk again. "
        "Its commands that draw nothing still work."
    )
    if sys.stderr is not None:
        print(text, file=sys.stderr, flush=True)
    if not os.isatty(2):
        _show_system_dialog(text)


def _show_system_dialog(text: str) -> None:
    if sys.platform == "linux":
        text = "\n".join(fill(line, _LINE_LENGTH) for line in text.splitlines())
    for program, *options in _DIALOGS.get(sys.platform, []):
        with suppress(OSError):  # the program is not installed
            subprocess.run([program, *options, text], check=False)
            return
