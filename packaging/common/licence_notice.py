"""Gathers the licences of everything that a runtime bundles into one text."""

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

_STORED_TEXTS = PACKAGING / "common/licences"
# These wheels do not include the text of their open-source licence, so we store it.
_WHEEL_LICENCES = {
    "arro3-core": "Apache-2.0.txt",
    "arro3-io": "Apache-2.0.txt",
    "latex2mathml": "latex2mathml.txt",
    "PySide6_Essentials": "LGPL-3.0.txt",
    "shiboken6": "LGPL-3.0.txt",
}
_LICENCE_NAME = re.compile(r"(LICEN[CS]E|COPYING|NOTICE)(?!.*\.(docx|rtf)$)", re.IGNORECASE)

Section = tuple[str, list[str]]


def licence_notice(target: Target, packages: list[CondaPackage], site: Path) -> str:
    sections = [
        *_wheel_sections(site),
        *((f"{p.name} {p.version}", _texts_in(p.folder / "info/licenses")) for p in packages),
        *_stored_sections(target),
    ]
    if without_text := [title for title, texts in sections if not texts]:
        raise BuildError(f"No licence text was found for {', '.join(without_text)}.")
    return _join_sections(sections)


def _join_sections(sections: list[Section]) -> str:
    """List the titles, then give each section. A repeated licence refers to its first copy."""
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
        (dist_info,) = (site / path.parent for path in wheel.files or [] if path.name == "METADATA")
        title = f"{wheel.name} {wheel.version}"
        if wheel.name in _WHEEL_LICENCES:
            yield title, [_read(_STORED_TEXTS / _WHEEL_LICENCES[wheel.name])]
        else:
            yield title, _texts_in(dist_info) + _vendored_texts(wheel, site, dist_info)
        for sbom in dist_info.glob("sboms/*.cyclonedx.json"):
            yield f"The Rust crates in {wheel.name}", [_crate_list(sbom)]


def _vendored_texts(wheel: Distribution, site: Path, dist_info: Path) -> list[str]:
    """Licence files outside .dist-info: SciPy keeps those of vendored code beside that code."""
    paths = [site / path for path in wheel.files or [] if _LICENCE_NAME.match(path.name)]
    return [_read(path) for path in paths if path.is_file() and dist_info not in path.parents]


def _crate_list(sbom: Path) -> str:
    """One line for each Rust crate in a CycloneDX bill of materials: its authors and licence."""
    lines = []
    for crate in json.loads(sbom.read_bytes())["components"]:
        if crate.get("scope") != "excluded":
            terms = ", ".join(licence["expression"] for licence in crate["licenses"])
            authors = re.sub(r" <.*?>", "", crate.get("author", "its contributors"))
            lines.append(f"{crate['name']} {crate['version']}, by {authors}: {terms}")
    return "\n".join(lines)


def _stored_sections(target: Target) -> Iterator[Section]:
    """The sections that licences/index.toml lists for this system."""
    for part in tomllib.loads(_read(_STORED_TEXTS / "index.toml"))["part"]:
        if target.name in part.get("systems", [target.name]):
            note = [part["note"].strip()] if "note" in part else []
            yield part["title"], note + [_read(_STORED_TEXTS / name) for name in part["texts"]]


def _texts_in(folder: Path) -> list[str]:
    return [_read(path) for path in files_in(folder) if _LICENCE_NAME.match(path.name)]


def _read(path: Path) -> str:
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        text = path.read_text("cp1252")
    return text.replace("\f", "").strip("\n")
