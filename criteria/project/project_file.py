"""A project as one file: its tree, how its table was read, and if wanted the table itself."""

import base64
import hashlib
import re
import zlib
from dataclasses import dataclass, field, replace

from criteria.errors import InputError
from criteria.limits import MB, limits
from criteria.project.project import Project
from criteria.project.saving import FORMAT, read_tree, saved_record, to_json
from criteria.reading import ReadOptions, Replay, replay
from criteria.search.spelling import require
from criteria.settings import from_record, to_record
from criteria.tree.tree import Tree

_MARK = re.compile(rb'"format"\s*:\s*"%s"' % FORMAT.encode())


@dataclass(frozen=True, eq=False)
class ProjectFile:
    tree: Tree
    table_name: str = ""
    table_hash: str = ""
    """The SHA-256 of the table's bytes. `options` hold positions, so they are for that table alone."""
    options: ReadOptions = field(default_factory=ReadOptions)
    like: Replay = field(default_factory=lambda: Replay(()))
    content: bytes | None = None

    @classmethod
    def of(cls, project: Project, tree: Tree, content: bytes) -> "ProjectFile":
        digest = hashlib.sha256(content).hexdigest()
        return cls(tree, project.source.title, digest, project.reading, project.like, content)

    @classmethod
    def read(cls, text: bytes) -> "ProjectFile":
        with saved_record(text) as saved:
            tree, table = read_tree(saved), saved.get("table")
            if table is None:
                return cls(tree)
            name, digest, content = table["name"], table["sha256"], _unpacked(table.get("content"))
            require(isinstance(name, str) and isinstance(digest, str), "the table has no name")
            require(content is None or hashlib.sha256(content).hexdigest() == digest, "the table in it has changed")
            options, like = from_record(ReadOptions, table["options"]), replay.from_json(Replay, table["like"])
            return cls(tree, name, digest, options, like, content)

    def is_of(self, content: bytes) -> bool:
        return hashlib.sha256(content).hexdigest() == self.table_hash

    def without_table(self) -> "ProjectFile":
        return replace(self, content=None)

    def write(self) -> bytes:
        table = {"name": self.table_name, "sha256": self.table_hash, "options": to_record(self.options)}
        table["like"] = replay.to_json(self.like)
        if self.content is not None:
            table["content"] = base64.b64encode(zlib.compress(self.content, 1)).decode()
        written = to_json(self.tree, table=table if self.table_hash else None).encode()
        if self.content is not None and len(written) > limits().upload_mb * MB:
            raise InputError(
                f"With its table, the file would pass the limit of {limits().upload_mb} MB. Save it without."
            )
        return written


def _unpacked(text: str | None) -> bytes | None:
    if text is None:
        return None
    try:
        # A longer table is cut short here, and then fails its hash.
        return zlib.decompressobj().decompress(base64.b64decode(text), limits().upload_mb * MB)
    except zlib.error as error:
        raise ValueError from error


def is_project_file(content: bytes) -> bool:
    """Another program may have sorted its keys, so the mark can lie anywhere."""
    return content[:64].removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"{") and bool(_MARK.search(content))
