"""From a path, a file or bytes to a grid, whichever format the content shows."""

import codecs
import io
import os
import re
from typing import IO, BinaryIO

import chardet

from criteria.errors import InputError
from criteria.limits import MB, limits
from criteria.reading import archives, arff, delimited, typed
from criteria.reading.grid import Grid, OnStep
from criteria.reading.options import ENCODINGS
from criteria.reading.repairs import Reread
from criteria.reading.table import Suggestions, quoted

Readable = str | os.PathLike[str] | BinaryIO | bytes

FORMATS = "Use CSV or other delimited text, Excel, OpenDocument, Parquet, JSON, ARFF, SPSS, Stata or SAS."
# Each further code page makes short Western files more likely to be misread, so the rest are only in the menu.
DETECTED = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "cp1250", "cp1251"]
DETECTED += ["cp1253", "cp1254", "cp1255", "cp1256", "cp932", "cp949", "gb18030", "big5hkscs"]
TAKEN_FOR = {"gb18030": "big5hkscs", "big5hkscs": "gb18030", "cp949": "gb18030", "cp1252": "cp1250"}
ASCII_WINDOW = 16_384
# By the name of the function of pyreadstat that reads them.
PACKAGES = {
    "sav": ("spss", rb"\$FL[23]@\(#\)"),
    "por": ("spss", rb"(?s).{40}ASCII SPSS PORT FILE"),
    "dta": ("stata", rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01"),
    "sas7bdat": ("sas", rb"\0{12}\xc2\xea\x81\x60"),
    "xport": ("sas", rb"HEADER RECORD\*{7}LIB"),
}
JSON = rb'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*[\[\]]'
OTHER_TEXT = {
    "a PDF document": rb"%PDF-",
    "a web page or XML": rb"(?i)\s*<(?:!doctype|\?xml|html|table)\b",
    "a rich-text document": rb"\{\\rtf",
}


def load_grid(raw: bytes, found: Suggestions, progress: OnStep) -> Grid:
    raw = archives.unpack(raw)
    if raw.startswith(b"PAR1") and (raw.endswith(b"PAR1") or b"\0" in raw[:1024]):
        return typed.read_parquet(raw, found, progress)
    if raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return typed.read_workbook(raw, found, progress)
    for reader, (package, start) in PACKAGES.items():
        if re.match(start, raw[:1024]):
            found.learn(format=package)
            return typed.read_package(raw, reader, found, progress)
    found.learn(format="text")
    raw = _as_utf8(raw, found)
    if not re.search(rb"\S", raw):
        raise InputError("The file is empty. Choose a file that holds a table.")
    for name, start in OTHER_TEXT.items():
        if re.match(start, raw[:1024]):
            raise InputError(f"The file is {name}, not a table. {FORMATS}")
    if re.match(JSON, raw[:1024]):
        return typed.read_json(raw, found)
    return arff.read(raw, found, progress) if arff.is_arff(raw) else delimited.read(raw, found, progress)


def load_bytes(source: Readable) -> bytes:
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


def _as_utf8(raw: bytes, found: Suggestions) -> bytes:
    """The text in UTF-8, with plain line ends."""
    chosen = found.options.encoding
    encoding = chosen or _detect(raw)
    found.learn(encoding=encoding)
    try:
        if chosen or encoding != "utf-8":
            raw = raw.decode(encoding).encode()
    except UnicodeError as error:
        raise InputError(
            f"The file is not {ENCODINGS[encoding]} text, or is cut off. Choose another encoding."
        ) from error
    if not encoding.startswith("utf"):
        _show_code_page(raw, encoding, found)
    raw = raw.removeprefix(codecs.BOM_UTF8)
    if b"\r" in raw:  # Doubled on Windows, or alone as on old Macs.
        raw = raw.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return raw


def _detect(raw: bytes) -> str:
    # The first accent may be on the last line; where there is none, the start says all there is to know.
    window = ASCII_WINDOW if raw.isascii() else len(raw)
    found = chardet.detect(raw, max_bytes=window, include_encodings=DETECTED, compat_names=False)["encoding"]
    if found is None:
        raise InputError(f"The file holds binary data, not a table. {FORMATS}")
    return "utf-8" if found in ("ascii", "utf-8-sig") else found


def _show_code_page(text: bytes, encoding: str, found: Suggestions) -> None:
    first = re.search(rb"[\x80-\xff]", text)
    start = max(first.start() - 30, 0) if first else 0
    words = re.split(r'[\s,;|"]+', text[start : start + 4096].decode(errors="ignore"))
    found.learn(sample=" ".join([*dict.fromkeys(word for word in words if not word.isascii())][:5])[:60])
    if not found.options.encoding:
        other = TAKEN_FOR.get(encoding, "cp1252")
        finding = f"The text is read as {ENCODINGS[encoding]}, which gives {quoted(found.reading.sample)}."
        change = Reread("encoding", other, encoding, ("It looks right", f"Read as {ENCODINGS[other]}"))
        advice = "If that looks wrong, choose another encoding."
        found.offer("encoding", change, f"{finding} {advice}", "off" if encoding == "cp1252" else "ask")
