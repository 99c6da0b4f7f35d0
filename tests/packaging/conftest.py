"""The build is run as a script, so its packages are found beside build.py."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[2] / "packaging"))
