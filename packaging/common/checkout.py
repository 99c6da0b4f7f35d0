"""Where things are in the checkout, and what it says about the project."""

import re
import tomllib
from pathlib import Path
from string import Template

PACKAGING = Path(__file__).resolve().parents[1]
ROOT = PACKAGING.parent
BUILD = ROOT / "build"
DIST = ROOT / "dist"


def version() -> str:
    """Read, not imported: the Python that runs the build has none of the app's dependencies."""
    source = (ROOT / "svmdesk/__init__.py").read_text("utf-8")
    (number,) = re.findall(r'^__version__ = "(.+)"$', source, re.MULTILINE)
    return str(number)


def summary() -> str:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    return str(project["description"]).rstrip(".")


def filled(template: str, **values: object) -> str:
    """A file of packaging/ with its $version, $summary and other placeholders replaced."""
    text = (PACKAGING / template).read_text("utf-8")
    return Template(text).substitute(values, version=version(), summary=summary())
