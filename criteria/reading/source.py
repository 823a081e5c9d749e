"""From a path, a file or bytes to a grid, whichever format the content shows."""

import codecs
import io
import os
import re
from typing import IO, BinaryIO

import chardet

from criteria.errors import InputError
from criteria.limits import MB, limits
from criteria.reading import archives, arff, delimited, parquet, workbook
from criteria.reading.grid import Grid, Progress
from criteria.reading.options import ENCODINGS, ReadOptions

Source = str | os.PathLike[str] | BinaryIO | bytes


FORMATS = "Use CSV or other delimited text, Excel, OpenDocument, Parquet or ARFF."
# Each further code page makes short Western files more likely to be misread, so the rest are only in the menu.
DETECTED = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
DETECTED += ["cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp932", "cp949", "gb18030"]
ASCII_WINDOW = 16_384
OTHER_TEXT = {
    "a PDF document": rb"%PDF-",
    "JSON": rb'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*\[',
    "a web page or XML": rb"(?i)\s*<(?:!doctype|\?xml|html|table)\b",
    "a rich-text document": rb"\{\\rtf",
}


def read_grid(source: Source, options: ReadOptions, progress: Progress) -> Grid:
    raw = archives.unpack(_load(source))
    if raw.startswith(b"PAR1") and (raw.endswith(b"PAR1") or b"\0" in raw[:1024]):
        return parquet.read(raw, progress)
    if raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return workbook.read(raw, options.sheet, progress)
    raw, encoding = _as_utf8(raw, options.encoding)
    if not re.search(rb"\S", raw):
        raise InputError("The file is empty. Choose a file that holds a table.")
    for name, start in OTHER_TEXT.items():
        if re.match(start, raw[:1024]):
            raise InputError(f"The file is {name}, not a table. {FORMATS}")
    if arff.is_arff(raw):
        return arff.read(raw, encoding, progress)
    return delimited.read(raw, encoding, options.delimiter, progress)


def _load(source: Source) -> bytes:
    most = limits().upload_mb
    try:
        if isinstance(source, str | os.PathLike):
            with open(source, "rb") as file:
                raw = _read_up_to(file, most * MB)
        else:
            raw = source if isinstance(source, bytes) else _read_up_to(source, most * MB)
    except (OSError, ValueError, TypeError, AttributeError) as error:
        reason = getattr(error, "strerror", None) or "give a path, bytes, or a file open in binary mode"
        raise InputError(f"The file cannot be opened: {reason}.") from error
    if len(raw) > most * MB:
        raise InputError(f"The file is larger than {most:,} MB, which is the limit. Compress it, or use a part of it.")
    return raw


def _read_up_to(file: IO[bytes], size: int) -> bytes:
    """All of a file, or enough to show that it is larger than `size`."""
    if file.seekable():
        file.seek(0)
    kept = io.BytesIO()
    while kept.tell() <= size and (chunk := file.read(MB)):
        kept.write(chunk)
    return kept.getvalue()


def _as_utf8(raw: bytes, chosen: str | None) -> tuple[bytes, str]:
    """The text in UTF-8 with plain line ends, and the encoding it had."""
    encoding = chosen or _detect(raw)
    try:
        if chosen or encoding != "utf-8":
            raw = raw.decode(encoding).encode()
    except UnicodeError as error:
        raise InputError(
            f"The file is not {ENCODINGS[encoding]} text, or is cut off. Choose another encoding."
        ) from error
    raw = raw.removeprefix(codecs.BOM_UTF8)
    if b"\r" in raw:
        raw = raw.replace(b"\r\n", b"\n")
    if b"\r" in raw:  # Doubled on Windows, or alone as on old Macs.
        raw = raw.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return raw, encoding


def _detect(raw: bytes) -> str:
    # The first accent may be on the last line; where there is none, the start says all there is to know.
    window = ASCII_WINDOW if raw.isascii() else len(raw)
    found = chardet.detect(raw, max_bytes=window, include_encodings=DETECTED, compat_names=False)["encoding"]
    if found is None:
        raise InputError(f"The file holds binary data, not a table. {FORMATS}")
    return "utf-8" if found in ("ascii", "utf-8-sig") else found
