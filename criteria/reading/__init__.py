"""From the bytes of a file to a tidy, typed table, with notes on what was assumed or skipped."""

from criteria.reading.options import DELIMITERS, ENCODINGS, KINDS, Kind, ReadOptions
from criteria.reading.reader import read_table
from criteria.reading.table import Note, Reading, Suspect, Table

__all__ = [
    "DELIMITERS",
    "ENCODINGS",
    "KINDS",
    "Kind",
    "Note",
    "ReadOptions",
    "Reading",
    "Suspect",
    "Table",
    "read_table",
]
