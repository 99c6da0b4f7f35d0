"""The marks by which svmdesk knows the files that it wrote."""

import re
import zlib
from collections.abc import Callable

CREATOR = "svmdesk"
PNG_KEYWORD = "Software"
SVG_DESCRIPTION = f"Drawn by {CREATOR}"
HTML_GENERATOR = f'<meta name="generator" content="{CREATOR}">'

_PDF_CREATOR = b"/Creator (\xfe\xff" + CREATOR.encode("utf-16-be") + b")"
_PDF_PRODUCER = b"/Producer (\xfe\xff" + "Qt ".encode("utf-16-be")
_PDF_END = re.compile(rb"startxref\s+\d+\s+%%EOF")


def marked_latex(document: str) -> str:
    """The document with a last line that holds its checksum, since people edit LaTeX in place."""
    return f"{document}% {_signature(document)}\n"


def is_own_latex(content: bytes) -> bool:
    return _is_unedited(content, marked_latex)


def marked_xml(document: str) -> str:
    return f"{document}<!-- {_signature(document)} -->\n"


def is_own_xml(content: bytes) -> bool:
    return _is_unedited(content, marked_xml)


def _signature(document: str) -> str:
    return f"Written by {CREATOR}, checksum {zlib.crc32(document.encode(errors='replace')):08x}"


def _is_unedited(content: bytes, marked: Callable[[str], str]) -> bool:
    """Whether svmdesk wrote it, and nothing but its line endings has changed since."""
    lines = content.decode(errors="replace").replace("\r\n", "\n").splitlines(keepends=True)
    return "".join(lines) == marked("".join(lines[:-1]))


def with_blank_mark(content: bytes) -> bytes:
    """The text with its checksum at the end of its last line, as spaces and tabs.

    This is for LIBSVM's files, which cannot hold a comment.
    """
    content = content.rstrip()
    bits = f" {zlib.crc32(content):032b}\n".encode()
    return content + bits.translate(bytes.maketrans(b"01", b" \t"))


def has_blank_mark(content: bytes) -> bool:
    content = content.replace(b"\r\n", b"\n")
    return content == with_blank_mark(content)


def is_own_pdf(content: bytes) -> bool:
    """A program that annotates a PDF either appends a revision or names itself as the producer."""
    is_marked = _PDF_CREATOR in content and _PDF_PRODUCER in content
    return is_marked and len(_PDF_END.findall(content)) == 1


def is_own_png(content: bytes) -> bool:
    return f"tEXt{PNG_KEYWORD}\0{CREATOR}".encode() in content


def is_own_svg(content: bytes) -> bool:
    """The description must be the whole image's, and not that of a figure pasted into it."""
    start = rf"[^<]*<\?xml[^>]*>\s*<svg[^>]*>\s*<title>[^<]*</title>\s*<desc>{SVG_DESCRIPTION}<"
    return re.match(start.encode(), content) is not None


def is_own_html(content: bytes) -> bool:
    return HTML_GENERATOR.encode() in content
