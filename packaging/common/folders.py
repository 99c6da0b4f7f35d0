"""Small file and folder operations for the builds."""

import shutil
from pathlib import Path


def recreate_folder(folder: Path) -> Path:
    """Create the folder, deleting whatever was there, and return it."""
    remove(folder)
    folder.mkdir(parents=True)
    return folder


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def copy_into(source: Path, folder: Path) -> None:
    """Copy a file or a tree into `folder`, resolving symlinks so that no installer holds one."""
    folder.mkdir(parents=True, exist_ok=True)
    if source.is_dir():
        ignore = shutil.ignore_patterns("__pycache__")
        shutil.copytree(source, folder / source.name, ignore=ignore, dirs_exist_ok=True)
    else:
        shutil.copy(source, folder)


def write(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)


def files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


def starts_with(path: Path, magic: bytes) -> bool:
    with path.open("rb") as stream:
        return stream.read(len(magic)) == magic


def kibibytes(folder: Path) -> int:
    return sum(path.stat().st_size for path in files_in(folder)) // 1024
