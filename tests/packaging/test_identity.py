"""The app and its installers name it alike."""

import re

from common.checkout import PACKAGING, ROOT


def test_the_app_and_its_shortcuts_agree_on_its_identity():
    app = (ROOT / "svmdesk/view/app.py").read_text("utf-8")
    (identity,) = re.findall(r'AppUserModelID\("(.+)"\)', app)
    assert f'APP_ID "{identity}"' in (PACKAGING / "windows/setup.nsi").read_text("utf-8")
    app = (ROOT / "svmdesk/view/application.py").read_text("utf-8")
    (entry,) = re.findall(r'setDesktopFileName\("(.+)"\)', app)
    assert (PACKAGING / f"linux/{entry}.desktop").is_file()
