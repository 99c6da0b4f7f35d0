"""Build an installer into dist/: python3 packaging/build.py linux|windows|macos"""

import argparse
import sys

from common.checkout import DIST
from common.programs import BuildError, require
from common.toolbox import prepare_toolbox
from linux.builder import build_deb
from macos.builder import build_app
from windows.builder import build_setup

_BUILDERS = {"linux": build_deb, "windows": build_setup, "macos": build_app}
_MAX_MEGABYTES = 100


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("system", choices=_BUILDERS)
    build = _BUILDERS[parser.parse_args().system]
    try:
        require("micromamba")
        prepare_toolbox()
        DIST.mkdir(exist_ok=True)
        installer = build()
    except BuildError as error:
        sys.exit(str(error))
    megabytes = installer.stat().st_size / 1e6
    print(f"{installer}: {megabytes:.1f} MB")
    if megabytes >= _MAX_MEGABYTES:
        sys.exit(f"It must stay under {_MAX_MEGABYTES} MB.")


if __name__ == "__main__":
    main()
