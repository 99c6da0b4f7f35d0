"""Paths in the checkout, and the project's version and summary."""

import re
import tomllib
from pathlib import Path
from string import Template

PACKAGING = Path(__file__).resolve().parents[1]
ROOT = PACKAGING.parent
BUILD = ROOT / "build"
DIST = ROOT / "dist"


def version() -> str:
    """The app's version, read from its source because the build's Python cannot import it."""
    source = (ROOT / "svmdesk/__init__.py").read_text("utf-8")
    (number,) = re.findall(r'^__version__ = "(.+)"$', source, re.MULTILINE)
    return str(number)


def summary() -> str:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    return str(project["description"]).rstrip(".")


def fill_template(template: str, **values: object) -> str:
    """The text of a template in packaging/, with $version, $summary and `values` filled in."""
    text = (PACKAGING / template).read_text("utf-8")
    return Template(text).substitute(values, version=version(), summary=summary())
