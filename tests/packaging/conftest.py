"""The build's modules are scripts, which import each other by their bare names."""

import sys
from pathlib import Path

_PACKAGING = Path(__file__).parents[2] / "packaging"
sys.path += [str(_PACKAGING), str(_PACKAGING / "windows")]
