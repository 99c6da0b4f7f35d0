"""The app and its installers use the same application id."""

import re

from common.checkout import PACKAGING, ROOT


def test_the_app_and_its_desktop_shortcuts_use_the_same_app_id():
    app = (ROOT / "svmdesk/view/app.py").read_text("utf-8")
    (identity,) = re.findall(r'AppUserModelID\("(.+)"\)', app)
    assert f'APP_ID "{identity}"' in (PACKAGING / "windows/setup.nsi").read_text("utf-8")
    app = (ROOT / "svmdesk/view/shell/application.py").read_text("utf-8")
    (entry,) = re.findall(r'setDesktopFileName\("(.+)"\)', app)
    assert (PACKAGING / f"linux/{entry}.desktop").is_file()
