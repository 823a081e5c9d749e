"""Running an exported query or module on the raw bytes of a file, as a user would."""

import contextlib
import csv
import io
import os
import shutil
import sqlite3
import subprocess
import tempfile
from pathlib import Path

import duckdb
import pandas as pd
import psycopg
import pytest


def need(found, advice):
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(advice)
    return found


@contextlib.contextmanager
def running_postgres():
    """A server of its own, on a socket in a temporary folder, in New York's time zone."""
    found = [*filter(None, [shutil.which("initdb")]), *sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))]
    programs = Path(need(found, "These tests need PostgreSQL: `apt-get install postgresql`, for example.")[-1]).parent
    user = "postgres" if hasattr(os, "geteuid") and os.geteuid() == 0 else None  # it will not run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [programs / program, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "--username=tester", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync")
        settings = f"-k {folder} -c listen_addresses='' -c fsync=off -c timezone=America/New_York"
        run("pg_ctl", "start", "--wait", "--log", f"{folder}/log", "--options", settings)
        try:
            with psycopg.connect(host=folder, user="tester", dbname="postgres", autocommit=True) as connection:
                yield connection
        finally:
            run("pg_ctl", "stop", "--mode=immediate")


def records(cursor):
    """By the column `id`, since SQL keeps no order."""
    names = [column[0] for column in cursor.description]
    return sorted((dict(zip(names, row, strict=True)) for row in cursor.fetchall()), key=lambda row: int(row["id"]))


def quoted(name):
    return '"' + name.replace('"', '""') + '"'


def text_rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def in_sqlite_shell(sql, content, skip=0):
    """After `.import`, every column is text and a blank is an empty string."""
    shell = need(shutil.which("sqlite3"), "This test needs the sqlite3 shell: `apt-get install sqlite3`, for example.")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "table.csv").write_bytes(b"".join(content.splitlines(keepends=True)[skip:]))
        script = f".import --csv table.csv my_table\n.mode csv\n.headers on\n{sql}".encode()
        done = subprocess.run([shell, "-bail"], input=script, cwd=folder, capture_output=True)
    assert not done.returncode, done.stderr.decode()
    return text_rows(done.stdout)


def in_sqlite(sql, frame):
    with contextlib.closing(sqlite3.connect(":memory:")) as database:
        frame.to_sql("my_table", database, index=False)
        return records(database.execute(sql))


def in_duckdb(sql, source, **options):
    """`source` is a DataFrame, or a file that DuckDB reads with these options."""
    with duckdb.connect() as database, tempfile.TemporaryDirectory() as folder:
        if isinstance(source, pd.DataFrame):
            database.from_df(source).create("my_table")
        else:
            Path(folder, "table.csv").write_bytes(source)
            database.read_csv(f"{folder}/table.csv", header=True, **options).create("my_table")
        return records(database.execute(sql))


def in_postgres(sql, connection, content, types=None):
    """Columns are text, unless `types` says otherwise."""
    columns = ", ".join(f"{quoted(name)} {(types or {}).get(name, 'text')}" for name in text_rows(content)[0])
    with connection.transaction(force_rollback=True), connection.cursor() as cursor:
        cursor.execute(f"CREATE TABLE my_table ({columns})")
        with cursor.copy("COPY my_table FROM STDIN (FORMAT csv, HEADER)") as copy:
            copy.write(content)
        return records(cursor.execute(sql))


def module_of(source):
    module = {}
    exec(source, module)
    return module
