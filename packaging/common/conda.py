"""Fetches packages from conda-forge."""

import json
from dataclasses import dataclass
from pathlib import Path

from common.checkout import BUILD
from common.folders import remove
from common.programs import run


@dataclass(frozen=True)
class CondaPackage:
    name: str
    version: str
    folder: Path


def create_environment(prefix: Path, *arguments: str) -> None:
    remove(prefix)
    options = ("--yes", "--quiet", "--override-channels", "--channel", "conda-forge")
    prefixes = (f"--root-prefix={BUILD / 'conda'}", f"--prefix={prefix}")
    run("micromamba", "create", *options, *prefixes, *arguments)


def download_packages(platform: str, pins: list[str]) -> list[CondaPackage]:
    """Download the pinned packages, and return their unmodified folders in conda's cache.

    The installed copies are of no use: installing rewrites paths in binaries, which breaks their
    macOS signatures.
    """
    prefix = BUILD / "conda" / platform
    create_environment(prefix, "--platform", platform, "--no-deps", "--no-pyc", *pins)
    records = [json.loads(path.read_bytes()) for path in sorted(prefix.glob("conda-meta/*.json"))]
    return [
        CondaPackage(record["name"], record["version"], Path(record["extracted_package_dir"]))
        for record in records
        if f"{record['name']}={record['version']}" in pins  # micromamba adds pip on its own
    ]
