"""From the bytes of a file to a typed table: load the cells, suggest repairs, apply those that are switched on."""

from criteria.reading.labels import match_labels
from criteria.reading.options import DELIMITERS, ENCODINGS, KINDS, ReadOptions
from criteria.reading.reader import read_table
from criteria.reading.repairs import Repair
from criteria.reading.replay import ColumnReading, Replay, from_json, to_json
from criteria.reading.table import Note, ReadError, Reading, Suspect, Table

__all__ = [
    "DELIMITERS",
    "ENCODINGS",
    "KINDS",
    "ColumnReading",
    "Note",
    "ReadError",
    "ReadOptions",
    "Reading",
    "Repair",
    "Replay",
    "Suspect",
    "Table",
    "from_json",
    "match_labels",
    "read_table",
    "to_json",
]
