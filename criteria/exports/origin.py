"""How a tree's table lies in its file. Exported code is handed rows, so it tells its reader how to get them."""

import csv
import io
from collections import Counter
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from criteria.formats import plural, printable
from criteria.reading import DELIMITERS, Table
from criteria.reading.cells import PADDING
from criteria.reading.repairs import SkipRows
from criteria.reading.table import first_few, quoted


@dataclass(frozen=True, slots=True)
class Origin:
    names: tuple[str, ...] = ()
    """Of the table's columns, as they were read."""
    written: dict[str, str] = field(default_factory=dict)
    """For each name that the header has once, how it is written there, with any spaces."""
    advice: tuple[str, ...] = ()
    has_header: bool = False
    """Whether the header was found, so that a name that is not in `written` is known to have been made up."""

    @classmethod
    def of(cls, table: Table, content: bytes | Path) -> "Origin":
        """`content` is the file that the table was read from."""
        header = _header(table, content)
        tidy = [" ".join(name.strip(PADDING).split()) for name in header]
        counts, names = Counter(tidy), tuple(table.frame.columns)
        written = {name: raw for name, raw in zip(tidy, header, strict=True) if name and counts[name] == 1}
        has_header = table.reading.header_row == 0 or not counts.keys().isdisjoint(names)
        return cls(names, written, tuple(_advice(table)), has_header)

    def expectations(self, wanted: list[str]) -> list[str]:
        """Sentences for a comment in code that asks about these columns."""
        made_up = [name for name in wanted if self.has_header and name in self.names and name not in self.written]
        naming = [f"{quoted(name)} is column {self.names.index(name) + 1}" for name in made_up]
        renaming = [f"The file does not name every column once. Name them so: {'; '.join(naming)}."] if naming else []
        return [printable(sentence) for sentence in (*self.advice, *renaming)]


def _header(table: Table, content: bytes | Path) -> list[str]:
    """The cells of a text file's header as a CSV reader gives them. Another format's names are taken as they are."""
    reading = table.reading
    if reading.format != "text" or not (reading.header_row and reading.delimiter):
        return []
    file = content.open("rb") if isinstance(content, Path) else io.BytesIO(content)
    with io.TextIOWrapper(file, reading.encoding, errors="replace", newline="") as lines:
        try:
            first, *others = next(csv.reader(islice(lines, reading.header_row - 1, None), delimiter=reading.delimiter))
        except (csv.Error, StopIteration, ValueError):  # a packed file, for one
            return []
    return [first.removeprefix("\ufeff").strip('"') if first.startswith("\ufeff") else first, *others]


def _advice(table: Table) -> list[str]:
    reading, advice = table.reading, []
    word = "line" if reading.format == "text" else "row"
    if reading.format == "text" and reading.delimiter and (reading.delimiter, reading.encoding) != (",", "utf-8"):
        advice.append(f"The file’s encoding is {reading.encoding}. Its separator: {DELIMITERS[reading.delimiter]}.")
    header = reading.header_row or 0
    if reading.header_row == 0:
        advice.append(f"The file has no header: its first {word} is data.")
    elif header > 1:
        advice.append(f"The header is {word} {header}: skip the {plural(header - 1, word)} above it when you load it.")
    skips = (repair.change for repair in table.repairs if repair.on and isinstance(repair.change, SkipRows))
    if skipped := sorted(line for skip in skips for line in skip.lines if line > header):
        advice.append(f"Splitscope skipped what is not data, so leave it out too: {word} {first_few(skipped, str)}.")
    return advice
