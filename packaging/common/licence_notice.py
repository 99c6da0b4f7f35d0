"""Gathers the licences of all that a runtime bundles into one text."""

import json
import re
import textwrap
import tomllib
from collections.abc import Iterator
from importlib.metadata import Distribution, distributions
from pathlib import Path

from common.checkout import PACKAGING
from common.conda import CondaPackage
from common.folders import files_in
from common.programs import BuildError
from common.targets import Target

_KEPT_TEXTS = PACKAGING / "common/licences"
# These wheels carry no text of an open licence.
_WHEEL_LICENCES = {
    "arro3-core": "Apache-2.0.txt",
    "arro3-io": "Apache-2.0.txt",
    "PySide6_Essentials": "LGPL-3.0.txt",
    "shiboken6": "LGPL-3.0.txt",
}
_LICENCE_NAME = re.compile(r"(LICEN[CS]E|COPYING|NOTICE)(?!.*\.(docx|rtf)$)", re.IGNORECASE)

Section = tuple[str, list[str]]


def licence_notice(target: Target, packages: list[CondaPackage], site: Path) -> str:
    sections = [
        *_wheel_sections(site),
        *((f"{p.name} {p.version}", _texts_in(p.folder / "info/licenses")) for p in packages),
        *_kept_sections(target),
    ]
    if bare := [title for title, texts in sections if not texts]:
        raise BuildError(f"No licence text was found for {', '.join(bare)}.")
    return _laid_out(sections)


def _laid_out(sections: list[Section]) -> str:
    parts = ["This copy of svmdesk bundles:\n" + "\n".join(f"- {t}" for t, _ in sections)]
    first_use: dict[str, str] = {}
    for title, texts in sections:
        parts.append(f"{'=' * 72}\n{textwrap.fill(title, 72)}\n{'=' * 72}")
        for text in texts:
            words = " ".join(text.split())
            parts.append(f"See also {first_use[words]}." if words in first_use else text)
            first_use.setdefault(words, f"“{title}” above")
    return "\n\n".join(parts) + "\n"


def _wheel_sections(site: Path) -> Iterator[Section]:
    found = distributions(path=[str(site)])
    for wheel in sorted(found, key=lambda wheel: (wheel.name != "svmdesk", wheel.name.lower())):
        (record,) = (site / path.parent for path in wheel.files or [] if path.name == "METADATA")
        title = f"{wheel.name} {wheel.version}"
        if wheel.name in _WHEEL_LICENCES:
            yield title, [_read(_KEPT_TEXTS / _WHEEL_LICENCES[wheel.name])]
        else:
            yield title, _texts_in(record) + _vendored_texts(wheel, site, record)
        for bill in record.glob("sboms/*.cyclonedx.json"):
            yield f"The Rust crates in {wheel.name}", [_crates(bill)]


def _vendored_texts(wheel: Distribution, site: Path, record: Path) -> list[str]:
    """SciPy keeps the licences of others' code beside that code."""
    paths = [site / path for path in wheel.files or [] if _LICENCE_NAME.match(path.name)]
    return [_read(path) for path in paths if path.is_file() and record not in path.parents]


def _crates(bill: Path) -> str:
    lines = []
    for crate in json.loads(bill.read_bytes())["components"]:
        if crate.get("scope") != "excluded":
            terms = ", ".join(licence["expression"] for licence in crate["licenses"])
            authors = re.sub(r" <.*?>", "", crate.get("author", "its contributors"))
            lines.append(f"{crate['name']} {crate['version']}, by {authors}: {terms}")
    return "\n".join(lines)


def _kept_sections(target: Target) -> Iterator[Section]:
    for part in tomllib.loads(_read(_KEPT_TEXTS / "index.toml"))["part"]:
        if target.name in part.get("systems", [target.name]):
            note = [part["note"].strip()] if "note" in part else []
            yield part["title"], note + [_read(_KEPT_TEXTS / name) for name in part["texts"]]


def _texts_in(folder: Path) -> list[str]:
    return [_read(path) for path in files_in(folder) if _LICENCE_NAME.match(path.name)]


def _read(path: Path) -> str:
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        text = path.read_text("cp1252")
    return text.replace("\f", "").strip("\n")
