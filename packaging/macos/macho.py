"""Reads the arm64 code of Mach-O files: its libraries, minimum macOS version and signature."""

import hashlib
import struct
from dataclasses import dataclass, field

UNIVERSAL_MAGIC = b"\xca\xfe\xba\xbe"
THIN_MAGIC = b"\xcf\xfa\xed\xfe"
_ARM64 = 0x0100000C
_LOAD_LIBRARY, _REEXPORT_LIBRARY, _SEARCH_PATH = 0xC, 0x8000001F, 0x8000001C
_CODE_SIGNATURE, _BUILD_VERSION = 0x1D, 0x32
_CODE_DIRECTORY = 0xFADE0C02
_DIGESTS = {1: "sha1", 2: "sha256"}


@dataclass
class Binary:
    libraries: list[str] = field(default_factory=list)
    search_paths: list[str] = field(default_factory=list)
    oldest_macos: tuple[int, int] = (0, 0)
    is_intact: bool = False  # it is signed, and every page matches its signed hash


def arm64_slice(content: bytes) -> bytes | None:
    """The arm64 code of a thin or a universal file, or None if it has none.

    Each slice of a universal file has its own signature, so it is valid as a file by itself.
    """
    if content.startswith(THIN_MAGIC):
        return content if struct.unpack_from("<I", content, 4) == (_ARM64,) else None
    for index in range(struct.unpack_from(">I", content, 4)[0]):
        processor, _, start, size = struct.unpack_from(">4I", content, 8 + 20 * index)
        if processor == _ARM64:
            return content[start : start + size]
    return None


def read_binary(code: bytes) -> Binary:
    """Parse the load commands of a thin 64-bit Mach-O file."""
    binary, start = Binary(), 32
    for _ in range(struct.unpack_from("<I", code, 16)[0]):
        kind, size = struct.unpack_from("<2I", code, start)
        command = code[start : start + size]
        start += size
        first, second = struct.unpack_from("<2I", command.ljust(16, b"\0"), 8)
        if kind in (_LOAD_LIBRARY, _REEXPORT_LIBRARY, _SEARCH_PATH):
            names = binary.search_paths if kind == _SEARCH_PATH else binary.libraries
            names.append(command[first:].partition(b"\0")[0].decode())
        elif kind == _BUILD_VERSION:
            binary.oldest_macos = (second >> 16, second >> 8 & 0xFF)
        elif kind == _CODE_SIGNATURE:
            binary.is_intact = _signature_matches(code, code[first : first + second])
    return binary


def _signature_matches(code: bytes, signature: bytes) -> bool:
    """Whether the signature's code directory holds the hash of every page of the code."""
    for index in range(struct.unpack_from(">I", signature, 8)[0]):
        blob = signature[struct.unpack_from(">I", signature, 16 + 8 * index)[0] :]
        if struct.unpack_from(">I", blob) == (_CODE_DIRECTORY,):
            start, _, _, _, end, _, digest, _, page_bits = struct.unpack_from(">5I4B", blob, 16)
            pages = (
                code[at : min(at + (1 << page_bits), end)] for at in range(0, end, 1 << page_bits)
            )
            hashes = b"".join(hashlib.new(_DIGESTS[digest], page).digest() for page in pages)
            return blob.startswith(hashes, start)
    return False
