"""Gzip and zip files, unpacked only once they are known to fit."""

import gzip
import io
import lzma
import re
import shutil
import zipfile
import zlib
from collections.abc import Callable
from typing import Any

import numpy as np

from criteria.errors import InputError
from criteria.limits import MB
from criteria.reading.grid import LONGEST_LINE, SPARE_LINES, check_size, check_unpacked, line_too_long

DAMAGED = (OSError, EOFError, ValueError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)


def unpack(raw: bytes) -> bytes:
    """The content of a gzip file, or of a zip archive's only file. Anything else is returned as it is."""
    try:
        if raw.startswith(b"\x1f\x8b"):
            return _inflate(lambda: gzip.GzipFile(fileobj=io.BytesIO(raw)))
        return _unzip(raw) if raw.startswith(b"PK\x03\x04") else raw
    except InputError:
        raise
    except DAMAGED as error:
        raise InputError(
            "The file cannot be unpacked: it is truncated, damaged or has a password. Save or download it again."
        ) from error


def _unzip(raw: bytes) -> bytes:
    archive = zipfile.ZipFile(io.BytesIO(raw))
    files = [entry for entry in archive.infolist() if not re.search(r"/$|__MACOSX/|\.DS_Store", entry.filename)]
    check_unpacked(sum(entry.file_size for entry in files))
    if any(re.fullmatch(r"xl/workbook\.(xml|bin)|content\.xml", entry.filename) for entry in files):
        return raw
    if len(files) != 1:
        raise InputError(f"The file is a zip archive of {len(files)} files. Unpack it and choose the table.")
    return _inflate(lambda: archive.open(files[0]))


def _inflate(opened: Callable[[], Any]) -> bytes:
    _measure(opened())
    content = io.BytesIO()
    shutil.copyfileobj(opened(), content, MB)
    return content.getvalue()


def _measure(stream: Any) -> None:
    """Check the limits on the way through, keeping nothing. An archive's own record of its size can be wrong."""
    size = lines = gaps = unbroken = 0
    delimiter, in_quotes = b"", False
    while chunk := stream.read(MB):
        size += len(chunk)
        check_unpacked(size)
        unbroken = 0 if b"\n" in chunk or b"\r" in chunk else unbroken + len(chunk)
        if unbroken > LONGEST_LINE:
            raise line_too_long()
        if in_quotes or b'"' in chunk:
            text = np.frombuffer(chunk, np.uint8)
            quoted = np.logical_xor.accumulate(text == ord('"')) ^ in_quotes
            chunk, in_quotes = text[~quoted].tobytes(), bool(quoted[-1])
        delimiter = delimiter or max([b",", b";", b"\t", b"|"], key=chunk.partition(b"\n")[0].count)
        lines, gaps = lines + chunk.count(b"\n"), gaps + chunk.count(delimiter)
        if lines:
            check_size(lines, gaps // (lines + 1) + 1, spare=SPARE_LINES)
