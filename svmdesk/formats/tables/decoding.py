"""Turns bytes into text whose lines all end in a line feed."""

import codecs
import re
from contextlib import suppress
from typing import NamedTuple

from svmdesk.data.wording import quoted
from svmdesk.formats.tables.line_limits import check_line_count
from svmdesk.model.errors import InputError, Remedy
from svmdesk.runtime.progress import Progress

_ASSUMED_ENCODING = "Windows-1252"
_SAMPLE_SIZE = 1 << 16  # characters at the start that are searched for control characters
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x19\x1b]")
_MAX_CONTROL_SHARE = 0.03  # with a larger share of control characters, the file is binary
_MARKUP = re.compile(r'\s*+(?:<\?xml|<!doctype|<html|<table|\{\\rtf|(?:\[\s*)?\{\s*")', re.I)
_ADVICE = "Save it as CSV (UTF-8) or as an xlsx workbook."


class Decoded(NamedTuple):
    text: str
    encoding: str | None  # None for any form of Unicode


def decode(data: bytes, encoding: str | None) -> Decoded:
    """Decode with the given encoding, or with the detected one if it is None."""
    return _detect(data) if encoding is None else _decode_as(data, encoding.strip())


def normalise_text(text: str, progress: Progress) -> str:
    """Normalise line endings to line feeds. Refuses binary data, markup and too many lines."""
    if _is_binary(text):
        raise _control_character_error(text)
    text = text.removeprefix("\ufeff").removesuffix("\x1a")
    if _MARKUP.match(text):
        raise InputError("it is a web page, a document or JSON, not a table. Save it as CSV.")
    check_line_count(text.count("\n"))
    if "\r" in text:
        check_line_count(text.count("\r") - text.count("\r\r\n"))
        # Python's csv module ends lines in \r\r\n when it is used carelessly on Windows.
        for ending in ("\r\r\n", "\r\n", "\r"):
            progress(0.0)
            text = text.replace(ending, "\n")
    return text if text.endswith("\n") else text + "\n"


def _unknown_encoding_error(name: str) -> InputError:
    return InputError(
        f"{quoted(name)} is not the name of a text encoding, as utf-8, cp1251 and shift_jis are.",
        Remedy("encoding"),
    )


def _detect(data: bytes) -> Decoded:
    """Decode as UTF-16 if a byte-order mark says so, else as UTF-8, else as Windows-1252.

    UTF-8 goes first because bytes are seldom valid UTF-8 by accident, while almost any are valid
    Windows-1252.
    """
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    with suppress(UnicodeDecodeError):
        return Decoded(data.decode("utf-16" if is_utf16 else "utf-8"), None)
    if not (is_utf16 or data.startswith(codecs.BOM_UTF8)):
        with suppress(UnicodeDecodeError):
            return Decoded(data.decode(_ASSUMED_ENCODING), _ASSUMED_ENCODING)
    raise _not_text_error()


def _decode_as(data: bytes, encoding: str) -> Decoded:
    wrong = f"it is not text in the encoding {encoding}"
    try:
        is_unicode = codecs.lookup(encoding).name.startswith("utf")
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{wrong}: line {line} does not fit.", Remedy("encoding")) from None
    except (LookupError, ValueError):
        raise _unknown_encoding_error(encoding) from None
    if data.startswith(codecs.BOM_UTF8) and not is_unicode:
        raise InputError(f"{wrong}: it is marked as UTF-8.", Remedy("encoding"))
    # Almost any bytes decode as UTF-16, but if that is the wrong encoding the line feeds vanish.
    has_lost_lines = b"\n" in data and "\n" not in text
    if has_lost_lines or _is_binary(text):
        raise InputError(f"{wrong}.", Remedy("encoding"))
    return Decoded(text, None if is_unicode else encoding)


def _is_binary(text: str) -> bool:
    return "\0" in text or bool(_CONTROL_CHARACTER.search(text, 0, _SAMPLE_SIZE))


def _control_character_error(text: str) -> InputError:
    """The error for text with control characters: a few are located, many mean a binary file."""
    start = text[:_SAMPLE_SIZE]
    first = _CONTROL_CHARACTER.search(text)
    control_count = len(_CONTROL_CHARACTER.findall(start)) - start.count("\x1b[")
    if first is None or control_count > _MAX_CONTROL_SHARE * len(start):
        return _not_text_error()
    line = text.count("\n", 0, first.start()) + 1
    kind = "a terminal's colour code" if first[0] == "\x1b" else "a control character"
    return InputError(f"line {line} has {kind} (U+{ord(first[0]):04X}). Remove any such.")


def _not_text_error() -> InputError:
    return InputError(
        f"it is a binary file, or text in an unknown encoding, and not a table. {_ADVICE}",
        Remedy("encoding"),
    )
