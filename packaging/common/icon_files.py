"""The icon as PNG, ICO and ICNS."""

import struct
from collections.abc import Collection

from common.checkout import BUILD, PACKAGING, ROOT
from common.folders import recreate_folder
from common.toolbox import run_python

ICON_SOURCE = ROOT / "resources/icon.svg"
ICO_SIZES = (16, 24, 32, 48, 64, 256)
ICNS_KINDS = {32: b"ic11", 64: b"ic12", 128: b"ic07", 256: b"ic08", 512: b"ic09", 1024: b"ic10"}


def render_pngs(sizes: Collection[int]) -> dict[int, bytes]:
    """Render the icon at each size in pixels, and return the PNG files' bytes by size."""
    folder = recreate_folder(BUILD / "icons")
    run_python(PACKAGING / "common/render_icon.py", ICON_SOURCE, folder, *map(str, sizes))
    return {size: (folder / f"{size}.png").read_bytes() for size in sizes}


def ico(images: dict[int, bytes]) -> bytes:
    directory = struct.pack("<3H", 0, 1, len(images))
    offset = len(directory) + 16 * len(images)
    for size, png in images.items():
        side = size % 256  # the format writes 256 as 0
        directory += struct.pack("<4B2H2I", side, side, 0, 0, 1, 32, len(png), offset)
        offset += len(png)
    return directory + b"".join(images.values())


def icns(images: dict[int, bytes]) -> bytes:
    def chunk(kind: bytes, content: bytes) -> bytes:
        return kind + struct.pack(">I", 8 + len(content)) + content

    return chunk(b"icns", b"".join(chunk(ICNS_KINDS[size], png) for size, png in images.items()))
