"""Runs the importer, by default the one built with ASan and UBSan, and reads what it made."""

import json
import sqlite3
from contextlib import closing

from harness.tools import BIN, BUILD, ROOT, STAGE, run, tool

HELPERS = BUILD / "tests/importer"
CHECKED = HELPERS / "checked_importer"
SHIPPED = BIN / "NexusProfilerImport"
EXTENSION = STAGE / "lib/nxprof/nxprof_calls"
FIXTURES = ROOT / "tests/fixtures"
# A sanitizer's report must not pass for the importer's own exit code 1.
SANITIZERS = {"ASAN_OPTIONS": "exitcode=99", "UBSAN_OPTIONS": "exitcode=99:print_stacktrace=1"}
WALL_CLOCK_COLUMNS = {"imported_at", "updated_at"}


class Database:
    def __init__(self, path):
        self.path = path
        self.journal = path.with_name(f"{path.name}-wal")
        self.stdout = self.stderr = ""

    def load(self, source, *options, status=0, program=CHECKED, **more):
        """Imports a path, or a trace, which it first writes beside the database."""
        if hasattr(source, "records"):
            source = source.write(self.path.with_name("a.nxtrace"))
        result = run(program, "import", self.path, source, *options, env=SANITIZERS, status=status,
                     **more)
        self.stdout, self.stderr = result.stdout, result.stderr
        return self

    def connect(self):
        connection = sqlite3.connect(self.path)
        connection.enable_load_extension(True)
        connection.load_extension(str(EXTENSION))
        return connection

    def rows(self, sql, *parameters):
        with closing(self.connect()) as connection:
            return connection.execute(sql, parameters).fetchall()

    def row(self, sql, *parameters):
        row, = self.rows(sql, *parameters)
        return row

    def value(self, sql, *parameters):
        value, = self.row(sql, *parameters)
        return value

    def by_name(self, columns, view="v_nxp_procedure_totals", key="name"):
        """One column as a value, or several as a tuple, for each key."""
        rows = self.rows(f"select {key}, {columns} from {view}")
        found = {name: rest[0] if len(rest) == 1 else tuple(rest) for name, *rest in rows}
        assert len(found) == len(rows)
        return found

    def edges(self, columns):
        return self.by_name(columns, "v_nxp_call_edges", "caller_name || '>' || callee_name")

    def issues(self):
        return dict(self.rows("select issue_kind, sum(occurrences) from nxp_issue_total"
                              " group by 1"))

    def names(self, kind):
        return [name for name, in self.rows("select name from sqlite_master where type = ?", kind)]

    def columns(self, table):
        return [name for name, in self.rows("select name from pragma_table_info(?)", table)]

    def dump(self, without=()):
        """Every row of every table, but for the times of the import itself."""
        skipped = WALL_CLOCK_COLUMNS | set(without)
        tables = {}
        with closing(self.connect()) as connection:
            for table, in connection.execute("select name from sqlite_master where type = 'table'"):
                if table not in skipped:
                    names = connection.execute("select name from pragma_table_info(?)", [table])
                    kept = ", ".join(name for name, in names if name not in skipped)
                    tables[table] = connection.execute(f"select {kept} from {table}").fetchall()
        return tables

    def change(self, script):
        with closing(self.connect()) as connection:
            connection.executescript(script)


def sql(source, text, *options, **more):
    """The rows that `nxprof sql` gives."""
    result = tool("nxprof", "sql", source, text, "--format", "json", *options, **more)
    return [tuple(row.values()) for row in json.loads(result.stdout)["rows"]]


def interrupted(signal, after_bytes):
    """The variables that give an import a signal, once it has written that much."""
    return {"LD_PRELOAD": HELPERS / "libinterrupt.so", "SIGNAL": int(signal),
            "SIGNAL_AFTER_BYTES": after_bytes}


def long_trace(path, calls, *options):
    path.parent.mkdir(exist_ok=True)
    run(HELPERS / "long_trace", path, calls, *options)
    return path
